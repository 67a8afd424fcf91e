"""This module tells from their positions which unknown words in a C++ declaration are macros."""

import re
from collections.abc import Container, Iterator

from apidoc.headers.cpp.keywords import ACCESS_LABELS, BUILTIN_TYPES, QUALIFIERS, SPECIFIERS, TAGS, is_name
from apidoc.headers.cpp.statements import after_angles, after_template_heads
from apidoc.headers.positions import Role
from apidoc.syntax.tokens import closing

ATTRIBUTE_NAME = re.compile(
    r"""API | EXPORT | EXTERN | PUBLIC | IMPORT | VISIB | CALL | ATTR | DEPRECAT | UNUSED | NODISCARD
    | ALIGN | PACKED | INLINE | CONSTEXPR | NOEXCEPT | PRAGMA | WARN | DIAG | RESTRICT | ASSERT""",
    re.VERBOSE | re.IGNORECASE,
)
_STARTS_A_DECLARATION = (
    BUILTIN_TYPES
    | TAGS
    | SPECIFIERS
    | ACCESS_LABELS
    | {"template", "typename", "namespace", "using", "~", "}", ""}
)


def absent_macros(words: list[str], declared: Container[str]) -> Iterator[tuple[str, Role]]:
    """The words are one statement, to its first brace or semicolon, with the known macros expanded."""
    kept: list[str] = []
    index = 0
    while index < len(words):
        word, end = words[index], index + 1
        if is_name(word) and word not in declared and _is_surely_macro(kept, words[end:]):
            has_arguments = words[end] == "("
            end = (closing(words, end) or len(words)) + 1 if has_arguments else end
            yield word, "macro-with-arguments" if has_arguments else "macro"
        elif _may_be_macro(word, declared):
            has_arguments = words[end : end + 1] == ["("]
            if has_arguments:
                end = (closing(words, end) or len(words)) + 1
            before, after = kept[after_template_heads(kept) :], words[end:]
            if has_arguments and _wraps_a_type(before, words[index + 2 : end - 1], after, declared):
                yield word, "wrapper"
                kept.append("int")
            elif _is_macro(before, word, has_arguments, after, declared):
                yield word, "macro-with-arguments" if has_arguments else "macro"
            else:
                end = index + 1
                kept.append(word)
        elif word in (";", "{", "}"):  # a macro may have given more statements than one
            kept.clear()
        else:
            kept.append(word)
        index = end


def _is_surely_macro(before: list[str], after: list[str]) -> bool:
    """These positions leave no doubt, however the word is spelt."""
    if before[-1:] and before[-1] in ACCESS_LABELS and len(before) == 1:  # public slots:
        return after[:1] == [":"]
    if not SPECIFIERS.issuperset(before[after_template_heads(before) :]):
        return False
    is_before_label = any(
        word in ACCESS_LABELS and ":" in after[i + 1 : i + 3] for i, word in enumerate(after)
    )
    return (is_before_label and ";" not in after[:-1]) or "".join(after[:1]) in (
        BUILTIN_TYPES - {"auto"}
    ) | TAGS


def _may_be_macro(word: str, declared: Container[str]) -> bool:
    is_spelt_so = (word.isupper() and len(word) > 2) or word.startswith("__") or re.match("_[A-Z]", word)
    return bool(is_spelt_so) and is_name(word) and word not in declared


def _wraps_a_type(
    before: list[str], arguments: list[str], after: list[str], declared: Container[str]
) -> bool:
    """In `K_API(int) run(int n)`, the macro gives the result's type."""
    is_function = after[1:2] == ["("] and is_name(after[0]) and after[0] not in declared
    return is_function and SPECIFIERS.issuperset(before) and bool(arguments) and arguments[0].isidentifier()


def _is_macro(
    before: list[str], word: str, has_arguments: bool, after: list[str], declared: Container[str]
) -> bool:
    previous, following = "".join(before[-1:]), "".join(after[:1])
    depth = before.count("(") - before.count(")")
    if (
        "::" in (previous, following)
        or following == "<"
        or (depth == 0 and "=" in before and "operator" not in before)
    ):
        return False
    if previous in TAGS or previous == "namespace":  # class K_API Tensor {
        return is_name(following) and depth == 0 and (after[-1] == "{" or previous == "class")
    if depth == 0 and _follows_parameters(before):  # void run() K_NOEXCEPT;
        return True
    if _ends_a_type(before):
        if is_name(following) or following == "operator":  # void K_CALL run(
            return True
        return is_name(previous) and _ends_a_type(before[:-1])  # int size K_GUARDED_BY(lock);
    if has_arguments:  # K_DEPRECATED("old") void run(); and K_NO_COPY(Tensor);
        return SPECIFIERS.issuperset(before) or (
            depth > 0 and previous in ("(", ",") and _has_own_type(after, declared)
        )
    if following in _STARTS_A_DECLARATION or (following == ";" and not before):
        return True
    # Of `HRESULT K_CALL run(`, the second is the macro.
    next_is_macro = _may_be_macro(following, declared) and ATTRIBUTE_NAME.search(following)
    return _has_own_type(after, declared) and (bool(ATTRIBUTE_NAME.search(word)) or not next_is_macro)


def _follows_parameters(before: list[str]) -> bool:
    ending = [
        word for word in before if word not in QUALIFIERS | {"&", "&&", "noexcept", "override", "final"}
    ]
    return ending[-1:] == [")"] and ending[0] != "decltype" and ":" not in before and "decltype" not in before


def _ends_a_type(before: list[str]) -> bool:
    last = next((word for word in reversed(before) if word not in QUALIFIERS), "")
    return last in BUILTIN_TYPES or last in ("*", "&", "&&", ">", ">>") or is_name(last)


def _has_own_type(words: list[str], declared: Container[str]) -> bool:
    """Tells whether these words are a whole declaration: a type and a name, a constructor or a conversion."""
    words = [word for word in words if word not in QUALIFIERS]
    if words[:1] == ["operator"]:
        return "".join(words[1:2]).isidentifier() and words[1] not in ("new", "delete")
    if words[:1] and words[0] in _STARTS_A_DECLARATION | {"decltype"}:
        return True
    index = 0
    while index < len(words) and is_name(words[index]):
        name, index = words[index], index + 1
        if words[index : index + 1] == ["<"]:
            index = after_angles(words, index) or len(words)
        following = "".join(words[index : index + 1])
        if following != "::":
            is_constructor = following == "(" and (
                name in declared or (ATTRIBUTE_NAME.search(name) and name.isupper())
            )
            return bool(is_constructor) or following in ("*", "&", "&&", "operator") or is_name(following)
        index += 1
    return False
