"""The command `apidoc review`."""

import sys
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

import click

from apidoc.checks.engine import RULES
from apidoc.checks.report import group_lines
from apidoc.cli import console, options
from apidoc.cli.edits import report_edits
from apidoc.commands import decisions
from apidoc.commands.fix import fix_release
from apidoc.commands.request import Request, merge_base
from apidoc.commands.review import ReviewContext
from apidoc.errors import ApidocError
from apidoc.model.findings import Finding
from apidoc.project import Project
from apidoc.render.findings import FindingGroup, groups_of

_MISSING = "missing-from-notes"
_ON_AN_OMISSION = {
    "c": ("it is covered", "The notes cover this in other words."),
    "n": ("not worth a line", "Not worth a line in the notes."),
}
_ON_ANOTHER = {
    "c": ("it is correct as it is", "This is correct as it is."),
    "n": ("not worth mending", "Not worth mending."),
}
_COUNTED = {"w": "written", "c": "waived", "n": "waived", "i": "internal", "l": "left for later"}


@click.command()
@options.revisions_argument
@options.release_option
@click.option("--base", metavar="REF", help="Review only what is new since the merge base with REF.")
@click.option("--all", "every_release", is_flag=True, help="Review the findings of every release.")
@options.with_project
def review(
    project: Project, revisions: tuple[str, ...], release: str | None, base: str | None, every_release: bool
) -> None:
    """Go through the findings of `check`, and settle each with one key.

    \b
    Examples:
      apidoc review
      apidoc review --base origin/main
      apidoc review --all
    """
    old, new = options.old_and_new(revisions)
    if every_release and (revisions or base or release):
        raise click.UsageError("--all goes with no revision, --base or --release.")
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ApidocError(
            "review needs a terminal. To waive all findings without one, run: apidoc check --accept REASON"
        )
    dialogue = _Dialogue(project, old, new, release, base, every_release)
    try:
        dialogue.run()
    finally:
        if counts := ", ".join(f"{count} {word}" for word, count in dialogue.counts.items()):
            click.echo(f"\nFindings: {counts}.")


def _subject(finding: Finding) -> tuple[object, ...]:
    """Return the key of the findings that one decision settles, in whichever notes file they are."""
    release = None if RULES[finding.rule].lasts else finding.release
    return finding.rule, release, finding.symbol, finding.change, finding.fingerprint


def _is_misspelling(finding: Finding) -> bool:
    return finding.rule == "unknown-in-notes" and bool(finding.suggestion)


@dataclass
class _Dialogue:
    """Asks about each finding, and saves each answer at once, so that an interrupt loses nothing."""

    project: Project
    old: str | None
    new: str | None
    release: str | None
    base: str | None
    every_release: bool
    counts: Counter[str] = field(default_factory=Counter)
    _answered: set[tuple[object, ...]] = field(default_factory=set)
    _internal: set[str] = field(default_factory=set)
    _shown: tuple[str | None, ReviewContext] | None = None

    def run(self) -> None:
        findings = self._findings()
        if not findings:
            click.echo("There are no findings to review.")
            return
        with self.project.opened() as library:
            name, _ = decisions.settings_file(library.workspace)
        click.echo(f"Each decision is saved at once, in {name} or the notes.")
        # An entry or an internal name can settle other findings, or bring some to light.
        while self._go_through(findings):
            findings = self._findings()

    def _findings(self) -> list[Finding]:
        if self.every_release:
            result = self.project.check_all()
        else:
            result = self.project.check(self.old, self.new, release=self.release, base=self.base)
        for label in (each.new for each in result.releases if each.changes is None):
            console.notify(f"{label} could not be checked. `apidoc check --all` says why.")
        return self._open(decisions.decidable(result.findings))

    def _open(self, findings: Sequence[Finding]) -> list[Finding]:
        return [f for f in findings if _subject(f) not in self._answered and f.symbol not in self._internal]

    def _go_through(self, findings: Sequence[Finding]) -> bool:
        """Ask about each group, and return whether the check has to run again."""
        waiting, is_stale, apart = deque(groups_of(findings)), False, 0
        while waiting:
            group, apart = waiting.popleft(), max(apart - 1, 0)
            if not (members := self._open(group.findings)):
                continue
            left = sum(bool(self._open(each.findings[:1])) for each in waiting)
            key = self._settle(FindingGroup(members, group.also_at), findings, left)
            if key == "q":
                return False
            if key == "s":
                waiting.extendleft(FindingGroup([each], group.also_at) for each in reversed(members))
                apart = len(members) + 1
                continue
            self._answered.update(map(_subject, members))
            self.counts[_COUNTED[key]] += len(members)
            is_stale = is_stale or key in "wi"
            if is_stale and apart <= 1 and not self.every_release:
                break
        return is_stale

    def _settle(self, group: FindingGroup, findings: Sequence[Finding], left: int) -> str:
        """Show a group, carry out the answer, and return its key."""
        context, members = self._context(group.first), group.findings
        names = context.declared(members)
        console.emit_lines([[], *group_lines(group, self.every_release), *context.lines(members)], None)
        waivers = _ON_AN_OMISSION if group.first.rule == _MISSING else _ON_ANOTHER
        choices = {
            **({"w": "write the entry"} if group.first.rule == _MISSING else {}),
            **({"w": "write the right name"} if all(map(_is_misspelling, members)) else {}),
            **{key: label for key, (label, _) in waivers.items()},
            **({"i": "internal"} if {each.symbol for each in members} == set(names) else {}),
            "l": "later",
            **({"s": "symbol by symbol"} if members[1:] else {}),
            "q": "quit",
        }
        if group.first.is_read_only:
            choices.pop("w", None)
        while (key := _ask(choices, left)) == "w" and not self._write(members, findings):
            del choices["w"]
        if key in waivers or key == "i":
            with self.project.opened() as library:
                if key == "i":
                    decisions.mark_internal(library.workspace, names)
                    self._internal.update(names)
                else:
                    decisions.waive(library.workspace, members, waivers[key][1])
        return key

    def _write(self, members: Sequence[Finding], findings: Sequence[Finding]) -> bool:
        subjects = set(map(_subject, members))
        only = [finding for finding in findings if _subject(finding) in subjects]
        new = members[0].release if self.every_release else self.new
        try:
            with self.project.opened() as library:
                edits = fix_release(library, self.old, new, self.release, self.base, False, asked=only)
        except ApidocError as error:
            console.notify(str(error))
            return False
        report_edits(edits, False, None)
        self._shown = None
        return bool(edits)

    def _context(self, finding: Finding) -> ReviewContext:
        if self._shown is None or self._shown[0] != finding.release:
            new = finding.release if self.every_release else self.new
            with self.project.opened() as library:
                fork = self.base and merge_base(library.workspace, Request(self.base, new=new)).commit
                span = library.range(self.old, new, self.release, fork)
                self._shown = finding.release, ReviewContext(library.release_over(span))
        return self._shown[1]


def _ask(choices: dict[str, str], left: int) -> str:
    menu = "  ".join(f"[{key}] {label}" for key, label in choices.items())
    click.echo(f"{menu}\n{left} more after this. Your choice? ", nl=False)
    key = ""
    while key not in choices:
        try:
            key = click.getchar().lower().strip() if sys.stdin.isatty() else "q"
        except EOFError:
            key = "q"
    click.echo(choices[key])
    return key
