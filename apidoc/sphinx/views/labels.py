"""Works out the labels under a signature: its releases, and what coverage knows of it."""

from collections.abc import Iterator

from msgspec import Struct

from apidoc.coverage.model import ANY, UNKNOWN
from apidoc.model.changes import History
from apidoc.model.symbols import FUNCTION_KINDS, Symbol
from apidoc.sources.releases import find_releases, tag_prefix
from apidoc.sphinx.context import Context

LABEL_KINDS = ("releases", "coverage", "benchmarks")
"""The choices for `apidoc_labels`."""
_MOST_RELEASES = 5


class Label(Struct, frozen=True):
    """One short fact about a symbol, shown under its signature."""

    style: str
    text: str
    """With releases, `{}` stands for them."""
    releases: tuple[str, ...] = ()


def labels_of(context: Context, symbol: Symbol, kinds: tuple[str, ...]) -> tuple[Label, ...]:
    """Return a symbol's labels. A field or a symbol of `headers.documented` is no API, so has no history."""
    is_api = bool(kinds) and symbol.id in context.library.symbols
    labels = list(_release_labels(context, symbol)) if is_api and "releases" in kinds else []
    if symbol.deprecated and all(label.style != "deprecated" for label in labels):
        labels.append(Label("deprecated", context.say("deprecated")))
    if symbol.cpp and symbol.cpp.access == "protected" and kinds:
        labels.append(Label("fact", context.say("label_protected")))
    if symbol.experimental:
        labels.append(Label("untested", context.say("label_experimental")))
    if symbol.profiles:
        labels.append(Label("fact", context.say("only_with", names=context.listed(symbol.profiles))))
    if is_api and "coverage" in kinds and symbol.kind in FUNCTION_KINDS:
        labels += _coverage_labels(context, symbol.name)
    return tuple(labels)


def _release_labels(context: Context, symbol: Symbol) -> Iterator[Label]:
    if not isinstance(history := context.library.history, History):
        return
    if (life := context.library.lives.get(symbol.id)) is None:
        if history.releases and history.releases[-1] not in history.unreadable:
            yield Label("changed", context.say("not_released"))
        return
    # One that went and came back has been there only since it came back.
    position = -1
    for added in [event.release for event in life.events if event.change == "added"][-1:]:
        position = history.releases.index(added)
        is_exact = (
            history.releases[position - 1] not in history.unreadable
            if position
            else context.view(_starts_at_first_tag)
        )
        yield Label("added", context.say("added_in" if is_exact else "added_by"), (added,))
    if changed := tuple(release for release in life.changed if history.releases.index(release) > position):
        key = "changed_often" if changed[_MOST_RELEASES:] else "changed_in"
        yield Label("changed", context.say(key, n=len(changed)), changed[-_MOST_RELEASES:])
    if life.deprecated:
        yield Label("deprecated", context.say("deprecated_in"), (life.deprecated,))
    if life.removed:  # the pages are those of an older branch
        yield Label("deprecated", context.say("removed_in"), (life.removed,))


def _starts_at_first_tag(context: Context) -> bool:
    """Tell whether the history starts at the library's first release.

    It does not where `releases.tags` leaves out earlier ones, nor for folders, as more may exist.
    """
    if context.library.workspace.revisions.series:
        return False
    first, tags = context.library.workspace.releases[0], context.library.workspace.repository.tags.values()
    return all(
        release.version >= first.version for release in find_releases(tags, f"{tag_prefix(first.tag)}[0-9]*")
    )


def _coverage_labels(context: Context, name: str) -> Iterator[Label]:
    functions = context.library.function_coverage
    if not isinstance(functions, dict) or (function := functions.get(name)) is None:
        return
    for key, values in (("on_backends", function.backends), ("in_dtypes", function.dtypes)):
        if named := [value for value in values if value not in (ANY, UNKNOWN)]:
            yield Label("fact", context.say(key, names=context.listed(named)))
    if function.tested != "unknown":
        style = "tested" if function.tested == "yes" else "untested"
        yield Label(style, context.say(f"label_{style}"))
