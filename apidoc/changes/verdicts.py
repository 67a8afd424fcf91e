"""The table that says who breaks, for each fact and each linkage of its symbol.

The differ only states facts. To add one, yield it there, add its row here, its sentence to
templates/phrases/, and a pair of headers that gives it to tests/changes/rows.toml.
"""

from typing import NamedTuple

from apidoc.model import changes
from apidoc.model.changes import Breaks, Detail
from apidoc.model.symbols import Symbol

Verdict = tuple[bool | None, Breaks]
SAFE: Verdict = (False, changes.BOTH)
SOURCE: Verdict = (True, changes.SOURCE)
BINARY: Verdict = (True, changes.BINARY)
BOTH: Verdict = (True, changes.BOTH)
MAY_SOURCE: Verdict = (None, changes.SOURCE)
MAY_BINARY: Verdict = (None, changes.BINARY)
MAY_BOTH: Verdict = (None, changes.BOTH)


class Verdicts(NamedTuple):
    """The verdicts on one fact, for each linkage."""

    inline: Verdict
    """Callers compile it themselves: an inline function, a static constant, a macro or a template."""
    plain: Verdict
    """Its type is in no exported name: a function or type of C, or any variable."""
    mangled: Verdict
    """It is a function or a type of C++, so that its types are part of exported names."""
    virtual: Verdict
    """Subclasses override it, and so must match it exactly."""


def _always(verdict: Verdict) -> Verdicts:
    return Verdicts(verdict, verdict, verdict, verdict)


_INCOMPATIBLE = Verdicts(SOURCE, BOTH, BOTH, BOTH)
_ONLY_LINKED = Verdicts(SAFE, BINARY, BINARY, BOTH)
_UNKNOWN = Verdicts(MAY_SOURCE, MAY_BOTH, MAY_BOTH, MAY_BOTH)

