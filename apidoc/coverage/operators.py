"""Finds a fact's row in the matrix, applying aliases, groups and the operators to ignore.

Records with the role `alias` apply after `coverage.operators`, and are not chained.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from copy import copy

from apidoc.config.coverage import CoverageSettings
from apidoc.coverage.names import name_matcher
from apidoc.coverage.records import Extracted
from apidoc.model.symbols import Symbol


class Operators:
    """Maps names to rows. Both sides of a comparison share one, so that a rename is not a loss."""

    def __init__(
        self,
        settings: CoverageSettings,
        present: Sequence[Extracted],
        earlier: Sequence[Extracted],
        functions: Sequence[Symbol],
        prefixes: Sequence[str],
    ) -> None:
        self._groups = {f.name: f.group for f in functions if f.group and settings.rows == "groups"}
        self._exact = {function.name for function in functions}
        self._functions: dict[str, set[str]] = defaultdict(set)
        for function in functions:
            for prefix in prefixes:
                self._functions[_loose(function.name.removeprefix(prefix))].add(function.name)
        self._ignored = name_matcher(settings.ignore)
        self._aliases = _live_aliases(present, earlier)
        self._old_names = _names_in_use(self._aliases, present)
        self._earlier_aliases = _live_aliases(earlier, ())

    def as_they_were(self) -> "Operators":
        """Return a copy that uses the earlier revision's aliases, and the later ones for other names."""
        operators = copy(self)
        operators._aliases = self._aliases | self._earlier_aliases
        return operators

    def ungrouped(self) -> "Operators":
        """Return a copy with a row for each function."""
        operators = copy(self)
        operators._groups = {name: group for name, group in self._groups.items() if self._ignored(group)}
        return operators

    def names(self, op: str, follow_aliases: bool = True) -> list[str]:
        """Return the operators or functions that a fact's name stands for."""
        names = self._aliases.get(op, [op]) if follow_aliases else [op]
        return [self._as_function(self._old_names.get(name, name)) for name in names]

    def _as_function(self, name: str) -> str:
        """Map a name such as `dcn_forward` to the function `knDCNForward`, if no other is spelt alike."""
        functions = self._functions.get(_loose(name), ()) if self._functions else ()
        return next(iter(functions)) if len(functions) == 1 and name not in self._exact else name

    def row(self, name: str) -> str | None:
        """Return the name's row, or None if it is ignored."""
        row = self._groups.get(name, name)
        return None if self._ignored(name) or self._ignored(row) else row


def _loose(name: str) -> str:
    return name.replace("_", "").casefold()


def _live_aliases(present: Sequence[Extracted], earlier: Iterable[Extracted]) -> dict[str, list[str]]:
    # An alias that is gone was a rename only if the name went with it.
    in_use = _names(present, ("implemented", "claimed", "tested"))
    aliases = {old: new for old, new in _aliases(earlier).items() if old not in in_use} | _aliases(present)
    # One that leads from a kernel to no kernel was declared ahead of the rename.
    kernels = _names(present, ("implemented",))
    final = _names((found for found in present if not found.extractor.aliases), ("implemented",))
    return {old: new for old, new in aliases.items() if old not in final or kernels.intersection(new)}


def _names_in_use(aliases: dict[str, list[str]], present: Sequence[Extracted]) -> dict[str, str]:
    """Map a new name to the old one, if a kernel is still registered under that and it is not reused."""
    taken = {new for names in aliases.values() for new in names}
    taken |= _names((found for found in present if not found.extractor.aliases), ("implemented",))
    registered = _names((found for found in present if found.extractor.aliases), ("implemented",)) - taken
    return {
        new[0]: old
        for old, new in sorted(aliases.items(), reverse=True)
        if len(new) == 1 and old in registered
    }


def _aliases(extracted: Iterable[Extracted]) -> dict[str, list[str]]:
    aliases = defaultdict(set)
    for found in extracted:
        if found.extractor.role == "alias":
            for file in found.files:
                for fact in file.content.facts:
                    aliases[fact.op].add(fact.to)
    return {name: sorted(others) for name, others in aliases.items()}


def _names(extracted: Iterable[Extracted], roles: tuple[str, ...]) -> set[str]:
    files = (file for found in extracted if found.extractor.role in roles for file in found.files)
    return {fact.op for file in files for fact in file.content.facts}
