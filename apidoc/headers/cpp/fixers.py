"""The fixers for C++. They guess what the headers lack, and hide nothing but a file with an open bracket.

Each round looks at the heads of the declarations with errors. Undefined macros are guessed first, since one
makes clang misread the words after it. The missing names of the other heads are then guessed, or the header
that declares them is read earlier.
"""

import re
from collections.abc import Container, Iterator
from functools import cache, cached_property

from apidoc.headers import standard_headers
from apidoc.headers.cpp.absent_macros import absent_macros
from apidoc.headers.cpp.keywords import is_name
from apidoc.headers.cpp.missing import DeclaredNames, Missing, misjudged_arguments, missing_names
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.written_names import TYPE_DECLARATION, VALUE_DECLARATION, WrittenNames
from apidoc.headers.positions import is_macro_spelling
from apidoc.headers.recovery import Stage
from apidoc.headers.source import Source
from apidoc.headers.statements import Statement
from apidoc.headers.triage import Faulty

_MOST_ROUNDS = 10
_INCOMPLETE_STRUCT = re.compile(r"has incomplete type '(?:const )?struct (\w+)'")
_NAME_AND_BODY = re.compile(r"\w+\s*(?:final\b|[{:])")
_USING_DECLARATION = re.compile(r"using(?<!\wusing)\s+(?:::)?(\w+(?:::\w+)+)\s*;")


