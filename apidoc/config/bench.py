"""The `[bench]` table."""

from apidoc.config.base import Table


class BenchSettings(Table, frozen=True):
    results: str = "benchmarks"
