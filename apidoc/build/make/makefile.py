"""Reads a Makefile into variables and rules.

Every branch of a conditional is read. A variable takes the default build's value, but keeps the headers that
other branches list. Each line of a recipe is stored unexpanded, with the builds that reach it.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from apidoc.build import target
from apidoc.build.files import Files, absolute, relative
from apidoc.build.lazy import Joined, Lazy, forced, is_costly
from apidoc.build.make.expansion import MakeVariables, outside_references, split_arguments, stem_of
from apidoc.build.model import UNKNOWN, Origin, When, for_other_platform
from apidoc.build.names import HEADER_IN_TEXT, is_header

_DIRECTIVE = re.compile(
    r"(ifeq|ifneq|ifdef|ifndef|if|else|endif|define|[-s]?include)(?![\w.-])\s*+(?![:+?]?=)(.*)"
)
_MODIFIERS = re.compile(r"^(?:(?:export|override|private)\s+(?![:+?]?=))+")
_SPACED = " ".join
_LINE = re.compile(r"(?>[^\\\n]++|\\.?)*+\n?", re.DOTALL)
_COMMENT = re.compile(r"(?<!\\)#.*", re.DOTALL)


@dataclass
class MakeRule:
    """A target's prerequisites, and the unexpanded lines of its recipe."""

    listed: str | Lazy = ""
    """The expanded prerequisites, in which `%` stands for the stem."""
    recipe: list[tuple[str, Origin, When]] = field(default_factory=list)
    stem: str = ""

    @property
    def prerequisites(self) -> list[str]:
        return [word.replace("%", self.stem, 1) for word in forced(self.listed).split() if word != "|"]


