"""Reads a Doxyfile, and expands its aliases in comments."""

import re
from collections.abc import Iterable
from functools import cached_property

from apidoc.comments.hiding import visible

_SETTING = re.compile(r"^[ \t]*(?P<name>@?[A-Z_0-9]+)[ \t]*(?P<adds>\+?)=(?P<value>.*)", re.MULTILINE)
_QUOTED = r'"((?>[^"\\]|\\.)*+)"?'  # as in Doxygen, the line's end closes it too
_WORD = re.compile(rf'(?:{_QUOTED}|[^\s"])+')
_ALIAS = re.compile(r"(?P<name>[A-Za-z_][\w-]*)(?:\{(?P<count>\d)\})?\s*=\s*(?P<text>.*)", re.DOTALL)
_CALL = re.compile(r"(?<![\w@\\])[@\\](?P<name>[A-Za-z_]\w*)(?P<arguments>\{(?>[^{}]|\{[^{}]*\})*+\})?")
_DEEPEST = 8
_MOST_GROWTH = 100_000


class Doxyfile:
    """A Doxyfile's settings, each as a list of words. An empty text gives Doxygen's defaults."""

    def __init__(self, text: str = "") -> None:
        self._settings: dict[str, list[str]] = {}
        uncommented = re.sub(r"(?m)^[ \t]*#.*\n?", "", text)
        for setting in _SETTING.finditer(re.sub(r"\\[ \t]*\n", " ", uncommented)):
            words = self._settings[setting["name"]] = self[setting["name"]] if setting["adds"] else []
            words += _words(setting["name"], setting["value"])

    def __getitem__(self, name: str) -> list[str]:
        return self._settings.get(name, [])

    def is_on(self, name: str) -> bool:
        return "".join(self[name]).upper() == "YES"

    @cached_property
    def _aliases(self) -> dict[tuple[str, int], str]:
        """The text of each alias, by its name and its number of arguments."""
        definitions = filter(None, map(_ALIAS.fullmatch, self["ALIASES"]))
        return {
            (alias["name"], int(alias["count"] or 0)): re.sub(r"\^\^|\\n\b", "\n", alias["text"])
            for alias in definitions
        }

    def prepared(self, comment: str) -> str:
        """Expand the aliases in a comment, and settle its `@if`s by ENABLED_SECTIONS."""
        text = comment
        for _ in range(_DEEPEST if self._aliases else 0):
            expanded = _CALL.sub(self._expansion, text)
            if expanded == text or len(expanded) > len(comment) + _MOST_GROWTH:
                break
            text = expanded
        enabled = self["ENABLED_SECTIONS"]
        return visible(text, enabled) if enabled else text

    def _expansion(self, call: re.Match[str]) -> str:
        name, braced = call["name"], call["arguments"] or ""
        listed = [part.replace("\\,", ",") for part in re.split(r"(?<!\\),(?![^{}]*\})", braced[1:-1])]
        for arguments in (listed, [braced[1:-1]]) if braced else ():
            if (text := self._aliases.get((name, len(arguments)))) is not None:
                for number, argument in enumerate(arguments, start=1):
                    text = text.replace(f"\\{number}", argument)
                return text[:_MOST_GROWTH]
        return self._aliases[name, 0] + braced if (name, 0) in self._aliases else call[0]


def _words(setting: str, value: str) -> Iterable[str]:
    for word in (found[0] for found in _WORD.finditer(value)):
        if word.startswith("#"):
            break
        unquoted = re.sub(_QUOTED, lambda quoted: quoted[1].replace('\\"', '"'), word)
        yield unquoted if setting in ("ALIASES", "PREDEFINED") else unquoted.rstrip(",")
