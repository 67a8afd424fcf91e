"""The whole of a benchmark comparison: for the terminal, as Markdown and as JSON."""

from collections.abc import Iterator

from msgspec.structs import asdict
from rich.cells import cell_len

from apidoc.bench.compare import mean_ratio
from apidoc.bench.model import BenchComparison
from apidoc.bench.report import figures
from apidoc.render import as_json
from apidoc.render.escaping import one_line
from apidoc.render.templating import render

_STYLES = {"faster": "green", "slower": "bold red", "failed": "yellow"}
_WIDEST_NAME = 60


def to_json(comparison: BenchComparison) -> str:
    fields = asdict(comparison)
    return as_json.document(fields.pop("diagnostics"), geometric_mean=mean_ratio(comparison.cases), **fields)


def to_markdown(comparison: BenchComparison, language: str = "en") -> str:
    cases = comparison.cases
    return render(
        "bench_compare",
        "markdown",
        language,
        old=comparison.old,
        table=figures.table(cases, comparison, language),
        tally=figures.tally(cases, language),
        mean=figures.mean_sentence(cases, language),
        method=figures.method(comparison, language),
    )


def to_terminal(comparison: BenchComparison) -> Iterator[tuple[str, str]]:
    """Lines with their styles. A Rich table would take minutes over 50,000 rows, and cut names short."""
    cases = comparison.cases
    rows = figures.table(cases, comparison, "en").rows
    lines = [("Case", "Old", "New", "Time change", "95% interval", "Verdict")]
    lines += [(one_line(r.name), r.old, r.new, r.change, r.interval, one_line(r.verdict)) for r in rows]
    name_width, *widths, _ = (max(map(cell_len, column)) for column in zip(*lines, strict=True))
    indent = min(name_width, _WIDEST_NAME)
    styles = ["bold", *("" if case.skipped else _STYLES.get(case.verdict, "") for case in cases)]
    yield one_line(f"{comparison.old} → {comparison.new}") + "\n", "bold"
    for (name, *numbers, verdict), style in zip(lines, styles, strict=True):
        # A name too long for the column gets a line to itself.
        gap = " " * (indent - cell_len(name)) if cell_len(name) <= indent else "\n" + " " * indent
        yield "  ".join([name + gap, *map(str.rjust, numbers, widths), verdict]), style
    yield "", ""
    yield " ".join(filter(None, (figures.tally(cases, "en"), figures.mean_sentence(cases, "en")))), ""
    yield one_line(figures.method(comparison, "en")), ""
