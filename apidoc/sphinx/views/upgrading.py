"""The views of an upgrade: between two given releases, or any two that the reader picks.

For the second, each step of the history is a row with one character per release (`Between.states`). The page
shows a row when the step lies between the two picked releases and their characters differ, so one table
serves every pair.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, groupby
from operator import and_
from typing import get_args

from apidoc.changes.wording import Words
from apidoc.coverage.model import Shift
from apidoc.coverage.report.notes import places_in_words
from apidoc.model.changes import Step
from apidoc.model.symbols import FUNCTION_KINDS, Kind
from apidoc.sphinx.context import Context
from apidoc.sphinx.reference.signatures import list_items
from apidoc.sphinx.views.advice import Advice
from apidoc.sphinx.views.history import unreadable_releases
from apidoc.sphinx.views.parts import (
    Between,
    DataTable,
    Facet,
    Part,
    Row,
    Span,
    Spans,
    named_in,
    release_cell,
    symbol_cell,
    text_cell,
)
from apidoc.sphinx.views.releases import ReleaseView, release_view
from apidoc.upgrade.guide import make_guide
from apidoc.upgrade.report import guide_text
from apidoc.writing.markup import own_templates

_EFFECTS = ("breaking", "may_break", "deprecated", "compatible", "new")
_ABSENT, _BEFORE, _AFTER = ".", "a", "b"


def upgrade_view(context: Context, old: str, new: str | None = None) -> ReleaseView:
    release = context.library.release(old, new)
    own = own_templates(release.workspace)
    text = guide_text(make_guide(release), "markdown", context.language, own, title=False)
    label = release.span.new.label
    return ReleaseView(name=label, title=label, generated=text, known=named_in([text], context.library.names))


def upgrading_view(context: Context) -> tuple[Part, ...]:
    say, advice = context.say, context.view(Advice)
    rows = [*_dropped_rows(context)]
    kinds = get_args(Kind)
    for steps in sorted(
        advice.steps.values(), key=lambda own: (kinds.index(own[0].kind), own[0].name.lower())
    ):
        rows += (row for step in steps if not step.routine for row in _step_rows(context, step, steps))
    effects = tuple(say(effect) for effect in _EFFECTS)
    rows.sort(key=lambda row: effects.index(row.facts[0][0]))
    columns = tuple(map(say, ("symbol", "effect", "release", "what_to_do")))
    history, facets = context.library.required_history, (Facet("effect", effects),)
    table = DataTable(
        columns,
        tuple(rows),
        "list",
        facets,
        "upgrade",
        releases=history.releases,
        unread=tuple(history.unreadable),
    )
    return (Part(paragraphs=(say("upgrading_intro"), *unreadable_releases(context)), table=table),)


def _step_rows(context: Context, step: Step, steps: Sequence[Step]) -> Iterator[Row]:
    advice = context.view(Advice)
    at, present = advice.position[step.release], advice.present[step.id]
    before, after = present[:at], present[at:]
    signature = "" if step.id.signature == "()" else step.id.signature
    name = (*symbol_cell(step.name), *text_cell(signature, "declaration"))
    if step.change == "changed":
        states = _forms(advice, steps) if step.kind == "function" else _states(before, after)
        yield _row(context, name, _effect(step), Between(at, states), _what_changed(context, step))
    elif step.change == "added":
        absent = [not is_there for is_there in before]
        yield _row(context, name, "new", Between(at, _states(absent, _unbroken(after))), ())
        last = [
            each.before for each in steps if each.change == "removed" and advice.position[each.release] < at
        ]
        if last and last[-1] != step.after:  # it came back in another form
            what = (Span(context.say("came_back"), "prose"), *_declarations(context, last[-1], step.after))
            yield _row(context, name, "may_break", Between(at, _forms(advice, steps)), what)
    else:
        is_removal = step.change == "removed"
        holds = _unbroken([is_there != is_removal for is_there in after])
        effect = _effect(step) if is_removal else "deprecated"
        told = Span(context.say(step.change), "prose")
        # The replacement may itself be replaced later, so each replacement gets a row.
        for instead, same in groupby(range(at, at + sum(holds)), lambda new: advice.for_symbol(step.id, new)):
            news = set(same)
            states = _states(before, [new in news for new in range(at, len(present))])
            yield _row(context, name, effect, Between(at, states), (told, *instead))


def _effect(step: Step) -> str:
    return {True: "breaking", None: "may_break", False: "compatible"}[step.breaking]


def _states(olds: Sequence[bool], news: Sequence[bool]) -> str:
    """Mark the releases before a step that may be OLD, and those from it on that may be NEW."""
    marks = [
        *(_BEFORE if fits else _ABSENT for fits in olds),
        *(_AFTER if fits else _ABSENT for fits in news),
    ]
    return "".join(marks)


def _unbroken(fitting: Sequence[bool]) -> list[bool]:
    return list(accumulate(fitting, and_))


def _forms(advice: Advice, steps: Sequence[Step]) -> str:
    """Return a character per release for the symbol's declaration, so that a reverted change cancels out."""
    forms = [step for step in steps if step.change != "deprecated"]
    declarations = [forms[0].before] * len(advice.position)
    for step in forms:
        at = advice.position[step.release]
        # A function can change through a type that it names, with the same text before and after.
        form = f"{step.release} {step.after}" if step.after == step.before else step.after
        declarations[at:] = [form] * (len(declarations) - at)
    letters = {form: chr(ord("A") + number) for number, form in enumerate(dict.fromkeys(declarations))}
    return "".join(letters[form] if form else _ABSENT for form in declarations)


