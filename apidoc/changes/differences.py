"""The differ: states what differs between two forms of any symbol, as facts for the table of verdicts."""

from collections.abc import Iterator
from functools import cache, partial

from apidoc.changes.classes import ClassPair
from apidoc.changes.constants import constant_facts, value_facts
from apidoc.changes.index import CLASS_KINDS, Index, facts_of, short_name
from apidoc.changes.layouts import access_facts, layout_facts
from apidoc.changes.relations import Relation, TypeComparer
from apidoc.changes.signatures import attribute_facts, function_facts, template_facts
from apidoc.changes.type_table import as_written
from apidoc.changes.verdicts import Difference, judge
from apidoc.model.changes import Detail
from apidoc.model.symbols import FUNCTION_KINDS, LINKED_KINDS, TYPE_KINDS, Api, CType, Symbol

_CONSTANTS = ({"macro", "enumerator"}, {"variable", "enumerator"})


class Differ:
    """Compares symbols of two releases, in each of which it can look up names and types."""

    def __init__(self, old: Api, new: Api) -> None:
        self.apis = old, new
        self.old, self.new = Index(old), Index(new)
        self.types_in = cache(partial(TypeComparer, old, new))

    def details(self, old: Symbol, new: Symbol, profile: str | None = None) -> list[Detail]:
        return [judge(fact, old) for fact in self.facts(old, new, self.types_in(profile))]

    def facts(self, old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Difference]:
        had, has, kinds = facts_of(old), facts_of(new), {old.kind, new.kind}
        yield from access_facts("now", "", had.access, has.access)
        if not ((had.is_read and has.is_read) or kinds <= set(CLASS_KINDS)):
            return  # its text is compared, among what was not read
        if old.cpp and new.cpp and len(kinds) == 2 and "typedef" in kinds:
            yield from self._alias_for_type(old, new, types)
        elif "using" in had.specifiers | has.specifiers:
            if had.target != has.target:
                yield _redeclared("other-target", old, new)
        elif kinds <= TYPE_KINDS:
            yield from self._type(old, new, types)
        elif kinds <= FUNCTION_KINDS:
            yield from function_facts(old, new, types)
            yield from _linkage(old, new)
        elif kinds == {"variable"}:
            yield from self._variable(old, new, types)
            yield from _linkage(old, new)
        elif kinds <= _CONSTANTS[bool(old.cpp and new.cpp)]:
            yield from constant_facts(old, new)
        else:
            yield from _other_kind(old, new)
            return
        if "macro" not in kinds and old.expansion != new.expansion and not (old.cpp or new.cpp):
            yield Difference(
                "now-redirected" if new.hidden_by else "no-longer-redirected", new.hidden_by or old.hidden_by
            )
        # A macro that one release guessed may be defined in the other, which then measured its effect.
        before = [word for word in old.attributes if word not in types.new.macros]
        after = [word for word in new.attributes if word not in types.old.macros]
        yield from attribute_facts(before, after, ":unmeasured")

    def _alias_for_type(self, old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Difference]:
        """Compare a type with the alias that replaced it.

        The alias still serves callers, under new mangled names.
        """
        target = self.new.type_named(facts_of(new).target)
        is_same_kind = target and (target.kind == old.kind or {target.kind, old.kind} <= set(CLASS_KINDS))
        yield _redeclared("now-alias" if is_same_kind else "unknown", old, new)
        if target and is_same_kind and facts_of(target).template is None:
            yield from self._type(old, target, types)

    def _variable(self, old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Difference]:
        assert old.ctype and new.ctype
        yield from template_facts(old, new, types)
        relation = types.object_relation(old.ctype, new.ctype, bodies=_has_no_body(old, new))
        yield from self._declared_as(old, new, relation, types)
        yield from attribute_facts(["_Thread_local"] * old.thread_local, ["_Thread_local"] * new.thread_local)
        yield from constant_facts(old, new)

    def _type(self, old: Symbol, new: Symbol, types: TypeComparer) -> Iterator[Difference]:
        had, has = facts_of(old), facts_of(new)
        if had.is_read and has.is_read:
            yield from template_facts(old, new, types)
        if "scoped" in had.specifiers ^ has.specifiers:
            yield Difference(
                "now:restriction" if "scoped" in has.specifiers else "no-longer:restriction", "enum class"
            )
        # In C++ every type has a tag, and every tag serves as a typedef.
        if old.has_tag and not (new.has_tag or new.cpp):
            keyword = "struct" if old.kind == "typedef" else old.kind
            # Callers seldom name the tag of an opaque type that has a typedef.
            yield Difference(
                "tag-removed" + ":opaque" * bool(old.ctype and not old.layout), f"{keyword} {old.name}"
            )
        if old.ctype and not (new.ctype or new.cpp):
            yield _redeclared("fewer-uses", old, new)
        kinds = {old.kind, new.kind}
        if len(kinds) == 2 and "typedef" not in kinds and kinds != {"class", "struct"}:
            yield Difference("kind", old=old.kind, new=new.kind)
        relation = Relation.SAME
        if new.ctype and (old.ctype or not new.has_tag):
            relation = types.relation(_target(old), new.ctype, bodies=_has_no_body(old, new))
        if relation == Relation.SAME_BITS and types.is_only_passed(new.name):
            passed = types.parameter_relation(_target(old), _target(new))
            relation = passed if passed in (Relation.COMPATIBLE, Relation.CONVERTS) else relation
        yield from self._declared_as(old, new, relation, types)

    def _declared_as(
        self, old: Symbol, new: Symbol, relation: Relation, types: TypeComparer
    ) -> list[Difference]:
        """Compare the type, the body and the alignment of two typedefs, tags or variables."""
        facts = [relation.fact("declaration", "", old.declaration, new.declaration)] if relation else []
        if relation > Relation.COMPATIBLE and facts_of(old).template_names:
            # For some arguments they may be one type.
            facts = [facts[0]._replace(id="declaration:other-target")]
        if relation < Relation.DIFFERENT:
            facts += self._body(old, new, types)
        if all(fact.is_harmless for fact in facts) and old.alignment and new.alignment:
            is_written_alike = as_written(_target(old)) == as_written(_target(new))
            is_inherited = is_written_alike and len(set(old.alignment)) == len(set(new.alignment)) == 1
            if old.alignment[0] != new.alignment[0] and not is_inherited:
                facts.append(Difference("alignment", old=str(old.alignment[0]), new=str(new.alignment[0])))
        return facts

    def _body(self, old: Symbol, new: Symbol, types: TypeComparer) -> list[Difference]:
        """Compare the bodies that two symbols define, or that a C typedef leads to if its tag changed."""
        if old.cpp or new.cpp:
            if old.layout and new.layout:
                return list(ClassPair(old, new, (self.old, self.new), types).facts())
            return [Difference("now-opaque")] if old.layout and new.kind != "typedef" else []
        if _has_no_body(old, new) and (old.kind == "variable" or old.ctype == new.ctype):
            return []
        before, after = types.old.innermost(_target(old)), types.new.innermost(_target(new))
        if _has_no_body(old, new) and before.name == after.name:
            return []
        old_layout, new_layout = (
            old.layout or types.old.layout_of(before),
            new.layout or types.new.layout_of(after),
        )
        if old_layout and new_layout:
            return layout_facts(old_layout, new_layout, types)
        if old_layout and before.kind == after.kind:
            return [Difference("now-opaque")]
        if before.kind == after.kind == "record" and before.name != after.name and not old.has_tag:
            return [_redeclared("other-target", old, new)]
        return []


