"""Finds which functions a set of sources calls. Names in comments and strings do not count.

Each file is reduced to the names that it calls or mentions, and cached by content. Uses are then followed
through macros and the headers' inline functions. A bare mention, a pasted name, a use through a public
wrapper or an unreadable file gives `unknown`.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from msgspec import Struct, field

from apidoc.cache import Cache, cache_key
from apidoc.coverage.model import State
from apidoc.coverage.python.steps import parse
from apidoc.coverage.source_files import C_SUFFIXES, INCLUDED_SUFFIXES, UNIT_SUFFIXES, read_text
from apidoc.graphs import reached_from
from apidoc.model.symbols import Symbol, unqualified
from apidoc.sources.tree import Tree
from apidoc.syntax.calls import is_declaration
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.macros import Macro
from apidoc.syntax.preprocessor import preprocess
from apidoc.syntax.tokens import Token

# Languages that can call C and are not parsed here: a name in one of these files leaves the answer open.
_OTHER_LANGUAGES = re.compile(r"\.(f|f90|f03|rs|go|java|cs|jl|lua|pyx|swift|zig|in)$", re.I)
_SPLIT_TOKEN = re.compile(r"\\\n[\w#]")
_ONLY_WORDS = re.sub(rb"\W", b" ", bytes(range(256)))


class _FileUsage(Struct, frozen=True, array_like=True):
    """The names in one file, each with the first line on which it is used in that way."""

    called: dict[str, int] = field(default_factory=dict)
    named: dict[str, int] = field(default_factory=dict)
    """Names used as a value or a member, which may or may not lead to a call."""
    members: dict[str, int] = field(default_factory=dict)
    """Names called after a `.` or a `->`."""
    macros: dict[str, "_FileUsage"] = field(default_factory=dict)
    """What each macro would add to a file that used it."""
    pasted: dict[str, int] = field(default_factory=dict)
    """Each is the start of a name that a macro completes with `##`."""


class Use(NamedTuple):
    """Whether a function is used, and where."""

    state: State
    file: str | None = None
    line: int | None = None


def source_files(paths: Iterable[str]) -> list[str]:
    parsed = (*C_SUFFIXES, ".py")
    return [path for path in paths if path.lower().endswith(parsed) or _OTHER_LANGUAGES.search(path)]


class Usage:
    """Finds which functions a set of test or benchmark sources calls.

    `wrappers` are the macros and inline functions of the public headers.
    """

    def __init__(
        self,
        tree: Tree,
        paths: Sequence[str],
        wrappers: Sequence[Symbol],
        cache: Cache,
        advance: Callable[[], None],
        only: Sequence[Symbol] | None = None,
    ) -> None:
        """With `only`, it answers for those functions alone, and parses just the files that bear on them."""
        self._read = partial(Usage, tree, wrappers=wrappers, cache=cache, advance=lambda: None, only=only)
        self._paths = paths
        self.unreadable: dict[str, UnreadableSource] = {}
        self._has_sources = bool(paths)
        self._uses: dict[str, Use] = {}
        self._pasted: dict[str, Use] = {}
        self._files: dict[str, _FileUsage] = {}
        macros: dict[str, list[tuple[str, _FileUsage]]] = defaultdict(list)
        usage_of = lru_cache(maxsize=None)(partial(_cached_usage, tree, cache=cache))
        wrapped = defaultdict[str, list[str]](list)
        for wrapper in wrappers:
            wrapped[wrapper.id.name] += wrapper.cpp.wraps if wrapper.cpp else wrapper.uses
        words = {} if only is None else {path: _cached_words(tree, path, cache) for path in paths}
        unrelated = _unrelated_files(only or (), words, usage_of, wrapped)
        for path in paths:
            try:
                usage = _FileUsage() if path in unrelated else usage_of(path)
            except UnreadableSource as error:
                self.unreadable[path] = error
            else:
                self._add(path, usage, "yes")
                self._files[path] = usage
                for name, body in usage.macros.items():
                    macros[name].append((path, body))
            advance()
        pending = list(self._uses)
        while pending:
            name = pending.pop()
            use = self._uses[name]
            for path, body in macros.pop(name, ()):
                # Files may each define a macro of this name, so only a header's is sure to be the one used.
                self._add(path, body, "yes" if path.endswith(INCLUDED_SUFFIXES) else "unknown")
                pending += [*body.called, *body.named]
            for inner in wrapped[name]:
                if inner not in self._uses:
                    self._uses[inner] = Use("unknown", use.file, use.line)
                    pending.append(inner)

    @cached_property
    def _outside_c(self) -> "Usage":
        """The same without the files in C. A `.h` is one of those unless a unit in C++ could include it."""
        units = [path for path in self._paths if path.lower().endswith(UNIT_SUFFIXES)]
        is_all_c = units and all(path.endswith(".c") for path in units)
        paths = [path for path in self._paths if not path.endswith((".c", ".h") if is_all_c else ".c")]
        if len(paths) == len(self._paths):
            return self
        usage = self._read(paths)
        usage._has_sources = True
        return usage

    def of_symbol(self, function: Symbol) -> Use:
        """Return its best use. C cannot call a function that has the linkage of C++."""
        is_cplusplus = function.cpp and function.link_name != function.id.name and not function.is_entry
        return (self._outside_c if is_cplusplus else self)._of_symbol(function)

    def _of_symbol(self, function: Symbol) -> Use:
        """Return the function's use. Tokens have no types, so a method's caller must also name its class."""
        name, owner = function.id.name, unqualified(function.parent or "")
        if name.startswith("operator") and function.cpp:
            return Use("unknown")
        if function.is_entry:
            return self._of_entry(name, owner)
        if not owner or name == owner:
            return self.of(name)
        for path, usage in self._files.items():
            line = usage.members.get(name) or usage.called.get(name)
            if line and (owner in usage.named or owner in usage.called):
                return Use("yes", path, line)
        use = self.of(name)
        return use if use.state == "no" else use._replace(state="unknown")

    def _of_entry(self, name: str, table: str) -> Use:
        """Return the use of a function table's entry. The table may be fetched in another test file."""
        for path, usage in self._files.items():
            if (line := usage.members.get(name)) and table in self._uses:
                return Use("yes", path, line)
        use = self.of(name)
        return use if use.state == "no" else use._replace(state="unknown")

    def of(self, name: str) -> Use:
        starts = (self._pasted.get(name[:length]) for length in range(1, len(name) + 1))
        if use := self._uses.get(name) or next(filter(None, starts), None):
            return use
        if self.unreadable or not self._has_sources:
            return Use("unknown", next(iter(self.unreadable), None))
        return Use("no")

    def _add(self, path: str, usage: _FileUsage, calls_are: State) -> None:
        for name, line in usage.called.items():
            if name not in self._uses or (calls_are == "yes" and self._uses[name].state != "yes"):
                self._uses[name] = Use(calls_are, path, line)
        for name, line in usage.named.items():
            self._uses.setdefault(name, Use("unknown", path, line))
        for start, line in usage.pasted.items():
            self._pasted.setdefault(start, Use("unknown", path, line))