class CppFixers:
    """Fixes the errors in the heads of C++ declarations. One in a function's body changes no API."""

    def __init__(self, recovery: CppRecovery, read_as_c: Container[str]) -> None:
        """Set up the fixers.

        The files in `read_as_c` have their symbols, so their C need not wait for C's fixers.
        """
        self._recovery, self._read_as_c = recovery, read_as_c

    def stages(self) -> list[Stage]:
        return [[self._set_aside_unclosed], [self._fix_words]]

    def _set_aside_unclosed(self) -> None:
        """Set aside each file with an unclosed bracket, which would swallow all the later headers."""
        recovery = self._recovery

        def is_open(text: str, opener: str, closer: str) -> bool:
            return (words := recovery.words_of(text)).count(opener) > words.count(closer)

        for source in recovery.compilation.read if recovery.ends_in_braces else ():
            if is_open(source.active, "{", "}"):
                recovery.set_aside(source, source.active.find("{"), "a brace is never closed")
        for source, statement in recovery.errors:
            text = source.code_of(statement)
            if text.count("(") > text.count(")") and is_open(text, "(", ")"):
                recovery.set_aside(source, source.first_word(statement), "a bracket is never closed")

    def _heads(self) -> Iterator[tuple[Faulty, list[str]]]:
        """Yield the tokens of each head that has an error. The body of an enum or a concept counts too."""
        recovery = self._recovery
        for (source, statement), errors in recovery.errors.items():
            self._guess_system_structs(source, errors)
            outer = source.path not in self._read_as_c and source.statement_at(errors[0][0])
            head = source.active[statement.start : statement.head_end + 1]
            is_all_head = re.search(r"\b(?:enum\b[^(]*|concept\s+\w+\s*=[^{]*)\{\Z", head)
            if (errors[0][0] <= statement.head_end or is_all_head) and not (
                outer and recovery.is_c(Faulty(source, outer))
            ):
                yield (
                    Faulty(source, statement),
                    recovery.words_of(source.code_of(statement) if is_all_head else head),
                )

    def _fix_words(self) -> None:
        recovery = self._recovery
        _ = recovery.faults  # sorting them guesses the macros that conditions call, in this round too
        heads = dict(self._heads()) if recovery.parses <= _MOST_ROUNDS else {}
        for (source, statement), words in heads.items():
            for name, role in absent_macros(words, self._type_names):
                offset = source.active.find(name, statement.start, statement.end)
                recovery.guesses.add(name, role, source, max(offset, statement.start))
        macros = {macro.name for macro in recovery.guesses.macros()}
        declared = cache(lambda: DeclaredNames(recovery.compilation))
        for (source, statement), words in heads.items():
            types = _without_initializers(words)
            for missing in self._unreported(source, statement, types, declared()):
                self._guess_name(missing, source, types, declared())
            # An absent macro makes clang misread the words after it, so those wait for the next round.
            if macros.isdisjoint(words):
                errors = recovery.errors[source, statement]
                for missing in missing_names(source, errors, declared()):
                    self._guess_name(missing, source, words, declared())
                for misjudged in misjudged_arguments(source, statement.start, errors):
                    recovery.absent.correct(*misjudged)

    def _unreported(
        self, source: Source, statement: Statement, words: list[str], declared: DeclaredNames
    ) -> Iterator[Missing]:
        """Yield missing names that clang may not reach, as it stops at a statement's first error.

        Those are what `std` and the guessed namespaces lack, and an absent template that an alias stands for.
        """

        def missing(scope: list[str], name: str) -> Missing:
            offset = source.active.find(name, statement.start, statement.end)
            return Missing(scope, name, False, max(offset, statement.start))

        if words[:1] == ["using"] and words[2:5:2] == ["=", "<"]:
            name = words[3]
            if not (name in declared.homes or name in self._type_names or name in self._used_names):
                yield missing([], name)
        for before, scope, mark, name in zip(["", *words], words, words[1:], words[2:], strict=False):
            if (
                mark != "::"
                or before == "::"
                or not is_name(name)
                or self._recovery.absent.has([scope, name])
            ):
                continue
            is_guessed = self._recovery.absent.is_namespace(scope) and scope not in self._type_names
            if name not in declared.in_std if scope == "std" else is_guessed:
                yield missing([scope], name)

    def _guess_system_structs(self, source: Source, errors: list[tuple[int, str]]) -> None:
        """Guess the structs of absent headers, such as `struct timeval`.

        Otherwise clang drops every field of a struct that holds one.
        """
        for offset, message in errors:
            if (found := _INCOMPLETE_STRUCT.search(message)) and found[1] not in self._type_names:
                # Clang takes `struct K_EXPORT name {` for a variable of the struct K_EXPORT.
                if is_macro_spelling(found[1]) and _NAME_AND_BODY.match(source.active, offset):
                    continue
                self._recovery.guesses.add(found[1], "struct", source, offset)

    def _guess_name(
        self, missing: Missing, source: Source, words: list[str], declared: DeclaredNames
    ) -> None:
        scope, name, is_in_class, offset, _ = missing
        is_qualified = bool(scope) and not missing.is_specialized
        if (
            not is_in_class
            and (origin := self._used_names.get(name))
            and (not scope or declared.has_namespace(scope))
        ):
            is_of_class = (
                origin[0] != "std"
                and not declared.has_namespace(origin[:1])
                and origin[0] in self._type_names
            )
            scope = scope if is_of_class else origin  # a using-declaration brings it from there
        is_in_library = not scope or (not is_in_class and declared.has_namespace(scope))
        if (is_in_class and not self._recovery.absent.has(scope)) or declared.is_in_inline_namespace(scope):
            return
        if is_in_library and name in self._type_names:
            # The headers have it. It comes too late, or has an error that another guess may fix.
            self._recovery.read_earlier(declared.homes.get(name), source)
        elif scope in ([], ["std"]) and name in standard_headers.declared_names():
            self._recovery.in_std.update([name] if scope else [])
            self._recovery.guesses.add(name, "type", source, offset)
        else:
            for index, word in enumerate(words):
                follows_scope = words[index - 1 : index] == ["::"] and (
                    is_name(words[index - 2]) or ">" in words[index - 2]
                )
                if word == name and follows_scope == is_qualified:
                    self._recovery.absent.add_use(
                        scope, words, index, self._value_names, (source.path, source.line_at(offset))
                    )

    @cached_property
    def _type_names(self) -> WrittenNames:
        return WrittenNames(self._recovery.compilation.read, TYPE_DECLARATION)

    @cached_property
    def _value_names(self) -> WrittenNames:
        return WrittenNames(self._recovery.compilation.read, VALUE_DECLARATION, but=self._type_names)

    @cached_property
    def _used_names(self) -> dict[str, list[str]]:
        texts = (source.active for source in self._recovery.compilation.read)
        paths = (path.split("::") for text in texts for path in _USING_DECLARATION.findall(text))
        return {path[-1]: path[:-1] for path in paths}


def _without_initializers(words: list[str]) -> list[str]:
    """Cut a head at its first default or initializer, where position does not tell a type from a value."""
    is_all_types = "using" in words or ("concept" in words and "->" in words)
    for index, word in enumerate(words):
        if (word == "=" and not is_all_types) or (word == ":" and ")" in words[:index]):
            return words[:index]
    return words
