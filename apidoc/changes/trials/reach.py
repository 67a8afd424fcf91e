"""Finds the uses of OLD that a release may have broken, through whatever a caller can reach.

A name is suspect if any of its declarations differs, be it private, deleted or in `detail`. It is tried
through each public name that leads to it: its own, a using-declaration, a derived class, an alias, a variable
or a result.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.changes.index import CLASS_KINDS, Index, facts_of, group_of, is_usable, short_name
from apidoc.changes.trials import callers
from apidoc.changes.trials.callers import CallerLine, Callers, Subject
from apidoc.model.symbols import Symbol
from apidoc.model.types import CType, Field

_MOST_OVERLOADS = 64
"""Clang holds each call against each overload, so a larger set is left to the rules."""


class Trial(NamedTuple):
    """The uses of one function or class."""

    public: Symbol
    """What a failure is reported of."""
    target: Symbol
    """The declaration that the uses were written from."""
    name: str
    """Its qualified name as these uses have it."""
    related: frozenset[str]
    """The names whose changes would explain a failure."""
    premise: str
    uses: list[CallerLine]
    is_exact: bool
    """Whether it depends on no sample argument of a template, and on no stand-in for an absent class."""


class Suspects:
    """Chooses the trials for two releases."""

    def __init__(self, old: Index, new: Index) -> None:
        self._old, self._new = old, new
        unequal = [group for group, symbols in old.groups.items() if symbols != new.groups.get(group)]
        self._differing = {
            group
            for group in (*unequal, *(group for group in new.groups if group not in old.groups))
            if _forms(old.groups.get(group, [])) != _forms(new.groups.get(group, []))
        }
        self._members: dict[str, set[str]] = defaultdict(set)
        for qualified, *_ in self._differing:
            scope, _, name = qualified.rpartition("::")
            self._members[scope].add(name)

    def trials(self) -> Iterator[Trial]:
        for group in self._old.public if self._differing else ():
            symbol = self._old.groups[group][0]
            if not symbol.cpp or symbol.cpp.specialization or not symbol.cpp.is_read:
                continue
            if symbol.kind == "function":
                yield from self._of_function(symbol)
            if symbol.kind in (*CLASS_KINDS, "typedef"):
                yield from self._of_class(symbol)
            elif symbol.kind != "enumerator" and group in self._new.groups:
                yield from self._of_object(symbol)
        yield from self._of_directives()

    def _of_directives(self) -> Iterator[Trial]:
        """Yield trials of the names that `using namespace detail` exposes.

        Such a directive is often for the library's own sake, so a failure is only a possible break.
        """
        for directive, *_ in self._old.groups.values():
            facts = facts_of(directive)
            if "directive" not in facts.specifiers:
                continue
            for name in sorted(self._members.get(facts.target, ())):
                hidden = f"{facts.target}::{name}", "", False
                public = f"{facts.scope}::{name}".removeprefix("::")
                before = [s for s in self._old.groups.get(hidden, ()) if facts_of(s).internal]
                after = self._new.groups.get(hidden, [])
                for overload in _worth_trying(before, after):
                    named = replace(overload, name=public, cpp=replace(facts_of(overload), scope=facts.scope))
                    yield _trial(
                        named,
                        overload,
                        public,
                        frozenset({public}),
                        Callers(named, None),
                        after,
                        is_exact=False,
                    )

    def _of_function(self, function: Symbol) -> Iterator[Trial]:
        group = group_of(function)
        used = (facts_of(s).target for side in (self._old, self._new) for s in side.groups.get(group, ()))
        names = frozenset({function.name, *filter(None, used)})
        if self._differing.isdisjoint((name, "", False) for name in names):
            return
        before, after = (
            [*side.lookup(function), *side.groups.get(group, ())] for side in (self._old, self._new)
        )
        if after or short_name(function).startswith("operator"):
            for overload in _worth_trying(before, after):
                named = replace(overload, cpp=replace(facts_of(overload), scope=facts_of(function).scope))
                public = (
                    overload if self._old.is_public(overload) and overload.name == function.name else function
                )
                yield _trial(
                    public, overload, function.name, names, Callers(named, None), after, is_exact=True
                )

    def _of_class(self, owner: Symbol) -> Iterator[Trial]:
        if owner.kind == "typedef":
            target = self._old.type_named(facts_of(owner).target)
            if not (target and facts_of(target).internal):
                return  # a public class answers for itself
        now, subject = self._new.type_named(owner.name), self._subject(owner)
        if now is None or subject is None or not is_usable(now) or not facts_of(now).is_read:
            return
        before, after = self._old.lineage(owner), self._new.lineage(now)
        yield from self._of_members(owner, subject, before, after)
        own = self._answered_for(before, after)
        if any(name in self._members or (name, "", True) in self._differing for name in own):
            yield self._of_whole(owner, now, subject, before, after)

    def _of_object(self, symbol: Symbol) -> Iterator[Trial]:
        """Yield trials of a variable or result whose class callers cannot name, such as a function object."""
        now = self._new.groups[group_of(symbol)][0]
        was, held = _hidden_class(symbol, self._old), _class_of(now, self._new)
        if was and held and not facts_of(symbol).template_names:
            if symbol.kind == "variable":
                subject = Subject(f"__plain<__remove_pointer(__plain<decltype(::{symbol.name})>)>")
            else:
                subject = Subject(f"::{was.name}")
            yield from self._of_members(symbol, subject, self._old.lineage(was), self._new.lineage(held))

    def _subject(self, owner: Symbol) -> Subject | None:
        outer = self._old.parent_of(owner)
        around = self._subject(outer) if outer else Subject(f"::{facts_of(owner).scope}".removesuffix("::"))
        if around is None or (owner.layout is None and owner.kind != "typedef"):
            return None
        name, template = f"{around.type}::{short_name(owner)}", facts_of(owner).template
        if template is None:
            return Subject(name, around.arguments)
        arguments = callers.sample_arguments(template)
        given = [each for each, p in zip(arguments, template, strict=True) if p.default is None]
        return Subject(f"{name}<{', '.join(given)}>", (*around.arguments, tuple(arguments)))

    def _answered_for(self, before: list[Symbol], after: list[Symbol]) -> set[str]:
        """Return the names of the class and its hidden bases. A public base has trials of its own."""
        hidden = (each.name for each in (*before, *after) if facts_of(each).internal)
        return {before[0].name, *hidden}

    def _of_members(
        self, public: Symbol, subject: Subject, before: list[Symbol], after: list[Symbol]
    ) -> Iterator[Trial]:
        classes = {each.name for each in (*before, *after)}
        is_rebuilt = [each.name for each in before] != [each.name for each in after]
        names = {name for owner in self._answered_for(before, after) for name in self._members.get(owner, ())}
        used = (
            facts_of(member).target for member in self._old.members_of(before[0]) if member.kind == "method"
        )
        names |= {target.rpartition("::")[2] for target in used if (target, "", False) in self._differing}
        if not (names or is_rebuilt):
            return
        olds, news = _functions(self._old, before), _functions(self._new, after)
        if any(short_name(each) in names for each in (*olds[""], *news[""])):
            names.add("")
        for name, overloads in olds.items():
            is_gone = not news[name] and not name.startswith("operator") and name
            if not (is_rebuilt or name in names) or (is_gone and self._old.is_public(overloads[0])):
                continue
            related = {f"{owner}::{name or owner.rpartition('::')[2]}" for owner in classes}
            for overload in _worth_trying(overloads, news[name]):
                is_own = overload.parent == public.name and self._old.is_public(overload)
                yield _trial(
                    overload if is_own else public,
                    overload,
                    f"{public.name}::{name or short_name(public)}",
                    frozenset({*related, *classes, public.name}),
                    Callers(overload, subject),
                    news[name],
                    is_exact=not subject.arguments,
                )

    def _of_whole(
        self, owner: Symbol, now: Symbol, subject: Subject, before: list[Symbol], after: list[Symbol]
    ) -> Trial:
        members = [member for each in before for member in self._old.members_of(each)]
        read = (m for m in members if callers.can_be_called(m) and "~" not in m.name)
        pure = [Callers(m, subject) for m in read if "pure" in facts_of(m).specifiers]
        uses = list(callers.class_uses(subject.type, pure))
        fields = [field for field in _fields(owner) if field.access == "public"]
        was, still = ([field.name for field in _fields(each)] for each in (owner, now))
        uses += (
            callers.field_use(subject.type, field)
            for field in fields
            if field.name not in still
            and any(field.name == other.name for each in after for other in _fields(each))
        )
        if now.kind == "typedef" or len(after) > len(before):
            aliases = (m for m in self._old.members_of(owner) if m.kind == "typedef" and m.ctype)
            uses += (callers.alias_use(subject.type, alias) for alias in aliases)
        # A field that changed is reported as such, and spare ones are meant to change.
        is_kept = _field_forms(now)[: len(was)] == _field_forms(owner) or not still
        if is_kept and not any(map(callers.is_constructor, self._old.members_of(owner))):
            uses += callers.initializer(subject.type, len(facts_of(owner).bases), fields)
        members += (member for each in after for member in self._new.members_of(each))
        decisive = (m for m in members if _decides_for_its_class(m))
        related = {name for each in (*before, *after) for name in (each.name, *each.uses)}
        held = [
            [ctype for each in side for ctype in _held(each) if ctype.has_stand_in]
            for side in (before, after)
        ]
        is_exact = not subject.arguments and held[0] == held[1]
        premise = f"constexpr int accepted = sizeof({subject.type});"
        return Trial(
            owner,
            owner,
            owner.name,
            frozenset({*related, *(m.name for m in decisive)}),
            premise,
            uses,
            is_exact,
        )


def _trial(
    public: Symbol,
    target: Symbol,
    name: str,
    related: frozenset[str],
    writer: Callers,
    after: list[Symbol],
    is_exact: bool,
) -> Trial:
    facts = facts_of(target)
    uses = [*writer.override(), *writer.calls(_passed_otherwise(target, after)), *writer.result()]
    is_exact = is_exact and not facts.template_names
    return Trial(public, target, name, related, writer.premise(), list(dict.fromkeys(uses)), is_exact)


def _passed_otherwise(old: Symbol, after: list[Symbol]) -> list[int]:
    """Return the places at which a new overload takes the same type as another kind of reference or value."""
    before = old.ctype.parts[1:] if old.ctype else ()
    pairs = (enumerate(zip(before, new.ctype.parts[1:], strict=False)) for new in after if new.ctype)
    return sorted({place for each in pairs for place, (a, b) in each if a != b and _bare(a) == _bare(b)})


def _forms(symbols: list[Symbol]) -> list[object]:
    return [(s.declaration, s.cpp.access, s.cpp.bases, _field_forms(s)) for s in symbols if s.cpp]


def _fields(owner: Symbol) -> tuple[Field, ...]:
    return (*owner.layout.fields, *owner.layout.private_fields) if owner.layout else ()


def _field_forms(owner: Symbol) -> list[object]:
    return [(field.name, field.type, field.access) for field in _fields(owner)]


def _held(owner: Symbol) -> list[CType]:
    return [*(base.ctype for base in facts_of(owner).bases), *(field.ctype for field in _fields(owner))]


def _decides_for_its_class(member: Symbol) -> bool:
    facts = facts_of(member)
    return bool(facts.special or callers.is_constructor(member) or "virtual" in facts.specifiers)


def _functions(index: Index, lineage: list[Symbol]) -> dict[str, list[Symbol]]:
    """Return the member functions of a class and its bases by name. That of constructors is empty."""
    found: dict[str, list[Symbol]] = defaultdict(list)
    for owner in lineage:
        for member in index.members_of(owner):
            if member.kind == "method" and not short_name(member).startswith("~"):
                found["" if callers.is_constructor(member) else short_name(member)].append(member)
                if not callers.is_constructor(member):  # `using` may reach into a private base
                    found[short_name(member)] += index.groups.get((facts_of(member).target, "", False), ())
    return found


def _worth_trying(before: list[Symbol], after: list[Symbol]) -> list[Symbol]:
    """Return the old overloads, and the new ones that nobody may call, which may take calls from those."""
    before, after = (list({id(each): each for each in side}.values()) for side in (before, after))
    if len(after) > _MOST_OVERLOADS or not all(facts_of(each).is_read for each in (*before, *after)):
        return []
    traps = [each for each in after if not is_usable(each) or facts_of(each).access == "protected"]
    usable = (each for each in before if is_usable(each) or "virtual" in facts_of(each).specifiers)
    return [
        each
        for each in (*usable, *traps)
        if callers.can_be_called(each) and all(_can_be_judged(each, other) for other in after)
    ]


def _can_be_judged(old: Symbol, new: Symbol) -> bool:
    """Say whether a trial can fairly test the old overload's calls against the new one.

    It cannot where a stand-in takes any argument, or where an alias changed, which is a change of its own.
    """
    before, after = old.params or (), new.params or ()
    if not (old.ctype and new.ctype) or len(before) < sum(each.default is None for each in after):
        return True
    places = zip(before, after, old.ctype.parts[1:], new.ctype.parts[1:], strict=False)
    return all(
        _bare(had) == _bare(has) or not (has.has_stand_in or had.is_uncertain or was.type == now.type)
        for was, now, had, has in places
    )


def _bare(ctype: CType) -> str:
    return callers.spelt(ctype).rstrip(" &").removesuffix(" const")


def _class_of(symbol: Symbol, index: Index) -> Symbol | None:
    """Return the class that a variable or a result is, or points to."""
    own = symbol.ctype.parts[0] if symbol.ctype and symbol.params is not None else symbol.ctype
    return index.type_named(own.names[0].partition("<")[0]) if own and own.names else None


def _hidden_class(symbol: Symbol, index: Index) -> Symbol | None:
    found = _class_of(symbol, index)
    return found if found and facts_of(found).internal else None
