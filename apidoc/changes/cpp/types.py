"""This module tells whether two C++ types or expressions are the same to a caller."""

import re

from apidoc.changes.cpp.index import Index, facts_of, short_name
from apidoc.model.changes import BINARY, BOTH, SOURCE, Detail
from apidoc.model.cpp import CppFacts, TypeName, numbered
from apidoc.syntax.tokens import IDENTIFIER

_CONST_REFERENCE = re.compile(r"const (.*[^*&]) &|(.*\*)const &")


class Sameness:
    """This holds the two forms of one symbol, whose templates may call their parameters otherwise."""

    def __init__(self, old: CppFacts, new: CppFacts, changed_internals: set[str]) -> None:
        self.old, self.new = old, new
        self._changed_internals = changed_internals

    def of_text(self, old: str, new: str) -> bool:
        if old == new:
            return True
        old, new = numbered(old, self.old.template_names), numbered(new, self.new.template_names)
        return old.replace(" ", "") == new.replace(" ", "")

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
        is_now_generic = re.fullmatch(r"type-parameter-\d+-\d+(?: &&)?", _by_value(after))
        return None if old.guessed or new.guessed or is_now_generic else False


def changed_internals(old: Index, new: Index) -> set[str]:
    """Gives the aliases and constants that changed and are no API, for which their users must answer."""
    changed = set()
    for group, (before, *_) in old.groups.items():
        if before.kind in ("typedef", "variable") and group not in old.public and group in new.groups:
            after = new.groups[group][0]
            types = facts_of(before).type, facts_of(after).type
            same = Sameness(facts_of(before), facts_of(after), set())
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


def _by_value(canonical: str) -> str:
    found = _CONST_REFERENCE.fullmatch(canonical)
    return (found[1] or found[2]) if found else canonical
