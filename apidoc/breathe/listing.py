"""Chooses and orders members by a directive's options, as Breathe does."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from apidoc.breathe.lookup import RECORDS, as_typedef
from apidoc.comments import parse_doc
from apidoc.headers.comment_outline import Topic
from apidoc.model.symbols import Symbol
from apidoc.sphinx.reference.entries import Declared, DomainName, MemberList, PlacedDoc, ReferenceEntry
from apidoc.sphinx.reference.entry_maker import EntryMaker, scope_name

_IN_A_CLASS = ("type", "func", "attrib", "static-func", "static-attrib")
_SECTIONS = (
    "user-defined",
    *(f"{access}-{kind}" for access in ("public", "protected", "private") for kind in _IN_A_CLASS),
    *("friend", "define", "typedef", "enum", "func", "var", "innerclass"),
)
"""Doxygen's names for the lists of members, in Breathe's order."""
_SECTION_OF = {
    **dict.fromkeys(("function", "method"), "func"),
    **dict.fromkeys(RECORDS, "innerclass"),
    **dict.fromkeys(("enum", "enumerator"), "enum"),
    "macro": "define",
    "typedef": "typedef",
    "variable": "var",
}
_SECTION_IN_CLASS = {"func": "func", "var": "attrib", "enum": "type", "typedef": "type"}
_ID_ESCAPES = str.maketrans({"_": "__", ":": "_1", ".": "_8", "/": "_2"})


class BreatheStyle(Struct, frozen=True):
    """The settings of conf.py that shape an entry."""

    domains: tuple[tuple[str, str], ...] = ()
    """Each glob of a file's name stands with its domain. The last that matches counts."""
    shows_macro_bodies: bool = False
    shows_enumerator_values: bool = False
    id_prefix: str = ""


