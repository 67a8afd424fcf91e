"""This module pairs the overloads of one name in two releases. A wrong pairing is worse than none."""

from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from apidoc.changes.cpp.differences import Differences
from apidoc.changes.cpp.functions import has_same_signature
from apidoc.changes.cpp.index import facts_of
from apidoc.model.symbols import Symbol

_LEAST_LIKENESS = 0.5
_MOST_RIVALS = 64


class Pairing(NamedTuple):
    """These are the symbols that are in both releases, and those that are in only one."""

    pairs: list[tuple[Symbol, Symbol]]
    gone: list[Symbol]
    come: list[Symbol]

    def take(self, test: Callable[[Symbol, Symbol], object]) -> None:
        for old in list(self.gone):
            if new := next((new for new in self.come if test(old, new)), None):
                self.join(old, new)

    def join(self, old: Symbol, new: Symbol) -> None:
        self.pairs.append((old, new))
        self.gone.remove(old)
        self.come.remove(new)


def pair_overloads(olds: list[Symbol], news: list[Symbol], differences: Differences) -> Pairing:
    def is_same_overload(old: Symbol, new: Symbol) -> bool:
        if old.params is None or new.params is None:
            return (
                old.params is new.params
                and old.kind not in ("function", "method")
                and new.kind not in ("function", "method")
            )
        return has_same_signature(differences.sameness(old, new))

    if [(old.declaration, old.signature) for old in olds] == [
        (new.declaration, new.signature) for new in news
    ]:
        return Pairing(list(zip(olds, news, strict=True)), [], [])
    pairing = Pairing([], list(olds), list(news))
    pairing.take(lambda old, new: old.declaration == new.declaration and old.signature == new.signature)
    pairing.take(lambda old, new: is_same_overload(old, new) and not differences.between(old, new))
    pairing.take(is_same_overload)
    gone, come = ([s for s in side if _may_be_paired(s)] for side in (pairing.gone, pairing.come))
    if len(gone) == len(come) == 1:
        specials = facts_of(gone[0]).special, facts_of(come[0]).special
        # A copy constructor that went did not turn into a constructor that came.
        if specials[0] == specials[1] or set(specials) <= {None, "default"}:
            pairing.join(gone[0], come[0])
    elif max(len(gone), len(come)) <= _MOST_RIVALS:
        _pair_lookalikes(pairing, gone, come)
    return pairing


def _may_be_paired(symbol: Symbol) -> bool:
    return not facts_of(symbol).internal and "using" not in facts_of(symbol).specifiers


def _pair_lookalikes(pairing: Pairing, gone: list[Symbol], come: list[Symbol]) -> None:
    """Pairs two overloads if each is more like the other than like any that is still free."""
    likeness = {
        (i, j): SequenceMatcher(None, _features(old), _features(new), autojunk=False).ratio()
        for i, old in enumerate(gone)
        for j, new in enumerate(come)
    }
    for (i, j), score in sorted(likeness.items(), key=lambda item: -item[1]):
        if (i, j) in likeness and score >= _LEAST_LIKENESS:
            rivals = [pair for pair in likeness if pair[0] == i or pair[1] == j]
            if sum(likeness[pair] >= score for pair in rivals) == 1:
                pairing.join(gone[i], come[j])
                for pair in rivals:
                    del likeness[pair]


def _features(symbol: Symbol) -> list[str]:
    facts = facts_of(symbol)
    parameters = [part for each in facts.parameters for part in (each.type.written, each.name) if part]
    return [*parameters, *sorted(facts.specifiers & {"const", "&", "&&"})]