def _what_changed(context: Context, step: Step) -> Spans:
    words = Words("text", context.language)
    details = text_cell(words.join([words.detail(detail) for detail in step.details]), "prose")
    is_callable = step.kind in FUNCTION_KINDS
    return (*details, *_declarations(context, step.before, step.after)) if is_callable else details


def _declarations(context: Context, before: str | None, after: str | None) -> Spans:
    if before == after:
        return ()
    old, new = _parts(before or ""), _parts(after or "")
    edits = SequenceMatcher(None, [part[0] for part in old], [part[0] for part in new], False).get_opcodes()
    is_rewritten = any((text or "").startswith("#define") for text in (before, after))  # all would be marked
    edits = [edit for edit in edits if edit[0] != "equal" and not is_rewritten]
    gone = [part for _, start, end, _, _ in edits for part in old[start:end]]
    come = [part for _, _, _, start, end in edits for part in new[start:end]]
    spans = []
    for key, declaration, parts in (("before", before, gone), ("after", after, come)):
        lead = f"{context.say(key)} "
        marked = tuple((len(lead) + at, len(lead) + at + len(text)) for text, at in parts)
        spans.append(Span(f"{lead}{declaration}", "declaration", marked=marked))
    return tuple(spans)


def _parts(declaration: str) -> list[tuple[str, int]]:
    """Cut a declaration into its parameters and the words around them, each with its offset."""
    opening = re.search(r"(?<!operator)\((?!\s*\*)", declaration)
    start = opening.start() if opening else len(declaration)
    parameters, end = list_items(declaration, start) if opening else ([], start)
    word = re.compile(r"\w+|\S")
    parts = [(found[0], found.start()) for found in word.finditer(declaration, 0, start)]
    for parameter in parameters:
        start = declaration.index(parameter, start)
        parts.append((parameter, start))
        start += len(parameter)
    return parts + [(found[0], found.start()) for found in word.finditer(declaration, end)]


def _dropped_rows(context: Context) -> Iterator[Row]:
    """Yield a row for each dropped backend or data type, shown between releases that have and lack it."""
    releases = context.library.required_history.releases
    shifts: dict[tuple[str, str, str | None, str | None], dict[int, Shift]] = defaultdict(dict)
    for at, release in enumerate(releases):
        for shift in context.view(release_view, release).support:
            shifts[shift.aspect, shift.name, shift.backend, shift.dtype][at] = shift
    alike: dict[tuple[str, str, Between], list[Shift]] = defaultdict(list)
    has_kernels = any(
        facts.role == "implemented" for facts in context.library.workspace.settings.coverage.facts
    )
    for (aspect, name, backend, dtype), by_release in shifts.items():
        kernels = shifts.get(("implemented", name, backend, dtype), {}) if aspect == "claimed" else {}
        offered = [next(iter(by_release.values())).change == "lost"] * len(releases)
        for at, shift in by_release.items():
            offered[at:] = [shift.change == "gained"] * (len(releases) - at)
        for at, shift in by_release.items():
            # A claim that goes with its kernel, or after it, is no second loss.
            if shift.change == "lost" and not _is_lost_by(kernels, at):
                lacking = _unbroken([not is_offered for is_offered in offered[at:]])
                alike[aspect, name, Between(at, _states(offered[:at], lacking))].append(shift)
    for (aspect, name, between), lost in alike.items():
        key, effect = (
            ("unclaimed", "may_break") if aspect == "claimed" and has_kernels else ("dropped", "breaking")
        )
        what = context.say(key, text=places_in_words(lost, context.language))
        yield _row(context, symbol_cell(name), effect, between, text_cell(what, "prose"))


def _is_lost_by(shifts: dict[int, Shift], release: int) -> bool:
    return [shift.change for at, shift in shifts.items() if at <= release][-1:] == ["lost"]


def _row(context: Context, name: Spans, effect: str, between: Between, what: Spans) -> Row:
    release = context.library.required_history.releases[between.position]
    mark = Span(context.say(effect), effect, order=_EFFECTS.index(effect))
    return Row((name, (mark,), release_cell(release), what), ((mark.text,),), between=between)