class Makefile(MakeVariables):
    """One file that Make is started on, with those that it includes."""

    def __init__(self, files: Files, folder: str, substitutions: Mapping[str, str] | None = None) -> None:
        """`substitutions` are what configure puts for `@NAME@`, for a Makefile.in or Makefile.am."""
        super().__init__(
            files, folder, lambda text: self._read_text(text, self._origin.file, self._origin.line)
        )
        self.folder = folder
        self.rules: dict[str, list[MakeRule]] = defaultdict(list)
        self._patterns: list[str] = []
        """The targets of the pattern rules."""
        self.origins: dict[str, Origin] = {}
        """Where each variable is first set."""
        self._substitutions = substitutions
        self.variables.update((name, value.replace("$", "")) for name, value in (substitutions or {}).items())
        self._origin = Origin("", 0)
        self._branches: list[tuple[When, When]] = []
        """For each open conditional: when its current branch is taken, and when a later one can be."""
        self._open_rules: list[MakeRule] = []
        self._simple: set[str] = set()
        """The variables that `:=` set, to which `+=` adds an expanded text."""
        self._reading: list[str] = []

    @property
    def _when(self) -> When:
        return min((taken for taken, _ in self._branches), default=When.ALWAYS)

    def read(self, path: str) -> None:
        if path in self._reading or not self._files.exists(path):
            return
        text = self._files.text(path)
        if (values := self._substitutions) is not None:
            text = re.sub(r"@(\w+)@", lambda found: values.get(found[1], UNKNOWN)[:1000], text)
            here = posixpath.relpath(posixpath.dirname(path), self.folder)
            text = re.sub("%reldir%|%D%", lambda _: here, text)
        self.variables["MAKEFILE_LIST"] = f"{self.text('MAKEFILE_LIST')} {path}"
        self._reading.append(path)
        self._read_text(text, relative(path), 1)
        self._reading.pop()

    def _read_text(self, text: str, file: str, first_line: int) -> None:
        lines = _logical_lines(text, first_line)
        with self._files.nested():
            for number, line in lines:
                self._files.spend(len(line) * 4 + len(self._branches) * 20)
                self._origin = Origin(file, number)
                if line.startswith("\t") and self._open_rules:
                    self._files.spend(len(self._open_rules) * 20)
                    for rule in self._open_rules:
                        rule.recipe.append((line[1:], self._origin, self._when))
                elif line := _MODIFIERS.sub("", _COMMENT.sub("", line).strip()):
                    self._statement(line, lines)

    def _statement(self, line: str, lines: Iterator[tuple[int, str]]) -> None:
        directive = _DIRECTIVE.fullmatch(line)
        word, rest = directive.groups() if directive else ("", line)
        if word.startswith("if"):
            holds = self._condition(word, rest)
            self._branches.append((holds, holds.negated))
        elif word in ("else", "endif") and self._branches:
            _, remaining = self._branches.pop()
            if word == "else":
                chained = _DIRECTIVE.fullmatch(rest)
                holds = self._condition(*chained.groups()) if chained else When.ALWAYS
                self._branches.append((min(remaining, holds), min(remaining, holds.negated)))
        elif word == "define":
            body = []
            for _, inner in lines:
                if inner.strip().startswith("endef"):
                    break
                body.append(inner)
            self._assign(self.expand(rest).strip(" \t:+?="), "=", "\n".join(body))
        elif word.endswith("include"):
            for name in self.expand(rest).split() if self._when > When.NEVER else ():
                for path in self._files.glob(absolute(self.folder, name)):
                    self.read(path)
        else:
            self._assignment_or_rule(line)

    def _condition(self, word: str, text: str) -> When:
        if word in ("ifeq", "ifneq"):
            sides = (
                split_arguments(text[1:-1]) if text.startswith("(") else re.findall(r"[\"'](.*?)[\"']", text)
            )
            holds = len(set(map(self.known, sides))) == 1
            is_adjustable = not any(
                target.OTHER_SYSTEMS.fullmatch(side.strip().removesuffix("_NT")) for side in sides
            )
            when = When.of(holds, is_adjustable or holds)
        elif word == "if":  # Automake's, whose value configure decides
            name = text.lstrip("! ")
            when = When.NEVER if target.OTHER_SYSTEMS.search(name) else When.ON_REQUEST
            return when.negated if text.startswith("!") else when
        else:
            when = When.of(bool(self.text(self.expand(text).strip())), is_adjustable=True)
        return when.negated if word in ("ifneq", "ifndef") else when

    def _assignment_or_rule(self, line: str) -> None:
        self._open_rules = []
        at = next(outside_references(line, ":="), None)
        if at is None:
            self.expand(line)  # for its $(eval)
        elif sign := re.compile(r":{0,3}=").match(line, at):
            name = line[:at].rstrip("+?!")
            self._assign(self.expand(name).strip(), line[len(name) : sign.end()], line[sign.end() :].strip())
        else:
            self._rule(self.expand(line[:at]).split(), line[at:].lstrip(":"))

    def _assign(self, name: str, sign: str, value: str) -> None:
        earlier, when = self.variables.get(name), self._when
        self.origins.setdefault(name, self._origin)
        if sign == "!=":
            sign, value = ":=", f"$(shell {value})"
        if when == When.NEVER:
            headers = filter(is_header, value.split())
            sign, value = "+=", " ".join(map(for_other_platform, headers))
            if not value:
                return
        is_default, is_simple = when >= When.BY_DEFAULT, name in self._simple
        if sign.startswith(":") and is_simple and is_default and value.startswith(f"$({name}) "):
            sign, value = "+=", value.removeprefix(f"$({name}) ")
        text: str | Lazy = value
        if sign.startswith(":") or (sign == "+=" and is_simple):
            text = self.expand_later(value, lambda expanded: expanded.replace("$", "$$"))
        elif self._may_evaluate(value):
            self._evaluating.add(name)
        if earlier is None or (sign not in ("?=", "+=") and is_default and not self._branches):
            self._define(name, sign, text)
        elif sign == "+=":
            is_short = not is_costly(earlier) and not is_costly(text)
            joined = Joined([earlier, text], _SPACED, self._files.spend)
            self.variables[name] = f"{forced(earlier)} {forced(text)}" if is_short else joined
        elif self._branches:
            chosen = text if sign != "?=" and is_default else earlier
            either = Lazy(lambda: _with_both_headers(forced(earlier), forced(text), chosen), [earlier, text])
            self._define(name, sign if chosen is text else ":=" * is_simple, either)
            if not is_costly(earlier) and not is_costly(text):
                self.variables[name] = either.result()

    def _define(self, name: str, sign: str, text: str | Lazy) -> None:
        self.variables[name] = text
        (self._simple.add if sign.startswith(":") else self._simple.discard)(name)

    def _rule(self, targets: list[str], text: str) -> None:
        end = next(outside_references(text, ";"), len(text))
        if next(outside_references(text[:end], "="), None) is not None:
            return  # a variable for these targets alone
        colon = max(outside_references(text[:end], ":"), default=-1)
        pattern, listed = self.expand(text[: max(colon, 0)]).strip(), self.expand_later(text[colon + 1 : end])
        self._files.spend(len(targets) * 100)
        for name in targets:
            rule = MakeRule(listed, stem=stem_of(pattern, name) or "" if pattern else "%")
            if text[end + 1 :].strip():
                rule.recipe.append((text[end + 1 :], self._origin, self._when))
            if self._when > When.NEVER:
                if "%" in name and name != "%" and name not in self.rules:
                    self._patterns.append(name)
                self.rules[name].append(rule)
            self._open_rules.append(rule)

    def rules_for(self, name: str) -> list[MakeRule]:
        """Return a target's rules. A header with no recipe of its own takes the pattern rules that fit."""
        rules = self.rules.get(name, [])
        if any(rule.recipe for rule in rules) or not (is_header(name) or "install" in name):
            return rules
        self._files.spend(len(self._patterns) * 10)
        stems = ((pattern, stem_of(pattern, name)) for pattern in self._patterns)
        return rules + [
            MakeRule(rule.listed, rule.recipe, stem)
            for pattern, stem in stems
            if stem
            for rule in self.rules[pattern]
        ]


def _with_both_headers(earlier: str, later: str, chosen: str | Lazy) -> str | Lazy:
    """Return `chosen`, or both values if both list headers, so that no branch's headers are lost."""
    if not (HEADER_IN_TEXT.search(earlier) and HEADER_IN_TEXT.search(later)):
        return chosen
    return later if later.startswith(earlier) else f"{earlier} {later}"


def _logical_lines(text: str, number: int) -> Iterator[tuple[int, str]]:
    """Return each line with those that a backslash joins to it, and its number."""
    for line in _LINE.findall(text):
        yield number, line.replace("\\\n", " ").rstrip("\n")
        number += line.count("\n")
