"""This module types the `[bench]` table."""

from typing import Annotated, Literal

from msgspec import Meta, field

from apidoc.config.base import Table


class PropertyNames(Table, frozen=True):
    """These settings name the GoogleTest properties that hold results."""

    time: str = "hardware_time_mlu"
    time_unit: Literal["s", "ms", "us", "ns"] = "us"
    cv: str = "hardware_time_cv_mlu"
    repeats: str = "repeat_count"
    operator: str = "op_name"
    case: str = "case_path"
    io_efficiency: str = "io_efficiency_mlu"
    compute_efficiency: str = "compute_efficiency_mlu"
    workspace: str = "workspace_size_mlu"
    hardware: str = "mlu_platform"


class TableLayout(Table, frozen=True):
    """These settings say what to read from a table whose header leaves it in doubt."""

    time_column: str | None = None
    key_columns: tuple[str, ...] = ()
    decimal_mark: Literal[".", ","] | None = None


class BenchSettings(Table, frozen=True):
    """These settings say how benchmarks are run, where their results lie and how they are read."""

    results: str = "benchmarks"
    threshold: Annotated[float, Meta(ge=0, lt=1)] = 0.02
    names: dict[str, str] = field(default_factory=dict)
    build: str | None = None
    run: str | None = None
    rounds: Annotated[int, Meta(ge=1, le=1000)] = 10
    timeout: Annotated[float, Meta(gt=0, le=604_800)] = 3600
    hardware: str | None = None
    compiler: str | None = None
    properties: PropertyNames = field(default_factory=PropertyNames)
    table: TableLayout = field(default_factory=TableLayout)
