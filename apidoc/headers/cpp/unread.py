"""Names, from their text alone, the C++ declarations that clang skipped or could not read."""

from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.headers.cpp.keywords import ACCESS_LABELS, BUILTIN_TYPES, SPECIFIERS, TAGS, is_name
from apidoc.headers.cpp.scopes import CppScope
from apidoc.headers.cpp.statements import after_angles, after_template_heads, split_arguments
from apidoc.headers.hidden import digest
from apidoc.headers.positions import ATTRIBUTE_NAME
from apidoc.headers.statements import Statements
from apidoc.syntax.tokens import closing, tokens_of

_NEVER_AFTER_PARAMETERS = BUILTIN_TYPES | SPECIFIERS | TAGS


class TextReader:
    """Reads statements in order, keeping track of the namespaces and classes that they open."""

    def __init__(self) -> None:
        self._open: list[CppScope] = []

    def declarations(self, words: list[str], around: CppScope) -> Iterator[tuple[str | None, str]]:
        """Yield the qualified name and the digest of each part of the API in these tokens."""
        code = " ".join(words)
        for statement in Statements(code).all:
            head = tokens_of(code[statement.start : statement.head_end])
            body = code[statement.head_end : statement.end]
            scope = self._open[-1] if self._open else around
            while head[1:2] == [":"] and head[0] in ACCESS_LABELS:
                scope = replace(scope, access="private" if head[0] == "private" else "public")
                self._open[-1:] = [scope] if self._open else []
                head = head[2:]
            is_api = not scope.internal and scope.access != "private"
            if statement.opens_scope:
                self._open.append(_scope_opened(head, scope))
            elif body.startswith("}"):
                del self._open[-1:]
            if is_api and _declares(head):
                name = declared_name(head)
                is_enum = "enum" in head and "(" not in head
                text = " ".join(head) + (body if is_enum else "")
                # `void A::f() {}` declares nothing new, and `struct std::hash<A> {` does.
                if name is None or "::" not in name or statement.opens_scope:
                    yield name and scope.qualified(name), digest(text)
                if is_enum:
                    is_scoped = name and ("class" in head or "struct" in head)
                    for enumerator in split_arguments(tokens_of(body[1:].partition("}")[0])):
                        if enumerator:
                            yield scope.qualified(f"{name}::" * bool(is_scoped) + enumerator[0]), ""


def _declares(head: list[str]) -> bool:
    if len(head) < 2 or head[0] == "static_assert" or "namespace" in head[:2] or head[-1] in ('"C"', '"C++"'):
        return False
    words = head[after_template_heads(head) :]
    return words[:2] not in (["friend", "class"], ["friend", "struct"]) and head[:2] != ["extern", "template"]


def _scope_opened(head: list[str], outer: CppScope) -> CppScope:
    if "namespace" in head:
        for name in list(filter(is_name, head[head.index("namespace") :])) or [""]:
            outer = outer.namespace(name, is_inline="inline" in head)
        return outer
    if TAGS.isdisjoint(head):
        return outer
    keyword = next((word for word in head[after_template_heads(head) :] if word in TAGS), "")
    return replace(
        outer,
        name=outer.qualified(declared_name(head) or ""),
        is_class=True,
        internal=outer.internal or outer.access == "private",
        access="private" if keyword == "class" else "public",
    )


def declared_name(head: list[str]) -> str | None:
    """Return the name that a statement declares, qualified as it is written."""
    name, index = None, after_template_heads(head)
    is_using = head[index : index + 1] == ["using"]
    while index < len(head) and (word := head[index]) not in ("=", ":", "[", ",", "->"):
        is_qualified = index > 0 and head[index - 1] == "::" and not is_using
        prefix = f"{name}::" if is_qualified else ""
        if word == "operator":
            end = next((i for i in range(index + 2, len(head)) if head[i] == "("), len(head))
            spelt = "".join(" " * part.isidentifier() + part for part in head[index + 1 : end])
            return f"{prefix}operator{spelt}".replace('"" ', '""').replace(":: ", ".")
        if word == "(":
            if head[index + 1 : index + 2] == ["*"]:
                return next(filter(is_name, head[index:]), None)
            end = closing(head, index) or len(head)
            is_macro = not _NEVER_AFTER_PARAMETERS.isdisjoint(head[end + 1 : end + 2]) or (
                name is not None
                and name.isupper()
                and (ATTRIBUTE_NAME.search(name) or "ASSERT" in name or head[index - 1] == head[0])
            )
            if is_name(head[index - 1]) or head[index - 1] in (">", ">>"):
                if not is_macro:
                    return name
                name = None
            index = end
        elif word == "<":
            index = (after_angles(head, index) or index + 1) - 1
        elif is_name(word):
            name = prefix + "~" * (head[index - 1 : index] == ["~"]) + word
        index += 1
    return name
