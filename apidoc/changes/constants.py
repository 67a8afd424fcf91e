"""This module lists what differs between two forms of a macro, an enumerator or a static constant."""

import re
from array import array
from collections.abc import Iterator

from apidoc.model.changes import BINARY, BOTH, SOURCE, Detail
from apidoc.model.symbols import Expansion, Symbol
from apidoc.syntax.tokens import tokens_of

_PLAIN = Expansion(())
_BEFORE_THE_VALUE = re.compile(r"\A(?:#define \w+|\w+ =)")


def constant_differences(old: Symbol, new: Symbol) -> Iterator[Detail]:
    """Compare two macros or enumerators."""
    before, after = (s.expansion if s.kind == "macro" and s.expansion else _PLAIN for s in (old, new))
    redefined = Detail("declaration", None, old=old.declaration, new=new.declaration, breaks=SOURCE)
    if old.value is not None and new.value is not None:
        if detail := value_difference(old, new):
            yield detail
        elif before.value_type and after.value_type and before.value_type != after.value_type:
            yield Detail("value-type", None, old=before.value_type, new=after.value_type, breaks=SOURCE)
        elif (before.is_loose or after.is_loose) and before.digests != after.digests:
            yield redefined
    elif old.kind == new.kind == "macro":
        if before.digests != after.digests:
            breaking = _breaks_calls(before, after)
            breaks = BOTH if old.params is None and new.params is None else SOURCE
            yield Detail("declaration", breaking, old=old.declaration, new=new.declaration, breaks=breaks)
    elif _value_as_written(old) != _value_as_written(new):
        yield Detail("declaration", None, old=old.declaration, new=new.declaration)


def value_difference(old: Symbol, new: Symbol) -> Detail | None:
    """Programs that were built earlier keep the old number. Whether a text matters to them is unknown."""
    is_one_number = type(old.value) is not type(new.value) and old.value == new.value
    if is_one_number or repr(old.value) == repr(new.value):  # by its text, as NaN is not equal to itself
        return None
    texts = [isinstance(value, str) for value in (old.value, new.value)]
    breaks = BINARY if texts[0] == texts[1] else BOTH
    return Detail(
        "value", None if all(texts) else True, old=_literal(old.value), new=_literal(new.value), breaks=breaks
    )


def _breaks_calls(old: Expansion, new: Expansion) -> bool | None:
    """Try each number of arguments that the macro took."""
    after = dict(new.digests)
    is_variadic = len(after) > 1
    for count, _ in old.digests:
        is_untried = is_variadic and count is not None and count > (new.digests[-1][0] or 0)
        if count not in after and not is_untried:
            # `#define k_run k_run_v2` serves the calls that `#define k_run(x)` did.
            return None if None in after else True
    return False if all(after.get(count) == digest for count, digest in old.digests) else None


def _literal(value: object) -> str:
    if isinstance(value, float) and array("f", [short := float(f"{value:.7g}")])[0] == value:
        return str(short)  # 1e-5f, and not 9.999999747378752e-06
    return f'"{value}"' if isinstance(value, str) else str(value)


def _value_as_written(constant: Symbol) -> list[str]:
    return tokens_of(_BEFORE_THE_VALUE.sub("", constant.declaration).strip("( )"))
