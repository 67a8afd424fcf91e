"""Recognises the comments that describe no declaration: banners, licences and notes for tools.

A banner is a title in a ruled line, or a short noun phrase that names a category, has a frame, or heads
several declarations. A phrase that fits the first declaration's name and not the next one's is no banner.
"""

import re
from functools import lru_cache

from apidoc.comments.words import WORDS

_FOR_DEVELOPERS = re.compile(r"\s*(?:clang-format|NOLINT|IWYU|TODO|FIXME|XXX|HACK)")
_RULED_LINE = re.compile(r"\A/[/*!\s]*?[*/=#~-]{3,} *\w[^\n.@\\]*?[*/=#~-]{3,}[\s*/]*\Z")
_FRAME = re.compile(r"[*/=#~_+-]{4,}")
_TITLE = re.compile(r"[\s*/=#~_+-]*+(?P<words>\w[^\n@\\]{0,80}?)[\s*/=#~_+:-]*", re.ASCII)
_DESCRIBES_A_CALL = re.compile(r"[@\\](?:param|returns?)\b")
_LONGEST_BANNER = 500
_MOST_WORDS = 7
_STEM = 3


def is_aside(text: str) -> bool:
    """Tell whether a comment is a file's legal notice, or is meant for a tool or the library's developers."""
    opening = text[:800]
    may_be_legal = "opyright" in opening or "COPYRIGHT" in opening or "SPDX" in opening or "版权" in opening
    is_legal = (
        may_be_legal and WORDS.pattern("licence").search(opening) and not _DESCRIBES_A_CALL.search(text)
    )
    return bool(is_legal or _FOR_DEVELOPERS.match(text))


def is_banner(raw: str, text: str, is_doc_style: bool, declared: str, following: str) -> bool:
    """Tell whether a comment is the title of a part of a header, such as `/* Query functions */`.

    `declared` is the start of the declaration below it. `following` is the line after that declaration, if
    it holds another that has no comment.
    """
    if len(raw) > _LONGEST_BANNER or (is_doc_style and not (following or _FRAME.search(raw))):
        return False
    if _RULED_LINE.match(raw) and (not is_doc_style or _FRAME.search(raw)):
        return True
    title, phrase = _title_in(text)
    if not title or _singles_out(phrase, declared, following):
        return False
    if WORDS.pattern("category").fullmatch(phrase[-1]) or WORDS.pattern("category").fullmatch(phrase[0]):
        return True
    return not title.endswith(".") and bool(_FRAME.search(raw) or (following and not is_doc_style))


@lru_cache(maxsize=4096)  # most comments recur, in the header and in the next release
def _title_in(text: str) -> tuple[str, list[str]]:
    """Return the noun phrase that a comment consists of, or "", and its words."""
    title = found["words"] if (found := _TITLE.fullmatch(text)) else ""
    phrase = re.findall(r"[\w']+", title)
    return title if title and _is_noun_phrase(phrase) else "", phrase


def _is_noun_phrase(phrase: list[str]) -> bool:
    if len(phrase) > _MOST_WORDS:
        return False
    if WORDS.pattern("category").fullmatch(phrase[0]):  # "Functions for the cache"
        return True
    is_third_person = len(phrase) > 1 and re.search(r"[^su]s\Z", phrase[0]) and phrase[1] != "and"
    starts_with_verb = is_third_person or WORDS.pattern("verb", "{}s?").fullmatch(phrase[0])
    return not starts_with_verb and not any(map(WORDS.pattern("determiner").fullmatch, phrase))


def _singles_out(phrase: list[str], declared: str, following: str) -> bool:
    """Tell whether the declaration's name has a word of the comment that the next declaration lacks."""
    if not following:
        return False
    stems = [word[:_STEM].lower() for word in phrase if len(word) >= _STEM]
    name = "".join(re.findall(r"\w+", declared.partition("(")[0])[-1:]) if "(" in declared else declared
    return any(stem in name.lower() and stem not in following.lower() for stem in stems)
