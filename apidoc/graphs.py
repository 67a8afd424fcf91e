"""Walks a graph of names, such as that of includes or of macros."""

from collections.abc import Iterable, Mapping


def reached_from(starts: list[str] | set[str], edges: Mapping[str, Iterable[str]]) -> set[str]:
    """Return the starts, and all that they lead to at any depth."""
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        further = set(edges.get(waiting.pop(), ())) - reached
        reached |= further
        waiting += further
    return reached


def reversed_edges(edges: Mapping[str, Iterable[str]]) -> dict[str, set[str]]:
    """Return what leads to each name, such as the files that include each header."""
    sources: dict[str, set[str]] = {}
    for source, targets in edges.items():
        for target in targets:
            sources.setdefault(target, set()).add(source)
    return sources
