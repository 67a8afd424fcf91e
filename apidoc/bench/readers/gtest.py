"""This module reads GoogleTest's XML and JSON reports, whose timings are recorded as properties."""

from collections import defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import Struct, convert

from apidoc import limits
from apidoc.bench.readers.collector import SECONDS, Collector, UnknownFormat, as_number
from apidoc.config.bench import PropertyNames

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_NOT_RUN = ("notrun", "skipped", "suppressed")


class _Test(NamedTuple):
    """This is one test of a report, whether that was XML or JSON."""

    properties: Mapping[str, object]
    """Its attributes, such as `name` and `status`, and what it recorded."""
    failed: bool
    skipped: bool

    def text(self, key: str) -> str:
        value = self.properties.get(key)
        return value if isinstance(value, str) else ""

    def number(self, key: str) -> float | None:
        return as_number(self.properties.get(key))


class _Suite(Struct):
    """A suite lists its tests."""

    testsuite: tuple[dict[str, Any], ...] = ()


def recognises(document: dict[str, Any]) -> bool:
    return "testsuites" in document


def read(document: dict[str, Any], collector: Collector) -> None:
    tests = [
        _Test(test, bool(test.get("failures")), bool(test.get("skipped")))
        for suite in convert(document["testsuites"], list[_Suite])
        for test in suite.testsuite
    ]
    _read_tests(tests, document, collector)


def read_xml(text: str, collector: Collector) -> None:
    from defusedxml import DefusedXmlException, ElementTree

    try:
        root = ElementTree.fromstring(text)
    except DefusedXmlException as error:
        raise collector.error("it defines XML entities, which are not expanded. Take them out.") from error
    except ElementTree.ParseError as error:
        raise collector.error(
            f"this is not valid XML ({error}). If its run was cut short, run it again."
        ) from error
    if root.tag not in ("testsuites", "testsuite"):
        raise UnknownFormat(
            f"{collector.file} is XML, but not a GoogleTest report. "
            "Write the results as a table, such as name,time_us."
        )
    tests = [
        _Test(_properties(test), _has(test, "failure") or _has(test, "error"), _has(test, "skipped"))
        for test in root.iter("testcase")
    ]
    _read_tests(tests, _properties(root), collector)


def _has(element: "Element", child: str) -> bool:
    return element.find(child) is not None


def _properties(element: "Element") -> dict[str, str]:
    """Older versions of GoogleTest write properties as attributes."""
    recorded = element.iterfind("properties/property")
    return element.attrib | {entry.get("name", ""): entry.get("value", "") for entry in recorded}


def _read_tests(tests: list[_Test], root: Mapping[str, object], collector: Collector) -> None:
    keys = collector.settings.properties
    if tests and not any(keys.time in test.properties or test.failed for test in tests):
        raise collector.error(
            f"no test has the property {keys.time}. Name the one that holds the time in apidoc.toml, "
            'as [bench.properties] time = "...".'
        )
    hardware = root.get(keys.hardware)
    collector.hardware = hardware if isinstance(hardware, str) else None
    repeats = as_number(root.get(keys.repeats))
    for test, name in zip(tests, _case_names(tests, keys), strict=True):
        time = test.number(keys.time)
        if test.failed:
            collector.fail(name, "the test failed")
        elif (
            test.skipped or test.text("status").lower() in _NOT_RUN or test.text("result").lower() in _NOT_RUN
        ):
            collector.skip(name, "skipped")
        elif time is not None and time >= 0:
            count = test.number(keys.repeats) or repeats
            collector.summary(name, time * SECONDS[keys.time_unit], test.number(keys.cv), count)
            collector.metrics(
                name,
                {
                    "io_efficiency": test.number(keys.io_efficiency),
                    "compute_efficiency": test.number(keys.compute_efficiency),
                    "workspace_bytes": test.number(keys.workspace),
                },
            )
        elif keys.time in test.properties:
            collector.skip(name, "no time was recorded")


def _case_names(tests: list[_Test], keys: PropertyNames) -> list[str]:
    """Name tests by operator and case file where those are recorded, as their own names are indexes."""
    paths = defaultdict(set)
    for test in tests:
        paths[test.text(keys.operator)].add(test.text(keys.case))
    relative = {operator: _relative_paths(found - {""}, operator) for operator, found in paths.items()}
    names = []
    for test in tests:
        operator, path = test.text(keys.operator), test.text(keys.case)
        own_name = ".".join(filter(None, (test.text("classname"), test.text("name"))))
        case = relative[operator][path] if path else own_name
        names.append(f"{operator}/{case.removeprefix(f'{operator}/')}" if operator else case)
    return names


def _relative_paths(paths: set[str], operator: str) -> dict[str, str]:
    """Give each path from its operator's folder on, or from as far above as tells the paths apart.

    What lies further up is the checkout's place, which differs between runs and is not for publishing.
    """
    parts = {path: [part for part in path.replace("\\", "/").split("/") if part != "."] for path in paths}
    starts = {
        path: max(
            (i for i, step in enumerate(steps) if operator and step == operator), default=len(steps) - 1
        )
        for path, steps in parts.items()
    }
    distinct = len({tuple(steps) for steps in parts.values()})
    for above in range(limits.NESTING):
        relative = {path: "/".join(parts[path][max(starts[path] - above, 0) :]) for path in paths}
        if len(set(relative.values())) == distinct:
            return relative
    return {path: path for path in paths}
