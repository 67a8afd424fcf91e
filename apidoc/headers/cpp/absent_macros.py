"""Finds the absent macros in a C++ declaration, by rewriting it as C for positions.py to read."""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import pairwise

from apidoc.headers.cpp.keywords import ACCESS_LABELS, BUILTIN_TYPES, SPECIFIERS, TAGS, is_name
from apidoc.headers.cpp.statements import after_angles
from apidoc.headers.positions import Refused, Role, WordRoles, is_macro_spelling
from apidoc.syntax.tokens import closing

_IN_C = {
    **dict.fromkeys(("auto", "bool", "wchar_t", "char8_t", "char16_t", "char32_t", "decltype"), ("int",)),
    **dict.fromkeys((*SPECIFIERS - {"typedef"}, "override", "final", "typename", "try"), ()),
    **dict.fromkeys(("noexcept", "throw", "alignas", "explicit"), ()),
    "&": ("*",),
    "&&": ("*",),
    "class": ("struct",),
    "namespace": ("struct",),
}
_AFTER_A_MACRO = (BUILTIN_TYPES - {"auto"}) | TAGS
_WITH_OPERAND = ("decltype", "noexcept", "throw", "alignas", "explicit")


def absent_macros(words: list[str], declared: Container[str]) -> Iterator[tuple[str, Role]]:
    """Yield each undefined macro in a statement, with its role.

    `words` runs to the statement's first brace or semicolon, with the known macros expanded.
    """
    types = {word for word in words if is_macro_spelling(word) and word in declared}
    # A macro that is not spelt as one must stand where nothing else can: `DllExport int`, `public slots:`.
    sure = {word for word, after in pairwise(words) if after in _AFTER_A_MACRO}
    sure.update(words[: max((_after_label(words, at) for at in range(len(words))), default=0)])
    for tokens in _as_c(words, declared):
        reading = WordRoles(types, dict.fromkeys(sure, "macro"), may_hide=True)
        with suppress(Refused):  # what was settled up to there stands
            reading.read(tokens)
        for word, role in reading.roles.items():
            is_spelt_so = (word.isupper() and len(word) > 2) or re.match("_[_A-Z]", word)
            if role != "type" and is_name(word) and (is_spelt_so or word in sure) and word not in declared:
                yield word, role


def _as_c(words: list[str], declared: Container[str]) -> Iterator[list[str]]:
    """Yield each declaration, and each run of words that stands before a label, a template or a brace."""
    part: list[str] = []
    index = 0
    while index < len(words):
        word, end = words[index], index + 1
        following, is_outer = "".join(words[end : end + 1]), part.count("(") == part.count(")")
        if label_end := _after_label(words, index):
            end = label_end
            yield from (part, words[index + 1 : end - 1])
            part = []
        elif is_outer and word in ("template", "using", "}"):
            yield part
            part, end = [], (after_angles(words, end) or len(words)) if following == "<" else end
            if word == "using":
                return
        elif word == ":" and "enum" in part and "{" in words[end:]:
            end = words.index("{", end)
        elif word == "{" and "enum" in part and "(" not in part and "}" in words[end:]:
            part += words[index : (end := (closing(words, index) or len(words)) + 1)]
        elif is_outer and word in (";", "{", ":", "=", "->", "requires"):
            is_tag = not TAGS.isdisjoint(part) and (word in ("{", ":") or "class" in words[:index])
            yield [*part, *(("{", "}") if is_tag and part[-1] != ")" and "{" not in part else ()), ";"]
            # A macro may have given more statements than one.
            part, end = (
                [],
                next((at + 1 for at in range(index, len(words)) if words[at] in (";", "{")), len(words)),
            )
        elif word in _IN_C:
            part += _IN_C[word] if part[-1:] != ["enum"] else ()
            if word in _WITH_OPERAND and following == "(":
                end = (closing(words, end) or len(words)) + 1
        elif is_name(word) or word in ("::", "~", "operator"):
            end, name = _name_at(words, index)
            is_called = (
                is_outer and words[end : end + 1] == ["("] and words[end + 1 : end + 2] not in (["*"], ["&"])
            )
            has_no_result = is_called and _lacks_a_type(part, declared) and (name == "~" or name in declared)
            is_compound = end > index + 1 and (is_called or TAGS.isdisjoint(part[-2:]))
            part += (
                ["void", "f"] if has_no_result else ["f" if is_called else "int"] if is_compound else [name]
            )
        else:
            part.append(word)
        index = end
    yield part


def _after_label(words: list[str], index: int) -> int:
    """Return where the access label at an index ends, or 0 if none is there."""
    is_label = words[index] in ACCESS_LABELS and ":" in words[index + 1 : index + 3]
    return words.index(":", index) + 1 if is_label else 0


def _name_at(words: list[str], index: int) -> tuple[int, str]:
    """Return where a name such as `a::b<T>::c` ends, and its last part: "~" if it can have no result."""
    name = ""
    while index < len(words) and (not name or "::" in words[index - 1 : index + 1]):
        word, index = words[index], index + 1
        if word in ("operator", "~"):
            end = next((at for at in range(index + 1, len(words)) if words[at] == "("), len(words))
            converts = "".join(words[index : index + 1]).isidentifier() and words[index] not in (
                "new",
                "delete",
            )
            return end, "~" if converts else word
        if word not in ("::", "template"):
            name = word
        if words[index : index + 1] == ["<"]:
            index = after_angles(words, index) or index
    return index, name


def _lacks_a_type(tokens: list[str], declared: Container[str]) -> bool:
    """Say whether only macros and their arguments precede a name, as they do a constructor's."""
    outer = (word for at, word in enumerate(tokens) if tokens[:at].count("(") == tokens[:at].count(")"))
    return all(word == "(" or (is_macro_spelling(word) and word not in declared) for word in outer)
