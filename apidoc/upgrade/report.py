"""Shows an upgrade guide as text through a template, as JSON, and as findings for CI."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from apidoc.changes.as_json import change_row
from apidoc.changes.wording import Words
from apidoc.headers.advice import only_names
from apidoc.model.changes import NotCompared
from apidoc.model.findings import CheckedRelease, CheckResult, Finding
from apidoc.model.symbols import unqualified
from apidoc.render.as_json import document
from apidoc.render.escaping import FileMarkup
from apidoc.render.templating import render
from apidoc.upgrade.model import CallerUse, NetChange, Upgrade
from apidoc.writing.entries import renaming
from apidoc.writing.markup import signatures
from apidoc.writing.short_names import short_forms
from apidoc.writing.view import break_counts

_USE_FIELDS = ("name", "file", "line", "change", "breaking", "release", "replacement")
_PARTS = ("breaking", "may_break", "deprecated", "changed", "added")
_USE_PARTS = {True: "uses_breaking", None: "uses_possible", False: "uses_other"}


class GuideEntry(NamedTuple):
    """One list item of the guide, escaped for its markup."""

    text: str
    code: Sequence[str] = ()
    """The declarations before and after."""
    children: Sequence["GuideEntry"] = ()


class GuidePart(NamedTuple):
    """A titled list of the guide."""

    title: str
    entries: list[GuideEntry]


class UseRule(NamedTuple):
    """Explains a kind of use to a CI service, as a rule of `check` does."""

    summary: str
    explanation: str


USE_RULES = {
    "breaking-use": UseRule(
        "This line does not compile against the newer release.", "Rewrite it as the message says."
    ),
    "possible-use": UseRule(
        "This line may not compile against the newer release.", "Only a compiler can settle it."
    ),
    "changed-use": UseRule(
        "This line compiles, but what it uses changed or is deprecated.", "Build it again."
    ),
}


def guide_text(
    guide: Upgrade,
    markup: FileMarkup,
    language: str,
    own: Mapping[str, str] | None = None,
    *,
    title: bool = True,
) -> str:
    words = Words(markup, language)
    parts = [*_use_parts(guide, words), *_change_parts(guide, words)]
    text = render(
        "upgrade",
        markup,
        language,
        own,
        title=words.say("upgrade_title", old=words.text(guide.old), new=words.text(guide.new))
        if title
        else "",
        summary=words.join(list(_summary(guide, words))),
        parts=[part for part in parts if part.entries],
    )
    return text.strip("\n") + "\n"


def _summary(guide: Upgrade, words: Words) -> Iterator[str]:
    say = words.say
    if counts := words.counts(guide.changes):
        yield say("upgrade_counts", counts=counts)
    yield from (breaks := break_counts(guide.changes, words))
    may_break = any(change.breaking is not False and not change.routine for change in guide.changes)
    if not (breaks or may_break or guide.not_compared or _dropped(guide, words)):
        yield say("summary_compatible")
    if guide.not_compared:
        yield say("upgrade_incomplete")
    if guide.uses is not None:
        count = sum(bool(use.breaking) for use in guide.uses)
        yield say("upgrade_uses_break" if count else "upgrade_no_use_breaks", n=count)
    if guide.lowest:
        yield say("upgrade_lowest", release=words.text(guide.lowest))


def _use_parts(guide: Upgrade, words: Words) -> Iterator[GuidePart]:
    for breaking, key in _USE_PARTS.items():
        uses = (use for use in guide.uses or () if use.breaking is breaking)
        entries = [
            GuideEntry(words.code(f"{use.file}:{use.line}") + words.say("colon") + _use_sentence(use, words))
            for use in uses
        ]
        yield GuidePart(words.say(f"upgrade_{key}"), entries)


def _use_sentence(use: CallerUse, words: Words) -> str:
    if isinstance(use.cause, NotCompared):
        return words.say(
            "upgrade_use_not_compared", name=words.code(use.name), reason=words.text(use.cause.reason)
        )
    sentences = _sentences([use.cause], words)
    return words.join([*sentences, words.say("upgrade_fixable")] if use.is_fixable else sentences)


def _change_parts(guide: Upgrade, words: Words) -> Iterator[GuidePart]:
    entries: dict[str, list[GuideEntry]] = {part: [] for part in _PARTS}
    for feature, changes in guide.features:
        for part in dict.fromkeys(map(_part_of, changes)):
            entries[part].append(_feature_entry(feature, [c for c in changes if _part_of(c) == part], words))
    parts = [GuidePart(words.say(f"upgrade_{part}"), listed) for part, listed in entries.items()]
    unread = (
        words.code(part.name or f"{part.file}:{part.line}") + words.say("colon") + words.text(part.reason)
        for part in guide.not_compared
    )
    yield parts[0]
    yield GuidePart(words.say("upgrade_dropped"), [GuideEntry(words.text(s)) for s in _dropped(guide, words)])
    yield parts[1]
    yield GuidePart(words.say("upgrade_not_compared"), list(map(GuideEntry, unread)))
    yield from parts[2:]


def _part_of(change: NetChange) -> str:
    return {True: "breaking", None: "may_break", False: change.change}[change.breaking]


def _dropped(guide: Upgrade, words: Words) -> list[str]:
    if guide.coverage is None:
        return []
    from apidoc.coverage.report.notes import loss_sentences

    return loss_sentences(guide.coverage, words.language, guide.changes)


def _feature_entry(feature: str, changes: Sequence[NetChange], words: Words) -> GuideEntry:
    """Return a feature's entry. Like changes share a line, as do variants that differ only in types."""
    alike: dict[object, list[NetChange]] = {}
    for change in changes:
        alike.setdefault(_what_is_said(change, words), []).append(change)
    for same in alike.values():
        if len({change.family for change in same}) == 1:
            same.sort(key=lambda change: change.symbol.line)
    entries = [
        GuideEntry(words.join(_sentences(same, words)), _declarations(same[0], words))
        for same in alike.values()
    ]
    return entries[0] if len(entries) == 1 else GuideEntry(words.text(feature), children=entries)