def _other_kind(old: Symbol, new: Symbol) -> Iterator[Difference]:
    """Yield the differences of a symbol that changed its kind.

    A macro often stands in for what it replaces, but no library exports one.
    """
    if old.kind in (*LINKED_KINDS, "method") and not old.inline:
        takes_its_calls = new.kind == "macro" and (
            new.params is None or len(new.params) == len(old.params or ())
        )
        row = "kind:macro-takes-calls" if takes_its_calls else "kind"
    else:
        row = "kind:macro" if "macro" in (old.kind, new.kind) else "kind:not-exported"
    yield Difference(row, old=old.kind, new=new.kind)
    yield from value_facts(old, new)


def _linkage(old: Symbol, new: Symbol) -> Iterator[Difference]:
    if old.inline != new.inline:
        if "virtual" not in facts_of(old).specifiers:  # it is called through its table either way
            yield Difference("now-inline" if new.inline else "now-linked")
    elif new.inline:
        return
    elif old.cpp or new.cpp:
        if {_has_c_linkage(old), _has_c_linkage(new)} == {True, False}:
            yield Difference("now:c-linkage" if _has_c_linkage(new) else "no-longer:c-linkage", 'extern "C"')
    else:
        exported = [symbol.link_name or symbol.name for symbol in (old, new)]
        if old.link_name != new.link_name and exported[0] != exported[1]:
            yield Difference("link-name", old=exported[0], new=exported[1])
        if old.c_linkage and not new.c_linkage:
            yield Difference("lost-c-linkage")


def _has_c_linkage(symbol: Symbol) -> bool | None:
    """Say whether a symbol has C linkage, or return None if that is not known."""
    if symbol.cpp is None:
        return symbol.c_linkage or None
    return None if symbol.link_name is None else symbol.link_name == short_name(symbol)


def _redeclared(how: str, old: Symbol, new: Symbol) -> Difference:
    return Difference(f"declaration:{how}", old=old.declaration, new=new.declaration)


def _has_no_body(old: Symbol, new: Symbol) -> bool:
    return old.layout is None and new.layout is None


def _target(symbol: Symbol) -> CType:
    return symbol.ctype or CType("enum" if symbol.kind == "enum" else "record", symbol.name)
