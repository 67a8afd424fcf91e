"""Expands a configure.ac into the shell text that a run with no options would follow."""

import re
import shlex

from apidoc.build import target
from apidoc.build.files import Files, absolute
from apidoc.build.make.expansion import closing
from apidoc.build.model import UNKNOWN
from apidoc.syntax.arithmetic import evaluate

_ITEM = re.compile(r"\bdnl\b[^\n]*\n?|(?<![^\s])#[^\n]*|\[|\b(?P<name>[A-Za-z_]\w*+)(?P<call>\()?")
_PUNCTUATION = re.compile(r"[\[\](),]")
_LIBRARY_MACRO = re.compile(r"_?(?:A[CHMSX]|LT|PKG|m4|gl)_\w+")
_TEST_OF_THE_MACHINE = re.compile(r"A[CX]_(?:CHECK|TRY|COMPILE|LINK|RUN)_")
_ASSIGNS = re.compile(r"\w+=")
_ACTION_TAKEN = {
    "AC_ARG_ENABLE": 3,
    "AC_ARG_WITH": 3,
    "AC_CACHE_CHECK": 2,
    "AC_CACHE_VAL": 1,
    "AC_CHECK_LIB": 2,
    "AC_SEARCH_LIBS": 2,
    "PKG_CHECK_MODULES": 2,
    "AC_C_BIGENDIAN": 1,
    "m4_normalize": 0,
}
"""Which argument of each macro a default run takes, on a machine that has the libraries that it looks for."""
_FILE_MACROS = {
    **dict.fromkeys(["AC_CONFIG_FILES", "AC_OUTPUT", "AC_CONFIG_LINKS"], "files"),
    **dict.fromkeys(["AC_CONFIG_HEADERS", "AC_CONFIG_HEADER", "AM_CONFIG_HEADER"], "headers"),
}
DEFINE = "apidoc_define"
"""The command that AC_DEFINE becomes."""


