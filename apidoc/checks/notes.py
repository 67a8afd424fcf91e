"""Rules that hold the hand-written notes against the headers."""

import re
from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.checks.rule import rule
from apidoc.checks.subject import Subject, about
from apidoc.headers.source import IDENTIFIER
from apidoc.model import LINKED_KINDS, Api, Change, Finding, Symbol
from apidoc.notes.claims import Claim
from apidoc.notes.document import ReleaseNotes
from apidoc.notes.items import Item
from apidoc.notes.vocabulary import without_markup

# Under "Added", "`k_run`: now takes float16" is about a feature of k_run.
_ABOUT_A_FEATURE = re.compile(
    r"\b(?:support\w*|now|new|add\w*|accept\w*|options?|param\w*|arguments?|flags?|modes?)\b|支持|新增|增加|参数",
    re.IGNORECASE,
)


@rule("missing-from-notes", None, needs="notes")
def missing_from_notes(subject: Subject) -> Iterator[Finding]:
    """A change to the API is not mentioned in its release's section.

    An error for functions, variables and whatever breaks callers; otherwise a warning. Types, enumerators
    and macros that come or go with a function need no mention, nor do version macros. It does not run for
    a first release. Name the symbol anywhere in the section, or let `apidoc check --fix` add it.
    """
    for notes in subject.notes if subject.previous else ():
        section = f"the section for {subject.release}" if subject.release else 'the "Unreleased" section'
        for change in _unmentioned(subject, notes):
            remedy = f"{'List it there' if notes.sections else 'Write it'}, or run `apidoc check --fix`."
            problem = f"is not in {section}" if notes.sections else f"{section} is missing"
            message = f"{change.name} was {change.change} since {subject.previous}, and {problem}. {remedy}"
            if notes.sections:
                cause = f"{change.change.title()}, but not in {section}. {remedy.replace(' it ', ' each ')}"
            else:
                cause = f"The API changed, and {problem}. {remedy}"
            yield replace(
                about(change, message, cause),
                severity="error" if change.kind in LINKED_KINDS or change.breaking else "warning",
                file=notes.path,
                line=notes.line,
            )


def _unmentioned(subject: Subject, notes: ReleaseNotes) -> Iterator[Change]:
    notable = [change for change in subject.changes if not (change.routine or change.follows)]
    if not notable:
        return
    by_group = notes.file.settings.lists == "groups"
    mentioned = {name for item in notes.items for name in subject.vocabulary.mentioned(item, by_group)}
    # A misspelt name is one fault, which unknown-in-notes reports.
    mentioned |= {
        f.suggestion for f in _unknown_names(subject, notes) if f.suggestion and f.severity == "error"
    }
    for change in notable:
        if change.name not in mentioned and change.symbol.parent not in mentioned:
            yield change


@rule("wrong-in-notes", "error", needs="notes")
def wrong_in_notes(subject: Subject) -> Iterator[Finding]:
    """The notes say that a symbol was added, removed or deprecated, and the headers disagree.

    Only the subject of an entry is a claim: "Removed X, use Y" says nothing of Y. Move the entry to the
    right list, or make the header agree with it.
    """
    old, new = _by_name(subject.old), _by_name(subject.new)
    changed = {change.name for change in subject.changes if change.change == "changed"}
    for notes in subject.notes:
        verbs = defaultdict(set)
        for claim in notes.claims:
            verbs[claim.name].add(claim.verb)
        for claim in notes.claims:
            symbol = new.get(claim.name) or old.get(claim.name)
            fact = symbol and _contradiction(claim, old.get(claim.name), new.get(claim.name), subject)
            if symbol is None or not fact:
                continue
            was_replaced = claim.name in changed and verbs[claim.name] >= {"added", "removed"}
            is_about_a_part = claim.remark and (
                claim.name in changed or (claim.verb == "added" and _ABOUT_A_FEATURE.search(claim.remark))
            )
            # Between two tags, one section may deprecate what a later one removes.
            went_in_steps = (
                claim.verb == "deprecated" and "removed" in verbs[claim.name] and claim.name not in new
            )
            if was_replaced or went_in_steps or (is_about_a_part and claim.name in old and claim.name in new):
                continue
            if _holds_before_backports(claim, new.get(claim.name), subject):
                continue
            yield Finding(
                symbol=claim.name,
                kind=symbol.kind,
                change=claim.verb,
                file=notes.path,
                line=claim.item.line,
                message=f"{claim.name} is listed as {claim.verb}, but {fact}",
                cause=f"Listed as {claim.verb}, but {fact}",
            )


