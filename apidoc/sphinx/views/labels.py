"""The labels under a signature: its releases, and what coverage knows of it."""

from collections.abc import Iterator

from msgspec import Struct

from apidoc.coverage.model import ANY, UNKNOWN
from apidoc.model import History, Symbol
from apidoc.sphinx.library import Library


class Label(Struct, frozen=True):
    style: str
    text: str
    """With releases, `{}` stands for them."""
    releases: tuple[str, ...] = ()


def labels_of(library: Library, symbol: Symbol) -> tuple[Label, ...]:
    labels = list(_release_labels(library, symbol))
    if symbol.deprecated and all(label.style != "deprecated" for label in labels):
        labels.append(Label("deprecated", library.say("deprecated")))
    if symbol.profiles:
        labels.append(Label("fact", library.say("only_with", names=library.listed(symbol.profiles))))
    if symbol.kind == "function":
        labels += _coverage_labels(library, symbol.name)
    return tuple(labels)


def _release_labels(library: Library, symbol: Symbol) -> Iterator[Label]:
    if not isinstance(history := library.history, History):
        return
    if (life := library.lives.get(symbol.key)) is None:
        if history.releases and history.releases[-1] not in history.unreadable:
            yield Label("changed", library.say("not_released"))
        return
    # One that went and came back has been there only since it came back.
    position = -1
    for added in [event.release for event in life.events if event.change == "added"][-1:]:
        position = history.releases.index(added)
        is_exact = position == 0 or history.releases[position - 1] not in history.unreadable
        yield Label("added", library.say("added_in" if is_exact else "added_by"), (added,))
    if changed := tuple(release for release in life.changed if history.releases.index(release) > position):
        yield Label("changed", library.say("changed_in"), changed)
    if life.deprecated:
        yield Label("deprecated", library.say("deprecated_in"), (life.deprecated,))
    if life.removed:  # the pages are those of an older branch
        yield Label("deprecated", library.say("removed_in"), (life.removed,))


def _coverage_labels(library: Library, name: str) -> Iterator[Label]:
    functions = library.function_coverage
    if not isinstance(functions, dict) or (function := functions.get(name)) is None:
        return
    for key, values in (("on_backends", function.backends), ("in_dtypes", function.dtypes)):
        if named := [value for value in values if value not in (ANY, UNKNOWN)]:
            yield Label("fact", library.say(key, names=library.listed(named)))
    if function.tested != "unknown":
        style = "tested" if function.tested == "yes" else "untested"
        yield Label(style, library.say(f"label_{style}"))