def _unrelated_files(
    functions: Sequence[Symbol],
    words_by_file: Mapping[str, frozenset[str] | None],
    usage_of: Callable[[str], _FileUsage],
    wrapped: Mapping[str, Sequence[str]],
) -> set[str]:
    """Return the files that cannot lead to a use of these functions.

    A file is needed if it has a wanted name, if it pastes and has the start of one, or if its words are
    unknown. The macros of those files and the public wrappers that lead to a wanted name are wanted in turn,
    until none is added.
    """
    names = {function.id.name for function in functions}
    starts = _starts(names)
    wanted = names | {unqualified(function.parent) for function in functions if function.parent}
    users = defaultdict[str, list[str]](list)
    for wrapper, inner in wrapped.items():
        for name in inner:
            users[name].append(wrapper)
    unread = dict(words_by_file)
    while True:
        wanted = reached_from(wanted, users)
        if not all(map(str.isascii, wanted)):
            return set()
        pasteable = _starts(wanted)
        needed = [
            path
            for path, words in unread.items()
            if words is None or not words.isdisjoint(pasteable if "##" in words else wanted)
        ]
        if not needed:
            return set(unread)
        for path in needed:
            del unread[path]
            with suppress(UnreadableSource):  # `Usage` reports it
                for macro, body in usage_of(path).macros.items():
                    for name in (*body.called, *body.named):
                        users[name].append(macro)
                    if not starts.isdisjoint(body.pasted):
                        wanted.add(macro)


