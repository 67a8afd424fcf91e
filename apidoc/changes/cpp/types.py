"""This module tells whether two C++ types or expressions are the same to a caller."""

import re
from collections.abc import Set

from apidoc.changes.cpp.index import Index, facts_of, short_name
from apidoc.model.changes import BINARY, BOTH, SOURCE, Detail
from apidoc.model.cpp import CppFacts, TypeName, numbered
from apidoc.syntax.tokens import IDENTIFIER

_ARITHMETIC = re.compile(r"(?:(?:unsigned|signed|bool|char|short|int|long|float|double) ?)+")
_CONST_REFERENCE = re.compile(r"const (.*[^*&]) &|(.*\*)const &")


class Sameness:
    """This holds the two forms of one symbol, whose templates may call their parameters otherwise."""

    def __init__(
        self,
        old: CppFacts,
        new: CppFacts,
        changed_internals: Set[str] = frozenset(),
        converting: Set[str] = frozenset(),
    ) -> None:
        """`converting` has the classes that a value of another type turns into by itself."""
        self.old, self.new = old, new
        self._changed_internals, self._converting = changed_internals, converting

    def of_text(self, old: str, new: str) -> bool:
        return old == new or _plain(old, self.old) == _plain(new, self.new)

    def of_types(self, old: TypeName, new: TypeName) -> bool:
        """A public alias that changed is one change of its own, and not one for each use of it."""
        if self.of_text(old.canonical, new.canonical):
            return True
        is_written_alike = self.of_text(old.written, new.written)
        return is_written_alike and self._changed_internals.isdisjoint(IDENTIFIER.findall(old.written))

    def accepts(self, old: TypeName, new: TypeName) -> bool | None:
        """Tells whether a parameter of the new type takes every argument that one of the old type took."""
        before, after = (
            numbered(t.canonical, f.template_names) for t, f in ((old, self.old), (new, self.new))
        )
        gained_const = after == f"const {before}" and before.endswith(("*", "&")) and "**" not in before
        if gained_const or _by_value(before) == _by_value(after):
            return True
        given, taken = _by_value(before), _by_value(after)
        template = taken.partition("<")[0]
        may_convert = (
            re.fullmatch(r"type-parameter-\d+-\d+(?: &&)?", taken)
            or before in (f"{after} &", f"{after}&", f"{after} &&")
            or (_ARITHMETIC.fullmatch(given) and _ARITHMETIC.fullmatch(taken))
            or (template in self._converting and template != given.partition("<")[0])
        )
        return None if old.uncertain or new.uncertain or may_convert else False


def converting_classes(index: Index) -> set[str]:
    """Gives the classes that have a constructor which takes one argument, and is not explicit."""
    found = {"std::basic_string", "std::basic_string_view", "std::optional", "std::span", "std::function"}
    for overloads in index.public.values():
        for symbol in overloads:
            facts = facts_of(symbol)
            is_implicit = "explicit" not in facts.specifiers and facts.special not in ("copy", "move")
            takes_one = facts.parameters and all(each.default is not None for each in facts.parameters[1:])
            if is_implicit and takes_one and f"::{symbol.parent}".endswith(f"::{short_name(symbol)}"):
                found.add(facts.scope)
    return found


def changed_internals(old: Index, new: Index) -> set[str]:
    """Gives the aliases and constants that changed and are no API, for which their users must answer."""
    changed = set()
    for group, (before, *_) in old.groups.items():
        if before.kind in ("typedef", "variable") and group not in old.public and group in new.groups:
            after = new.groups[group][0]
            types = facts_of(before).type, facts_of(after).type
            same = Sameness(facts_of(before), facts_of(after))
            if before.value != after.value or (
                types[0] and types[1] and not same.of_text(types[0].canonical, types[1].canonical)
            ):
                changed.add(short_name(before))
    return changed


def shown(old: TypeName, new: TypeName) -> dict[str, str]:
    """Gives the spellings that show the difference."""
    if old.written == new.written:
        return {"old": old.canonical, "new": new.canonical}
    return {"old": old.written, "new": new.written}


def detail(
    what: str, source: bool | None, binary: bool | None, name: str = "", old: str = "", new: str = ""
) -> Detail:
    """Makes a detail from its two verdicts, of which None says that it may break."""
    breaking = max(source, binary, key=(False, None, True).index)
    breaks = BOTH if source == binary else SOURCE if source == breaking else BINARY
    return Detail(what, breaking, name, old, new, breaks=breaks)


def _plain(text: str, facts: CppFacts) -> str:
    """Numbers the template parameters, and drops the qualifiers that name a scope around the symbol."""
    text = numbered(text, facts.template_names)
    if facts.scope:
        text = re.sub(rf"(?<![\w:])(?:::)?(?:(?:{re.escape(facts.scope).replace('::', '|')})::)+", "", text)
    return text.replace(" ", "")


def _by_value(canonical: str) -> str:
    found = _CONST_REFERENCE.fullmatch(canonical)
    return (found[1] or found[2]) if found else canonical