@dataclass(frozen=True)
class Lister:
    """Makes the entries of one directive."""

    maker: EntryMaker
    style: BreatheStyle
    options: dict[str, str]

    def entry(self, symbol: Symbol, around: Symbol | str = "") -> ReferenceEntry:
        members = self.maker.catalog.members_of(symbol) + self.maker.catalog.friends_of(symbol)
        if symbol.kind == "enum":
            lists = [MemberList(tuple(self.entry(member, symbol) for member in members))]
        else:
            lists = self.lists([member for member in members if self._is_wanted(member, around)], symbol)
        shown = replace(symbol, declaration=self._declaration(symbol))
        if "outline" in self.options:
            shown = replace(shown, doc="", replacement=None)
        entry = self.maker.entry([shown], self._domain(symbol), lists, around)
        (declared,) = entry.declared
        entry = replace(
            entry, declared=(replace(declared, qualifier=self._as_doxygen_sees(declared.qualifier, symbol)),)
        )
        is_record = symbol.kind in RECORDS and not symbol.signature
        return replace(entry, label=self.doxygen_id(symbol.kind, symbol.name)) if is_record else entry

    def _as_doxygen_sees(self, qualifier: str, symbol: Symbol) -> str:
        """Drop from a qualifier the namespaces that a macro opens.

        Doxygen misses those, and existing pages link to the names that it gave.
        """
        outlines = self.maker.catalog.outlines
        doxyfile = outlines.doxyfile
        expands_all = doxyfile.is_on("MACRO_EXPANSION") and not doxyfile.is_on("EXPAND_ONLY_PREDEF")
        if not (qualifier and doxyfile["INPUT"]) or expands_all:
            return qualifier
        expanded = " ".join(doxyfile["PREDEFINED"] + doxyfile["EXPAND_AS_DEFINED"])
        if "namespace" in expanded.lower():
            return qualifier
        seen = outlines.scopes_written(symbol.file) | set(re.findall(r"\w+", expanded))
        return "".join(f"{scope}::" for scope in qualifier.split("::") if scope in seen)

    def _is_wanted(self, member: Symbol, around: Symbol | str) -> bool:
        access = _access(member)
        named = self.options.get("members", "").replace(",", " ").split()
        if named and isinstance(around, str):
            is_chosen = member.id.name in named
        else:
            is_chosen = access == "public" and "members" in self.options
        is_chosen = is_chosen or (access != "public" and f"{access}-members" in self.options)
        is_described = parse_doc(member.doc).sections or _SECTION_OF[member.kind] == "innerclass"
        return is_chosen and bool(is_described or "undoc-members" in self.options)

    def _domain(self, symbol: Symbol) -> DomainName:
        domains = [domain for glob, domain in self.style.domains if fnmatchcase(f"/{symbol.file}", glob)]
        return "c" if symbol.kind == "macro" or (domains[-1:] == ["c"] and not symbol.cpp) else "cpp"

    def _declaration(self, symbol: Symbol) -> str:
        if symbol.kind == "macro" and not self.style.shows_macro_bodies:
            return re.sub(r"\A#define (\w+(?:\([^()]*\))?).*", r"\1", symbol.declaration, flags=re.DOTALL)
        if symbol.kind == "enumerator" and not self.style.shows_enumerator_values:
            return symbol.id.name
        is_c_tag = symbol.kind in ("struct", "union", "enum") and not symbol.cpp
        return f"{symbol.kind} {symbol.name}" if is_c_tag else symbol.declaration

    def lists(self, symbols: Iterable[Symbol], around: Symbol | str) -> list[MemberList]:
        """Group the symbols under their headings, in Breathe's order."""
        sections: dict[tuple[str, Topic | None], list[Symbol]] = defaultdict(list)
        for symbol in symbols:
            shown = symbol if symbol.layout or symbol.cpp else as_typedef(symbol)
            heading = self._heading(shown, around)
            sections["user-defined" if heading else _section(shown, around), heading].append(shown)
        return [
            self._list(section, heading, members, around)
            for wanted in self.options.get("sections", "").split() or _SECTIONS
            for (section, heading), members in sections.items()
            if section == wanted and self._is_in_member_groups(section, heading)
        ]

    def _heading(self, symbol: Symbol, around: Symbol | str) -> Topic | None:
        """Return the `@name` that a symbol stands under, unless its whole class does."""
        scope_of = self.maker.catalog.outlines.scope_of
        heading = scope_of(symbol).heading
        is_inherited = isinstance(around, Symbol) and heading == scope_of(around).heading
        return None if is_inherited or _SECTION_OF[symbol.kind] == "innerclass" else heading

    def _is_in_member_groups(self, section: str, heading: Topic | None) -> bool:
        if "membergroups" not in self.options or section == "innerclass":
            return True
        return heading is not None and heading.title in self.options["membergroups"].split()

    def _list(
        self, section: str, heading: Topic | None, members: list[Symbol], around: Symbol | str
    ) -> MemberList:
        if "sort" in self.options:
            members.sort(key=lambda symbol: symbol.name)
        entries = tuple(self.entry(member, around) for member in members)
        is_content = "content-only" in self.options and isinstance(around, str)
        if is_content or section == "innerclass" or "members-only" in self.options:
            return MemberList(entries)
        title = (heading and heading.title) or self.maker.context.say(f"members_{section}")
        return MemberList(entries, title, self.doc([heading]) if heading else None)

    def in_namespaces(self, symbols: Sequence[Symbol], around: str = "") -> list[MemberList]:
        """List the symbols that stand right in the namespace `around`, and then each namespace in it."""
        inner: dict[str, list[Symbol]] = defaultdict(list)
        for symbol in (symbol for symbol in symbols if not (symbol.cpp and symbol.cpp.friend_of)):
            inner[scope_name(symbol).removeprefix(around).lstrip(":").partition("::")[0]].append(symbol)
        lists = self.lists(inner.pop("", []), around)
        if "innernamespace" in self.options.get("sections", "innernamespace"):
            names = {name: f"{around}::{name}".lstrip(":") for name in inner}
            lists.append(
                MemberList(tuple(self.namespace(names[name], inner[name], around) for name in inner))
            )
        return lists

    def namespace(self, name: str, symbols: Sequence[Symbol], around: str = "") -> ReferenceEntry:
        scope, _, own_name = name.rpartition("::")
        qualifier = f"{scope}::" if scope != around else ""
        declared = Declared(name, "namespace", f"namespace {own_name}", own_name, qualifier)
        doc = self.doc(self.maker.catalog.outlines.namespace_topics(name), name)
        members = () if "desc-only" in self.options else tuple(self.in_namespaces(symbols, name))
        return ReferenceEntry((declared,), doc, "cpp", members)

    def doc(self, topics: Sequence[Topic], scope: str = "") -> PlacedDoc:
        if "outline" in self.options or not topics:
            return PlacedDoc()
        return self.maker.placed("\n\n".join(topic.doc for topic in topics), topics[0].file, scope=scope)

    def doxygen_id(self, prefix: str, name: str) -> str:
        return self.style.id_prefix + prefix + name.translate(_ID_ESCAPES)


def _section(symbol: Symbol, around: Symbol | str) -> str:
    section = _SECTION_OF[symbol.kind]
    if isinstance(around, str) or section not in _SECTION_IN_CLASS:
        return section
    if symbol.cpp and symbol.cpp.friend_of:
        return "friend"
    storage = "static-" if symbol.cpp and "static" in symbol.cpp.specifiers else ""
    return f"{_access(symbol)}-{storage}{_SECTION_IN_CLASS[section]}"


def _access(symbol: Symbol) -> str:
    return symbol.cpp.access if symbol.cpp else "public"
