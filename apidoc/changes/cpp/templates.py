"""This module compares the parameters of two forms of a template."""

from collections.abc import Iterator
from itertools import zip_longest

from apidoc.changes.cpp.types import Sameness, detail
from apidoc.model.changes import Detail
from apidoc.model.cpp import CppParameter
from apidoc.syntax.tokens import IDENTIFIER


def template_details(same: Sameness, is_function: bool) -> Iterator[Detail]:
    old, new = same.old.template, same.new.template
    if not same.of_text(same.old.constraint, same.new.constraint):
        what = "constraint" if same.new.constraint else "constraint-removed"
        yield detail(what, None if same.new.constraint else False, False, same.new.constraint)
    if (old is None) != (new is None) and not is_function:
        yield detail("now-template" if old is None else "now-plain", True, False)
        return
    old, new = old or (), new or ()
    old_names, new_names = ([each.name for each in side] for side in (old, new))
    if old_names != new_names and sorted(old_names) == sorted(new_names) and _are_not_renamed(same):
        yield detail("template-reordered", True, False, old=", ".join(old_names), new=", ".join(new_names))
        return
    pairs: list[tuple[CppParameter | None, CppParameter | None]] = list(zip_longest(old, new))
    shared = [name for name in old_names if name and name in new_names]
    # Where a name that stayed has moved, one was put in or taken out before it.
    if is_shifted := len(old) != len(new) and any(old_names.index(n) != new_names.index(n) for n in shared):
        pairs = [(each, None) for each in old if each.name not in shared and each.name]
        pairs += [(None, each) for each in new if each.name not in shared and each.name]
    deduced = set(IDENTIFIER.findall(" ".join(each.type.written for each in same.new.parameters)))
    was_deduced = set(IDENTIFIER.findall(" ".join(each.type.written for each in same.old.parameters)))
    for before, after in pairs:
        if before and after:
            yield from _changed(before, after, same, deduced)
        elif after:
            is_optional = after.default is not None or after.name in deduced or "..." in after.type.written
            breaks = None if is_optional and _is_condition(after) else is_shifted or not is_optional
            yield detail("template-added", breaks, False, _declared(after))
        elif before:
            # Few callers spell out an argument that the compiler deduces.
            breaks = False if _is_condition(before) else None if before.name in was_deduced else True
            yield detail("template-removed", breaks, False, _declared(before))


def _are_not_renamed(same: Sameness) -> bool:
    """`<T, U> f(T, U)` and `<U, T> f(U, T)` are one function."""
    pairs = zip(same.old.parameters, same.new.parameters, strict=False)
    return all(before.type.written == after.type.written for before, after in pairs)


def _changed(old: CppParameter, new: CppParameter, same: Sameness, deduced: set[str]) -> Iterator[Detail]:
    forms = {"old": _declared(old), "new": _declared(new)}
    if not same.of_types(old.type, new.type):
        kinds = {each.type.canonical.startswith(("class", "template")) for each in (old, new)}
        changes_kind = len(kinds) == 2 and not (_is_condition(old) or _is_condition(new))
        yield detail("template-parameter", changes_kind or None, False, **forms)
    elif old.default is not None and new.default is None:
        yield detail("default-removed", new.name not in deduced, False, new.name or new.type.written)
    elif old.default is not None and new.default is not None and not same.of_text(old.default, new.default):
        yield detail("template-parameter", None, False, **forms)
    elif old.default is None and new.default is not None:
        yield detail("default-added", False, False, new.name or new.type.written, new=new.default)


def _is_condition(parameter: CppParameter) -> bool:
    """Tells whether it only switches its template on or off, as `enable_if` does."""
    return parameter.default is not None and (not parameter.name or "enable_if" in _declared(parameter))


def _declared(parameter: CppParameter) -> str:
    default = "" if parameter.default is None else f" = {parameter.default}"
    return f"{parameter.type.written} {parameter.name}".strip() + default
