"""Reads a header, and turns a template into the header that a default build would write.

A value of several lines shifts the line numbers below it.
"""

import re
from collections.abc import Mapping

from apidoc import limits
from apidoc.build.names import generated_name, is_header
from apidoc.sources.tree import Tree

_VARIABLE = r"(?:@(\w+)@|\$\{([\w: .-]+)\})"
_SWITCH = re.compile(r"^[ \t]*#[ \t]*(cmakedefine|mesondefine|undef)(01)?[ \t]+(\w+)(.*)", re.MULTILINE)
_BUILD_SWITCH = re.compile(rb"#[ \t]*(?:cmake|meson)define")
_UNFILLED = re.compile(rb"@[A-Z][A-Z0-9_]+@")
_PLACEHOLDER = re.compile(r"__unset_(\w+?)__")
_OFF = re.compile(r"|0|off|false|no?|ignore|(?:.*-)?notfound", re.IGNORECASE)


def header_text(tree: Tree, path: str, given: Mapping[str, str]) -> str:
    """Return a header's text with plain line ends.

    For a template, the values `given` override the build's.
    """
    content_id = tree.identity and tree.content_id(path)
    if content_id and (latest := tree.latest_texts.get(path)) and latest[0] == content_id:
        return latest[1]
    content = tree.read(path, limits.HEADER_BYTES)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    text = content.decode("utf-8-sig", errors="replace")
    is_named_as_template = generated_name(path) != path
    needs_values = _BUILD_SWITCH.search(content) or _UNFILLED.search(content)
    if is_header(path) and not is_named_as_template and not needs_values:
        if content_id:  # detection, and then both releases, ask for the same
            tree.latest_texts[path] = content_id, text
        return text
    from apidoc.build.reader import read_build

    build = read_build(tree)
    for template in build.templates:
        if template.source == path:
            defines = {name: body for name, body in template.defines.items() if name not in given}
            return _configured(path, text, {**template.values, **given}, defines)
    return _configured(path, text, {**build.values, **given}, {}) if is_named_as_template else text


def _configured(path: str, text: str, values: Mapping[str, str], defines: Mapping[str, str]) -> str:
    size = len(text)

    def counted(value: str) -> str:
        nonlocal size
        size += len(value)
        limits.require_size(f"{path} with its values filled in", size, limits.HEADER_BYTES)
        return value

    def switch(line: re.Match[str]) -> str:
        directive, is_numeric, name, rest = line.groups()
        if name in defines:
            return f"#define {name} {counted(defines[name])}"
        if directive == "undef":
            return line[0]
        is_on = not _OFF.fullmatch(values.get(name, ""))
        if is_numeric:
            return f"#define {name} {int(is_on)}"
        return f"#define {name}{rest}" if is_on else ""

    def whole_line(variable: re.Match[str]) -> str:
        return counted(values.get(variable[1] or variable[2], ""))

    def word(variable: re.Match[str]) -> str:
        name = variable[1] or variable[2]
        return counted(values.get(name, "__unset_" + re.sub(r"\W", "_", name) + "__"))

    text = _SWITCH.sub(switch, text)
    text = re.sub(rf"^[ \t]*{_VARIABLE}[ \t]*$", whole_line, text, flags=re.MULTILINE)
    return re.sub(_VARIABLE, word, text)


def as_template(text: str) -> str:
    """Spell the variables that had no value as the template does."""
    return _PLACEHOLDER.sub(r"@\1@", text) if "__unset_" in text else text
