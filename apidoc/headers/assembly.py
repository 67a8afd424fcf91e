"""Merges the declarations of a parse into one symbol for each identity.

Redeclarations are merged first, as are a tag and the typedef of the same name. Symbols then take the comments
that are written for them elsewhere. Last, each gets its group and, if it is deprecated, the replacement that
its advice names. The result is sorted by file and position.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import takewhile
from operator import attrgetter

from msgspec.structs import replace

from apidoc.comments import parse_doc
from apidoc.headers.borrowed import Lender
from apidoc.headers.comment_outline import Topic, titles_of_groups
from apidoc.headers.deprecations import with_replacement
from apidoc.headers.found import Found, with_doc
from apidoc.headers.words import WORDS
from apidoc.model.symbols import TYPE_KINDS, CType, Symbol, SymbolId

_TAG_KINDS = TYPE_KINDS - {"typedef"}
_ADVICE = re.compile(
    rf"""
    (?<!not\ )(?<!n't\ )(?<!never\ ) {WORDS.any_of("advice")}
  | (?:^|(?<=[.;,"])) \s* {WORDS.any_of("advice_opening")}
  | DEPRECATED\w*\ \(  # a macro's argument
    """,
    re.IGNORECASE | re.VERBOSE,
)
_CIRCUMSTANCE = re.compile(rf"{WORDS.any_of('circumstance')}|[.;](?:\s|$)|。", re.IGNORECASE)
_NAME = re.compile(r"[A-Za-z_]\w*", re.ASCII)
_ADVICE_REACH = 60
_PLACE = attrgetter("symbol.file", "offset")


def assemble(declarations: Iterable[Found], topics: Sequence[Topic]) -> list[Symbol]:
    by_id: dict[SymbolId, Found] = {}
    sharers = defaultdict(list)
    for found in declarations:
        earlier = by_id.get(identity := found.symbol.id)
        by_id[identity] = _merged(earlier, found) if earlier else found
        if found.shared is not None and found.symbol.kind == "function":
            sharers[found.symbol.file, found.shared].append(found.symbol.name)
    plain = [found.symbol for found in by_id.values()]
    lender, group_titles = Lender(plain, topics), titles_of_groups(topics)
    names = {symbol.name for symbol in plain}
    with_role = cache(lambda role: {symbol.name for symbol in plain if _role(symbol) == role})
    behind_typedef = {name for s in plain if s.kind == "typedef" and s.ctype for name in _pointed_at(s.ctype)}
    entries = [symbol for symbol in plain if symbol.is_entry]
    symbols = []
    for found in sorted(by_id.values(), key=_PLACE):
        symbol, shared, attribute = found.symbol, found.shared, found.attribute
        if (
            symbol.kind in _TAG_KINDS
            and not (symbol.layout or symbol.ctype)
            and symbol.name in behind_typedef
        ):
            continue  # an opaque tag is known by its typedef
        doc = lender.doc_of(symbol)
        symbol = lender.with_member_docs(symbol if doc == symbol.doc else with_doc(symbol, doc, attribute))
        group = group_titles.get(symbol.group, symbol.group) if symbol.group else None
        if not group and shared is not None:
            group = _common_ending(sharers[symbol.file, shared])
        if symbol.deprecated:
            visible, rivals = _entries_seen_from(symbol, entries), with_role(_role(symbol))
            advised = advised_replacement(symbol, attribute, rivals.union(visible) if visible else rivals)
            symbol = with_replacement(symbol, visible.get(advised or "", advised), attribute)
        uses = symbol.uses and tuple([name for name in symbol.uses if name in names and name != symbol.name])
        is_kept = group == symbol.group and len(uses) == len(symbol.uses)
        symbols.append(symbol if is_kept else replace(symbol, group=group, uses=uses))
    return symbols


def _entries_seen_from(symbol: Symbol, entries: Sequence[Symbol]) -> dict[str, str]:
    """Return by their own names the entries of a symbol's table, and those that its advice qualifies."""
    near = [entry for entry in entries if entry.parent == symbol.parent]
    written = set(re.findall(r"\w+::\w+", symbol.advice))
    qualified = [entry for entry in entries if entry.name in written]
    return {entry.id.name: entry.name for entry in (*near, *qualified) if entry.name != symbol.name}


def _merged(earlier: Found, later: Found) -> Found:
    first, second = earlier.symbol, later.symbol
    if second.kind == "macro":  # it hides a function, a variable or an enumerator
        if second.expansion is None or second.expansion.is_identity:
            return earlier
        return replace(
            earlier, symbol=replace(first, expansion=second.expansion, hidden_by=second.declaration)
        )
    main, other = (later, earlier) if second.layout and not first.layout else (earlier, later)
    symbol = main.symbol
    tag, typedef = (first, second) if second.kind == "typedef" else (second, first)
    if tag.kind in _TAG_KINDS and typedef.kind == "typedef":
        # `typedef struct point { ... } point;` is one thing.
        is_alias = (
            typedef.ctype is not None
            and typedef.ctype.kind in ("record", "enum")
            and typedef.ctype.name == tag.name
        )
        symbol = replace(
            symbol,
            kind=tag.kind if is_alias else "typedef",
            declaration=typedef.declaration,
            ctype=typedef.ctype,
            has_tag=tag.has_tag,
            alignment=typedef.alignment,
            attributes=tuple(dict.fromkeys(tag.attributes + typedef.attributes)),
        )
    symbol = replace(
        symbol,
        ctype=symbol.ctype or other.symbol.ctype,
        doc=symbol.doc or other.symbol.doc,
        group=symbol.group or other.symbol.group,
        deprecated=first.deprecated or second.deprecated,
        experimental=first.experimental or second.experimental,
        link_name=first.link_name or second.link_name,
        c_linkage=first.c_linkage or second.c_linkage,
        advice=symbol.advice or other.symbol.advice,
    )
    return replace(main, symbol=symbol, attribute=earlier.attribute or later.attribute)


def _pointed_at(ctype: CType | None) -> list[str]:
    while ctype and ctype.kind == "pointer":
        ctype = ctype.parts[0]
    return [ctype.name] if ctype and ctype.kind in ("record", "enum") else []


def _common_ending(names: list[str]) -> str | None:
    """Return the ending that the names share, such as "gemv" for `k_sgemv` and `k_dgemv`, or None."""
    columns = takewhile(
        lambda letters: len(set(letters)) == 1, zip(*(name[::-1] for name in names), strict=False)
    )
    shared = "".join(letters[0] for letters in columns)[::-1].strip("_")
    return shared if len(names) > 1 and len(shared) > 2 and shared[0].isalpha() else None


def _role(symbol: Symbol) -> str:
    """Return "type", "value" or "call". A symbol's replacement must have the same role."""
    return "type" if symbol.kind in TYPE_KINDS else "value" if symbol.params is None else "call"


def advised_replacement(symbol: Symbol, attribute: str | None, names: set[str]) -> str | None:
    """Return the name that a deprecation recommends, with words such as "use".

    A mere mention does not count.
    """
    advice = " ".join(f"{attribute or ''} {parse_doc(symbol.doc).deprecation or ''}".split())
    named = [word for word in _NAME.finditer(advice) if word[0] in names and word[0] != symbol.name]
    for pointer in _ADVICE.finditer(advice):
        word = next((word for word in named if word.start() >= pointer.end()), None)
        gap = advice[pointer.end() : word.start()] if word else ""
        # In a macro's arguments, only a name on its own is advice.
        is_plain = not pointer[0].endswith("(") or not re.search("[A-Za-z]", gap)
        if word and is_plain and len(gap) < _ADVICE_REACH and not _CIRCUMSTANCE.search(gap):
            return word[0]
    return next((word[0] for word in named if re.match(r"\W* instead\b(?! of)", advice[word.end() :])), None)
