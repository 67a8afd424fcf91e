"""This module finds the changes between the C++ parts of two Apis."""

from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.changes.cpp.causes import with_causes, with_successors, without_unknowns
from apidoc.changes.cpp.differences import Differences
from apidoc.changes.cpp.functions import has_same_signature, shares_a_call
from apidoc.changes.cpp.index import CLASS_KINDS, Group, Index, facts_of, is_usable, short_name
from apidoc.changes.cpp.overloads import Pairing, pair_overloads
from apidoc.changes.cpp.types import detail
from apidoc.changes.differences import profile_details
from apidoc.changes.moves import Moves
from apidoc.model.changes import Change, Detail, Verb
from apidoc.model.symbols import Api, Symbol, SymbolId


class CppComparison:
    """This compares every name that is C++ on either side, and leaves the others to C's rules."""

    def __init__(self, old: Api, new: Api) -> None:
        c_old, c_new = (_c_groups(api) for api in (old, new))
        self._bridged = _in_cpp(c_old - c_new, new) | _in_cpp(c_new - c_old, old)
        self._old, self._new = Index(old, self._bridged), Index(new, self._bridged)
        self._apis = old, new
        self._moves = Moves(old, new)
        self._differences = Differences(self._old, self._new)
        self._pairings = [
            pair_overloads(
                self._old.groups.get(group, []), self._new.groups.get(group, []), self._differences
            )
            for group in dict.fromkeys([*self._old.public, *self._new.public])
        ]
        self._pairs = [pair for pairing in self._pairings for pair in pairing.pairs]

    def c_part(self, api: Api) -> Api:
        c_symbols = [symbol for symbol in api.symbols if not symbol.cpp]
        bridged = [s for s in c_symbols if s.kind != "macro" and Group.of(s) in self._bridged]
        return replace(
            api,
            symbols=tuple(symbol for symbol in c_symbols if symbol not in bridged),
            included=(*(symbol for symbol in api.included if not symbol.cpp), *bridged),
        )

    def new_ids(self) -> list[tuple[SymbolId, SymbolId]]:
        """Gives both identities of each symbol whose signature is now another, or only spelt otherwise."""
        kept = (
            (old, new) for old, new in self._pairs if self._old.is_public(old) and self._new.is_public(new)
        )
        return [(old.id, new.id) for old, new in kept if old.signature != new.signature]

    def changes(self) -> list[Change]:
        found = [change for pairing in self._pairings for change in self._in_group(pairing)]
        for old, new in self._pairs:
            if (
                old.kind in (*CLASS_KINDS, "typedef")
                and self._old.is_public(old)
                and not facts_of(new).internal
            ):
                lost = (change for member in self._exposed_by(old) for change in self._gone(member))
                found += (change for change in lost if change.breaking or change.change == "removed")
        found = without_unknowns([*found, *self._inline_namespaces()], *self._apis)
        return with_causes(with_successors(found, self._apis[1]), self._old, self._new)

    def _in_group(self, pairing: Pairing) -> Iterator[Change]:
        for old, new in pairing.pairs:
            if self._old.is_public(old) or self._new.is_public(new):
                yield from self._kept(old, new, pairing)
        # An overload that was not read may be any of those that the other side has.
        if all(facts_of(symbol).is_read for symbol in pairing.come):
            for old in filter(self._old.is_public, pairing.gone):
                if facts_of(old).is_read or not pairing.come:
                    yield from self._gone(old)
        if all(facts_of(symbol).is_read for symbol in pairing.gone):
            for new in filter(self._new.is_public, pairing.come):
                may_replace = not facts_of(new).is_read or "using" in facts_of(new).specifiers
                if not (may_replace and pairing.gone) and not _is_in_unread_enum(new, self._old):
                    yield _change("added", None, new, list(self._harm_of_adding(new, pairing)))

    def _kept(self, old: Symbol, new: Symbol, pairing: Pairing) -> Iterator[Change]:
        before, after = facts_of(old), facts_of(new)
        if before.internal or ("opaque" in before.specifiers and not self._old.is_public(old)):
            yield _change("added", None, new, [])
            return
        if after.internal:
            owner = self._new.parent_of(new)
            if not is_usable(new):
                word = "private" if after.access == "private" else "deleted"
                yield _change(
                    "changed", old, new, [detail("now", True, word == "deleted" and not old.inline, word)]
                )
            elif not (owner and facts_of(owner).internal):
                yield _change("changed", old, new, [detail("now-internal", False, False)])
            return
        details = [*self._details(old, new), *profile_details(old, new)]
        if details:
            details += self._ambiguities(old, new, pairing)
        if details := [*details, *self._moves.details(old, new)]:
            yield _change("changed", old, new, details)
        if new.deprecated and not old.deprecated:
            yield _change("deprecated", old, new, [])

    def _details(self, old: Symbol, new: Symbol) -> Iterator[Detail]:
        """A class may differ through its bases, and a symbol in one profile alone."""
        everywhere = (
            self._differences.between(old, new) if old.form != new.form or old.kind in CLASS_KINDS else []
        )
        yield from everywhere
        old_forms, new_forms = ({form.profiles[0]: form for form in s.variants} for s in (old, new))
        for profile in sorted(old_forms | new_forms):
            in_profile = self._differences.between(old_forms.get(profile, old), new_forms.get(profile, new))
            yield from (replace(each, profile=profile) for each in in_profile if each not in everywhere)

    def _gone(self, old: Symbol) -> Iterator[Change]:
        """A symbol that is no longer declared may still be there for its callers."""
        facts, owner = facts_of(old), self._new.parent_of(old)
        if (
            owner
            and facts.special in facts_of(owner).implicit
            and not (facts.special == "default" and old.params)
        ):
            if not old.inline:
                yield _change("changed", old, replace(old, inline=True), [detail("now-inline", False, True)])
            return
        others = self._new.lookup(old)
        if _is_in_unread_enum(old, self._new) or (others and "using" in facts.specifiers):
            return
        is_elsewhere = bool(others) and all(Group.of(other) != Group.of(old) for other in others)
        verdicts = [(self._differences.between(old, other), other) for other in others]
        for details, other in sorted(verdicts, key=lambda verdict: len(verdict[0])):
            serves = all(each.breaking is False or _is_binary_only(each) for each in details)
            if serves or (is_elsewhere and len(others) == 1):
                if not old.inline and old.params is not None and other.name != old.name:
                    # A method that moved to a base counts as still there.
                    is_in_base = owner is not None and owner.kind in CLASS_KINDS
                    details.append(detail("inherited", False, not is_in_base, other.name))
                if details:
                    yield _change("changed", old, replace(other, name=old.name), details)
                return
        change = replace(_change("removed", old, None, []), breaking=True)
        if self._may_be_inherited(old, owner) or (facts.specialization and old.kind in CLASS_KINDS):
            change = replace(change, breaking=None)  # the primary template may serve for a specialization
        elif "virtual" in facts.specifiers:
            change = replace(change, details=(detail("virtual-removed", True, True),))
        yield change

    def _may_be_inherited(self, old: Symbol, owner: Symbol | None) -> bool:
        """A base that is new, and whose members are unknown, may have it."""
        was = self._old.parent_of(old)
        bases = {base.type.written for base in facts_of(was).bases} if was else set()
        return owner is not None and any(
            base.type.written not in bases and not self._new.type_named(base.name)
            for base in facts_of(owner).bases
        )

    def _exposed_by(self, owner: Symbol) -> Iterator[Symbol]:
        """Yields the members that a public class or alias has from a class that is no API, as its own."""
        if owner.kind == "typedef" and owner.parent:
            return
        for hidden in self._old.lineage(owner)[1:]:
            if not facts_of(hidden).internal:
                break
            for member in filter(is_usable, self._old.members_of(hidden)):
                facts = facts_of(member)
                if facts.special or short_name(member) == short_name(hidden) or not facts.is_read:
                    continue
                facts = replace(facts, scope=owner.name, specialization=facts_of(owner).specialization)
                own = replace(
                    member, name=f"{owner.name}::{short_name(member)}", parent=owner.name, cpp=facts
                )
                if any(member is found for found in self._old.lookup(own)):
                    yield replace(own, inline=True) if self._is_still_in(member) else own

    def _is_still_in(self, member: Symbol) -> bool:
        return any(
            other.signature == member.signature for other in self._new.groups.get(Group.of(member), ())
        )

    def _ambiguities(self, old: Symbol | None, new: Symbol, pairing: Pairing) -> Iterator[Detail]:
        """Yields a detail for each overload whose calls a new or changed one makes ambiguous."""
        for was, rival in pairing.pairs:
            if rival is new or rival.params is None or new.params is None or facts_of(was).internal:
                continue
            is_as_const = old and "const" not in facts_of(old).specifiers ^ facts_of(new).specifiers
            was_ambiguous = old and is_as_const and shares_a_call(self._differences.sameness(was, old))
            if not was_ambiguous and shares_a_call(self._differences.sameness(rival, new)):
                yield detail("ambiguous", True, False, rival.declaration)

    def _harm_of_adding(self, new: Symbol, pairing: Pairing) -> Iterator[Detail]:
        facts, owner = facts_of(new), self._old.parent_of(new)
        if new.params is None:
            return
        yield from self._ambiguities(None, new, pairing)
        if owner is None or owner.layout is None:
            return
        if "pure" in facts.specifiers:
            yield detail("pure-virtual-added", True, "overrides" not in facts.specifiers)
        elif "virtual" in facts.specifiers and "overrides" not in facts.specifiers:
            yield detail("virtual-added", False, self._moves_slots(owner, self._new.parent_of(new)))
        if not (pairing.pairs or pairing.gone) and short_name(new).lstrip("~") != short_name(owner):
            now = self._new.lookup(new)
            for inherited in self._old.lookup(new):
                same = (self._differences.sameness(inherited, other) for other in now)
                if inherited.params is not None and not any(map(has_same_signature, same)):
                    yield detail("hides", True, False, inherited.name + inherited.signature)

    def _moves_slots(self, old: Symbol, new: Symbol | None) -> bool | None:
        """A slot at the end of the table breaks only the subclasses that were built without it."""
        before, after = facts_of(old).virtuals, facts_of(new).virtuals if new else ()
        if after[: len(before)] != before:
            return True
        return False if "final" in facts_of(old).specifiers else None

    def _inline_namespaces(self) -> Iterator[Change]:
        """One that is renamed changes every mangled name in it, which is reported once."""
        seen = set()
        for old, new in self._pairs:
            names = facts_of(old).inline_namespace, facts_of(new).inline_namespace
            if (
                old.cpp
                and old.params is not None
                and not old.inline
                and names[0] != names[1]
                and names not in seen
                and self._old.is_public(old)
            ):
                seen.add(names)
                scope = old.name.partition("::")[0]
                moved = detail("inline-namespace", False, True, old=names[0] or scope, new=names[1] or scope)
                yield _change("changed", old, new, [moved])


def _is_binary_only(difference: Detail) -> bool:
    """An overload for another type does not stand in for one that went, even if arguments convert to it."""
    return "source" not in difference.breaks and difference.what != "parameter"


def _c_groups(api: Api) -> set[Group]:
    return {Group.of(s) for s in (*api.symbols, *api.included) if not s.cpp and s.kind != "macro"}


def _in_cpp(groups: set[Group], api: Api) -> set[Group]:
    names = {group.name for group in groups}
    return groups & {Group.of(s) for s in (*api.symbols, *api.included) if s.cpp and s.name in names}


def _is_in_unread_enum(symbol: Symbol, other_side: Index) -> bool:
    enum = other_side.parent_of(symbol) if symbol.kind == "enumerator" else None
    return enum is not None and not facts_of(enum).is_read


def _change(verb: Verb, old: Symbol | None, new: Symbol | None, details: list[Detail]) -> Change:
    symbol = new or old
    assert symbol is not None
    breaking = max((each.breaking for each in details), key=(False, None, True).index, default=False)
    return Change(symbol.name, symbol.kind, verb, breaking, old, new, tuple(details))
