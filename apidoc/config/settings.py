"""The tables of apidoc.toml as typed values. docs/settings.md explains each key."""

import codecs
import re
from typing import Annotated, Literal, get_args

from msgspec import Meta, field

from apidoc import limits
from apidoc.config.base import Table
from apidoc.config.bench import BenchSettings
from apidoc.config.coverage import CoverageSettings, SourceSettings
from apidoc.model.changes import Verb

Level = Literal["error", "warning", "off"]
Language = Literal["en", "zh"]
OUTPUT = "{output}"
"""Stands in a command for the place that it writes to."""
STANDARD_INPUT = "-"
_DEFINE = re.compile(r"[A-Za-z_]\w*(\([\w\s,.]*\))?(=.*)?", re.ASCII)


class HeaderSettings(Table, frozen=True):
    """`[headers]`: which headers are public, and how they are read."""

    paths: tuple[str, ...] | None = None
    """Globs for the public headers. None detects them; an empty list means that there are none."""
    exclude: tuple[str, ...] = ()
    internal: tuple[str, ...] = ()
    """Globs over the names that are installed, and not meant for users."""
    append_only: tuple[str, ...] = ()
    """Globs over the names of the structs that may grow at their end."""
    documented: tuple[str, ...] = ()
    """Headers that the reference shows, although they are not API."""
    languages: tuple[Literal["c", "c++"], ...] = ("c", "c++")
    include_dirs: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    profiles: dict[str, tuple[str, ...]] = field(default_factory=dict)
    template_values: dict[str, str] = field(default_factory=dict)
    generate: str | None = None
    """A command that writes headers. It runs only under --generate."""
    prefixes: tuple[str, ...] = ()
    timeout: Annotated[float, Meta(gt=0, le=limits.PARSE_SECONDS)] = limits.PARSE_SECONDS

    def __post_init__(self) -> None:
        if "c" not in self.languages:
            raise ValueError('C is always read; write languages = ["c"] or ["c", "c++"]')
        if self.generate is not None and OUTPUT not in self.generate:
            raise ValueError(f'generate must write into the folder {OUTPUT}, as in "sh gen.sh {OUTPUT}"')
        for define in (*self.defines, *(d for defines in self.profiles.values() for d in defines)):
            if not _DEFINE.fullmatch(define):
                raise ValueError(f"{define!r} is not a define; write NAME, NAME=VALUE or NAME(x)=VALUE")


class ReleaseSettings(Table, frozen=True):
    """`[releases]`: which tags are releases, and where their version is stated."""

    tags: str | None = None
    baseline: str | None = None
    version_macros: tuple[str, ...] | None = None
    version_files: tuple[str, ...] = ()
    commits: bool = False


class LeadIns(Table, frozen=True):
    """A project's own words for each kind of change."""

    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    deprecated: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()


class NotesSettings(Table, frozen=True):
    """One `[[notes]]` table: a notes file, or another source of notes."""

    path: str = ""
    source: Literal["tags", "commits", "releases", "file"] | None = None
    """The kind of source. None works it out from the path and the file."""
    language: Language | None = None
    encoding: str = "utf-8"
    lists: Literal["auto", "functions", "features", "groups"] = "auto"
    written: Literal["pull-request", "release"] = "pull-request"
    require: tuple[Verb, ...] = get_args(Verb)
    fragments: str | None = None
    lead_ins: LeadIns = field(default_factory=LeadIns)

    @property
    def is_in_git(self) -> bool:
        return self.source in ("tags", "commits")

    @property
    def is_a_document(self) -> bool:
        """Whether the path names notes as people write them, and not JSON or standard input."""
        is_json = self.source == "releases" or self.path.lower().endswith(".json")
        return not (self.is_in_git or is_json or self.path == STANDARD_INPUT)

    def __post_init__(self) -> None:
        if not (self.path or self.is_in_git):
            raise ValueError('`path` is missing; add it, or set source = "tags" or "commits"')
        if self.path and self.is_in_git:
            raise ValueError(f'source = "{self.source}" reads no file; drop `path`, or give it its own table')
        if self.fragments and (self.source or not self.is_a_document):
            raise ValueError("fragments are gathered into a changelog, and these notes are never edited")
        try:
            "".encode(codecs.lookup(self.encoding).name)
        except LookupError:
            raise ValueError(f"{self.encoding!r} is not an encoding; try utf-8, gbk or cp1252") from None


class DocSettings(Table, frozen=True):
    """`[docs]`: what the documentation must hold."""

    required_sections: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()


class Waiver(Table, frozen=True):
    """One `[[waivers]]` table: a rule that is silenced for some symbols and releases, and why."""

    rule: str
    reason: Annotated[str, Meta(pattern=r"\S")]
    symbols: tuple[str, ...] = ("*",)
    releases: tuple[str, ...] = ("*",)
    after: str | None = None
    """Only the work that follows this version, whatever number it gets. "none" before a first release."""
    change: Verb | None = None
    fingerprints: tuple[str, ...] = ()
    """Only the findings with these digests, where a symbol does not tell one from another."""

    def __post_init__(self) -> None:
        if self.after not in (None, "none") and not re.search(r"\d", self.after or ""):
            raise ValueError('after must be a version, such as "1.2.0", or "none"')


class Settings(Table, frozen=True):
    """The whole of apidoc.toml."""

    schema: Literal[1] = 1
    name: str | None = None
    templates: str | None = None
    libraries: tuple[str, ...] = ()
    headers: HeaderSettings = field(default_factory=HeaderSettings)
    releases: ReleaseSettings = field(default_factory=ReleaseSettings)
    notes: tuple[NotesSettings, ...] = ()
    docs: DocSettings = field(default_factory=DocSettings)
    bench: BenchSettings = field(default_factory=BenchSettings)
    coverage: CoverageSettings = field(default_factory=CoverageSettings)
    sources: dict[str, SourceSettings] = field(default_factory=dict)
    replacements: dict[str, Annotated[str, Meta(pattern=r"\S")]] = field(default_factory=dict)
    rules: dict[str, Level] = field(default_factory=dict)
    waivers: tuple[Waiver, ...] = ()
