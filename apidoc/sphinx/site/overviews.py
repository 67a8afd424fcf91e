"""The views of the site's front page, and of its lists of operators and releases."""

from collections.abc import Sequence

from apidoc.changes.names import squashed
from apidoc.model.changes import History
from apidoc.model.symbols import Symbol
from apidoc.sphinx.context import UNRELEASED, Context
from apidoc.sphinx.reference.catalog import api_catalog
from apidoc.sphinx.site.plan import Page, section_pages, site_pages
from apidoc.sphinx.views.coverage import totals_table
from apidoc.sphinx.views.parts import DataTable, Facet, Part, Row, Span, Spans, release_cell, text_cell
from apidoc.sphinx.views.releases import release_view

_RECENT_RELEASES = 5


def overview_view(context: Context) -> tuple[Part, ...]:
    say, parts = context.say, []
    if context.library.has_api:
        api = context.library.api
        counts = say("api_size", n=len(api.functions), total=len(api.symbols))
        gaps = (say("no_history"),) if context.library.history_warning else ()
        parts.append(Part(paragraphs=(counts, *gaps)))
    sections = (page for page in context.view(site_pages).values() if page.docname != "index")
    rows = (Row((_link(page), text_cell(say(f"about_{page.kind}")))) for page in sections if not page.subject)
    parts.append(Part(table=DataTable((say("page"), say("holds")), tuple(rows), "cards")))
    if releases := context.view(section_pages, "releases"):
        parts.append(Part(say("recent_releases"), table=_releases(context, releases[:_RECENT_RELEASES])))
    if context.library.has_coverage:
        parts.append(Part(say("page_coverage"), table=totals_table(context, context.library.coverage)))
    return tuple(parts)


def releases_view(context: Context) -> tuple[Part, ...]:
    return (Part(table=_releases(context, context.view(section_pages, "releases"))),)


def _releases(context: Context, pages: Sequence[Page]) -> DataTable:
    rows = []
    for page in pages:
        release = context.view(release_view, page.subject)
        summary = context.say("changes_unknown") if release.unknown else release.summary
        name = _link(page) if page.subject == UNRELEASED else release_cell(page.subject)
        mark = text_cell(context.say("breaking") if release.breaks else None, "breaking")
        rows.append(Row((name, text_cell(release.date, "date"), mark, text_cell(summary, "prose"))))
    return DataTable(tuple(map(context.say, ("release", "date", "effect", "api_changes"))), tuple(rows))


def chapters_view(context: Context) -> tuple[Part, ...]:
    say, rows = context.say, []
    releases = context.library.history.releases if isinstance(context.library.history, History) else ()
    for page in context.view(section_pages, "api"):
        symbols = context.view(api_catalog).chapters[page.subject]
        functions = [symbol for symbol in symbols if symbol.kind == "function"]
        added = [
            context.library.lives[symbol.id].added for symbol in symbols if symbol.id in context.library.lives
        ]
        since = min(filter(None, added), key=releases.index) if added and all(added) else None
        cells = (
            _link(page),
            text_cell(_about(context, symbols), "prose"),
            text_cell(str(len(functions)), "figure"),
        )
        rows.append(Row((*cells, release_cell(since)), ((since,),)) if since else Row((*cells, ())))
    columns = tuple(map(say, ("group", "holds", "functions", "added")))
    facets = (Facet("added", releases[::-1]),)
    if not releases:
        return (Part(table=DataTable(columns[:-1], tuple(Row(row.cells[:-1]) for row in rows))),)
    return (Part(table=DataTable(columns, tuple(rows), facets=facets, name="api")),)


def _about(context: Context, symbols: Sequence[Symbol]) -> str:
    """Return the brief of a group's main function, if it has one; else the names of its first symbols."""
    group = squashed(symbols[0].group or "")
    functions = [symbol for symbol in symbols if symbol.kind == "function"]
    named = [
        function
        for function in functions
        if group and squashed(function.name).removesuffix("forward").endswith(group)
    ]
    main = min(named or (functions if len(functions) == 1 else []), key=lambda f: len(f.name), default=None)
    if main and main.brief:
        return main.brief
    names = [symbol.name for symbol in functions or symbols]
    return context.listed([*names[:3], "…"] if names[3:] else names)


def _link(page: Page) -> Spans:
    return (Span(page.title, link=("page", page.docname)),)