def _by_name(api: Api) -> dict[str, Symbol]:
    return {symbol.name: symbol for symbol in api.symbols}


def _contradiction(claim: Claim, old: Symbol | None, new: Symbol | None, subject: Subject) -> str | None:
    if claim.verb in ("added", "deprecated") and new is None:
        return "it was removed. List it as removed."
    if claim.verb == "added" and old and new and old.profiles == new.profiles:
        return f"{subject.previous} had it already. Reword or delete the entry."
    if claim.verb == "removed" and new and new.deprecated:
        return "the headers only deprecate it. List it as deprecated, or remove its declaration."
    if claim.verb == "removed" and new and not (old and new.profiles and not old.profiles):
        return "the headers still declare it. Delete the entry, or remove its declaration."
    if claim.verb == "deprecated" and new and not new.deprecated:
        return "the headers do not mark it so. Add @deprecated to its comment, or delete the entry."
    return None


def _holds_before_backports(claim: Claim, new: Symbol | None, subject: Subject) -> bool:
    """What 1.2.0 added is still news there after it was backported to 1.1.1."""
    if claim.verb != "added" or new is None or (earlier := subject.before_backports()) is None:
        return False
    return all(symbol.name != claim.name for symbol in earlier.symbols)


@rule("unknown-in-notes", None, needs="notes")
def unknown_in_notes(subject: Subject) -> Iterator[Finding]:
    """The notes list a name that looks like this API's, and that neither release has.

    An error in a list of additions, removals or deprecations; otherwise a warning. In running text, and for
    names in capitals, which are often build options, it fires only on a near miss of a real name. Correct
    the spelling, or waive it if the name is right and lives outside the public headers.
    """
    for notes in subject.notes:
        yield from _unknown_names(subject, notes)


def _unknown_names(subject: Subject, notes: ReleaseNotes) -> Iterator[Finding]:
    vocabulary = subject.vocabulary
    changed = {change.name for change in subject.changes}
    claims: dict[Item, dict[str, Claim]] = defaultdict(dict)
    verbs = defaultdict(set)
    for claim in notes.claims:
        claims[claim.item][claim.name] = claim
        verbs[claim.name].add(claim.verb)
    found: dict[str, Finding] = {}
    for item in (item for item in notes.items if item.form != "literal"):
        text = without_markup(item.text)
        for match in IDENTIFIER.finditer(text):
            name, listed = match[0], claims[item].get(match[0])
            is_part = re.match(r"[-*{(/]\w|\.\w|[*{]", text[match.end() : match.end() + 2]) and not listed
            if is_part or verbs[name] >= {"added", "removed"} or not vocabulary.is_unknown(name):
                continue
            nearest = vocabulary.nearest(name, changed)
            if nearest is None and (listed is None or name.isupper()):
                continue
            is_claim = listed is not None and listed.verb in ("added", "removed", "deprecated")
            advice = f"Did you mean {nearest}?" if nearest else "Correct the name, or delete the entry."
            if name not in found or (is_claim and found[name].severity == "warning"):
                found[name] = Finding(
                    severity="error" if is_claim else "warning",
                    symbol=name,
                    change=listed.verb if listed else None,
                    file=notes.path,
                    line=item.line,
                    message=f"{name} is in the headers of neither release. {advice}",
                    suggestion=nearest,
                )
    yield from found.values()
