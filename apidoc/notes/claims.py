"""What an entry says happened to the names that are its subject. Strict: a doubtful claim is none."""

import re
from functools import cache
from typing import NamedTuple

from apidoc.config import LeadIns
from apidoc.model import Verb
from apidoc.notes.abbreviations import SPELLING
from apidoc.notes.items import Item
from apidoc.notes.vocabulary import without_markup

_VERBS: dict[Verb, tuple[str, ...]] = {
    "added": (
        "added",
        "add",
        "adds",
        "additions",
        "addition of",
        "new",
        "introduced",
        "introduce",
        "新增",
        "增加",
        "添加",
    ),
    "removed": (
        *("removed", "remove", "removes", "removals", "removal of", "deleted", "delete", "dropped", "drop"),
        *("移除", "删除"),
    ),
    "deprecated": ("deprecated", "deprecate", "deprecates", "deprecations", "deprecation of", "废弃", "弃用"),
    "changed": ("changed", "changes", "change", "modified", "变更", "修改", "更改"),
}
# Words that may stand beside a verb or a name without changing what is said of it.
_NOUNS = (
    r"(?:function|api|routine|method|interface|operation|operator|op|symbol|macro|type|typedef|enum"
    r"|enumerator|struct|constant|variable|call|entry point)s?\b|算子|接口|函数|类型|宏"
)
_FILLER = (
    rf"(?:{_NOUNS}|(?:the|an?|following|these|this|release|version|in|public|c|beta|experimental|formerly|previously"
    r"|long|unused|obsolete|old|legacy|is|are|were|was|ha(?:s|ve) been|now|we|and|newly|features?)\b"
    r"|本版本|以下|如下|下列|了|的|已|[\s`:：.。]|[^\w\s,，(（])"
)
_BETWEEN_NAMES = re.compile(
    r"(?:\(\)|\([\w\s,*]*\)(?=`)|[`\s])*+(?:[,，、/&]|and\b|和|及|与|以及)(?:[\s`]|and\b)*+", re.ASCII
)
_AFTER_NAMES = re.compile(
    rf"(?:\(\)|\([\w\s,*]*\)(?=`)|[`\s])*+(?P<noun>(?:(?:{_NOUNS})\s*)*+)", re.IGNORECASE | re.ASCII
)
_ENDS_SUBJECT = re.compile(
    r"\Z|[:：;；,，。(（\[–—]|\.(?!\w)|-+\s"
    r"|(?:in favou?r of|from the (?:public )?api|which|that|because|since|by @)\b",
    re.IGNORECASE,
)
_LABEL = re.compile(r"\[[\w ,/-]{1,24}\]:?\s*|(?!\w+_\w)(?![a-z]+[A-Z])[\w ,/()-]{1,24}:\s+", re.ASCII)
_NO_CLAIMS_BELOW = re.compile(
    r"known (?:issue|problem|bug|limitation)|upcoming|future|planned|roadmap|已知|遗留|计划"
    r"|\A(?:fixes|other changes|问题修复|其他变更)\Z",
    re.IGNORECASE,
)
_OTHER_TOPIC = re.compile(
    r"\b(?:fix\w*|bugs?|resolved|improve\w*|optimi[sz]\w*|perf\w*|support\w*|tests?|doc\w*|examples?|samples?|bench\w*"
    r"|build|ci|cli|internal|to|for|from|on|use|instead)\b|修复|优化|支持|测试|文档|特性|问题|性能",
    re.IGNORECASE,
)


class Claim(NamedTuple):
    name: str
    verb: Verb | None
    """None for a name that is listed under no such word."""
    item: Item
    remark: str
    """What the entry goes on to say."""


class _Grammar(NamedTuple):
    verbs: dict[str, Verb]
    opening: re.Pattern[str]
    closing: re.Pattern[str]


@cache
def _grammar(extra: LeadIns) -> _Grammar:
    verbs = {word.lower(): verb for verb, words in _VERBS.items() for word in (*words, *getattr(extra, verb))}
    any_verb = "|".join(
        re.escape(word) + (r"\b" if word[-1:].isascii() and word[-1:].isalnum() else "")
        for word in sorted(filter(None, verbs), key=len, reverse=True)
    )
    flags = re.IGNORECASE | re.ASCII
    opening = re.compile(rf"{_FILLER}*?(?P<verb>{any_verb})(?P<more>(?:{any_verb}|{_FILLER})*+)", flags)
    auxiliary = r"(?:is|are|was|were|ha(?:s|ve) been|now|已被?|被|[:：(-])\s*"
    closing = re.compile(rf"(?:{auxiliary})*+(?P<verb>{any_verb})(?<!s)(?P<more>.*)", flags)
    return _Grammar(verbs, opening, closing)


