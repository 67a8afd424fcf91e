"""Turns `x.h.in` and `x.h.cmake` into the `x.h` that an unconfigured build would write."""

import re
from collections.abc import Mapping

TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmakein", ".cmake.in")
_VARIABLE = r"(?:@(\w+)@|\$\{([\w: .-]+)\})"
_SWITCH = re.compile(r"^[ \t]*#[ \t]*(?:cmake|meson)define(01)?[ \t]+(\w+)(.*)", re.MULTILINE)
_PLACEHOLDER = re.compile(r"__unset_(\w+?)__")
_OFF = ("", "0", "off", "false", "no")


def generated_name(path: str) -> str:
    """The header that a template becomes; any other path as it is."""
    return re.sub(r"(?<=\.h)(\.cmake\.in|\.cmakein|\.cmake|\.in)$", "", path)


def configure(text: str, values: Mapping[str, str]) -> str:
    """Fill in the variables. Every line stays on its line."""

    def switch(line: re.Match[str]) -> str:
        is_on = values.get(line[2], "").lower() not in _OFF
        if line[1]:
            return f"#define {line[2]} {int(is_on)}"
        return f"#define {line[2]}{line[3]}" if is_on else ""

    def whole_line(variable: re.Match[str]) -> str:
        return values.get(variable[1] or variable[2], "")

    def word(variable: re.Match[str]) -> str:
        name = variable[1] or variable[2]
        return values.get(name, "__unset_" + re.sub(r"\W", "_", name) + "__")

    text = _SWITCH.sub(switch, text)
    text = re.sub(rf"^[ \t]*{_VARIABLE}[ \t]*$", whole_line, text, flags=re.MULTILINE)
    return re.sub(_VARIABLE, word, text)


def as_template(text: str) -> str:
    """Spell the variables that had no value as the template does."""
    return _PLACEHOLDER.sub(r"@\1@", text) if "__unset_" in text else text
