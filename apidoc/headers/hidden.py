"""This module finds the declarations that the preprocessor skipped, and the macros that hide them."""

import re
from collections.abc import Container, Iterator

from apidoc.headers.source import IDENTIFIER, Source, blanked, split_statements
from apidoc.headers.unit import HiddenDeclaration
from apidoc.headers.written import ATTRIBUTE_CALLS

_TYPE_NAME = re.compile(
    r"\btypedef\b[^{]*?\(\s*[\w\s]*\*\s*(\w+)\s*\)|\btypedef\b.*?(\w+)[\s\d\[\]]*;\Z", re.DOTALL
)
_TAG_NAME = re.compile(r"\b(?:struct|union|enum)\s+(\w+)\s*\{")
_CALL = re.compile(r"(?<=[\s*])(\w+)(?:\s+[A-Z_]+\s*\()?\s*\((?!\s*[*\"(])")
_VARIABLE = re.compile(r"\bextern\b[^(]*?(\w+)[\s\d\[\]]*;\Z")
_LONGEST_NAMED = 20_000


def hidden_declarations(source: Source, macros: Container[str]) -> Iterator[HiddenDeclaration]:
    if not source.skipped:
        return
    code = blanked(source.code, ((directive.start, directive.end) for directive in source.directives))
    for start, end in source.skipped:
        for statement in split_statements(code[start:end]):
            text = code[start + statement.start : start + statement.end]
            found = (
                _name_in(text, macros) if len(text) < _LONGEST_NAMED and statement.scope != "C++" else None
            )
            if found is None:
                continue
            offset = start + statement.start + found.start(found.lastindex or 0)
            tests = [test for test in source.conditions_at(offset) if test.end >= start]
            tests = tests or list(source.conditions_at(offset)[-1:])
            names = (name for test in tests for name in IDENTIFIER.findall(test.rest))
            switches = tuple(dict.fromkeys(n for n in names if n != "defined" and n not in source.guards))
            if switches and "__cplusplus" not in switches:
                yield HiddenDeclaration(
                    found[found.lastindex or 0], source.path, source.line_at(offset), switches
                )


def _name_in(text: str, macros: Container[str]) -> re.Match[str] | None:
    if "typedef" in text:
        return _TYPE_NAME.search(text)
    calls = (call for call in _CALL.finditer(text.partition("{")[0]) if text[: call.start()].strip())
    function = next(
        (c for c in calls if c[1] not in macros and c[1] not in ATTRIBUTE_CALLS and not c[1].isupper()), None
    )
    return function or _TAG_NAME.search(text) or _VARIABLE.search(text)
