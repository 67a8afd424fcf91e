"""Walks the namespaces and classes of a parse, and makes a symbol of each declaration.

Each cursor goes to the reader of its kind. The symbol then gets its scope, access, marks and comment, and is
filed under the first declaration of the same thing. A declaration with an error keeps its written text in
place of clang's types. `Gaps` is told of each statement that is read, so that it can report the rest.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from apidoc.headers import libclang
from apidoc.headers.attachment import Attached
from apidoc.headers.counters import with_counters
from apidoc.headers.cpp import bindings, values
from apidoc.headers.cpp.absent_names import UNKNOWN_SIZE
from apidoc.headers.cpp.bindings import Node
from apidoc.headers.cpp.classes import ClassReader
from apidoc.headers.cpp.files import CppFile
from apidoc.headers.cpp.functions import as_specialization, constraint, read_function
from apidoc.headers.cpp.gaps import Gaps
from apidoc.headers.cpp.parameters import ParameterReader
from apidoc.headers.cpp.recovery import CppRecovery
from apidoc.headers.cpp.scopes import CppScope, Scopes
from apidoc.headers.cpp.sites import CppSite
from apidoc.headers.cpp.spelling import CppPrinter, written
from apidoc.headers.cpp.uses import uses_of
from apidoc.headers.cpp.using_types import is_added_typedef
from apidoc.headers.found import Found, documented
from apidoc.headers.libclang import Cursor
from apidoc.headers.marks import Marks
from apidoc.headers.source import Source
from apidoc.model.cpp import CppFacts
from apidoc.model.symbols import Symbol
from apidoc.syntax.tokens import IDENTIFIER, tokens_of

_ALIASES = (Node.TYPEDEF, Node.TYPE_ALIAS, Node.ALIAS_TEMPLATE, Node.NAMESPACE_ALIAS, Node.USING_DIRECTIVE)
_BLOCKS = (Node.NAMESPACE, Node.LINKAGE)
_DECLARATIONS = frozenset(
    {*bindings.CLASSES, *bindings.FUNCTIONS, *_ALIASES, Node.ENUM, Node.VARIABLE, Node.FIELD, Node.USING}
    | {Node.NAMESPACE, Node.LINKAGE, Node.UNEXPOSED, Node.CONCEPT, Node.FRIEND, Node.ACCESS_LABEL}
)
_INSTANTIATION = re.compile(r"template(?<!\wtemplate)\s+(?:class|struct|union)\b")
_CALLED = re.compile(r"\w+\s*\(")
_WORD = re.compile(r"\S")


class CppDeclarations:
    """The C++ declarations of one parse, each with its redeclarations."""

    def __init__(self, recovery: CppRecovery, files: Mapping[Source, CppFile], marks: Marks) -> None:
        """Read the declarations of these files, and of no others."""
        self._recovery, self._marks = recovery, marks
        self._files = {recovery.compilation.file_of(source): file for source, file in files.items()}
        self._parsed = recovery.compilation.parsed
        self._printer = CppPrinter(recovery)
        self._parameters = ParameterReader(self._printer, recovery)
        self._scopes = Scopes(self._is_hidden)
        self._classes = ClassReader(self._printer, self._scopes, self._site, self._field_doc)
        self.gaps = Gaps(recovery)
        self.found: dict[int, list[Found]] = defaultdict(list)
        self._walk(self._parsed.cursors, CppScope())

    def _site(self, cursor: Cursor) -> CppSite | None:
        name, offset = self._parsed.place(cursor)
        if (file := self._files.get(name)) is None:
            return None
        statement = file.statements.at(offset)
        errors = file.errors.get(statement, ()) if file.errors else ()
        return CppSite(cursor, file, file.source, offset, statement, self._scopes.around(cursor), errors)

    def _is_hidden(self, cursor: Cursor) -> bool:
        name, offset = self._parsed.place(cursor)
        return name in self._files and self._files[name].comments.is_hidden(offset)

    def _walk(self, cursors: Iterable[Cursor], here: CppScope) -> None:
        for cursor in cursors:
            if (kind := cursor.kind) not in _DECLARATIONS:
                continue
            site = self._site(cursor)
            if kind in _BLOCKS:
                self._enter(site, libclang.children(cursor), self._scopes.inside(cursor), here)
            elif site is None:
                continue
            elif kind == Node.ACCESS_LABEL:
                here = replace(here, access=bindings.access_of(cursor))
                self.gaps.mark(site.source, site.offset, here)
            elif kind == Node.FRIEND:
                self.gaps.account(site)
                self._read_friend(cursor)
            elif kind in bindings.CLASSES:
                self._read_class(site, here)
            else:
                self._read(site)

    def _enter(self, site: CppSite | None, children: list[Cursor], inner: CppScope, outer: CppScope) -> None:
        if site:
            self.gaps.account(site)
            self.gaps.mark(site.source, site.offset + 1, inner)
        self._walk(children, inner)
        if site:
            self.gaps.mark(site.source, bindings.extent_of(self._parsed, site.cursor)[1], outer)

    def _read_friend(self, friend: Cursor) -> None:
        """Read a friend that the class defines, or a friend operator, as a function of the namespace."""
        for cursor in libclang.children(friend):
            site = self._site(cursor) if cursor.kind in (Node.FUNCTION, Node.FUNCTION_TEMPLATE) else None
            if site and not site.scope.is_class and (site.has_body or "operator" in site.head):
                self._read(replace(site, scope=self._as_friend(site.scope, self._scopes.around(friend))))

    def _as_friend(self, namespace: CppScope, befriending: CppScope) -> CppScope:
        internal = namespace.internal or befriending.internal
        return replace(
            befriending,
            name=namespace.name,
            is_class=False,
            internal=internal,
            arguments="",
            specialization="",
            friend_of=befriending.name + befriending.specialization,
        )

    def _read_class(self, site: CppSite, here: CppScope) -> None:
        cursor = site.cursor
        is_defined = libclang.is_definition(cursor)
        if _INSTANTIATION.search(site.head) or bindings.is_anonymous_member(cursor):
            self.gaps.account_extent(site)
            self._read_instantiation(site)
            return
        children = libclang.children(cursor)
        is_named = libclang.name_of(cursor).isidentifier()
        inside = self._scopes.inside(cursor, children)
        if is_named and _is_wanted(site):
            is_whole = not self.gaps.has_lost_text(site, children)
            symbol = self._classes.read(site, children, is_whole)
            assert symbol.cpp
            if clauses := constraint(site, children, self._recovery):
                symbol = replace(symbol, cpp=replace(symbol.cpp, constraint=clauses))
            self._add(site, symbol, inside)
        if is_defined:
            is_private = Node.CLASS in (cursor.kind, bindings.templated_kind(cursor))
            inner = replace(inside, access="private" if is_private else "public")
            self._enter(site, children, inner if is_named else replace(inner, internal=True), here)
        else:
            self.gaps.account(site)

    def _read_instantiation(self, site: CppSite) -> None:
        """Add `extern template struct Op<float>;` to the facts of its template."""
        template = bindings.template_of(site.cursor)
        if template.kind not in bindings.CLASSES:
            return
        instance = libclang.type_of(site.cursor)
        size = -1 if site.errors else libclang.size_of(instance)
        entry = bindings.display_name(site.cursor), size if 0 <= size < UNKNOWN_SIZE else None
        same = self.found.get(bindings.first_declaration(template).node, [])
        for index, found in enumerate(same):
            assert found.symbol.cpp
            facts = replace(found.symbol.cpp, instances=(*found.symbol.cpp.instances, entry))
            same[index] = replace(found, symbol=replace(found.symbol, cpp=facts))

    def _read(self, site: CppSite) -> None:
        self.gaps.account(site)
        kind = site.cursor.kind
        is_added = kind == Node.TYPEDEF and is_added_typedef(site.head)
        if is_added or kind == Node.FIELD or not _is_wanted(site):
            return
        symbol: Symbol | None
        if kind in bindings.FUNCTIONS:
            symbol = read_function(site, self._printer, self._parameters, self._recovery)
            if kind != Node.FUNCTION_TEMPLATE and symbol.declaration.startswith("template<>"):
                symbol = as_specialization(symbol, site, self._printer)
        elif kind == Node.ENUM:
            symbol = values.read_enum(site, self._printer)
            self._read_enumerators(site, symbol)
        elif kind == Node.VARIABLE:
            symbol = values.read_variable(site, self._printer, self._recovery)
        elif kind in _ALIASES:
            symbol = values.read_alias(site, self._printer, self._scopes)
        elif kind == Node.USING:
            symbol = values.read_using(site, self._printer, self._scopes)
        else:
            symbol = values.read_printed_template(site, self._printer)
        # `typedef struct point point;` declares no second thing.
        if (
            symbol
            and symbol.cpp
            and symbol.name[:1] not in "("
            and not (symbol.cpp.target and symbol.cpp.target == site.scope.qualified(symbol.name))
        ):
            self._add(site, symbol, site.scope)

    def _read_enumerators(self, site: CppSite, enum: Symbol) -> None:
        assert enum.cpp
        cursors = [child for child in libclang.children(site.cursor) if child.kind == Node.ENUMERATOR]
        places = (self._parsed.place(cursor) for cursor in cursors)
        offsets = [
            offset if site.statement.start <= offset < site.statement.end else site.offset
            for _, offset in places
        ]
        floors, ceilings = [site.statement.head_end, *offsets], [*offsets[1:], site.statement.end - 1]
        whole = self._placed(site, enum, site.scope)
        assert whole.cpp
        comments, group = site.file.comments, self._attached(site).group
        scope = whole.name if "scoped" in enum.cpp.specifiers else site.scope.name
        parent = whole.name if enum.name.isidentifier() else whole.parent
        docs = map(comments.member_doc, floors, offsets, ceilings)
        read = zip(values.read_enumerators(site, cursors, self._printer), docs, strict=False)
        symbols = with_counters([replace(symbol, doc=doc, parent=enum.name) for symbol, doc in read], ())
        for cursor, symbol, offset in zip(cursors, symbols, offsets, strict=True):
            assert symbol.cpp
            facts = replace(
                whole.cpp, scope=scope, specifiers=frozenset(), initializer=symbol.cpp.initializer
            )
            facts = replace(facts, internal=facts.internal or comments.is_hidden(offset))
            name = f"{scope}::{symbol.name}" if scope else symbol.name
            symbol = replace(
                symbol,
                name=name,
                parent=parent,
                signature=whole.signature,
                experimental=site.scope.experimental,
                cpp=facts,
            )
            attached = Attached(symbol.doc, group)
            attribute = "" if libclang.is_deprecated(cursor) else None
            self.found[cursor.node].append(documented(symbol, site.source, offset, attached, attribute))

    def _add(self, site: CppSite, symbol: Symbol, own: CppScope) -> None:
        """Record a declaration. `own` is the scope whose specialization and template parameters it has."""
        cursor, is_class = site.cursor, site.cursor.kind in bindings.CLASSES
        symbol = self._placed(site, symbol, own)
        damage = site.damage() if site.errors else None
        if not (damage or is_class) and bindings.is_invalid(cursor) and not site.has_errors_in_values():
            damage = "it uses a declaration that has an error"
        if damage:
            if (unread := self._damaged(site, symbol, own, damage)) is None:
                return
            symbol = unread
        if uses := uses_of(symbol):
            symbol = replace(symbol, uses=uses)
        decorations = site.file.marking_macros(site.statement.start, site.statement.head_end)
        # Clang does not say so of a class template.
        warns = libclang.is_deprecated(cursor) or (is_class and "deprecated" in self._expanded(site))
        attribute = None
        if decorations or warns or own.experimental:
            marked = self._marks.read(decorations, warns)
            marked = marked._replace(experimental=marked.experimental or own.experimental)
            symbol = replace(symbol, **marked._asdict())
            if marked.deprecated:
                words = [*self._expanded(site), *tokens_of(site.head)]
                attribute = next((word for word in words if word.startswith('"') and word != '"C"'), "")
        key = bindings.first_declaration(cursor).node
        self.found[key].append(documented(symbol, site.source, site.offset, self._attached(site), attribute))

    def _damaged(self, site: CppSite, symbol: Symbol, own: CppScope, damage: str) -> Symbol | None:
        """Return a symbol that has an error with its text in place of clang's types, or None to drop it."""
        assert symbol.cpp
        names = self.gaps.add_damaged(site, damage, symbol)
        # All the errors in what one macro gives have one place, so there clang's own verdict decides.
        is_made_by_macro = site.word in self._recovery.decorations.macros
        if is_made_by_macro and not any(map(bindings.is_invalid, _with_parameters(site.cursor))):
            return symbol
        if symbol.name not in names:
            return None  # clang misread even its name
        words = self._recovery.words_of(site.head)
        text = written(words[2:] if words[1:2] == [":"] else words)
        symbol = replace(symbol, declaration=text, cpp=replace(symbol.cpp, is_read=False))
        if site.cursor.kind in bindings.CLASSES or symbol.kind == "enum":
            return symbol
        # Clang takes a function template whose first parameter it cannot read for a variable template.
        if site.cursor.kind == Node.UNEXPOSED and _CALLED.match(site.source.active, site.offset):
            symbol = replace(symbol, kind="method" if site.scope.is_class else "function", params=())
        signature = own.arguments + (text[text.find("(") :] if symbol.params is not None else "")
        return replace(symbol, returns=None, params=None, ctype=None, signature=signature)

    def _expanded(self, site: CppSite) -> list[str]:
        return self._recovery.decorations.expanded(site.head) if "deprecat" in site.head.lower() else []

    def _placed(self, site: CppSite, symbol: Symbol, own: CppScope) -> Symbol:
        """Return the symbol with what its scope decides, such as its qualified name and its access."""
        scope, facts = site.scope, symbol.cpp or CppFacts()
        access = bindings.access_of(site.cursor) if scope.is_class else "public"
        names = own.template_names
        if facts.template is not None and own is scope:
            names = (*names, tuple(parameter.name for parameter in facts.template))
        is_hidden = site.file.comments.is_hidden(site.offset) or site.cursor.kind == Node.USING_DIRECTIVE
        facts = replace(
            facts,
            scope=scope.name,
            access=access,
            internal=scope.internal or is_hidden or access == "private" or "deleted" in facts.specifiers,
            template_names=names,
            specialization=own.specialization,
            inline_namespace=scope.inline_namespace,
            friend_of=scope.friend_of,
            wraps=_c_calls(site) if site.file.c_functions and site.has_body else (),
        )
        parent = scope.name if scope.is_class else None
        name = scope.qualified(symbol.name)
        return replace(
            symbol, name=name, parent=parent, signature=own.arguments + symbol.signature, cpp=facts
        )

    def _attached(self, site: CppSite) -> Attached:
        comments, statement = site.file.comments, site.statement
        if attached := comments.if_uncommented(statement.start, statement.end):
            return attached
        start = bindings.start_of(self._parsed, site.cursor)
        start = start if statement.start <= start <= site.offset else site.offset
        return comments.attached(statement.start, start, statement.end, self._ceiling(site))

    def _field_doc(self, site: CppSite) -> str:
        # A type that is defined in place is a statement of its own, before that of the name.
        start = min(bindings.start_of(self._parsed, site.cursor), site.offset)
        first = site.source.statement_at(start) or site.statement
        return site.file.comments.field_doc(site.offset, first.start, self._ceiling(site))

    def _ceiling(self, site: CppSite) -> int:
        following = _WORD.search(site.source.active, site.statement.end)
        return following.start() if following else len(site.source.text)


def _is_wanted(site: CppSite) -> bool:
    return site.file.is_wanted is None or site.file.is_wanted(site.offset)


def _c_calls(site: CppSite) -> tuple[str, ...]:
    called = IDENTIFIER.findall(site.source.active, site.offset, site.statement.end)
    return tuple(dict.fromkeys(name for name in called if name in site.file.c_functions))


def _with_parameters(cursor: Cursor) -> list[Cursor]:
    kinds = bindings.TEMPLATE_PARAMETERS | {Node.PARAMETER}
    return [cursor, *(child for child in libclang.children(cursor) if child.kind in kinds)]
