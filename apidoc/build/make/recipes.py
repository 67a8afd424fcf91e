"""Follows `make install` through prerequisites and recipes, to the headers that it copies.

Each target is visited once, prerequisites first, and compiled files are skipped. The shell interpreter reads
each line of a recipe for copies, written headers and calls of Make in other folders.
"""

import posixpath
import re
from collections.abc import Mapping
from itertools import pairwise

from apidoc.build.files import SOURCE, absolute, fits_glob, is_foreign
from apidoc.build.make.libraries import linked_libraries
from apidoc.build.make.makefile import Makefile, MakeRule
from apidoc.build.model import UNKNOWN
from apidoc.build.names import MAKEFILES, generated_name, is_header
from apidoc.build.recorder import Recorder
from apidoc.build.shell.interpreter import Shell, sed_values
from apidoc.sources import globs

_COPIER = re.compile(r"(?:.*/)?(?:g?install(?:[-.]sh)?|cp|ln|rsync)")
_COPY_UNFOLLOWED = ("find", "tar", "cpio", "pax")
_FLAGS_WITH_VALUES = ("-m", "-o", "-g", "-t", "--mode", "--owner", "--group")
_COMPILED = re.compile(r"\.(?:l?o|l?a|obj|so|dylib|dll|d|c|cc|cpp)(?:\.[\d.]*)?$")
_INSTALLS_HEADERS = re.compile(r"install.*(?:header|inc|dev)|(?:header|inc|dev).*[-_]install")


def place_variables(root: str, folder: str) -> dict[str, str]:
    """Return what configure says of the places and tools that a Makefile in this folder uses."""
    top = posixpath.relpath(root, folder)
    return {
        **dict.fromkeys(["srcdir", "builddir"], "."),
        **dict.fromkeys(["top_srcdir", "top_builddir"], top),
        **dict.fromkeys(["abs_srcdir", "abs_builddir"], folder),
        **dict.fromkeys(["abs_top_srcdir", "abs_top_builddir"], root),
        **dict.fromkeys(["INSTALL", "INSTALL_DATA", "INSTALL_HEADER", "LN_S"], "install"),
        **dict.fromkeys(["includedir", "oldincludedir"], "/usr/include"),
        **dict.fromkeys(["datadir", "datarootdir", "pkgdatadir", "docdir"], "/usr/share"),
        "prefix": "/usr",
        "libdir": "/usr/lib",
        "SED": "sed",
    }


class Make:
    """Follows the targets of one project, through the Makefiles that call one another."""

    def __init__(self, recorder: Recorder, root: str, values: Mapping[str, str]) -> None:
        self.recorder = recorder
        self._root = root
        self._values = values
        self._makefiles: dict[tuple[str, str], Makefile] = {}
        self._made: set[tuple[int, str]] = set()

    def install(self) -> None:
        makefile = self.makefile(self._root)
        self.make(makefile, "install")
        if not self.recorder.has_installed:
            for name in list(filter(_INSTALLS_HEADERS.match, makefile.rules)):
                self.make(makefile, name)
        for each in self._makefiles.values() if self.recorder.wants_libraries else ():
            self.recorder.libraries += linked_libraries(self.recorder, each)

    def makefile(self, folder: str, name: str | None = None) -> Makefile:
        files = self.recorder.files
        names = (absolute(folder, name) for name in ([name, f"{name}.in"] if name else MAKEFILES))
        path = next(filter(files.exists, names), "")
        if (folder, path) not in self._makefiles:
            is_configured = path.endswith((".in", ".am"))
            values = {**self._values, **place_variables(self._root, folder)} if is_configured else None
            files.spend(len(values or ()) * 20)
            makefile = self._makefiles[folder, path] = Makefile(files, folder, values)
            makefile.read(path)
        return self._makefiles[folder, path]

    def make(self, makefile: Makefile, name: str, is_installing: bool = False) -> None:
        self.recorder.files.spend()
        if (id(makefile), name) in self._made or _COMPILED.search(name):
            return
        self._made.add((id(makefile), name))
        rules = makefile.rules_for(name)
        # Prerequisites such as `all` only build, whatever they copy.
        is_in_tree = absolute(makefile.folder, name).startswith(SOURCE)
        is_installing = "install" in name or (is_installing and not is_in_tree)
        prerequisites = [word for rule in rules for word in rule.prerequisites]
        with self.recorder.files.nested():
            for prerequisite in prerequisites:
                self.make(makefile, prerequisite, is_installing)
            for rule in filter(lambda rule: rule.recipe, rules):
                self.recorder.files.spend(len(prerequisites) * 20)
                self._follow(makefile, name, rule, prerequisites, is_installing)
        if is_header(name) and any(rule.recipe for rule in rules):
            inputs = [absolute(makefile.folder, word) for word in prerequisites]
            self.recorder.ingredients.add(absolute(makefile.folder, name), (), inputs)
            self.recorder.generate(absolute(makefile.folder, name), inputs)

    def _follow(
        self, makefile: Makefile, name: str, rule: MakeRule, every: list[str], is_installing: bool
    ) -> None:
        automatic = {"@": name, "<": "".join((rule.prerequisites or every)[:1]), "*": rule.stem}
        automatic |= dict.fromkeys("^+?", " ".join(every))
        for sign in "@<":
            automatic[f"{sign}D"], automatic[f"{sign}F"] = posixpath.split(automatic[sign])
        outer = self.recorder.when
        for text, origin, when in list(rule.recipe):
            for line in makefile.expand_with(text, automatic).split("\n"):
                self.recorder.origin, self.recorder.when = origin, min(outer, when)
                _Recipe(self, makefile, is_installing).run(line.lstrip("@-+ \t"))
        self.recorder.when = outer


