"""Pairs the symbols of one name in two releases, in linear time. A wrong pairing is worse than none.

Each pass pairs those that share a key: the text, then the types, then the types without `const` and
references. What is left is paired by likeness, where a symbol is held only against those with which it shares
a feature that few others have.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from difflib import SequenceMatcher
from functools import partial
from itertools import product
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.changes.index import facts_of
from apidoc.changes.relations import TypeComparer
from apidoc.changes.type_table import TypeTable, as_written
from apidoc.model.symbols import FUNCTION_KINDS, CType, Symbol

_LEAST_LIKENESS = 0.5
_MOST_RIVALS = 12
_QUALIFIERS = frozenset({"const", "volatile", "&", "&&", "variadic"})


class Pairing(NamedTuple):
    """The symbols of one name that are in both releases, and those that are in only one."""

    pairs: list[tuple[Symbol, Symbol]]
    gone: list[Symbol]
    come: list[Symbol]

    def take(self, old_key: Callable[[Symbol], Hashable], new_key: Callable[[Symbol], Hashable]) -> None:
        """Pair those that have the same key, in their order."""
        free = defaultdict[Hashable, deque[Symbol]](deque)
        for new in self.come if self.gone else ():
            free[new_key(new)].append(new)
        self.join([(old, same.popleft()) for old in self.gone if free and (same := free.get(old_key(old)))])

    def join(self, pairs: list[tuple[Symbol, Symbol]]) -> None:
        self.pairs.extend(pairs)
        for side, free in enumerate((self.gone, self.come)):
            taken = {id(pair[side]) for pair in pairs}
            free[:] = [symbol for symbol in free if id(symbol) not in taken]


def pair_overloads(olds: list[Symbol], news: list[Symbol], types: TypeComparer) -> Pairing:
    if len(olds) == len(news) == 1 and not (olds[0].cpp or news[0].cpp):
        return Pairing([(olds[0], news[0])], [], [])
    pairing = Pairing([], list(olds), list(news))
    pairing.take(_text, _text)
    if not (pairing.gone and pairing.come):
        return pairing
    for key in (_whole_type, signature_of, _written_signature):
        pairing.take(partial(key, types.old), partial(key, types.new))
    pairing.take(_for_lvalues, _for_lvalues)
    pairing.take(*_unique_keys(pairing, types))
    gone, come = ([s for s in side if _may_be_paired(s)] for side in (pairing.gone, pairing.come))
    if len(gone) == len(come) == 1:
        specials = facts_of(gone[0]).special, facts_of(come[0]).special
        # A copy constructor that went did not turn into a constructor that came.
        if specials[0] == specials[1] or set(specials) <= {None, "default"}:
            pairing.join([(gone[0], come[0])])
    elif gone and come:
        pairing.join(list(_lookalikes(gone, come)))
    return pairing


def _text(symbol: Symbol) -> Hashable:
    return symbol.declaration, symbol.signature


def _for_lvalues(symbol: Symbol) -> Hashable:
    """Return a key that pairs a method with its `&` form, when it is split by reference qualifier."""
    return symbol.signature.removesuffix(" &") if symbol.kind == "method" else id(symbol)


def _parameters(table: TypeTable, function: Symbol) -> list[CType]:
    parts = function.ctype.parts[1:] if function.ctype and function.kind in FUNCTION_KINDS else ()
    return [table.canonical(table.passed(part)) for part in parts]


def signature_of(table: TypeTable, symbol: Symbol) -> Hashable:
    """Return what no two overloads share, unless they are templates or run on different devices."""
    if symbol.kind not in FUNCTION_KINDS:
        return symbol.kind == "macro"
    if symbol.params is None:
        return _text(symbol)
    facts = facts_of(symbol)
    return *_parameters(table, symbol), facts.template is None, facts.specifiers & _QUALIFIERS


def _whole_type(table: TypeTable, symbol: Symbol) -> Hashable:
    facts = facts_of(symbol)
    template = ((each.ctype and table.canonical(each.ctype), each.default) for each in facts.template or ())
    result = symbol.ctype and table.canonical(
        symbol.ctype.parts[0] if symbol.params is not None else symbol.ctype
    )
    return signature_of(table, symbol), result, *template, facts.constraint, facts.specifiers


def _written_signature(table: TypeTable, symbol: Symbol) -> Hashable:
    if symbol.params is None or symbol.ctype is None:
        return signature_of(table, symbol)
    facts = facts_of(symbol)
    return *map(as_written, symbol.ctype.parts[1:]), facts.template is None, facts.specifiers & _QUALIFIERS


def _unique_keys(pairing: Pairing, types: TypeComparer) -> list[Callable[[Symbol], Hashable]]:
    """Return a key for each side that sets `const` and references aside, where no other overload has it."""

    def key_in(table: TypeTable, side: list[Symbol]) -> Callable[[Symbol], Hashable]:
        keys = {
            id(s): (*map(_bare, _parameters(table, s)), facts_of(s).special, facts_of(s).template is None)
            for s in side
            if s.params is not None and _may_be_paired(s)
        }
        counts = Counter(keys.values())
        return lambda symbol: keys[id(symbol)] if counts[keys.get(id(symbol), ())] == 1 else id(symbol)

    return [key_in(types.old, pairing.gone), key_in(types.new, pairing.come)]


def _may_be_paired(symbol: Symbol) -> bool:
    return not facts_of(symbol).internal and "using" not in facts_of(symbol).specifiers


def _lookalikes(gone: list[Symbol], come: list[Symbol]) -> Iterator[tuple[Symbol, Symbol]]:
    """Pair two overloads if each is more like the other than like any that is still free."""
    olds, news = ([_features(symbol) for symbol in side] for side in (gone, come))
    holders = defaultdict[Hashable, tuple[list[int], list[int]]](lambda: ([], []))
    for side, symbols in enumerate((gone, come)):
        for index, symbol in enumerate(symbols):
            types = tuple(each.type for each in symbol.params or ())
            shorter = (part for n in range(len(types)) for part in (types[:n], types[:n] + types[n + 1 :]))
            for key in {*_features(symbol), types, *shorter}:
                holders[key][side].append(index)
    candidates = {
        pair for both in holders.values() if max(map(len, both)) <= _MOST_RIVALS for pair in product(*both)
    }
    likeness = {
        (i, j): SequenceMatcher(None, olds[i], news[j], autojunk=False).ratio() for i, j in sorted(candidates)
    }
    rivals = defaultdict(list)
    for i, j in likeness:
        rivals["old", i].append((i, j))
        rivals["new", j].append((i, j))
    for (i, j), score in sorted(likeness.items(), key=lambda item: -item[1]):
        if (i, j) in likeness and score >= _LEAST_LIKENESS:
            others = {*rivals["old", i], *rivals["new", j]}
            if sum(likeness.get(pair, 0) >= score for pair in others) == 1:
                yield gone[i], come[j]
                for pair in others:
                    likeness.pop(pair, None)


def _features(symbol: Symbol) -> list[str]:
    parameters = [part for each in symbol.params or () for part in (each.type, each.name) if part]
    return [*parameters, *sorted(facts_of(symbol).specifiers & {"const", "&", "&&"})]


class Calls:
    """Finds the overloads that may take the same arguments as a function."""

    def __init__(self, overloads: Iterable[Symbol], table: TypeTable) -> None:
        self._takers = defaultdict(list)
        for symbol in overloads:
            for call in _calls(table, symbol):
                self._takers[call].append(symbol)

    def shared_with(self, symbol: Symbol, table: TypeTable) -> list[Symbol]:
        return list({id(s): s for call in _calls(table, symbol) for s in self._takers.get(call, ())}.values())


def _calls(table: TypeTable, symbol: Symbol) -> set[tuple[object, ...]]:
    """Return each list of arguments that it takes, by their written and by their bare types."""
    params = symbol.params or ()
    written, bare = [each.type for each in params], [_bare(each) for each in _parameters(table, symbol)]
    needed = sum(each.default is None and not each.type.endswith("...") for each in params)
    return {tuple(side[:count]) for side in (written, bare) for count in range(needed, len(params) + 1)}


def _bare(ctype: CType) -> CType:
    ctype = ctype.parts[0] if ctype.kind == "reference" else ctype
    return replace(ctype, const=False, volatile=False, parts=tuple(map(_bare, ctype.parts)))


def shares_a_call(one: Symbol, other: Symbol, table: TypeTable) -> bool:
    """Tell whether some arguments suit two overloads equally well, which makes the call ambiguous."""
    facts = facts_of(one), facts_of(other)
    if one.params is None or other.params is None or any(each.template is not None for each in facts):
        return False
    words = facts[0].specifiers, facts[1].specifiers
    if (words[0] ^ words[1]) & _QUALIFIERS and "static" not in words[0] | words[1]:
        return False
    needed = max(sum(each.default is None for each in side) for side in (one.params, other.params))
    pairs = list(zip(_parameters(table, one), _parameters(table, other), strict=False))
    return len(pairs) >= needed and all(
        a == b or _refers_to(a, b) or _refers_to(b, a) for a, b in pairs[:needed]
    )


def _refers_to(reference: CType, value: CType) -> bool:
    return reference.kind == "reference" and replace(reference.parts[0], const=False) == value