def _starts(names: Iterable[str]) -> set[str]:
    return {name[:length] for name in names for length in range(1, len(name) + 1)}


def _cached_words(tree: Tree, path: str, cache: Cache) -> frozenset[str] | None:
    """Return the ASCII words of a file, with `##` if it may paste, or None if it cannot be read."""
    key = cache_key("words", tree.content_id(path))
    if (words := cache.get(key, frozenset[str])) is None:
        try:
            text = read_text(tree, path)
        except UnreadableSource:
            return None
        if _SPLIT_TOKEN.search(text):
            text += "\n" + text.replace("\\\n", "")
        # Several times faster than a regular expression.
        words = frozenset(text.encode().translate(_ONLY_WORDS).decode().split() + ["##"] * ("##" in text))
        cache.put(key, words)
    return words


def _cached_usage(tree: Tree, path: str, cache: Cache) -> _FileUsage:
    read = (
        _python_usage if path.endswith(".py") else _c_usage if path.lower().endswith(C_SUFFIXES) else _words
    )
    key = cache_key("usage", read.__name__, tree.content_id(path))
    return cache.get_or_compute(key, _FileUsage, lambda: read(read_text(tree, path)))


def _c_usage(text: str) -> _FileUsage:
    source = preprocess(text, {})
    usage = _FileUsage()
    for tokens in source.readings:
        _note_names(tokens, usage)
    for macro in source.macros:
        _note_macro(macro, usage.macros.setdefault(macro.name, _FileUsage()))
    return usage


def _note_names(tokens: Sequence[Token], usage: _FileUsage) -> None:
    for index, token in enumerate(tokens):
        if not token.text.isidentifier():
            continue
        is_call = index + 1 < len(tokens) and tokens[index + 1].text == "("
        before = tokens[index - 1].text if index else ""
        if is_call and before in (".", "->"):
            usage.members.setdefault(token.text, token.line)
        if not is_call or before in (".", "->"):
            usage.named.setdefault(token.text, token.line)
        elif token.text in usage.called:
            continue
        elif not is_declaration(tokens, index):
            usage.called.setdefault(token.text, token.line)
        elif before.isupper() or token.text.isupper():  # after a macro with no semicolon, or itself a macro
            usage.named.setdefault(token.text, token.line)


def _note_macro(macro: Macro, usage: _FileUsage) -> None:
    params = macro.argument_names
    _note_names([Token("0" if word in params else word, macro.line) for word in macro.words], usage)
    for word, following in zip(macro.words, macro.words[1:], strict=False):
        if following == "##" and word not in params:
            usage.pasted.setdefault(word, macro.line)


def _python_usage(text: str) -> _FileUsage:
    usage = _FileUsage()
    for node in ast.walk(parse(text)):
        named, names = (node.func, usage.called) if isinstance(node, ast.Call) else (node, usage.named)
        if isinstance(named, ast.Attribute | ast.Name):
            name = named.attr if isinstance(named, ast.Attribute) else named.id
            names[name] = min(named.lineno, names.get(name, named.lineno))
    return usage


def _words(text: str) -> _FileUsage:
    usage = _FileUsage()
    for number, line in enumerate(text.split("\n"), 1):
        for word in re.findall(r"\w+", line):
            usage.named.setdefault(word, number)
    return usage