class _Recipe(Shell):
    """Interprets one line of a recipe, for the files that it copies and its calls of Make."""

    takes_every_branch = True

    def __init__(self, make: Make, makefile: Makefile, is_installing: bool) -> None:
        super().__init__(make.recorder.files, makefile.folder)
        self._make = make
        self._recorder = make.recorder
        self._is_installing = is_installing

    def program(self, words: list[str], output: str | None) -> None:
        if words[0] in ("make", "gmake"):
            self._start_make(words[1:])
        elif output and is_header(output):
            self._write(words, output)
        elif words[0] in _COPY_UNFOLLOWED:
            if self._is_installing and any(map(is_header, words)) and {"-delete", "rm"}.isdisjoint(words):
                self._recorder.not_understood()
        elif words[0] not in ("echo", "printf", "rm"):
            # The program may follow a wrapper, as in `libtool --mode=install install`.
            copiers = [index for index, word in enumerate(words[:5]) if _COPIER.fullmatch(word)]
            if copiers or (words[0] == UNKNOWN and self._is_installing):
                self._copy(words[max(copiers, default=0) + 1 :])

    def _start_make(self, arguments: list[str]) -> None:
        folder, name, goals = self.folder, None, []
        for before, word in pairwise(["", *arguments]):
            if before == "-C" or (word.startswith("-C") and word != "-C"):
                folder = absolute(folder, word.removeprefix("-C"))
            elif before == "-f":
                name = word
            elif not word.startswith("-") and "=" not in word:
                goals.append(word)
        if folder.startswith(SOURCE) and not is_foreign(folder):
            for goal in filter(lambda goal: "install" in goal or is_header(goal), goals):
                self._make.make(self._make.makefile(folder, name), goal)

    def _write(self, words: list[str], output: str) -> None:
        inputs = [absolute(self.folder, word) for word in words[1:]]
        stem = posixpath.splitext(output)[0].rpartition("/")[2]
        templates = [
            path
            for path in inputs
            if self.files.exists(path) and (generated_name(path) != path or stem in posixpath.basename(path))
        ]
        if words[0] in ("sed", "cat") and len(templates) == 1:
            self._recorder.configure(templates[0], output, sed_values(words).get)
        else:
            self._recorder.generate(output, inputs)
            self._recorder.ingredients.add(output, [absolute(self.folder, words[0])])
            if words[0] not in ("echo", "printf") and self._recorder.is_copy(output):
                self._recorder.ingredients.appended_to.add(output)
        if not output.startswith(SOURCE):
            self._recorder.install(output, posixpath.dirname(output))

    def _matching(self, word: str) -> list[str]:
        """Return what a word stands for, in the tree and among the headers that the build has written."""
        pattern = absolute(self.folder, word)
        written = self._recorder.written_below(posixpath.dirname(pattern)) if globs.has_wildcard(word) else []
        made = [
            path for path in written if path.count("/") == pattern.count("/") and fits_glob(path, pattern)
        ]
        return [*(path for path in self.with_globs([word]) if not (made and path == word)), *made]

    def _copy(self, arguments: list[str]) -> None:
        pairs = list(pairwise(["", *arguments]))
        names = [
            word for before, word in pairs if not word.startswith("-") and before not in _FLAGS_WITH_VALUES
        ]
        names += [word for before, word in pairs if before == "-t"]
        if len(names) < 2 or ("-d" in arguments and not any(map(is_header, names))):
            return
        place = absolute(self.folder, names[-1])
        for word in (path for name in names[:-1] for path in self._matching(name)):
            source = absolute(self.folder, word)
            name = "." if word.endswith("/.") else posixpath.basename(source)
            folder, name = posixpath.split(place) if is_header(place) else (place, name)
            inside = [(path, f"{name}/{inner}") for path, inner in self._recorder.contents(source)]
            for path, inner in inside or [(source, name)]:
                if self._is_installing or not folder.startswith(SOURCE):
                    self._recorder.install(path, folder.removeprefix(self.folder), inner)
                else:
                    self._recorder.copy(path, absolute(folder, inner))