# The part of an id before the colon picks the sentence. After it, a type's fact has its `Relation`.
TABLE: dict[str, Verdicts] = {
    # Functions
    "parameter:compatible": Verdicts(SAFE, SAFE, BINARY, BOTH),
    "parameter:converts": Verdicts(MAY_SOURCE, MAY_SOURCE, BINARY, BOTH),
    "parameter:unknown": _UNKNOWN,
    "parameter:passed-otherwise": _ONLY_LINKED,
    "parameter:same-number": Verdicts(MAY_SOURCE, SOURCE, BOTH, BOTH),
    "parameter:same-bits": Verdicts(SOURCE, SOURCE, BOTH, BOTH),
    "parameter:other-bits": Verdicts(MAY_SOURCE, BINARY, BINARY, BOTH),
    "parameter:different": _INCOMPATIBLE,
    "parameter-added": _INCOMPATIBLE,
    "parameter-added:optional": _ONLY_LINKED,
    "parameter-removed": _INCOMPATIBLE,
    "parameters-reordered": _INCOMPATIBLE,
    "parameters-reordered:alike": _UNKNOWN,
    "returns:compatible": _always(SAFE),
    "returns:converts": Verdicts(MAY_SOURCE, MAY_SOURCE, MAY_SOURCE, SOURCE),
    "returns:was-void": Verdicts(MAY_SOURCE, MAY_SOURCE, MAY_SOURCE, BOTH),  # old overrides return nothing
    "returns:unknown": _UNKNOWN,
    "returns:same-number": Verdicts(MAY_SOURCE, SOURCE, SOURCE, SOURCE),
    "returns:same-bits": _always(SOURCE),
    "returns:other-bits": Verdicts(MAY_SOURCE, BINARY, BINARY, BOTH),
    "returns:different": _INCOMPATIBLE,
    "default": _always(MAY_SOURCE),
    "default-added": _always(SAFE),
    "default-removed": _always(SOURCE),
    "default-removed:deduced": _always(SAFE),
    # Specifiers and access. More callers can use what has an ability, and fewer what has a restriction.
    "now:ability": _always(SAFE),
    "no-longer:ability": _always(SOURCE),
    "now:restriction": _always(SOURCE),
    "no-longer:restriction": _always(SAFE),
    "now:mangled-ability": _ONLY_LINKED,
    "no-longer:mangled-ability": _INCOMPATIBLE,
    "now:mangled-restriction": _INCOMPATIBLE,
    "no-longer:mangled-restriction": _ONLY_LINKED,
    "now:noexcept": Verdicts(SAFE, SAFE, SAFE, SOURCE),
    "no-longer:noexcept": _always(MAY_SOURCE),
    "now:virtual": _always(BINARY),
    "now:deleted": _INCOMPATIBLE,
    "now-internal": _always(SAFE),
    # Linkage
    "now:c-linkage": _always(BINARY),
    "no-longer:c-linkage": _always(BINARY),
    "lost-c-linkage": _always(MAY_SOURCE),
    "now-inline": _always(BINARY),
    "now-linked": _always(SAFE),
    "link-name": _always(BINARY),
    "inline-namespace": _always(BINARY),
    "type-namespace": _always(BINARY),
    "attribute-added": _always(BINARY),
    "attribute-removed": _always(BINARY),
    "attribute-added:unmeasured": _always(MAY_BINARY),
    "attribute-removed:unmeasured": _always(MAY_BINARY),
    # Where a name is found
    "kind": _always(BOTH),
    "kind:not-exported": _always(SOURCE),
    "kind:macro-takes-calls": _always(BINARY),
    "kind:macro": _always(MAY_SOURCE),
    "header": _always(MAY_SOURCE),
    # The symbol's users may have it from another header, or the new folder from pkg-config.
    "include-name": _always(MAY_SOURCE),
    "not-installed": _always(MAY_SOURCE),
    "not-c": _always(SOURCE),
    "not-c:doubtful": _always(MAY_SOURCE),
    "now-hidden": _always(MAY_SOURCE),
    "now-redirected": _always(MAY_SOURCE),
    "no-longer-redirected": _always(MAY_SOURCE),
    "profiles": _always(SOURCE),
    "profiles:more": _always(SAFE),
    "no-profile": _always(SAFE),
    "warns-only-if": _always(SAFE),
    "deprecated-in": _always(SAFE),
    "inherited": _always(BINARY),
    "ambiguous": _always(SOURCE),
    "hides": _always(SOURCE),
    # What clang says of the code of OLD's callers
    "call-fails": _always(SOURCE),
    "use-fails": _always(SOURCE),
    "override-fails": _always(SOURCE),
    "subclass-fails": _always(SOURCE),
    "initializer-fails": _always(SOURCE),
    "initializer-fails:by-name": _always(MAY_SOURCE),  # standard only since C++20
    "no-move": _always(SOURCE),
    "no-move-assign": _always(SOURCE),
    "still-compiles": Verdicts(MAY_SOURCE, BINARY, BINARY, BINARY),
    # Typedefs, variables and constants
    "declaration:compatible": _always(SAFE),
    "declaration:converts": Verdicts(MAY_SOURCE, MAY_SOURCE, BINARY, BINARY),
    "declaration:unknown": _always(MAY_BOTH),
    "declaration:same-bits": Verdicts(SOURCE, SOURCE, BOTH, BOTH),
    "declaration:different": _always(BOTH),
    "declaration:expansion": _always(MAY_SOURCE),
    "declaration:fewer-uses": _always(SOURCE),
    "declaration:other-target": _always(MAY_SOURCE),
    "declaration:now-alias": _always(MAY_BINARY),
    "value": _always(BINARY),
    "value:other-kind": _always(BOTH),
    "value:unknown": _always(MAY_BINARY),
    "value-type": _always(MAY_SOURCE),
    "initializer": _always(MAY_BINARY),
    "maybe-counter": _always(MAY_BINARY),
    "tag-removed": _always(SOURCE),
    "tag-removed:opaque": _always(MAY_SOURCE),
    # Fields and layouts
    "now-opaque": _always(SOURCE),
    "field:compatible": _always(SAFE),
    "field:unknown": _always(MAY_BOTH),
    "field:same-bits": _always(SOURCE),
    "field:different": _always(BOTH),
    "field-access:ability": _always(SAFE),
    "field-access:restriction": _always(SOURCE),
    "field-added": _always(BINARY),
    "field-added:doubtful": _always(MAY_BINARY),
    "field-added:in-room": _always(SAFE),
    "field-added:appended": _always(SAFE),
    "may-grow": _always(SAFE),
    "field-removed": _always(BOTH),
    "field-removed:doubtful": _always(MAY_BOTH),
    "field-removed:spare": _always(SAFE),
    "field-removed:now-spare": _always(SOURCE),
    "field-renamed": _always(SOURCE),
    "field-renamed:doubtful": _always(MAY_SOURCE),
    "fields-moved": _always(BINARY),
    "fields-reordered": _always(BINARY),
    # C++, unlike C, wants designated initializers in the order of the fields.
    "fields-moved:aggregate": Verdicts(BOTH, BINARY, BOTH, BOTH),
    "fields-reordered:aggregate": Verdicts(BOTH, BINARY, BOTH, BOTH),
    "size": _always(BINARY),
    "alignment": _always(BINARY),
    "packing": _always(MAY_BINARY),
    "private-fields": _always(MAY_BINARY),
    # Classes
    "base-added": _always(SAFE),
    "base-added:unknown": _always(MAY_BINARY),
    "base-removed": _always(SOURCE),
    "base-removed:unknown": _always(MAY_SOURCE),
    "base-access:ability": _always(SAFE),
    "base-access:restriction": _always(SOURCE),
    "base-virtual": _always(BINARY),
    "bases-reordered": _always(BINARY),
    "virtual-order": _always(BINARY),
    "virtual-order:appended": _always(MAY_BINARY),
    "virtual-added": _always(BINARY),
    "virtual-added:last": _always(MAY_BINARY),
    "virtual-added:final": _always(SAFE),
    "virtual-removed": _always(BOTH),
    "pure-virtual-added": _always(BOTH),
    "pure-virtual-added:override": _always(SOURCE),
    "trivial": _always(BINARY),
    "trivial:unknown": _always(MAY_BINARY),
    "not-trivial": _always(BINARY),
    "not-trivial:unknown": _always(MAY_BINARY),
    "no-default": _always(SOURCE),
    "no-default:unknown": _always(MAY_SOURCE),
    "no-copy": _always(SOURCE),
    "no-copy-assign": _always(SOURCE),
    "no-destructor": _always(SOURCE),
    # Templates
    "instance-removed": _always(MAY_BINARY),
    "instance-size": _always(BINARY),
    "now-template": _always(SOURCE),
    "now-plain": _always(SOURCE),
    "template-added": _always(SOURCE),
    "template-added:optional": _always(SAFE),
    "template-added:condition": _always(MAY_SOURCE),
    "template-removed": _always(SOURCE),
    "template-removed:deduced": _always(MAY_SOURCE),
    "template-removed:condition": _always(SAFE),
    "template-parameter": _always(MAY_SOURCE),
    "template-parameter:other-kind": _always(SOURCE),
    "template-reordered": _always(SOURCE),
    "constraint": _always(MAY_SOURCE),
    "constraint-removed": _always(SAFE),
}


class Difference(NamedTuple):
    """One difference between two forms of a symbol, before it is judged."""

    id: str
    """Its row of the table."""
    name: str = ""
    old: str = ""
    new: str = ""
    is_hidden: bool = False
    """Two types differ, and are written alike."""

    @property
    def is_harmless(self) -> bool:
        return TABLE[self.id] == _always(SAFE)


def judge(fact: Difference, symbol: Symbol) -> Detail:
    """Return the fact with who breaks. `symbol` is the form that callers were built with."""
    row, facts = TABLE[fact.id], symbol.cpp
    if facts and "virtual" in facts.specifiers:
        breaking, breaks = row.mangled if "final" in facts.specifiers else row.virtual
    elif facts and "instantiated" in facts.specifiers:
        breaking, breaks = row.mangled
    elif symbol.inline or (facts and facts.template_names):
        breaking, breaks = row.inline
    else:
        is_mangled = facts and symbol.kind != "variable" and symbol.link_name != symbol.id.name
        breaking, breaks = row.mangled if is_mangled else row.plain
    what = "same-spelling" if fact.is_hidden else fact.id.partition(":")[0]
    return Detail(what, breaking, fact.name, fact.old, fact.new, breaks=breaks, fact=fact.id)
