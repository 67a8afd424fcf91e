"""Holds a Makefile's variables, and expands references and functions as GNU Make does."""

import posixpath
import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from apidoc.build.files import Files, absolute
from apidoc.build.lazy import Costly, Lazy, forced, is_costly
from apidoc.build.model import UNKNOWN
from apidoc.build.shell.interpreter import Shell

_EVAL = re.compile(r"\$[({]eval\s")
_WORD = re.compile(r"[\w.-]+")
_BRACKET = re.compile(r"[(){}\[\]]")
_INDEX = re.compile(r"[1-9][0-9]{0,8}")
_FUNCTION = re.compile(r"([a-z-]+)[ \t]+(.*)", re.DOTALL)
_PLACE = re.compile(r"(?>\w*?(?:dir|prefix|path|root))\w*", re.IGNORECASE)
_EACH_WORD: dict[str, Callable[[str], str]] = {
    "notdir": posixpath.basename,
    "dir": lambda word: f"{posixpath.dirname(word) or '.'}/",
    "basename": lambda word: posixpath.splitext(word)[0],
    "suffix": lambda word: posixpath.splitext(word)[1],
    "strip": str,
}


def stem_of(pattern: str, word: str) -> str | None:
    """Return what the pattern's `%` stands for in the word, or None where they do not match."""
    start, percent, end = pattern.partition("%")
    if not percent:
        return "" if word == pattern else None
    fits = len(word) >= len(start + end) and word.startswith(start) and word.endswith(end)
    return word[len(start) : len(word) - len(end)] if fits else None


def outside_references(text: str, marks: str) -> Iterator[int]:
    """Return the offsets of these characters, where they lie in no brackets."""
    depth = 0
    for found in re.finditer(f"[(){{}}{marks}]", text):
        if found[0] in "({":
            depth += 1
        elif found[0] in ")}":
            depth = max(depth - 1, 0)
        elif depth == 0:
            yield found.start()


def split_arguments(text: str) -> list[str]:
    commas = [-1, *outside_references(text, ","), len(text)]
    return [text[start + 1 : end] for start, end in pairwise(commas)]


