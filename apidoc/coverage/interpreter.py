"""Turns records into facts, as one `[[coverage.facts]]` table specifies."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import product

from msgspec.structs import replace

from apidoc.config.coverage import CoverageSettings, Extractor, Pick, Search, choices, part_of
from apidoc.coverage.model import ANY, UNKNOWN
from apidoc.coverage.names import BACKENDS, DTYPES, Spellings, operator_in, renamed
from apidoc.coverage.patterns import Searcher
from apidoc.coverage.records import EVERY_OPERATOR, FACTS_PER_FILE, Fact, FileFacts, Record, Value
from apidoc.syntax.conditions import both, is_impossible
from apidoc.syntax.errors import UnreadableSource

_LONGEST_SAMPLE = 60
_SEARCHES_KEPT = 4096


class Interpreter:
    """Picks the operator, backend and data type out of one extractor's records."""

    def __init__(self, extractor: Extractor, settings: CoverageSettings, searcher: Searcher) -> None:
        self.extractor = extractor
        self._operators = (settings.operators, extractor.operators)
        self._backends = Spellings(BACKENDS, settings.backends, extractor.backends)
        self._dtypes = Spellings(DTYPES, settings.dtypes, extractor.dtypes)
        self._find = lru_cache(maxsize=_SEARCHES_KEPT)(searcher.find)
        picks = (extractor.op, extractor.backend, extractor.dtype, extractor.to, extractor.where)
        self._of_path = [choice for pick in picks for choice in choices(pick) if part_of(choice) == "$path"]

    def picked_from(self, path: str) -> list[object]:
        return [self._find(each.find, path) if isinstance(each, Search) else path for each in self._of_path]

    def read(self, records: Iterable[Record], path: str, text: str) -> FileFacts:
        facts: dict[object, Fact] = {}
        unknown = []
        combined = set()
        count = combinations = 0
        for record in records:
            if self.extractor.where and not self._pick(self.extractor.where, record, path)[0]:
                continue
            axes, not_understood = self._axes(record, path)
            if not axes[0]:
                continue
            count += 1
            unknown += [(record.line, *problem) for problem in not_understood[:1]]
            # The tests of one class mostly say the same.
            if (said := (record.condition, *map(tuple, axes))) in combined:
                continue
            combined.add(said)
            combinations += len(axes[0]) * len(axes[1]) * len(axes[2]) * len(axes[3])
            if combinations > FACTS_PER_FILE:
                raise UnreadableSource(f"it states more than the limit of {FACTS_PER_FILE:,} facts")
            for fact in self._with_counterparts(_combine(record, axes)):
                facts.setdefault((fact.op, fact.backend, fact.dtype, fact.condition, fact.to), fact)
        unnamed = any(axis == "op" for _, axis, _ in unknown)
        return FileFacts(
            tuple(facts.values()), count, tuple(unknown), self._suspects(path, text) if unnamed else ()
        )

    def unreadable(self, error: UnreadableSource, path: str, text: str | None) -> FileFacts:
        return FileFacts(suspects=self._suspects(path, text), problem=(error.line, str(error)))

    def fixed_backends(self) -> Sequence[str] | None:
        """Name the only backends that its facts can have, where the settings give them as a constant."""
        backend = self.extractor.backend
        if not isinstance(backend, str) or backend.startswith("$") or backend == ANY:
            return None
        return self._backends.names_in(backend) or [backend]

    def _with_counterparts(self, facts: Iterable[Fact]) -> Iterable[Fact]:
        """Add to each reference function's fact the names that the function may have in the library."""
        if self.extractor.role != "declared":
            return facts
        return (replace(fact, to=name) for fact in facts for name in renamed(fact.op, *self._operators))

    def _suspects(self, path: str, text: str | None) -> tuple[str, ...]:
        """Return the operators that a file may concern: that of its path, or else any word in it."""
        names = [value.text for value in self._pick(self.extractor.op, Record(0), path)[0]]
        if not names and (text is None or self.extractor.table):
            return (EVERY_OPERATOR,)
        # A Python test can only name an operator in a string, unless it is by calling it.
        in_strings = self.extractor.python and "$calls" not in map(part_of, choices(self.extractor.op))
        words = names or set(re.findall(r"(?<=[\"'])\w+" if in_strings else r"\w+", text or ""))
        return tuple(sorted({name for word in words for name in renamed(word, *self._operators)}))

    def _axes(self, record: Record, path: str) -> tuple[list[list[Value]], list[tuple[str, str]]]:
        """Return the record's operators, backends, data types and alias targets, and what is unknown."""
        extractor = self.extractor
        keeps_spelling = extractor.role == "declared"
        problems: list[tuple[str, str]] = []

        def names(axis: str, pick: Pick, spellings: Spellings | None, fallback: str | None) -> list[Value]:
            values, constant = self._pick(pick, record, path)
            found = [] if values or fallback is None else [Value(fallback)]
            if found == [Value(UNKNOWN)]:
                problems.append((axis, ""))
            for value in values:
                if spellings:
                    spelt = spellings.names_in(value.text) or [value.text if constant else UNKNOWN]
                else:
                    op = operator_in(value.text)
                    spelt = [op] if op == UNKNOWN or keeps_spelling else renamed(op, *self._operators)
                if UNKNOWN in spelt:
                    problems.append((axis, " ".join(value.text.split())[:_LONGEST_SAMPLE]))
                found += [Value(name, value.condition, value.row) for name in spelt]
            return list(dict.fromkeys(found))

        if not (ops := names("op", extractor.op, None, None)):
            return [[]], []
        backends = names(
            "backend", extractor.backend, self._backends, ANY if extractor.role == "tested" else UNKNOWN
        )
        dtypes = names("dtype", () if record.partial else extractor.dtype, self._dtypes, UNKNOWN)
        targets = names("to", extractor.to, None, None) if extractor.to else [Value("")]
        return [ops, backends, dtypes, targets], problems

    def _pick(self, pick: Pick, record: Record, path: str) -> tuple[Sequence[Value], bool]:
        """Return what the first choice that finds anything finds, and whether that is a constant."""
        for choice in choices(pick):
            part = part_of(choice)
            if not part.startswith("$"):
                return [Value(part)], True
            values = [Value(path)] if part == "$path" else record.part(part[1:])
            if isinstance(choice, Search):
                values = [
                    Value(t, v.condition, v.row) for v in values for t in self._find(choice.find, v.text)
                ]
            if values:
                return values, False
        return [], False


def _combine(record: Record, axes: list[list[Value]]) -> Iterator[Fact]:
    for values in product(*axes):
        op, backend, dtype, to = values
        rows = {value.row for value in values if value.row}
        if UNKNOWN in (op.text, to.text) or len(rows) > len(dict(rows)):
            continue
        condition = record.condition
        for value in values:
            condition = both(condition, value.condition)
        if not is_impossible(condition):
            yield Fact(op.text, backend.text, dtype.text, record.line, condition, to.text)
