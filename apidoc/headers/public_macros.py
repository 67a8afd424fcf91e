"""Reads the macros, and tells those that are API from include guards and export macros."""

import re
from collections.abc import Container, Iterator, Mapping

from apidoc.headers import libclang
from apidoc.headers.attachment import Comments
from apidoc.headers.bodies import Bodies
from apidoc.headers.compilation import DEFINED_PREFIX, PROBE_PREFIX
from apidoc.headers.configure import as_template
from apidoc.headers.expansions import expansion_of
from apidoc.headers.found import Found, documented
from apidoc.headers.libclang import Cursor
from apidoc.headers.recovery import Recovery
from apidoc.headers.source import Source
from apidoc.model.symbols import Param, Symbol
from apidoc.syntax.macros import Macro

_VARYING = frozenset({"__LINE__", "__COUNTER__", "__INCLUDE_LEVEL__"})


def public_macros(
    recovery: Recovery,
    bodies: Bodies,
    comments: Mapping[Source, Comments],
    probes: Mapping[str, Cursor],
    files: Container[str],
) -> Iterator[Found]:
    read = recovery.compilation.read
    undefined = {d.rest for source in read for d in source.directives if d.name == "undef"}
    latest = {macro.name: (macro, source, d) for macro, source, d in recovery.compilation.definitions}
    used = set[str]().union(*(source.active_words for source in read))
    used |= {word for macro, _, _ in latest.values() for word in macro.words}
    # A standard or a guessed macro may be known to one release only, so those stay unexpanded.
    own = {name: macro for name, (macro, source, _) in latest.items() if source in comments}
    for name, macro in own.items():
        _, source, directive = latest[name]
        is_gone = name in undefined and DEFINED_PREFIX + name not in probes
        if name.startswith("_") or is_gone or source.path not in files:
            continue
        only_decorates = recovery.decorations.role(name) != "content"
        is_for_callers = name not in used and _may_be_for_callers(macro)
        is_constant = not bodies.is_unknown(macro.body) and _VARYING.isdisjoint(
            recovery.decorations.words_behind(macro.words)
        )
        probe = probes.get(PROBE_PREFIX + name) if is_constant and macro.parameters is None else None
        value, value_type = _value(macro, probe)
        symbol = Symbol(
            name,
            "macro",
            as_template(f"#define {directive.rest}"),
            "",
            0,
            params=None if macro.parameters is None else tuple(Param(name, "") for name in macro.parameters),
            value=value,
            uses=_uses(macro, own),
            expansion=expansion_of(macro, own, only_decorates, value_type),
            auxiliary=name in source.guards or (only_decorates and not is_for_callers),
        )
        attached = comments[source].attached_to_macro(directive)
        yield documented(symbol, source, directive.start, attached, None)


def _may_be_for_callers(macro: Macro) -> bool:
    """Say whether a macro with no content may be API: a feature flag, or a call that does nothing here."""
    if macro.parameters is None:
        return not macro.body
    return not any(word.startswith("__") and word != "__VA_ARGS__" for word in macro.words)


def _value(macro: Macro, probe: Cursor | None) -> tuple[int | float | str | None, str]:
    """Return a macro's value, and its type if it is a number."""
    if macro.parameters is None and re.fullmatch(r'"[^"]*"', macro.body) and "__unset_" not in macro.body:
        return macro.body[1:-1], ""
    if probe is None or (value := libclang.constant_value(probe)) is None:
        return None, ""
    return value, libclang.spelling_of(libclang.unqualified(libclang.canonical(libclang.type_of(probe))))


def _uses(macro: Macro, macros: Mapping[str, Macro]) -> tuple[str, ...]:
    """Return the words that a macro uses, also through private macros, since those are not symbols."""
    words = [word for word in dict.fromkeys(macro.words) if word not in macro.argument_names]
    seen = set(words)
    for word in words:
        if word.startswith("_") and word in macros:
            words += [inner for inner in dict.fromkeys(macros[word].words) if inner not in seen]
            seen.update(macros[word].words)
    return tuple(words)
