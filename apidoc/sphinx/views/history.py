"""The history table, and deprecated API."""

from fnmatch import fnmatchcase
from typing import get_args

from apidoc.errors import ApidocError
from apidoc.headers.comments import deprecation_of, plain_text
from apidoc.model.changes import SymbolHistory, Verb
from apidoc.model.symbols import Kind
from apidoc.sphinx.library import Library
from apidoc.sphinx.views.parts import Facet, Part, Row, Span, Table, release_cell, symbol_cell, text_cell


def history_view(library: Library, patterns: tuple[str, ...] = ()) -> tuple[Part, ...]:
    history, say = library.required_history, library.say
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
    rows = tuple(_row(library, life) for life in lives)
    table = Table((say("symbol"), say("kind"), *verbs), rows, facets=facets)
    gaps = (
        (say("unreadable_releases", names=library.listed(history.unreadable)),) if history.unreadable else ()
    )
    return (Part(paragraphs=gaps, table=table),)


def _row(library: Library, life: SymbolHistory) -> Row:
    def releases(verb: Verb) -> list[str]:
        return [event.release for event in life.events if event.change == verb]

    kind = library.say(f"kind_{life.kind}")
    is_gone = life.removed is not None and life.name not in library.current_names
    name = (Span(life.name, "code"), Span(life.declaration, "last")) if is_gone else symbol_cell(life.name)
    events = (release_cell(*releases(verb)) for verb in ("added", "changed", "deprecated", "removed"))
    return Row(
        (name, text_cell(kind), *events),
        tuple((kind, library.say(event.change), event.release) for event in life.events),
        life.name if is_gone else None,
    )


def deprecated_view(library: Library) -> tuple[Part, ...]:
    say, rows = library.say, []
    for symbol in library.api.symbols:
        if symbol.deprecated:
            life = library.lives.get(symbol.key)
            advice = plain_text(deprecation_of(symbol.doc) or "").removeprefix("- ")
            instead = symbol_cell(symbol.replacement) or text_cell(advice)
            rows.append(
                Row((symbol_cell(symbol.name), release_cell(life.deprecated if life else None), instead))
            )
    if not rows:
        return (Part(paragraphs=(say("nothing_deprecated"),)),)
    return (Part(table=Table((say("symbol"), say("deprecated"), say("instead")), tuple(rows))),)
