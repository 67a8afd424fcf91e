"""Finds the places in one source file that name a wanted word."""

from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from apidoc import limits
from apidoc.callers.guards import Guards, LibraryMacros
from apidoc.syntax.branches import TESTING, Branches
from apidoc.syntax.tokens import token_lines, with_plain_line_ends

Form = Literal["plain", "member", "tag"]
_FORM_AFTER: dict[str, Form] = {
    ".": "member",
    "->": "member",
    "struct": "tag",
    "union": "tag",
    "enum": "tag",
    "class": "tag",
}


class Occurrence(NamedTuple):
    """One word of code that may name a symbol of the library."""

    name: str
    line: int
    offset: int
    form: Form
    """A member follows `.` or `->`, and a tag follows a keyword such as `struct`."""
    qualifier: tuple[str, ...]
    neighbour: str
    """The object before a member, or else the variable that follows a type, if there is one."""
    is_called: bool
    is_compiled: bool
    """False where an `#if` may leave the word out, or only tests it."""


@dataclass
class ScannedFile:
    """The occurrences, macros and namespaces that were found in one file of a caller."""

    path: str
    occurrences: list[Occurrence] = field(default_factory=list)
    defined: set[str] = field(default_factory=set)
    """The macros that the file defines itself, as a shim for another release does."""
    opened: set[str] = field(default_factory=set)
    """The namespaces whose members the file can use with no qualifier."""
    used_namespaces: set[str] = field(default_factory=set)
    """Those of `opened` that a `using namespace` names."""
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)

    @cached_property
    def own_members(self) -> dict[str, int]:
        """The wanted words that follow `this->`, each with its first line."""
        members = (each for each in reversed(self.occurrences) if each.form == "member")
        return {each.name: each.line for each in members if each.neighbour == "this"}


def scan_file(path: str, text: str, wanted: Container[str], macros: LibraryMacros) -> ScannedFile:
    """Find the wanted words in code and in macro bodies, but not in comments, strings or dead branches."""
    file, branches = ScannedFile(path), Branches(Guards(), macros.split)
    text = with_plain_line_ends(text)
    line, counted_to, previous = 1, 0, ""
    for offsets, words in token_lines(text):
        directive = "".join(words[1:2]) if words[0] == "#" else None
        was_dead = branches.state.is_dead
        guards = branches.follow(directive, words) if directive else branches.state
        if was_dead and guards.is_dead:  # the test that opens a dead branch is itself read
            continue
        if directive == "define":
            file.defined.update(words[2:3])
        if "namespace" in words:
            _note_namespaces(file, words)
        first = 0 if directive is None else 3 if directive == "define" else 2
        is_code = directive in (None, "define", *TESTING)
        padded = [previous, *words, ""]
        for index in range(first, len(words)) if is_code else ():
            before, word, after = padded[index : index + 3]
            if word in wanted and "##" not in (before, after):
                line += text.count("\n", counted_to, offsets[index])
                counted_to = offsets[index]
                form = _FORM_AFTER.get(before, "plain")
                is_compiled = directive not in TESTING and not guards.may_exclude(word)
                neighbour = padded[max(index - 1, 0)] if form == "member" else _declared(words, index)
                place = word, line, counted_to
                file.occurrences.append(
                    Occurrence(
                        *place, form, _qualifier(words, index), neighbour, after in ("(", "<"), is_compiled
                    )
                )
        previous = words[-1] if directive is None else previous
    return file


def _declared(words: list[str], index: int) -> str:
    """Return the variable that follows a type: `size` for the first word of `k_size const *size`."""
    return next((word for word in words[index + 1 : index + 8] if word not in ("*", "&", "const")), "")


def _qualifier(words: list[str], index: int) -> tuple[str, ...]:
    """Return a word's qualifier: `("k", "Tensor")` for the last word of `k::Tensor::resize`."""
    parts = []
    first = max(index - 2 * limits.NESTING, 0)
    while index >= first + 2 and words[index - 1] == "::" and words[index - 2].isidentifier():
        index -= 2
        parts.append(words[index])
    # In `return ::k_run()`, the keyword qualifies nothing.
    return tuple(part for part in reversed(parts) if part not in ("return", "else", "case", "const", "using"))


def _note_namespaces(file: ScannedFile, words: list[str]) -> None:
    rest = words[words.index("namespace") + 1 :]
    names = [word for word in rest[: _end_of_name(rest)] if word.isidentifier()]
    if rest[1:2] == ["="]:
        file.aliases[rest[0]] = tuple(names[1:])
    else:
        file.opened.update(names)
        file.used_namespaces.update(names if "using" in words[: words.index("namespace")] else ())


def _end_of_name(words: list[str]) -> int:
    return next((index for index, word in enumerate(words) if word in (";", "{")), len(words))