class ClaimReader:
    def __init__(self, extra: LeadIns) -> None:
        self._grammar = _grammar(extra)
        self._lead_ins: dict[Item, Verb | None] = {}

    def claims(self, item: Item) -> list[Claim]:
        if item.form in ("literal", "heading") or any(
            _NO_CLAIMS_BELOW.search(outer.text) for outer in _ancestors(item)
        ):
            return []
        text = without_markup(item.text)[:2000]
        verb = self.verb_below(item.parent) if item.parent else None
        if not self._grammar.opening.match(text) and (label := _LABEL.match(text)):
            if _OTHER_TOPIC.search(label[0]):
                return []
            text = text[label.end() :]
        if opening := self._grammar.opening.match(text):
            verb, text = self._grammar.verbs[opening["verb"].lower()], text[opening.end() :]
        elif item.form == "paragraph" and item.parent and item.parent.form == "bullet":
            verb = None  # the explanation of an entry
        else:
            text = re.sub(r"\A(?:the |(?:formerly|previously) deprecated )", "", text, flags=re.IGNORECASE)
        names, rest, is_called_a_function = _subject(text)
        closing = self._grammar.closing.match(rest)
        is_aside = verb is not None and rest.startswith((":", "：", "(", "-"))
        if (
            closing
            and not opening
            and not is_aside
            and re.match(r"\s*(?:\Z|[^\w\s`]|and\b|in\b|as\b)", closing["more"])
        ):
            undone = re.match(r"\s*and (?:is )?(?:now )?removed", closing["more"])
            verb = "removed" if undone else self._grammar.verbs[closing["verb"].lower()]
            rest = ""
        elif not _ENDS_SUBJECT.match(rest) and not (
            is_called_a_function and re.match("(?:to|for) (?!the)", rest)
        ):
            return []  # "k_run support", "k_run's limit"
        remark = " ".join([rest, *(child.text for child in item.children[:3])]).strip(" .。")
        return [Claim(name, verb, item, remark) for name in names]

    def verb_below(self, item: Item) -> Verb | None:
        """What the entries under a heading or lead-in are said to be. The nearest such word decides."""
        if item not in self._lead_ins:
            text = without_markup(item.text)[:300]
            verb = self.own_verb(item)
            is_label = (
                len(text.split()) <= 4
                and not self._grammar.opening.match(text)
                and not _OTHER_TOPIC.search(text)
            )
            is_entry = bool(re.search(r"\w_\w|[a-z][A-Z].*[:：] *\w", text)) and bool(
                re.search(r"[:：(;] *\w", text)
            )
            if (
                verb is None
                and item.parent
                and (is_label or re.fullmatch(r"`+[^`]+`+:?", text))
                and not is_entry
            ):
                verb = self.verb_below(item.parent)
            self._lead_ins[item] = verb
        return self._lead_ins[item]

    def own_verb(self, item: Item) -> Verb | None:
        """For "Added" or "Removed the following functions:"; not for "Added support for:"."""
        opening = self._grammar.opening.fullmatch(without_markup(item.text)[:300])
        if opening is None:
            return None
        verb = self._grammar.verbs[opening["verb"].lower()]
        says_two_things = re.search(r"\band\b|[/&]", opening["more"]) and self._grammar.opening.search(
            opening["more"]
        )
        return None if says_two_things else verb


def _ancestors(item: Item) -> list[Item]:
    found = []
    while item.parent:
        item = item.parent
        found.append(item)
    return [outer for outer in found if len(outer.text) < 60]


def _subject(text: str) -> tuple[list[str], str, bool]:
    """The names that the text starts with, what follows them, and whether that calls them functions."""
    names: list[str] = []
    position = len(text) - len(text.lstrip("` "))
    while name := SPELLING.match(text, position):
        if names and not re.search(r"_|[a-z][A-Z]", name[0]) and text[name.start() - 1] != "`":
            break  # "k_old, use k_new"
        names.append(name[0])
        end = name.end()
        if not (separator := _BETWEEN_NAMES.match(text, end)):
            break
        position = separator.end()
    if not names:
        return [], text, False
    after = _AFTER_NAMES.match(text, end)
    assert after is not None
    return names, text[after.end() :], bool(after["noun"])
