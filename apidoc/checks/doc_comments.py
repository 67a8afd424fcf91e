"""Rules on the doc comments of new and changed API. Older faults are not reported."""

import re
from collections.abc import Iterator

from apidoc.changes.names import squashed
from apidoc.checks.rule import about, rule
from apidoc.comments import parse_doc
from apidoc.comments.sections import SYNONYMS
from apidoc.comments.tree import Link
from apidoc.model.findings import Finding
from apidoc.model.symbols import FUNCTION_KINDS, LINKED_KINDS, Symbol
from apidoc.release.release import Release
from apidoc.sources.releases import parse_version


@rule("undocumented", "warning")
def undocumented(release: Release) -> Iterator[Finding]:
    """A new or changed function or variable has no comment.

    Any comment right above the declaration counts, and so does one that it shares through `@{ ... @}`.
    The rule applies only to a project that documents at least half of its functions in the headers.
    """
    linked = [symbol for symbol in release.old.symbols or release.new.symbols if _needs_comment(symbol)]
    if 2 * sum(bool(symbol.doc) for symbol in linked) < len(linked):
        return
    remedy = "Write a comment above the declaration."
    for change in release.new_or_changed:
        if _needs_comment(change.symbol) and not change.symbol.doc:
            yield about(change, f"{change.name} is not documented. {remedy}", f"Not documented. {remedy}")


def _needs_comment(symbol: Symbol) -> bool:
    """Tell whether the symbol needs a comment. Special members need none; overrides inherit one."""
    if symbol.cpp and (symbol.cpp.special or not symbol.cpp.specifiers.isdisjoint(("overrides", "using"))):
        return False
    return symbol.kind in (*LINKED_KINDS, "method")


@rule("param-mismatch", "warning")
def param_mismatch(release: Release) -> Iterator[Finding]:
    """The `@param` entries of a new or changed function do not match its parameters.

    A comment with no `@param` at all is not held to this.
    """
    for change in release.new_or_changed:
        declared = [param.name for param in change.symbol.params or ()]
        documented = [name for name in parse_doc(change.symbol.doc).parameters if "..." not in name]
        if (
            change.kind not in FUNCTION_KINDS
            or change.symbol.params is None
            or not (documented and all(declared))
        ):
            continue
        absent = [name for name in declared if name not in documented]
        surplus = [name for name in documented if name not in declared and name != "void"]
        if "..." in change.symbol.declaration:
            surplus = []  # they may name what the caller passes for the dots
        problems = [f"add @param for {', '.join(absent)}"] if absent else []
        problems += [f"correct or delete @param {', '.join(surplus)}"] if surplus else []
        if problems:
            mismatch = f"does not match the parameters: {'; '.join(problems)}."
            yield about(change, f"The comment of {change.name} {mismatch}", f"The comment {mismatch}")


@rule("dead-reference", "warning")
def dead_reference(release: Release) -> Iterator[Finding]:
    """A comment links (`::name`, `#name`, `@ref name`) to a symbol that the API lacks.

    It looks at the comments of new and changed symbols, and at every link to a symbol that this release
    removed.
    """
    fresh = {change.symbol.id: change.change for change in release.new_or_changed}
    removed = {change.name for change in release.changes if change.change == "removed"}
    removed -= {symbol.name for symbol in release.new.symbols}
    # A typedef and its struct, or the functions of one `@{ ... @}`, share a comment.
    comments = {(s.file, s.doc): s for s in release.new.symbols[::-1] if removed or s.id in fresh}
    for symbol in comments.values():
        if symbol.id not in fresh and removed.isdisjoint(re.findall(r"\w+", symbol.doc)):
            continue
        for name, link in {link.name: link for link in parse_doc(symbol.doc).links}.items():
            if name in removed or (symbol.id in fresh and _is_dead(link, release)):
                nearest = None if name in removed else release.vocabulary.nearest(name)
                remedy = f"Did you mean {nearest}?" if nearest else "Fix the link."
                yield Finding(
                    symbol=symbol.name,
                    kind=symbol.kind,
                    change=fresh.get(symbol.id),
                    file=symbol.file,
                    line=symbol.line,
                    message=f"The comment of {symbol.name} links to {name}, which the API lacks. {remedy}",
                    cause=f"These comments link to {name}, which the API lacks. {remedy}",
                    suggestion=nearest,
                )


def _is_dead(link: Link, release: Release) -> bool:
    """Tell whether a link's target is unknown. `@ref` may name a page or group, so it needs a near miss."""
    vocabulary = release.vocabulary
    is_unknown = link.name.isidentifier() and vocabulary.is_unknown(link.name)
    return is_unknown and (link.mark != "ref" or bool(vocabulary.nearest(link.name)))


@rule("missing-doc-section", "warning", needs="required_sections")
def missing_doc_section(release: Release) -> Iterator[Finding]:
    """The comment of a new or changed function lacks a section that the settings require.

    `docs.required_sections` lists `@par` titles such as "Data Type", or commands such as "return" and
    "since".
    """
    for change in release.new_or_changed:
        if change.kind not in FUNCTION_KINDS or not (change.symbol.doc and _needs_comment(change.symbol)):
            continue
        doc = parse_doc(change.symbol.doc)
        present = {squashed(name) for section in doc.sections for name in (section.title, section.kind)}
        present |= {"brief"} if doc.brief() else set()
        present |= {"return"} if "retval" in present or change.symbol.returns == "" else set()
        required = (re.sub(r"\A[@\\](?:par\s+)?", "", title) for title in release.required_sections)
        if absent := ", ".join(title for title in required if not _is_among(squashed(title), present)):
            problem = f"lacks a required section. Add: {absent}."
            yield about(change, f"The comment of {change.name} {problem}", f"The comment {problem}")


def _is_among(title: str, present: set[str]) -> bool:
    return title in present or SYNONYMS.get(title) in present


@rule("wrong-since", "warning")
def wrong_since(release: Release) -> Iterator[Finding]:
    """The `@since` of a new symbol names a release that did not bring it.

    This often comes from copying a neighbour's comment.
    """
    for change in release.changes:
        if change.change != "added" or release.span.floor is None or "since" not in change.symbol.doc.lower():
            continue
        sections = parse_doc(change.symbol.doc).of_kind("since")
        stated = re.search(r"\d+(?:\.\d+)+", sections[0].text) if sections else None
        since = parse_version(stated[0]) if stated else None
        latest = parse_version(release.version.base_version) if release.version else None
        if since and (since <= release.span.floor or (latest and since > latest)):
            truth = f"it is new in {release.name}" if release.name else f"{release.previous} lacks it"
            problem = f"@since {since}, but {truth}. Correct it."
            yield about(
                change, f"{change.name} says {problem}", f"Says {problem}", str(latest) if latest else None
            )
