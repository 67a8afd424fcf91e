"""This module has the views of every symbol's history, and of deprecated API."""

from fnmatch import fnmatchcase
from typing import get_args

from apidoc.comments import parse_doc
from apidoc.errors import ApidocError
from apidoc.model.changes import SymbolHistory, Verb
from apidoc.model.symbols import Kind
from apidoc.sphinx.context import Context
from apidoc.sphinx.views.parts import DataTable, Facet, Part, Row, Span, release_cell, symbol_cell, text_cell


def history_view(context: Context, patterns: tuple[str, ...] = ()) -> tuple[Part, ...]:
    history, say = context.library.required_history, context.say
    lives = [
        life for life in history.symbols if any(fnmatchcase(life.name, glob) for glob in patterns or ["*"])
    ]
    if patterns and not lives:
        raise ApidocError(f"No release has a symbol named like {' '.join(patterns)}. Try a wider glob.")
    lives.sort(key=lambda life: (get_args(Kind).index(life.kind), life.name.lower()))
    verbs = [say(verb) for verb in ("added", "changed", "deprecated", "removed")]
    facets = (
        Facet(say("kind"), tuple(dict.fromkeys(say(f"kind_{life.kind}") for life in lives))),
        Facet(say("event"), tuple(verbs)),
        Facet(say("release"), history.releases[::-1]),
    )
    rows = tuple(_row(context, life) for life in lives)
    table = DataTable((say("symbol"), say("kind"), *verbs), rows, facets=facets)
    gaps = (
        (say("unreadable_releases", names=context.listed(history.unreadable)),) if history.unreadable else ()
    )
    return (Part(paragraphs=gaps, table=table),)


def _row(context: Context, life: SymbolHistory) -> Row:
    def releases(verb: Verb) -> list[str]:
        return [event.release for event in life.events if event.change == verb]

    kind = context.say(f"kind_{life.kind}")
    is_gone = life.removed is not None and life.name not in context.library.current_names
    name = (Span(life.name, "code"), Span(life.declaration, "last")) if is_gone else symbol_cell(life.name)
    events = (release_cell(*releases(verb)) for verb in ("added", "changed", "deprecated", "removed"))
    return Row(
        (name, text_cell(kind), *events),
        tuple((kind, context.say(event.change), event.release) for event in life.events),
        life.name if is_gone else None,
    )


def deprecated_view(context: Context) -> tuple[Part, ...]:
    say, rows = context.say, []
    for symbol in context.library.api.symbols:
        if symbol.deprecated:
            life = context.library.lives.get(symbol.id)
            advice = parse_doc(symbol.doc).deprecation
            instead = symbol_cell(symbol.replacement) or text_cell(advice)
            rows.append(
                Row((symbol_cell(symbol.name), release_cell(life.deprecated if life else None), instead))
            )
    if not rows:
        return (Part(paragraphs=(say("nothing_deprecated"),)),)
    return (Part(table=DataTable((say("symbol"), say("deprecated"), say("instead")), tuple(rows))),)
