"""Works out which symbols of one revision may stand in the text that another could not read."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from apidoc.model.symbols import Api, Symbol, Unreadable, UnreadText, not_among, unqualified
from apidoc.syntax.tokens import IDENTIFIER

_OPENING_CALLS = re.compile(r"(?>[A-Z_][A-Z0-9_]*+\b ?+(?>\((?>[^()]|\([^()]*+\))*+\) ?+)?+)++")
_ARGUMENTS = re.compile(r"\((?>[^()]|\([^()]*+\))*+\)")
_ONE_DECLARATION = (
    "Fix it; or define the macro that it needs (-D, headers.defines), or add its include folder (-I, "
    "headers.include_dirs). If the file is no C or C++ header, leave it out (--exclude, headers.exclude)."
)
_WHOLE_HEADER = "Unless it can be mended, leave it out (--exclude, headers.exclude)."


def newly_unreadable(api: Api, other: Api) -> list[Unreadable]:
    """Return the unreadable text that the other side does not have."""
    known = {part.text for part in other.unreadable}
    return [part for part in api.unreadable if part.text not in known]


def with_unreadable_as_unread(api: Api, other: Api) -> Api:
    """Add to the unread text what is newly unreadable, under each name that it may declare."""
    texts: list[UnreadText] = []
    for part, symbols in held_symbols(newly_unreadable(api, other), api, other):
        names: list[str | None] = [symbol.name for symbol in symbols]
        names += [part.name] if part.name or part.is_whole or not names else []
        reason = reason_for(part)
        digest = str(hash(part.text))  # it is compared within one run, and the text may be a whole header
        texts += (UnreadText(name, part.file, part.line, digest, reason, True) for name in names)
    return replace(api, unread=tuple(dict.fromkeys((*api.unread, *texts)))) if texts else api


def reason_for(part: Unreadable) -> str:
    if part.is_whole:
        return f"The header cannot be read: {part.reason}. {_WHOLE_HEADER}"
    return f"The text cannot be read: {part.reason}. {_ONE_DECLARATION}"


def held_symbols(
    parts: Sequence[Unreadable], api: Api, other: Api
) -> Iterator[tuple[Unreadable, list[Symbol]]]:
    """Yield each part with the symbols that only the other side has, and that the part may declare."""
    if not parts:
        return
    absent = not_among(other.symbols, (*api.symbols, *api.included))
    words = [set(IDENTIFIER.findall(part.text)) for part in parts]
    held = [
        {
            s.name
            for s in absent
            if s.file == part.file
            and (unqualified(s.name) in spelt or any(piece in s.name.lower() for piece in pieces))
        }
        for part, spelt, pieces in zip(parts, words, map(_pasted_pieces, parts), strict=True)
    ]
    elsewhere = {symbol.name for symbol in absent}.difference(*held)
    for part, spelt, names in zip(parts, words, held, strict=True):
        names |= {name for name in elsewhere if unqualified(name) in spelt}  # it may have moved there
        # The members of a type may come from a macro or an absent include.
        yield part, [symbol for symbol in absent if symbol.name in names or symbol.parent in names]


def _pasted_pieces(part: Unreadable) -> list[str]:
    """Return what a name holds if the part makes it without spelling it. An empty piece fits any name."""
    if part.is_whole:
        return [""]
    calls = _OPENING_CALLS.match(part.text)
    if not calls:
        return []
    arguments = IDENTIFIER.findall(" ".join(_ARGUMENTS.findall(calls[0])))
    # A macro that stands alone, and is given no piece of a name, may declare anything.
    is_blind = part.text[calls.end() :] in ("", ";") and all(map(str.isupper, arguments))
    return [""] if is_blind else [word.lower() for word in arguments]
