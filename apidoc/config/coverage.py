"""The `[coverage]` and `[sources]` tables."""

from apidoc.config.base import Table


class SourceSettings(Table, frozen=True):
    path: str | None = None
    revision: str | None = None


class CoverageSettings(Table, frozen=True):
    tests: tuple[str, ...] = ()
