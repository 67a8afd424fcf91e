"""Matches the symbols of two Apis, and makes a change of each that came, went or differs.

Symbols are paired within their name. One that is left on the old side may still be there for its callers:
through a base, an alias, another overload or the compiler. One on the new side may take calls from others.
"""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from apidoc.changes.differences import Differ
from apidoc.changes.exposure import depends_on_others, exposed_facts
from apidoc.changes.index import CLASS_KINDS, Group, Index, facts_of, group_of, is_usable, short_name
from apidoc.changes.moves import Moves
from apidoc.changes.overloads import Calls, Pairing, pair_overloads, shares_a_call, signature_of
from apidoc.changes.verdicts import Difference, judge
from apidoc.model.changes import Change, Detail, Verb, worst_verdict
from apidoc.model.symbols import Api, Symbol, SymbolId

_STAND_INS = {"macro", "typedef"}
"""Kinds that have different name spaces, although callers use one as they did the other."""


class Matching:
    """The symbols of two Apis in pairs, and those that only one of them has."""

    def __init__(self, differ: Differ) -> None:
        self.differ = differ
        self._old, self._new = differ.old, differ.new
        self._types = differ.types_in(None)
        self._moves = Moves(*differ.apis)
        self._calls: dict[int, Calls] = {}
        self._pairings = list(self._paired())
        self._pairs = [pair for pairing in self._pairings for pair in pairing.pairs]

    def _paired(self) -> Iterator[Pairing]:
        olds, news = self._old.groups, self._new.groups
        groups = dict.fromkeys([*self._old.public, *self._new.public])
        for group in [group for group in self._old.public if group not in news]:
            other: Group = group[0], "", not group[2]
            if (
                other in groups
                and other not in olds
                and {s.kind for s in olds[group] + news[other]} == _STAND_INS
            ):
                del groups[group], groups[other]
                yield Pairing([(olds[group][0], news[other][0])], [], [])
        for group in groups:
            before, after = olds.get(group, []), news.get(group, [])
            if len(before) != len(after) or not all(map(self._is_untouched, before, after)):
                yield pair_overloads(before, after, self._types)

    def _is_untouched(self, old: Symbol, new: Symbol) -> bool:
        """Tell whether a symbol is as it was, as nearly all are, and cannot have changed through others."""
        if old.profiles or new.profiles or old.profile_forms or new.profile_forms:
            return False
        if self._old.is_public(old) != self._new.is_public(new):
            return False
        if old.cpp:
            is_same = old is new or (old == new and old.form == new.form)
            return is_same and not depends_on_others(old, self._old)
        is_alike = old.file == new.file and old.deprecated == new.deprecated
        return is_alike and not self._types.unreported and (old is new or old.form == new.form)

    def new_ids(self) -> list[tuple[SymbolId, SymbolId]]:
        """Return both identities of each public symbol whose signature differs."""
        return [
            (old.id, new.id)
            for old, new in self._pairs
            if old.signature != new.signature and self._old.is_public(old) and self._new.is_public(new)
        ]

    def changes(self) -> list[Change]:
        found = [change for pairing in self._pairings for change in self._in_group(pairing)]
        for old, new in self._pairs:
            may_expose = old.cpp and old.kind in (*CLASS_KINDS, "typedef") and self._old.is_public(old)
            if may_expose and not facts_of(new).internal:
                lost = (change for member in self._exposed_by(old) for change in self._gone(member))
                found += (change for change in lost if change.breaking or change.change == "removed")
        return _without_unknowns([*found, *self._inline_namespaces()], *self.differ.apis)

    def _in_group(self, pairing: Pairing) -> Iterator[Change]:
        for old, new in pairing.pairs:
            if self._old.is_public(old) or self._new.is_public(new):
                yield from self._kept(old, new, pairing)
        # An overload that was not read may be any of those that the other side has.
        if pairing.gone and all(facts_of(symbol).is_read for symbol in pairing.come):
            for old in filter(self._old.is_public, pairing.gone):
                if facts_of(old).is_read or not pairing.come:
                    yield from self._gone(old)
        if pairing.come and all(facts_of(symbol).is_read for symbol in pairing.gone):
            for new in filter(self._new.is_public, pairing.come):
                may_replace = not facts_of(new).is_read or "using" in facts_of(new).specifiers
                if not (may_replace and pairing.gone) and not _is_in_unread_enum(new, self._old):
                    yield _change("added", None, new, self._harm_of_adding(new, pairing))

    def _kept(self, old: Symbol, new: Symbol, pairing: Pairing) -> Iterator[Change]:
        before, after = facts_of(old), facts_of(new)
        if before.internal or ("opaque" in before.specifiers and not self._old.is_public(old)):
            yield _change("added", None, new)
        elif not is_usable(new):
            fact = (
                Difference("now:restriction", "private")
                if after.access == "private"
                else Difference("now:deleted", "deleted")
            )
            yield _change("changed", old, new, [fact])
        elif after.internal:
            if not ((owner := self._new.parent_of(new)) and facts_of(owner).internal):
                yield _change("changed", old, new, [Difference("now-internal")])
        else:
            details = self._details(old, new)
            facts = [*(self._ambiguities(old, new, pairing) if details else ()), *self._moves.facts(old, new)]
            facts += exposed_facts(old, new, self.differ) if old.cpp else ()
            if details or facts:
                yield _change("changed", old, new, facts, details)
            if (conditions := _deprecation(old, new)) is not None:
                yield _change("deprecated", old, new, conditions)

    def _details(self, old: Symbol, new: Symbol) -> list[Detail]:
        """Compare them as most callers have them, and then in each profile where either has another form."""
        first = next(iter(new.profiles or old.profiles), None)
        may_hide_a_change = old.cpp.bases if old.cpp else self.differ.types_in(first).unreported
        details = self.differ.details(old, new, first) if may_hide_a_change or old.form != new.form else []
        if not (old.profiles or new.profiles or old.profile_forms or new.profile_forms):
            return details
        said = {(detail.what, detail.name) for detail in details}
        old_forms, new_forms = ({form.profiles[0]: form for form in s.profile_forms} for s in (old, new))
        for profile in sorted(old_forms | new_forms):
            if all(profile in symbol.profiles or not symbol.profiles for symbol in (old, new)):
                found = self.differ.details(old_forms.get(profile, old), new_forms.get(profile, new), profile)
                details += (replace(d, profile=profile) for d in found if (d.what, d.name) not in said)
        if old.profiles != new.profiles:
            is_widened = bool(old.profiles) and set(old.profiles) <= set(new.profiles)
            row = "profiles" + ":more" * is_widened if new.profiles else "no-profile"
            details.append(judge(Difference(row, ", ".join(new.profiles or old.profiles)), old))
        return details

    def _gone(self, old: Symbol) -> Iterator[Change]:
        """Yield the change for a symbol that is no longer declared, but that callers may still reach."""
        facts, owner, hidden = facts_of(old), self._new.parent_of(old), self.differ.apis[1].hidden
        if (
            owner
            and facts.special in facts_of(owner).implicit
            and not (facts.special == "default" and old.params)
        ):
            if not old.inline:
                yield _change("changed", old, replace(old, inline=True), [Difference("now-inline")])
            return
        others = self._new.lookup(old)
        if _is_in_unread_enum(old, self._new) or (others and "using" in facts.specifiers):
            return
        is_only_heir = len(others) == 1 and group_of(others[0]) != group_of(old)
        if len(others) > 1 and old.params is not None:
            others = self._calls_of(others, others).shared_with(old, self._types.old)
        verdicts = [(self.differ.details(old, other), other) for other in others]
        for details, other in sorted(verdicts, key=lambda verdict: len(verdict[0])):
            if is_only_heir or all(map(_keeps_calls, details)):
                if not old.inline and old.params is not None and other.name != old.name:
                    details.append(judge(Difference("inherited", other.name), old))
                if details:
                    yield _change("changed", old, replace(other, name=old.name), details=details)
                return
        if old.name in hidden and group_of(old) not in self._new.groups:
            yield _change("changed", old, old, [Difference("now-hidden", hidden[old.name])])
        # The primary template may serve for a specialization.
        elif (
            _is_forward_declaration(old)
            or self._may_be_inherited(old, owner)
            or (facts.specialization and old.kind in CLASS_KINDS)
        ):
            yield replace(_change("removed", old, None), breaking=None)
        else:
            slot = [Difference("virtual-removed")] if "virtual" in facts.specifiers else []
            yield replace(_change("removed", old, None, slot), breaking=True)

    def _calls_of(self, key: object, overloads: Iterable[Symbol]) -> Calls:
        """Return the cached `Calls` of the overloads. `key` holds them, and lives as long as the matching."""
        if id(key) not in self._calls:
            self._calls[id(key)] = Calls(overloads, self._types.new)
        return self._calls[id(key)]

    def _may_be_inherited(self, old: Symbol, owner: Symbol | None) -> bool:
        """Say whether a lost member may now come from a new base whose members are unknown."""
        was = self._old.parent_of(old)
        bases = {base.type for base in facts_of(was).bases} if was else set()
        return owner is not None and any(
            base.type not in bases and not self._new.type_named(base.name) for base in facts_of(owner).bases
        )

    def _exposed_by(self, owner: Symbol) -> Iterator[Symbol]:
        """Yield the members that a public class or alias has from a class that is no API, as its own."""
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
                    now = self._new.groups.get(group_of(member), ())
                    yield (
                        replace(own, inline=True)
                        if any(s.signature == member.signature for s in now)
                        else own
                    )

    def _ambiguities(self, old: Symbol | None, new: Symbol, pairing: Pairing) -> Iterator[Difference]:
        """Yield a fact for each overload whose calls a new or changed one makes ambiguous."""
        if len(pairing.pairs) + len(pairing.come) < 2:
            return
        rivals = self._calls_of(pairing, (now for was, now in pairing.pairs if not facts_of(was).internal))
        for rival in rivals.shared_with(new, self._types.new):
            if rival is not new and shares_a_call(rival, new, self._types.new):
                was = next(was for was, now in pairing.pairs if now is rival)
                is_as_const = old and "const" not in facts_of(old).specifiers ^ facts_of(new).specifiers
                if not (old and is_as_const and shares_a_call(was, old, self._types.old)):
                    yield Difference("ambiguous", rival.declaration)

    def _harm_of_adding(self, new: Symbol, pairing: Pairing) -> Iterator[Difference]:
        if new.params is None:
            return
        yield from self._ambiguities(None, new, pairing)
        words, was, now = facts_of(new).specifiers, self._old.parent_of(new), self._new.parent_of(new)
        if was is None or was.layout is None:
            return
        if "pure" in words:
            yield Difference("pure-virtual-added" + ":override" * ("overrides" in words))
        elif "virtual" in words and "overrides" not in words:
            # A slot at the end of the table breaks only the subclasses that were built without it.
            before, after = facts_of(was).virtuals, facts_of(now).virtuals if now else ()
            how = ":final" if "final" in facts_of(was).specifiers else ":last"
            yield Difference("virtual-added" + how * (after[: len(before)] == before))
        if not (pairing.pairs or pairing.gone) and short_name(new).lstrip("~") != short_name(was):
            inherited = [symbol for symbol in self._old.lookup(new) if symbol.params is not None]
            kept = {signature_of(self._types.new, s) for s in (self._new.lookup(new) if inherited else ())}
            written = {symbol.signature for symbol in pairing.come} if inherited else ()
            for symbol in inherited:
                if signature_of(self._types.old, symbol) not in kept and symbol.signature not in written:
                    yield Difference("hides", symbol.name + symbol.signature)

    def _inline_namespaces(self) -> Iterator[Change]:
        """Yield one change for each renamed inline namespace, which changes every mangled name in it."""
        seen = set()
        for old, new in self._pairs:
            if old.cpp and old.params is not None and not old.inline and self._old.is_public(old):
                names = old.cpp.inline_namespace, facts_of(new).inline_namespace
                if names[0] != names[1] and names not in seen:
                    seen.add(names)
                    before, after = (name or old.name.partition("::")[0] for name in names)
                    yield _change(
                        "changed", old, new, [Difference("inline-namespace", old=before, new=after)]
                    )


