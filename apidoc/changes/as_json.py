"""Writes the JSON of `show`, `diff` and `history`. Its fields are a public contract."""

from collections.abc import Iterable

from apidoc.changes.wording import Words
from apidoc.model.changes import Change, Comparison, History
from apidoc.model.symbols import FUNCTION_KINDS, Diagnostic, Symbol
from apidoc.render.as_json import document

_SYMBOL_FIELDS = (
    "name",
    "kind",
    "declaration",
    "file",
    "line",
    "group",
    "brief",
    "deprecated",
    "replacement",
    "profiles",
    "experimental",
    "internal",
    "language",
    "signature",
)
_FIELDS_BY_KIND = {
    "function": ("returns", "params", "inline"),
    "method": ("returns", "params", "inline", "parent"),
    "enumerator": ("value", "parent"),
    "macro": ("value",),
}


def symbols_json(symbols: Iterable[Symbol], diagnostics: Iterable[Diagnostic]) -> str:
    return document(
        diagnostics,
        symbols=[_symbol(s) for s in sorted(symbols, key=lambda s: (s.name, s.kind, s.signature))],
    )


def _symbol(symbol: Symbol) -> dict[str, object]:
    row = {name: getattr(symbol, name) for name in (*_SYMBOL_FIELDS, *_FIELDS_BY_KIND.get(symbol.kind, ()))}
    if symbol.is_entry:
        row["parent"] = symbol.parent
    if row.get("params"):
        row["params"] = [{"name": param.name, "type": param.type} for param in symbol.params or ()]
    if symbol.layout:
        row["size"] = symbol.layout.size
        row["fields"] = [{"name": field.name, "type": field.type} for field in symbol.layout.fields]
    return row


def comparison_json(comparison: Comparison) -> str:
    changes = [change_row(change) for change in (*comparison.changes, *comparison.internal)]
    return document(
        comparison.diagnostics,
        old=comparison.old,
        new=comparison.new,
        bump=comparison.bump,
        changes=changes,
        not_compared=comparison.not_compared,
    )


def change_row(change: Change) -> dict[str, object]:
    return {
        "name": change.name,
        "kind": change.kind,
        "change": change.change,
        "breaking": change.breaking,
        "breaks": change.breaks,
        "experimental": change.experimental,
        "internal": change.internal,
        "details": [Words().detail(detail) for detail in change.details],
        "replacement": change.replacement,
        **({"inline": change.symbol.inline} if change.kind in FUNCTION_KINDS else {}),
        "before": change.old.declaration if change.old else None,
        "after": change.new.declaration if change.new else None,
        "file": change.symbol.file,
        "line": change.symbol.line,
        "group": change.symbol.group,
        "profiles": change.symbol.profiles,
        "affects": change.affects,
        "follows": change.follows,
        "routine": change.routine,
        "feature": change.feature,
        "language": change.language,
        "signature": change.signature,
    }


def history_json(history: History) -> str:
    return document(
        history.diagnostics, releases=history.releases, unreadable=history.unreadable, symbols=history.symbols
    )