def _what_is_said(change: NetChange, words: Words) -> object:
    code, replacement = _declarations(change, words), change.replacement
    advice = "" if replacement and only_names(change.advice, change.name, replacement) else change.advice
    common = change.release, change.change, change.experimental, change.breaks, advice
    if change.family and not change.signature and (change.details or renaming(change)):
        kinds = tuple((detail.what, detail.name) for detail in change.details)
        return *common, change.family, kinds, bool(code), bool(replacement)
    return *common, replacement, code, change.details


def _listed(names: Sequence[str], words: Words) -> str:
    return words.listed(map(words.code, short_forms(names)))


def _sentences(changes: Sequence[NetChange], words: Words) -> list[str]:
    change, say = changes[0], words.say
    likewise = [each.name for each in changes if each.details != change.details]
    replacements = [each.replacement for each in changes if each.replacement]
    changes = [each for each in changes if each.details == change.details]
    names = _listed([each.name + each.signature for each in changes], words)
    fact = partial(say, names=names, n=len(changes), verb=say(f"verb_{change.change}"))
    sentences = [
        fact("upgrade_fact_in", release=words.text(change.release))
        if change.release
        else fact("upgrade_fact")
    ]
    sentences += map(words.detail, change.details)
    sentences += [say("likewise", names=_listed(likewise, words))] if likewise else []
    sentences += words.harm(change) if change.change == "changed" or change.experimental else ()
    replacement = change.replacement or ""
    says_more = change.advice and not (replacement and only_names(change.advice, change.name, replacement))
    if replacement and not (says_more and unqualified(replacement) in change.advice):
        if replacement.replace("::", "").isidentifier():
            sentences.append(say("use_instead", name=_listed(replacements, words)))
        else:
            sentences.append(say("upgrade_instead", text=words.text(replacement.rstrip(".。"))))
    if says_more:
        sentences.append(say("upgrade_advice", text=words.prose(change.advice)))
    return sentences


def _declarations(change: NetChange, words: Words) -> tuple[str, ...]:
    if change.change == "changed":
        return tuple(signatures(words, change))
    return () if change.is_alike else tuple(signatures(words, replace(change, new=change.successor)))


def guide_json(guide: Upgrade) -> str:
    changes = [change_row(c) | {"release": c.release, "advice": c.advice or None} for c in guide.changes]
    uses = [{field: getattr(use, field) for field in _USE_FIELDS} for use in guide.uses or ()]
    return document(
        guide.diagnostics,
        old=guide.old,
        new=guide.new,
        changes=changes,
        dropped=_dropped(guide, Words()),
        not_compared=guide.not_compared,
        uses=uses,
        lowest=guide.lowest,
    )


def as_findings(guide: Upgrade) -> CheckResult:
    """Return each use as a finding, from which the formats for CI are made."""
    rules = dict(zip((True, None, False), USE_RULES, strict=True))
    findings = [
        Finding(
            rule=rules[use.breaking],
            severity="error" if use.breaking else "warning",
            symbol=use.name,
            change=use.change,
            release=use.release,
            file=use.file,
            line=use.line,
            message=_use_sentence(use, Words()),
        )
        for use in guide.uses or ()
    ]
    return CheckResult(tuple(findings), (CheckedRelease(guide.old, guide.new, len(guide.changes)),))