def _without_unknowns(changes: list[Change], old: Api, new: Api) -> list[Change]:
    """Drop the additions and removals of names that the other side may have.

    It may have them in unread text, or use them from a header that it lacks.
    """
    for verb, api, other in (("added", old, new), ("removed", new, old)):
        names = {*api.assumed, *(text.name for text in api.unread)}
        # Text that both sides have may be another overload.
        same = {(text.name, text.digest) for text in other.unread}
        overloads = {
            *api.assumed,
            *(text.name for text in api.unread if (text.name, text.digest) not in same),
        }
        changes = [
            change
            for change in changes
            if change.change != verb
            or not (
                change.name in (overloads if change.symbol.cpp else names)
                or (_is_forward_declaration(change.symbol) and change.name in api.other_names)
            )
        ]
    return changes


def _keeps_calls(detail: Detail) -> bool:
    """Say whether another overload can stand in for a lost one despite this detail.

    An overload for another type cannot, even if arguments convert to it.
    """
    return detail.breaking is False or (
        "source" not in detail.breaks and detail.what not in ("parameter", "returns")
    )


def _is_forward_declaration(symbol: Symbol) -> bool:
    """Say whether a symbol is like `struct iovec;`, which adds little, as any use of the tag declares it."""
    return symbol.has_tag and symbol.layout is None and symbol.ctype is None


def _is_in_unread_enum(symbol: Symbol, other_side: Index) -> bool:
    enum = other_side.parent_of(symbol) if symbol.kind == "enumerator" else None
    return enum is not None and not facts_of(enum).is_read


def _deprecation(old: Symbol, new: Symbol) -> list[Difference] | None:
    """Return the conditions of a new deprecation, or None if there is no new one."""
    if old.deprecated or not (new.deprecated or new.profile_forms):
        return None
    if new.deprecated:
        return [Difference("warns-only-if", new.deprecated_if)] if new.deprecated_if else []
    before, after = ({form.profiles[0] for form in s.profile_forms if form.deprecated} for s in (old, new))
    return [Difference("deprecated-in", ", ".join(sorted(after - before)))] if after - before else None


def _change(
    verb: Verb,
    old: Symbol | None,
    new: Symbol | None,
    facts: Iterable[Difference] = (),
    details: Iterable[Detail] = (),
) -> Change:
    """Return a change with the details, and then the facts as the table judges them."""
    symbol = new or old
    assert symbol is not None
    judged = (*details, *(judge(fact, old or symbol) for fact in facts))
    return Change(symbol.name, symbol.kind, verb, worst_verdict(judged), old, new, judged)
