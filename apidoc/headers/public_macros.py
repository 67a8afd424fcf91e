"""This module finds the macros that are API, which include guards and export macros are not."""

import re
from collections.abc import Iterator, Mapping

from apidoc.headers import libclang
from apidoc.headers.attachment import Attached, Comments
from apidoc.headers.bodies import Bodies
from apidoc.headers.compilation import DEFINED_PREFIX, PROBE_PREFIX
from apidoc.headers.configure import as_template
from apidoc.headers.found import Found, documented
from apidoc.headers.libclang import Cursor
from apidoc.headers.recovery import Recovery
from apidoc.headers.source import Directive, Source, identifiers_in
from apidoc.model.symbols import Param, Symbol
from apidoc.syntax.macros import Macro
from apidoc.syntax.tokens import IDENTIFIER

_TRAILING_COMMENT_REACH = 200


def public_macros(
    recovery: Recovery, bodies: Bodies, comments: Mapping[Source, Comments], probes: Mapping[str, Cursor]
) -> Iterator[Found]:
    read = recovery.compilation.read
    undefined = {d.rest for source in read for d in source.directives if d.name == "undef"}
    latest = {macro.name: (macro, source, d) for macro, source, d in recovery.compilation.definitions()}
    used = {word for source in read for word in identifiers_in(source.active)}
    used |= {word for macro, _, _ in latest.values() for word in IDENTIFIER.findall(macro.body)}
    for name, (macro, source, directive) in latest.items():
        if source not in comments or name in source.guards or name.startswith("_"):
            continue
        if name in undefined and DEFINED_PREFIX + name not in probes:
            continue
        if recovery.decorations.role(name) == "content" or (name not in used and _may_be_for_callers(macro)):
            probe = None if bodies.is_unknown(macro.body) else probes.get(PROBE_PREFIX + name)
            attached = _attached(comments[source], source, directive)
            yield documented(_symbol(macro, directive, probe), source, directive.start, attached, None)


def _may_be_for_callers(macro: Macro) -> bool:
    """A feature flag, or a call that does nothing in this configuration."""
    return not macro.body if macro.parameters is None else "__" not in macro.body


def _symbol(macro: Macro, directive: Directive, probe: Cursor | None) -> Symbol:
    value: int | float | str | None = None
    if macro.parameters is None and re.fullmatch(r'"[^"]*"', macro.body) and "__unset_" not in macro.body:
        value = macro.body[1:-1]
    elif macro.parameters is None and probe is not None:
        value = libclang.constant_value(probe)
    words = dict.fromkeys(IDENTIFIER.findall(macro.body))
    return Symbol(
        macro.name,
        "macro",
        as_template(f"#define {directive.rest}"),
        "",
        0,
        params=None if macro.parameters is None else tuple(Param(name, "") for name in macro.parameters),
        value=value,
        uses=tuple(word for word in words if word not in (macro.parameters or ())),
    )


def _attached(comments: Comments, source: Source, directive: Directive) -> Attached:
    statement = source.statement_at(directive.start)
    floor = statement.start if statement else source.statements[-1].end if source.statements else 0
    end = directive.start + len(source.code[directive.start : directive.end].rstrip())
    return comments.attached(floor, directive.start, end, directive.end + _TRAILING_COMMENT_REACH)
