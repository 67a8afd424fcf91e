"""Applies `headers.append_only`: the structs that may grow at their end."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from msgspec.structs import replace

from apidoc.model.symbols import TYPE_KINDS, Api, Symbol


def with_append_only_marked(api: Api, patterns: Sequence[str]) -> Api:
    """Return the API with `growth` set on each struct whose tag or typedef a glob matches."""
    if not patterns:
        return api
    types = {symbol.name for symbol in (*api.symbols, *api.included) if symbol.kind in TYPE_KINDS}
    named = [name for name in types if any(fnmatchcase(name, pattern) for pattern in patterns)]
    for name in named:
        target = api.typedefs.get(name)
        if target and target.kind in ("typedef", "record") and target.name not in named:
            named.append(target.name)

    def marked(symbol: Symbol) -> Symbol:
        if not (symbol.layout and symbol.kind in TYPE_KINDS - {"enum", "union"} and symbol.name in named):
            return symbol
        layout = replace(symbol.layout, growth="declared")
        return replace(symbol, layout=layout, profile_forms=tuple(map(marked, symbol.profile_forms)))

    return replace(
        api,
        symbols=tuple(map(marked, api.symbols)),
        included=tuple(map(marked, api.included)),
        twins={path: with_append_only_marked(twin, patterns) for path, twin in api.twins.items()},
    )
