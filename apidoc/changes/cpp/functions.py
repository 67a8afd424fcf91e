"""This module finds what differs between two forms of a C++ function, and whom each difference breaks."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from apidoc.changes.cpp.index import short_name
from apidoc.changes.cpp.templates import template_details
from apidoc.changes.cpp.types import Sameness, detail, shown
from apidoc.headers.written import declare
from apidoc.model.changes import Detail
from apidoc.model.cpp import CppFacts, CppParameter
from apidoc.model.symbols import Symbol

# For each specifier: whether gaining it breaks source, whether losing it does, and whether it is in the ABI.
_SPECIFIERS: dict[str, tuple[bool | None, bool | None, bool]] = {
    "const": (False, True, True),
    "volatile": (False, True, True),
    "&": (True, False, True),
    "&&": (True, False, True),
    "static": (False, True, True),
    "virtual": (False, True, True),
    "pure": (True, False, False),
    "final": (True, False, False),
    "explicit": (True, False, False),
    "constexpr": (False, True, False),
    "noexcept": (False, None, False),
}
_ZEROS = ("0", "nullptr", "__null", "((void *)0)")
_IN_SIGNATURE = frozenset({"const", "volatile", "&", "&&", "variadic"})


def function_details(old: Symbol, new: Symbol, same: Sameness) -> Iterator[Detail]:
    before, after = same.old, same.new
    # Other code overrides a virtual function, and so must match its signature exactly.
    is_virtual = "virtual" in before.specifiers and "final" not in before.specifiers
    is_linked = not old.inline or "virtual" in before.specifiers
    yield from template_details(same, is_function=True)
    if before.type and after.type and not same.of_types(before.type, after.type):
        if before.type.canonical == "void" and not is_virtual:
            in_registers = after.type.canonical.endswith(("*", "&", "int", "bool", "long"))
            yield detail(
                "returns", False, is_linked and (not in_registers and None), **shown(before.type, after.type)
            )
        else:
            is_now_generic = before.template is None and after.template is not None
            verdict = None if before.type.uncertain or after.type.uncertain or is_now_generic else True
            yield detail("returns", verdict, is_linked and verdict, **shown(before.type, after.type))
    yield from _parameters(same, is_linked, is_virtual)
    # The compiler works these out for a function that it writes itself.
    is_defaulted = old.declaration.endswith("= default") or new.declaration.endswith("= default")
    implied = {"constexpr", "noexcept"} if is_defaulted else set()
    implied |= {"static"} if old.kind == "function" else set()  # outside a class it only sets the linkage
    for word in sorted(_SPECIFIERS.keys() & (before.specifiers ^ after.specifiers) - implied):
        if_gained, if_lost, is_in_abi = _SPECIFIERS[word]
        is_gained = word in after.specifiers
        source = if_gained if is_gained else if_lost
        if is_virtual and (word in _IN_SIGNATURE or (word == "noexcept" and is_gained)):
            source = True
        binary = is_in_abi and (is_linked or (word == "virtual" and "overrides" not in after.specifiers))
        yield detail(
            "now" if is_gained else "no-longer", source, binary, word.replace("pure", "pure virtual")
        )
    if "variadic" in before.specifiers ^ after.specifiers:
        is_gained = "variadic" in after.specifiers
        yield detail("parameter-added" if is_gained else "parameter-removed", not is_gained, is_linked, "...")
    for place in sorted(_runs_on(before) ^ _runs_on(after)):
        is_gained = place in _runs_on(after)
        yield detail("now" if is_gained else "no-longer", not is_gained, False, place)
    if not old.inline and new.inline and "virtual" not in before.specifiers:
        yield detail("now-inline", False, True)
    elif not old.inline and {_has_c_linkage(old), _has_c_linkage(new)} == {True, False}:
        yield detail("now" if _has_c_linkage(new) else "no-longer", False, True, 'extern "C"')


def _has_c_linkage(function: Symbol) -> bool | None:
    """Gives None if that is not known."""
    if function.cpp is None:
        return function.c_linkage or None
    return None if function.link_name is None else function.link_name == short_name(function)


def has_same_signature(same: Sameness) -> bool:
    old, new = same.old, same.new
    return (
        len(old.parameters) == len(new.parameters)
        and (old.template is None) == (new.template is None)
        and old.specifiers & _IN_SIGNATURE == new.specifiers & _IN_SIGNATURE
        and all(same.of_types(a.type, b.type) for a, b in zip(old.parameters, new.parameters, strict=True))
    )


def shares_a_call(same: Sameness) -> bool:
    """Tells whether some arguments suit two overloads equally well, which makes the call ambiguous."""
    old, new = same.old, same.new
    if old.template is not None or new.template is not None:
        return False
    if (old.specifiers ^ new.specifiers) & _IN_SIGNATURE and "static" not in old.specifiers | new.specifiers:
        return False
    needed = max(sum(each.default is None for each in side.parameters) for side in (old, new))
    pairs = [
        (a.type.canonical, b.type.canonical) for a, b in zip(old.parameters, new.parameters, strict=False)
    ]
    return len(pairs) >= needed and all(
        b in (a, f"{a} &", f"const {a} &") or a in (f"{b} &", f"const {b} &") for a, b in pairs[:needed]
    )


def _runs_on(facts: CppFacts) -> set[str]:
    spaces = {word for word in facts.specifiers if word.startswith("__")}
    return spaces or {"__host__"}


def _parameters(same: Sameness, is_linked: bool, is_virtual: bool) -> Iterator[Detail]:
    old, new = same.old.parameters, same.new.parameters
    old_names, new_names = ([each.name for each in side] for side in (old, new))
    is_prefix = all(same.of_types(a.type, b.type) for a, b in zip(old, new, strict=False))
    if old_names != new_names and sorted(old_names) == sorted(new_names) and all(old_names):
        # With the same types it still compiles, and only the library knows what they now mean.
        verdict = None if is_prefix else True
        orders = {"old": ", ".join(old_names), "new": ", ".join(new_names)}
        yield detail("parameters-reordered", verdict, is_linked and verdict, **orders)
        return
    shared = min(len(old), len(new))
    is_shifted = any(name in new_names[index + 1 :] for index, name in enumerate(old_names) if name)
    if len(old) == len(new) or (is_prefix and not is_shifted):
        spans = [(0, shared, 0, shared), (shared, len(old), shared, len(new))]
    else:
        old_keys, new_keys = ([each.name or each.type.written for each in side] for side in (old, new))
        spans = [opcode[1:] for opcode in SequenceMatcher(None, old_keys, new_keys, False).get_opcodes()]
    for old_start, old_end, new_start, new_end in spans:
        paired = old_end - old_start if old_end - old_start == new_end - new_start else 0
        for i, j in zip(range(old_start, old_start + paired), range(new_start, new_end), strict=False):
            yield from _parameter(old[i], new[j], new[j].name or f"#{j + 1}", same, is_linked, is_virtual)
        for each in old[old_start + paired : old_end]:
            yield detail("parameter-removed", True, is_linked, declare(each.type.written, each.name))
        for each in new[new_start + paired : new_end]:
            is_optional = (each.default is not None or each.type.written.endswith("...")) and old_end == len(
                old
            )
            text = declare(each.type.written, each.name) + (f" = {each.default}" if each.default else "")
            yield detail("parameter-added", is_virtual or not is_optional, is_linked, text)


def _parameter(
    old: CppParameter, new: CppParameter, name: str, same: Sameness, is_linked: bool, is_virtual: bool
) -> Iterator[Detail]:
    if not same.of_types(old.type, new.type):
        accepts = same.accepts(old.type, new.type)
        is_certain = accepts is not None or not (old.type.uncertain or new.type.uncertain)
        source = None if accepts is None else is_virtual or not accepts
        yield detail(
            "parameter", source, is_linked and (is_certain or None), name, **shown(old.type, new.type)
        )
    if old.default is not None and new.default is None:
        yield detail("default-removed", True, False, name)
    elif old.default is None and new.default is not None:
        yield detail("default-added", False, False, name, new=new.default)
    elif old.default and new.default and not same.of_text(_plain_default(old), _plain_default(new)):
        yield detail("default", None, False, name, old.default, new.default)


def _plain_default(parameter: CppParameter) -> str:
    """`Mode::fast` and `k::Mode::fast` are one value, as are `NULL`, `0`, `Options()` and `{}`."""
    plain = re.sub(r"\b(?:\w+::)+", "", parameter.default or "")
    own_type = re.sub(r"\b(?:\w+::)+|^const | &$", "", parameter.type.written)
    return "{}" if plain in (*_ZEROS, f"{own_type}()", f"{own_type}{{}}") else plain
