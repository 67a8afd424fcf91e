"""Merges the parses under several sets of defines into one Api.

A symbol keeps the form of the first parse that has it, starting with the default. One that the default lacks
lists its profiles. A form that differs in a later profile is kept in `profile_forms`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from operator import attrgetter

from msgspec.structs import replace

from apidoc.headers.unit import NOT_READ, HiddenDeclaration, Parsed
from apidoc.headers.unread import unread_text
from apidoc.headers.words import names_experimental
from apidoc.model.symbols import Api, CType, Diagnostic


def merge_profiles(default: Parsed, profiles: Mapping[str, Parsed]) -> Api:
    symbols = {symbol.id: symbol for symbol in default.api.symbols}
    in_default = set(symbols)
    for name, parsed in profiles.items():
        for symbol in parsed.api.symbols:
            if names_experimental(name):
                symbol = replace(symbol, experimental=True)
            known = symbols.setdefault(symbol.id, symbol)
            if symbol.id not in in_default:
                known = replace(
                    known,
                    profiles=(*known.profiles, name),
                    experimental=known.experimental and symbol.experimental,
                )
            if (symbol.form, symbol.deprecated) != (known.form, known.deprecated):
                known = replace(
                    known, profile_forms=(*known.profile_forms, replace(symbol, doc="", profiles=(name,)))
                )
            symbols[symbol.id] = known
    parses = [default, *profiles.values()]
    included = {s.id: s for parsed in parses for s in parsed.api.included if s.id not in symbols}
    names = {symbol.name for symbol in (*symbols.values(), *included.values())}
    skipped = (d for parsed in reversed(parses) for d in parsed.hidden if d.macros and not d.is_guarded)
    hidden = {d.name: d for d in skipped if d.name and d.kind == "declaration" and d.name not in names}
    diagnostics = (d for parsed in parses for d in parsed.api.diagnostics)
    was_read = {symbol.file for symbol in symbols.values()}
    return Api(
        symbols=tuple(sorted(symbols.values(), key=attrgetter("file", "line"))),
        included=tuple(included.values()),
        typedefs=default.api.typedefs,
        profile_typedefs={
            name: _differences(default.api.typedefs, p.api.typedefs) for name, p in profiles.items()
        },
        headers=default.api.headers,
        cplusplus_headers=default.api.cplusplus_headers,
        program=default.api.program,
        includes=default.api.includes,
        unread=unread_text(parses),
        other_names=tuple(name for name in default.api.other_names if name not in names),
        assumed=frozenset(name for parsed in parses for name in parsed.api.assumed),
        hidden={name: ", ".join(declaration.macros) for name, declaration in hidden.items()},
        unreadable=tuple(dict.fromkeys(text for parsed in parses for text in parsed.api.unreadable)),
        diagnostics=(
            *dict.fromkeys(d for d in diagnostics if not (d.message == NOT_READ and d.file in was_read)),
            *_hidden_notes(hidden),
        ),
    )


def _differences(default: Mapping[str, CType], in_profile: Mapping[str, CType]) -> dict[str, CType]:
    return {name: target for name, target in in_profile.items() if default.get(name) != target}


def _hidden_notes(hidden: Mapping[str, HiddenDeclaration]) -> Iterator[Diagnostic]:
    by_macros = defaultdict(list)
    for declaration in hidden.values():
        by_macros[declaration.macros].append(declaration)
    for macros, declarations in by_macros.items():
        count, first = len(declarations), declarations[0]
        what = (
            f"{count} declarations, such as {first.name}, are"
            if count > 1
            else f"1 declaration, {first.name}, is"
        )
        remedy = f"Set {', '.join(macros)} with -D or in headers.profiles."
        message = f"{what} in regions that no profile reads. {remedy}"
        yield Diagnostic("note", message, first.file, first.line)
