"""Records what build rules install and write, and traces each installed header to its source.

Once all rules are read, each installed path is followed back through copies and templates to a file of the
tree, or else to a header of the same name. One with no source counts as generated.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from itertools import accumulate, takewhile
from typing import NamedTuple

from apidoc import limits
from apidoc.build import target
from apidoc.build.files import BINARY, SOURCE, Files, absolute, relative
from apidoc.build.ingredients import Ingredients
from apidoc.build.model import (
    OTHER_PLATFORM,
    UNKNOWN,
    Build,
    Destination,
    Generated,
    Installed,
    Origin,
    SharedLibrary,
    Template,
    When,
)
from apidoc.build.names import FOREIGN, TEMPLATE_SUFFIXES, generated_name, is_header

_VARIABLE = re.compile(r"@(\w+)@|\$\{([\w.-]+)\}|#[ \t]*(?:cmakedefine(?:01)?|mesondefine|undef)[ \t]+(\w+)")
_NOT_FOR_HEADERS = re.compile(
    r"\b(?:share|bin|docs?|examples?|samples?|tests?|src)\b|(?:data|doc)_?dir", re.IGNORECASE
)
Lookup = Callable[[str], str | None]


class _Output(NamedTuple):
    """A file that the build writes: a copy of `source`, or else made from `inputs`."""

    when: When
    source: str | None = None
    inputs: tuple[str, ...] = ()


class _InstallRule(NamedTuple):
    """A rule that installs one file under the path `destination`."""

    path: str
    destination: str
    origin: Origin
    when: When
    system: str


class Recorder:
    """Collects what each build rule does. Paths are absolute, as in `Files`."""

    def __init__(self, files: Files, wants_libraries: bool = False) -> None:
        """With `wants_libraries`, the build is read as one of shared libraries, and those are noted."""
        self.files = files
        self.wants_libraries = wants_libraries
        self.libraries: list[SharedLibrary] = []
        self.system = "Make"
        """The build system that is being read."""
        self.origin = Origin("", 0)
        self.when = When.ALWAYS
        """In which builds the rule at `origin` is reached."""
        self.values: dict[str, str] = {}
        self.not_installed: set[str] = set()
        self.projects: set[str] = set()
        self.project_names: set[str] = set()
        self._rules: list[_InstallRule] = []
        self._unresolved: list[Origin] = []
        self._outputs: dict[str, _Output] = {}
        self._outputs_below: dict[str, list[str]] = defaultdict(list)
        self._templates: dict[str, Template] = {}
        self.ingredients = Ingredients(files)

    @property
    def has_installed(self) -> bool:
        return any(rule.when > When.NEVER for rule in self._rules)

    def install(self, path: str, folder: str, name: str | None = None) -> None:
        """Install a file in a folder, under its own name or another."""
        self.files.spend(len(path) + len(folder))
        when = When.NEVER if OTHER_PLATFORM in path else self.when
        path = path.replace(OTHER_PLATFORM, "")
        name = (name or posixpath.basename(path)).replace(OTHER_PLATFORM, "")
        is_for_headers = "inc" in folder.lower()
        if not is_for_headers and _NOT_FOR_HEADERS.search(folder):
            return
        if UNKNOWN in posixpath.basename(path) or name.startswith("."):
            if when > When.NEVER and (is_header(name) or (is_for_headers and "." not in name)):
                self._unresolved.append(self.origin)
        elif is_header(name) and name == generated_name(name):
            destination = posixpath.normpath(f"{folder}/{name}").rpartition(UNKNOWN)[2]
            self._rules.append(_InstallRule(path, destination, self.origin, when, self.system))

    def sources_of(self, folder: str, words: Iterable[str]) -> tuple[str, ...]:
        """Return the files of the tree behind the headers among these words."""
        paths = (absolute(folder, word) for word in words if is_header(word))
        return tuple(map(relative, filter(None, (self._source_of(self._followed(path)) for path in paths))))

    def give_up(self, origin: Origin) -> None:
        """Note a build file that cannot be parsed."""
        self._unresolved.append(origin)

    def not_understood(self) -> None:
        """Note that the current rule may install headers, and that it is not known which."""
        if self.when > When.NEVER:
            self.give_up(self.origin)

    def contents(self, folder: str) -> Iterator[tuple[str, str]]:
        """Return each header that lies or is written below a folder, with its path from there."""
        for path in dict.fromkeys(
            [*filter(is_header, self.files.below(folder)), *self.written_below(folder)]
        ):
            yield path, path[len(folder) + 1 :]

    def written_below(self, folder: str) -> list[str]:
        found = list(self._outputs_below.get(folder, ()))
        self.files.spend(len(found) * 10)
        return found

    def copy(self, source: str, output: str) -> None:
        self._write(output, _Output(self.when, source))

    def is_copy(self, output: str) -> bool:
        """Return whether an earlier rule copies or configures this file."""
        return output in self._outputs and self._outputs[output].source is not None

    def generate(self, output: str, inputs: Iterable[str] = ()) -> None:
        """Note a file that a command writes."""
        sources = tuple(path for path in dict.fromkeys(inputs) if self.files.exists(path))
        self.ingredients.add(output, sources)
        if output not in self._outputs:
            self._write(output, _Output(When.NEVER, inputs=sources))

    def configure(self, source: str, output: str, value: Lookup, define: Lookup = lambda name: None) -> None:
        """Note a header that is made from a template, with the values that the template asks for."""
        if self._write(output, _Output(self.when, source)) and self.files.exists(source):
            names = {"".join(groups) for groups in _VARIABLE.findall(self.files.text(source))}
            values, defines = (_known(names, lookup) for lookup in (value, define))
            self._templates[output] = Template(relative(source), relative(output), values, defines)

    def _write(self, path: str, output: _Output) -> bool:
        """Note an output, unless it is no header or a likelier rule writes it."""
        self.files.spend(len(path))
        earlier = self._outputs.get(path)
        is_likeliest = earlier is None or output.when >= min(earlier.when, When.BY_DEFAULT)
        if not (is_header(path) and is_likeliest and output.source != path):
            return False
        if earlier is None:
            self.files.spend(len(path) * path.count("/") // 10)
            for slash in re.finditer("/", path):
                self._outputs_below[path[: slash.start()]].append(path)
        self._outputs[path] = output
        self._templates.pop(path, None)
        return True

    def finish(self, stopped: str | None) -> Build:
        installed: dict[str, Installed] = {}
        generated: dict[str, Generated] = {}
        partial: dict[str, Generated] = {}  # only the opening piece is read
        for_other_platforms = set()
        destinations = []
        for rule in self._rules:
            name = posixpath.basename(rule.destination)
            path = self._followed(rule.path)
            source = self._source_of(path) or self._source_of(rule.path) or ""
            if rule.when == When.NEVER:
                for_other_platforms.add(relative(source))
                continue
            is_copied = self.is_copy(rule.path)
            is_stray = is_copied and self._outputs[rule.path].when < min(rule.when, When.UNCERTAIN)
            destinations.append(Destination(rule.system, relative(source), rule.destination, is_stray))
            if source:
                is_rewritten = path in self._outputs and source != path and generated_name(source) == source
                header = Installed(relative(source), rule.destination, rule.origin, is_rewritten)
                installed.setdefault(header.source, header)
                if rule.path in self.ingredients.appended_to:
                    sources = self.ingredients.of(rule.path)
                    partial[name] = Generated(name, rule.origin.file, rule.origin.line, sources)
            elif path in self._outputs or rule.when >= When.BY_DEFAULT:
                sources = self.ingredients.of(path)
                if name not in generated or (sources and not generated[name].sources):
                    generated[name] = Generated(name, rule.origin.file, rule.origin.line, sources)
        readable = {posixpath.basename(header.destination) for header in installed.values()}
        return Build(
            installed=tuple(_without_second_templates(list(installed.values()))),
            destinations=tuple(dict.fromkeys(destinations)),
            for_other_platforms=frozenset(for_other_platforms - {"", *installed}),
            not_installed=frozenset(map(relative, self.not_installed)),
            project_names=frozenset(self.project_names),
            templates=tuple(self._templates.values()),
            values=_known(self.values, self.values.get),
            generated=(
                *(header for name, header in generated.items() if name not in readable),
                *partial.values(),
            ),
            unresolved=tuple(dict.fromkeys(self._unresolved)),
            inner_projects=tuple(f"{relative(folder)}/" for folder in sorted(self.projects - {SOURCE})),
            stopped=stopped,
        )

    def _followed(self, path: str) -> str:
        """Follow copies back to the file that they start from."""
        for _ in range(limits.NESTING):
            output = self._outputs.get(path)
            if output is None or output.source is None:
                break
            path = output.source
        return path

    def _source_of(self, path: str) -> str | None:
        """Find the file of the tree that holds the text of a header, wherever the build writes that."""
        in_tree = path.replace(BINARY, SOURCE, 1)
        for candidate in (
            generated_name(in_tree),
            in_tree,
            *(in_tree + suffix for suffix in TEMPLATE_SUFFIXES),
        ):
            if self.files.exists(candidate):
                return candidate
        inputs = self._outputs[path].inputs if path in self._outputs else ()
        templates = [source for source in inputs if generated_name(source) != source]
        if len(templates) == 1:
            return templates[0]
        # A rule that was not understood copied it, or its folder is unknown. The longest ending decides.
        found = map(self._headers_by_ending.get, _endings(path))
        return [None, *takewhile(bool, found)][-1]

    @cached_property
    def _headers_by_ending(self) -> dict[str, str]:
        """For each ending of a header's path, the likeliest header: this machine's, and then the shortest."""
        headers = (path for path in self.files.tree.paths if is_header(path) and not FOREIGN.search(path))
        likeliest: dict[str, str] = {}
        for path in sorted(headers, key=lambda path: (-target.fitness(path), len(path), path)):
            for ending in _endings(f"{SOURCE}/{generated_name(path)}"):
                likeliest.setdefault(ending, f"{SOURCE}/{path}")
        return likeliest


def _known(names: Iterable[str], lookup: Lookup) -> dict[str, str]:
    values = ((name, lookup(name)) for name in sorted(names))
    return {
        name: str(value)
        for name, value in values
        if value is not None and not any(mark in value for mark in (UNKNOWN, SOURCE, BINARY))
    }


def _endings(path: str) -> Iterator[str]:
    """Yield the name of a file, and then its path from each folder above it."""
    return accumulate(reversed(path.split("/")), lambda ending, folder: f"{folder}/{ending}")


def _without_second_templates(headers: list[Installed]) -> Iterator[Installed]:
    """Where two build systems each make a header from a template of their own, keep one of them."""

    def is_template(header: Installed) -> bool:
        is_renamed = posixpath.basename(header.source) != posixpath.basename(header.destination)
        return is_renamed or header.is_rewritten

    first: dict[str, Installed] = {}
    for header in sorted(headers, key=is_template):
        rival = first.setdefault(posixpath.basename(header.destination), header)
        is_same_build = posixpath.basename(rival.origin.file) == posixpath.basename(header.origin.file)
        if not is_template(header) or is_same_build:
            yield header
