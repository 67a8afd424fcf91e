"""The words that say added, removed, deprecated or changed, and the headings and lead-ins made of them."""

import re
from functools import cache

from apidoc.config import LeadIns
from apidoc.model.changes import Verb

_VERBS: dict[Verb, str] = {
    "added": "added|add|adds|additions|addition of|new|introduced|introduce|新增|增加|添加",
    "removed": "removed|remove|removes|removals|removal of|deleted|delete|dropped|drop|移除|删除",
    "deprecated": "deprecated|deprecate|deprecates|deprecations|deprecation of|废弃|弃用",
    "changed": "changed|changes|change|modified|变更|修改|更改",
}
NOUNS = (
    r"(?:function|api|routine|method|interface|operation|operator|op|symbol|macro|type|typedef|enum"
    r"|enumerator|struct|constant|variable|call|entry point)s?\b|算子|接口|函数|类型|宏|枚举|结构体"
)
ONCE_DEPRECATED = r"(?:formerly|previously|long|already)[ -]deprecated\b|已(?:废弃|弃用)的"
# What may stand beside a verb without changing what it says.
_FILLER = (
    rf"(?>{NOUNS}|{ONCE_DEPRECATED}"
    r"|(?:the|an?|following|these|this|release|version|in|public|c|beta|experimental|unused|obsolete|old"
    r"|legacy|is|are|were|was|ha(?:s|ve) been|now|we|and|newly|features?|two|three|four|five|\d+)\b"
    r"|本版本|本次|(?:支持)?(?:以下|如下|下列)|特性|功能|公开|列表|[了的已被个和与及]"
    r"|[^\w,，(（\u4e00-\u9fff])"
)
_POINTS_BELOW = re.compile(r"following|以下|如下|下列", re.IGNORECASE)
_LONGEST_LEAD_IN = 300


class Grammar:
    def __init__(self, extra: LeadIns) -> None:
        self._verbs = {
            word.strip().lower(): verb
            for verb, words in _VERBS.items()
            for word in (*words.split("|"), *getattr(extra, verb))
            if word.strip()
        }
        any_verb = "|".join(
            re.escape(word) + (r"\b" if word[-1].isascii() and word[-1].isalnum() else "")
            for word in sorted(self._verbs, key=len, reverse=True)
        )
        flags = re.IGNORECASE | re.ASCII
        self._any_verb = re.compile(any_verb, flags)
        self.opening = re.compile(
            rf"{_FILLER}*?(?P<verb>{any_verb})(?P<more>(?:{_FILLER}|{any_verb})*+)", flags
        )
        """Matches "Added the new function " at the start of an entry."""
        auxiliary = r"(?:is|are|was|were|ha(?:s|ve) been|now|已被?|被|[:：(-])\s*+"
        self.closing = re.compile(rf"(?:{auxiliary})*+(?P<verb>{any_verb})(?<!s)(?P<more>.*)", flags)
        """Matches "has been removed" after an entry's subject."""

    def verb_in(self, found: re.Match[str]) -> Verb | None:
        return self._verbs.get(found["verb"].lower())

    def lead_in(self, text: str) -> Verb | None:
        """For "Added" or "As announced, removed the following functions:"; not for "Added support for:"."""
        if len(text) > _LONGEST_LEAD_IN or re.fullmatch(r"`++[^`]++`++[:：]?", text):
            return None  # the operator `add` is no verb
        clauses = [clause for clause in re.split(r"[,;，；。]|\. ", text) if _POINTS_BELOW.search(clause)]
        opening = self.opening.fullmatch(clauses[0] if len(clauses) == 1 else text)
        if opening is None:
            return None
        says_two_things = re.search(r"\band\b|[/&和与及]", opening["more"]) and any(
            self._verbs.get(other.lower()) != self.verb_in(opening)
            for other in self._any_verb.findall(opening["more"])
        )
        return None if says_two_things else self.verb_in(opening)


@cache
def grammar(extra: LeadIns) -> Grammar:
    return Grammar(extra)
