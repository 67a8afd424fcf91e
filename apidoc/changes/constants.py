"""Lists what differs between two forms of a macro, an enumerator or a static constant."""

import re
from array import array
from collections.abc import Iterator

from apidoc.changes.index import facts_of, is_same_text
from apidoc.changes.verdicts import Difference
from apidoc.model.symbols import Expansion, Symbol
from apidoc.syntax.tokens import tokens_of

_WIDE_FLOATS = ("long double", "__float128")
_PLAIN = Expansion(())
_BEFORE_THE_VALUE = re.compile(r"\A(?:#define \w+|\w+ =)")


def constant_facts(old: Symbol, new: Symbol) -> Iterator[Difference]:
    """Compare the values of two macros, enumerators or variables."""
    # A value is kept as a double, so that of a wider type may differ only in the digits that it lacks.
    is_rounded = old.value == new.value and _type_name(old) == _type_name(new) in _WIDE_FLOATS
    is_evaluated = old.value is not None and new.value is not None and not is_rounded
    return _evaluated_facts(old, new) if is_evaluated else _written_facts(old, new)


def _expansion(constant: Symbol) -> Expansion:
    return constant.expansion if constant.kind == "macro" and constant.expansion else _PLAIN


def _evaluated_facts(old: Symbol, new: Symbol) -> Iterator[Difference]:
    before, after = _expansion(old), _expansion(new)
    if facts := value_facts(old, new):
        yield from facts
    elif before.value_type and after.value_type and before.value_type != after.value_type:
        yield Difference("value-type", old=before.value_type, new=after.value_type)
    elif (before.is_loose or after.is_loose) and before.digests != after.digests:
        yield Difference("declaration:expansion", "", old.declaration, new.declaration)


def _written_facts(old: Symbol, new: Symbol) -> Iterator[Difference]:
    """Compare two constants by their text, as their values are not both known."""
    before, after = _expansion(old), _expansion(new)
    texts = "", old.declaration, new.declaration
    initializers = facts_of(old).initializer, facts_of(new).initializer
    if old.kind == new.kind == "macro":
        if before.digests != after.digests:
            is_constant = old.params is None and new.params is None
            yield Difference(
                "declaration:unknown" if is_constant else _effect_on_calls(before, after), *texts
            )
    elif all(initializers):
        if not is_same_text(initializers[0], old, initializers[1], new):
            is_lambda = initializers[0].startswith("[")
            yield (
                Difference("declaration:other-target", *texts)
                if is_lambda
                else Difference("value:unknown", "", *initializers)
            )
    elif new.kind == "variable":
        if initializers[0] and new.cpp:
            yield Difference("no-longer:ability", "constexpr")
        elif old.inline and new.inline and not (old.cpp or new.cpp) and old.initializer != new.initializer:
            yield Difference("initializer")
    elif _value_as_written(old) != _value_as_written(new):
        yield Difference("declaration:unknown", *texts)


def _type_name(constant: Symbol) -> str:
    if constant.kind == "macro":
        return constant.expansion.value_type if constant.expansion else ""
    return constant.ctype.name if constant.ctype else ""


def value_facts(old: Symbol, new: Symbol) -> list[Difference]:
    is_one_number = type(old.value) is not type(new.value) and old.value == new.value
    # By its text, as NaN is not equal to itself.
    if None in (old.value, new.value) or is_one_number or repr(old.value) == repr(new.value):
        return []
    texts = sum(isinstance(value, str) for value in (old.value, new.value))
    row = ("value", "value:other-kind", "value:unknown")[texts]
    return [Difference(row, old=_literal(old.value), new=_literal(new.value))]


def _effect_on_calls(old: Expansion, new: Expansion) -> str:
    """Return the verdict id for a changed macro, comparing it at each number of arguments that it took."""
    after = dict(new.digests)
    is_variadic = len(after) > 1
    for count, _ in old.digests:
        is_untried = is_variadic and count is not None and count > (new.digests[-1][0] or 0)
        if count not in after and not is_untried:
            # `#define k_run k_run_v2` serves the calls that `#define k_run(x)` did.
            return "declaration:expansion" if None in after else "declaration:fewer-uses"
    is_alike = all(after.get(count) == digest for count, digest in old.digests)
    return "declaration:compatible" if is_alike else "declaration:expansion"


def _literal(value: object) -> str:
    if isinstance(value, float) and array("f", [short := float(f"{value:.7g}")])[0] == value:
        return str(short)  # 1e-5f, and not 9.999999747378752e-06
    return f'"{value}"' if isinstance(value, str) else str(value)


def _value_as_written(constant: Symbol) -> list[str]:
    return tokens_of(_BEFORE_THE_VALUE.sub("", constant.declaration).strip("( )"))
