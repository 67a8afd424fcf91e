"""Decides which of a library's symbols an occurrence in a caller refers to.

An occurrence is matched to symbols by its last word. Its form (plain, member or tag), its qualifier and the
namespaces that the files open then rule each symbol out, or make the reference possible or certain.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from apidoc.callers.scan import Occurrence, ScannedFile
from apidoc.model.symbols import FUNCTION_KINDS, TYPE_KINDS, Symbol, unqualified


class Reference(NamedTuple):
    """A place in a caller that refers to a symbol of the library, or may."""

    symbol: Symbol
    path: str
    occurrence: Occurrence
    is_certain: bool


def spelling(symbol: Symbol) -> tuple[tuple[str, ...], str]:
    """Return the scope and the word by which a caller names a symbol.

    No word stands for a constructor, a destructor or an operator, so their class does.
    """
    identity = symbol.id
    scope = tuple(filter(None, identity.scope.split("::")))
    if scope and (identity.name == scope[-1] or not identity.name.isidentifier()):
        return scope[:-1], scope[-1]
    return scope, identity.name


def wanted_words(symbols: Iterable[Symbol]) -> set[str]:
    words: set[str] = set()
    for symbol in symbols:
        scope, word = spelling(symbol)
        words.update((*scope, word))
    return words


def find_references(files: Sequence[ScannedFile], symbols: Iterable[Symbol]) -> Iterator[Reference]:
    by_word = defaultdict(list)
    for symbol in symbols:
        by_word[spelling(symbol)[1]].append(symbol)
    # Includes are not followed, so what any file says may hold in another.
    anywhere = ScannedFile(
        "",
        defined={name for file in files for name in file.defined},
        opened={name for file in files for name in file.opened},
        aliases={name: meaning for file in files for name, meaning in file.aliases.items()},
    )
    named_anywhere = {occurrence.name for file in files for occurrence in file.occurrences}
    for file in files:
        named = {occurrence.name for occurrence in file.occurrences}
        for occurrence in file.occurrences:
            for symbol in _of_its_name_space(by_word.get(occurrence.name, ()), occurrence):
                if symbol.is_entry:
                    fits = _fits_table(symbol, occurrence, file, named_anywhere)
                elif occurrence.form == "member":
                    fits = None if _may_be_member(symbol, occurrence, named_anywhere) else False
                else:
                    fits = _fits_scope(symbol, occurrence, file, anywhere, named)
                if fits is not False:
                    is_own = occurrence.name in anywhere.defined or symbol.id.name != occurrence.name
                    yield Reference(
                        symbol, file.path, occurrence, bool(fits) and occurrence.is_compiled and not is_own
                    )


def _of_its_name_space(symbols: Sequence[Symbol], occurrence: Occurrence) -> Sequence[Symbol]:
    """Return the symbols in the occurrence's name space. In C, `struct stat` and `stat()` coexist."""
    types = [symbol for symbol in symbols if symbol.kind in TYPE_KINDS]
    others = [symbol for symbol in symbols if symbol.kind not in TYPE_KINDS]
    if occurrence.form == "tag":
        return types
    return others if others and not others[0].id.scope else symbols


def _fits_table(entry: Symbol, occurrence: Occurrence, file: ScannedFile, named: set[str]) -> bool | None:
    """Say whether a member is this entry, or None if it may be. `k_api()->run()` never names the table."""
    if occurrence.form != "member":
        return occurrence.qualifier[-1:] == (entry.parent,)
    if any((each.name, each.neighbour) == (entry.parent, occurrence.neighbour) for each in file.occurrences):
        return True
    return None if occurrence.is_called or entry.parent in named else False


def _may_be_member(symbol: Symbol, occurrence: Occurrence, named: set[str]) -> bool:
    """Say whether a member access may refer to the symbol.

    Tokens do not show an object's class, so any class will do that the caller names, along with its
    namespace.
    """
    scope, word = spelling(symbol)
    is_member = symbol.kind in ("method", "variable") and word == symbol.id.name
    return is_member and bool(scope) and {scope[0], scope[-1]} <= named


def _fits_scope(
    symbol: Symbol, occurrence: Occurrence, file: ScannedFile, anywhere: ScannedFile, named: set[str]
) -> bool | None:
    """Say whether the occurrence's qualifier leads to the symbol, or None if it may."""
    scope, word = spelling(symbol)
    written = occurrence.qualifier
    if written and written[0] in anywhere.aliases:
        written = (*file.aliases.get(written[0], anywhere.aliases[written[0]]), *written[1:])
    if symbol.kind == "macro":
        return symbol.declaration.partition(symbol.name)[2][:1] != "(" or occurrence.is_called or None
    if symbol.parent and written[-1:] == (unqualified(symbol.parent),) and written[-1:] != scope[-1:]:
        written = written[:-1]  # a plain enum's name may qualify its values
    omitted = scope[: len(scope) - len(written)]
    if (*omitted, *written) != scope:
        return False
    if file.opened.issuperset(omitted):
        return None if word == unqualified(symbol.id.scope) else True
    if symbol.kind in FUNCTION_KINDS and not (written or occurrence.is_called):
        return False
    # A using-declaration, a base class or an argument's namespace may supply the rest.
    return None if anywhere.opened.issuperset(omitted) or named.issuperset(omitted) else False