class M4:
    """Expands the project's own m4 macros and the Autoconf ones that set values, and drops the others."""

    def __init__(self, files: Files, folder: str) -> None:
        self._files = files
        self._folder = folder
        self._macros: dict[str, str] = {}
        self.outputs: dict[str, list[str]] = {"files": [], "headers": []}
        """The words of AC_CONFIG_FILES and AC_CONFIG_HEADERS, under any condition."""

    def expand(self, text: str) -> str:
        self._files.spend(len(text) * 4)
        parts, position = [], 0
        while item := _ITEM.search(text, position):
            parts.append(text[position : item.start()])
            name, position = item["name"], item.end()
            if item[0] == "[":
                position = closing(text, item.start())
                parts.append(text[item.end() : position - 1])
            elif name in self._macros or (item["call"] and _is_foreign_macro(name)):
                arguments, position = _arguments(text, position) if item["call"] else ([], position)
                parts.append(self._call(name, arguments))
            elif name:
                parts.append(item[0])
        return "".join([*parts, text[position:]])

    def _call(self, name: str, arguments: list[str]) -> str:
        padded = [*arguments, "", "", "", ""]
        with self._files.nested():
            if name not in self._macros:
                return self._builtin(name, padded, len(arguments))
            body = self._macros.pop(name)  # so that it cannot call itself
            self._files.spend(body.count("$") * sum(map(len, arguments)))
            text = self.expand(re.sub(r"\$([1-9])", lambda at: "".join(padded[int(at[1]) - 1 :][:1]), body))
            self._macros.setdefault(name, body)
            return text

    def _builtin(self, name: str, arguments: list[str], count: int) -> str:
        """Expand a macro that steers the expansion. `count` is the number of arguments before the padding."""
        first, second, third, *_ = arguments
        expand = self.expand
        if name in _ACTION_TAKEN:
            return expand(arguments[_ACTION_TAKEN[name]])
        match name:
            case "m4_define" | "define" | "AC_DEFUN" | "m4_defun":
                self._macros[first.strip()] = second
            case "m4_include" | "m4_sinclude":
                return expand(self._files.text(absolute(self._folder, first.strip())))
            case "m4_ifdef":
                return expand(second if first in self._macros else third)
            case "m4_if" | "ifelse":
                return expand(third if expand(first) == expand(second) else arguments[3])
            case "m4_eval":
                return str(value) if (value := evaluate(expand(first))) is not None else UNKNOWN
            case "AS_IF":
                tests = zip(arguments[0 : count - 1 : 2], arguments[1:count:2], strict=True)
                branches = "el".join(f"if {expand(test)}\nthen\n{expand(action)}\n" for test, action in tests)
                return f"{branches}else\n{expand(arguments[count - 1]) if count % 2 else ''}\nfi"
            case "AS_CASE":
                items = arguments[1:count]
                if len(items) % 2:
                    items = [*items[:-1], "*", arguments[count - 1]]
                pairs = zip(items[::2], items[1::2], strict=True)
                arms = (f"{expand(pattern)})\n{expand(action)}\n;;\n" for pattern, action in pairs)
                return f"case {expand(first)} in\n{''.join(arms)}esac"
            case _:
                return UNKNOWN if name.startswith("m4_") else self._autoconf(name, arguments, count)
        return ""

    def _autoconf(self, name: str, arguments: list[str], count: int) -> str:
        """Return the shell text for a macro that sets a value, tests the machine or names an output."""
        first, second, third, *_ = arguments
        expand = self.expand
        match name:
            case "AC_INIT":
                return _package(expand(first).strip(), expand(second).strip(), expand(arguments[3]).strip())
            case "AC_SUBST" if second:
                return f"{expand(first).strip()}={expand(second).strip()}"
            case "AC_DEFINE" | "AC_DEFINE_UNQUOTED":
                body = expand(second).strip() if count > 1 else "1"
                escaped = body.replace('"', '\\"')
                quoted = shlex.quote(body) if name == "AC_DEFINE" else f'"{escaped}"'
                return f"{DEFINE} {expand(first).strip()} {quoted}"
            case "AC_CHECK_HEADER" | "AC_CHECK_HEADERS":
                found = [header for header in first.split() if header in target.SYSTEM_HEADERS]
                lines = [f"{DEFINE} HAVE_{_word(h).upper()} 1; ac_cv_header_{_word(h)}=yes\n" for h in found]
                return "".join(lines) + expand(second if found else third)
            case "AC_CHECK_SIZEOF" if size := target.size_of(first):
                return f"{DEFINE} SIZEOF_{_word(first).upper()} {size}; ac_cv_sizeof_{_word(first)}={size}"
            case _ if name in _FILE_MACROS:
                self.outputs[_FILE_MACROS[name]] += expand(first).split()
            case _ if _TEST_OF_THE_MACHINE.match(name):
                actions = (argument for argument in arguments[1:] if _ASSIGNS.match(argument))
                return "\n".join(["if unknown_test; then", *map(expand, actions), "fi"])
        return ""


def _is_foreign_macro(name: str) -> bool:
    return name in ("define", "ifelse") or name.isupper() or bool(_LIBRARY_MACRO.fullmatch(name))


def _word(text: str) -> str:
    return re.sub(r"\W", "_", text.strip().replace("*", "p"))


def _package(name: str, version: str, short_name: str) -> str:
    package = short_name or re.sub(r"\W", "-", name.removeprefix("GNU ").lower())
    values = {"PACKAGE_NAME": name, "PACKAGE": package, "PACKAGE_TARNAME": package}
    values |= {"PACKAGE_VERSION": version, "VERSION": version, "PACKAGE_STRING": f"{name} {version}"}
    quoted = {key: shlex.quote(f'"{value}"') for key, value in values.items()}
    return "\n".join(
        f"{key}={shlex.quote(value)}; {DEFINE} {key} {quoted[key]}" for key, value in values.items()
    )


def _arguments(text: str, position: int) -> tuple[list[str], int]:
    """Return a call's arguments, each without one level of quotes, and the offset after the call."""
    arguments: list[list[str]] = [[]]
    depth = 0
    while mark := _PUNCTUATION.search(text, position):
        arguments[-1].append(text[position : mark.start()])
        position = mark.end()
        if mark[0] == "[":
            position = closing(text, mark.start())
            quoted = text[mark.start() : position]
            arguments[-1].append(quoted if depth else quoted[1:-1])  # an inner call takes off its own
        elif depth == 0 and mark[0] == ")":
            break
        elif depth == 0 and mark[0] == ",":
            arguments.append([])
        else:
            depth += (mark[0] == "(") - (mark[0] == ")")
            arguments[-1].append(mark[0])
    return ["".join(parts).lstrip() for parts in arguments], position