class MakeVariables:
    """The variables of one run of Make. Each value is kept unexpanded."""

    def __init__(self, files: Files, folder: str, evaluate: Callable[[str], None]) -> None:
        self._files = files
        self._folder = folder
        self._evaluate = evaluate
        self.variables: dict[str, str | Lazy] = {"CURDIR": folder, "MAKE": "make", "DESTDIR": ""}
        self._evaluating: set[str] = set()
        """The variables whose text calls `$(eval)`."""
        self._expanding: set[str] = set()
        self._refuses_costly = False

    def text(self, name: str) -> str:
        """Return a variable's value as it is kept, unexpanded."""
        value = self.variables.get(name, "")
        if self._refuses_costly and is_costly(value):
            raise Costly(value)
        return str(forced(value))

    def _may_evaluate(self, text: str) -> bool:
        return bool(_EVAL.search(text)) or not self._evaluating.isdisjoint(_WORD.findall(text))

    def expand_later(self, text: str, finish: Callable[[str], str] = str) -> str | Lazy:
        """Expand a text with the variables as they are now: at once, unless it needs a long or lazy value."""
        if not self._may_evaluate(text):
            outer, self._refuses_costly = self._refuses_costly, True
            try:
                return finish(self.expand(text))
            except Costly as costly:
                then = MakeVariables(self._files, self._folder, self._evaluate)
                self._files.spend(len(self.variables))
                then.variables = dict(self.variables)
                return Lazy(lambda: finish(then.expand(text)), costly.args)
            finally:
                self._refuses_costly = outer
        return finish(self.expand(text))

    def value(self, name: str) -> str:
        if name in self._expanding:
            return ""
        if name not in self.variables:
            return _assumed(name)
        self._expanding.add(name)
        try:
            return self.expand(self.text(name))
        finally:
            self._expanding.discard(name)

    def expand_with(self, text: str, bound: dict[str, str]) -> str:
        """Expand a text while some variables have these values."""
        outer = {name: self.variables[name] for name in bound if name in self.variables}
        hidden = self._expanding & bound.keys()
        self._expanding -= hidden
        self.variables.update((name, value.replace("$", "$$")) for name, value in bound.items())
        try:
            return self.expand(text)
        finally:
            for name in bound:
                self.variables.pop(name, None)
            self.variables.update(outer)
            self._expanding |= hidden

    def expand(self, text: str) -> str:
        self._files.spend(len(text))
        parts, position = [], 0
        while (start := text.find("$", position)) >= 0:
            parts.append(text[position:start])
            name, position = text[start + 1 : start + 2], start + 2
            if name in ("(", "{"):
                position = closing(text, start + 1)
                name = text[start + 2 : position - 1]
            with self._files.nested():
                parts.append("$" if name == "$" else self._reference(name))
            self._files.spend(len(parts[-1]))
        return "".join([*parts, text[position:]])

    def _reference(self, text: str) -> str:
        if call := _FUNCTION.fullmatch(text):
            return self._function(call[1], call[2])
        name, _, rule = self.expand(text).partition(":")
        pattern, equals, replacement = rule.partition("=")
        if not equals:
            return self.value(name)
        stem = "" if "%" in pattern else "%"
        return self._on_words("patsubst", [stem + pattern, stem + replacement, self.value(name)])

    def _function(self, name: str, text: str) -> str:
        """Expand the functions that choose which of their arguments to expand."""
        arguments = split_arguments(text)
        match name, arguments:
            case "if", [condition, then, *otherwise]:
                return self.expand(then if self.known(condition) else ",".join(otherwise))
            case "or", _:
                return next(filter(None, map(self.known, arguments)), "")
            case "and", _:
                return self.known(arguments[-1]) if all(map(self.known, arguments[:-1])) else ""
            case "foreach", [variable, words, *body]:
                items = self.expand(words).split()
                return " ".join(self.expand_with(",".join(body), {variable.strip(): item}) for item in items)
            case "call", [function, *given]:
                values = [*map(self.expand, given), "", "", ""]
                bound = {str(index): value for index, value in enumerate(values, 1)}
                return self.expand_with(f"$({self.expand(function).strip()})", bound)
            case "eval", _:
                self._refuses_costly = False  # what it does must be done once
                self._evaluate(self.expand(text))
                return ""
            case "shell", _:
                return Shell(self._files, self._folder).output_of(self.expand(text))
            case "error" | "warning" | "info", _:
                return ""
        return self._on_words(name, list(map(self.expand, arguments)))

    def known(self, text: str) -> str:
        """Expand a text for a test, in which a variable that nothing sets is empty."""
        return re.sub(rf"{UNKNOWN}\w+/", "", self.expand(text)).strip()

    def _on_words(self, name: str, arguments: list[str]) -> str:
        """Apply a function whose arguments are all expanded."""
        first, words = arguments[0], arguments[-1].split()
        is_filter = name in ("filter", "filter-out")
        patterns = [word for word in first.split() if "%" in word] if is_filter else arguments[:-1]
        self._files.spend(len(words) * (20 + sum(map(len, patterns))))
        match name, len(arguments):
            case "subst", 3:
                self._files.spend(arguments[2].count(first) * len(arguments[1]))
                return arguments[2].replace(first, arguments[1])
            case "findstring", 2:
                return first if first in arguments[1] else ""
            case "wildcard", 1:
                found = ((word, self._files.glob(absolute(self._folder, word))) for word in words)
                words = [self._as_written(path, word) for word, paths in found for path in paths]
            case "abspath" | "realpath", 1:
                words = [absolute(self._folder, word) for word in words]
            case "filter" | "filter-out", 2:
                names, keeps = set(first.split()), name == "filter"
                words = [
                    word
                    for word in words
                    if (word in names or any(stem_of(p, word) is not None for p in patterns)) == keeps
                ]
            case _:
                words = _rewritten(name, arguments[:-1], words)
        return " ".join(words)

    def _as_written(self, path: str, pattern: str) -> str:
        if pattern.startswith("/"):
            return path
        return ("./" if pattern.startswith("./") else "") + posixpath.relpath(path, self._folder)


def _rewritten(name: str, parameters: list[str], words: list[str]) -> list[str]:
    """Apply a function that picks, orders or rewrites the words of its last argument."""
    match name, [parameter.strip() for parameter in parameters]:
        case "patsubst", [pattern, _]:
            stems = ((word, stem_of(pattern, word)) for word in words)
            return [word if stem is None else parameters[1].replace("%", stem, 1) for word, stem in stems]
        case "addprefix", [prefix]:
            return [prefix + word for word in words]
        case "addsuffix", [suffix]:
            return [word + suffix for word in words]
        case "sort", []:
            return sorted(set(words))
        case "firstword" | "lastword", []:
            return words[:1] if name == "firstword" else words[-1:]
        case ("word", [_] as places) | ("wordlist", [_, _] as places) if all(map(_INDEX.fullmatch, places)):
            return words[int(places[0]) - 1 : int(places[-1])]
        case "words", [] if not any(UNKNOWN in word for word in words):
            return [str(len(words))]
        case _, [] if name in _EACH_WORD:
            return list(map(_EACH_WORD[name], words))
    return [UNKNOWN]


def closing(text: str, start: int) -> int:
    """Return the offset after the bracket that closes the one at `start`."""
    pair, depth = {"(": "()", "{": "{}", "[": "[]"}[text[start]], 0
    for bracket in _BRACKET.finditer(text, start):
        depth += (bracket[0] == pair[0]) - (bracket[0] == pair[1])
        if depth == 0:
            return bracket.end()
    return len(text) + 1


def _assumed(name: str) -> str:
    """Return the value of a variable that no file sets. A configure step may, in a file that it writes."""
    if _PLACE.fullmatch(name):
        return f"{UNKNOWN}{name}/"
    return "install" if re.fullmatch(r"INSTALL(?:_DATA|_HEADERS?)?|CP", name) else ""
