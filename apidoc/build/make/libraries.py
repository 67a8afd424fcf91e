"""Works out sonames from the flags that a Makefile gives to libtool or to the linker."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from apidoc.build.files import relative
from apidoc.build.make.makefile import Makefile
from apidoc.build.model import UNKNOWN, SharedLibrary, When
from apidoc.build.recorder import Recorder

_LIBTOOL_VERSION = re.compile(r"(-version-(?:info|number))\s+(\S+)")
_RELEASE = re.compile(r"(?<!\S)-release\s+(\S+)")
_SONAME = re.compile(
    r"""(?:-soname|-Wl,-h)[=,\s]++(?:-Wl,|-Xlinker\s+)?["']?([^\s,"']{1,255})\.so\.([^\s,"';]+)"""
)
_INSTALLED = re.compile(r"(?!noinst_|check_|EXTRA_)\w+_LTLIBRARIES")


def libtool_libraries(recorder: Recorder, makefile: Makefile) -> Iterator[SharedLibrary]:
    """Yield the libraries that a Makefile.am installs."""
    listed = " ".join(map(makefile.value, filter(_INSTALLED.fullmatch, list(makefile.origins))))
    for name in dict.fromkeys(listed.split()):
        prefix = re.sub(r"[^\w@]", "_", name, flags=re.ASCII)
        flags = makefile.value(
            f"{prefix}_LDFLAGS" if f"{prefix}_LDFLAGS" in makefile.origins else "AM_LDFLAGS"
        )
        if library := _made_by_libtool(recorder, makefile, name, flags):
            own, near = (
                recorder.sources_of(makefile.folder, makefile.value(f"{prefix}_{kind}").split())
                for kind in ("HEADERS", "SOURCES")
            )
            yield replace(library, headers=own, near_headers=near)


def linked_libraries(recorder: Recorder, makefile: Makefile) -> Iterator[SharedLibrary]:
    """Yield the libraries that the recipes of a Makefile link."""
    for name, rules in list(makefile.rules.items()):
        lines = (text for rule in rules for text, _, when in rule.recipe if when > When.NEVER)
        command = makefile.expand_with(" ".join(lines), {"@": name, "@F": posixpath.basename(name)})
        if name.endswith(".la") and (library := _made_by_libtool(recorder, makefile, name, command)):
            yield library
        for stem, version in _SONAME.findall(command):
            yield SharedLibrary(
                recorder.system, stem, stem, version, "-soname", version, relative(makefile.folder)
            )


def _made_by_libtool(recorder: Recorder, makefile: Makefile, name: str, flags: str) -> SharedLibrary | None:
    if not (given := _LIBTOOL_VERSION.findall(flags)) or "-avoid-version" in flags.split():
        return None
    setting, value = given[-1]
    current, _, age = f"{value}:0:0".split(":")[:3]
    if setting == "-version-number":
        version = current
    else:
        is_known = all(re.fullmatch("[0-9]{1,9}", number) for number in (current, age))
        version = str(int(current) - int(age)) if is_known else UNKNOWN
    return SharedLibrary(
        system=recorder.system,
        target=name,
        stem="-".join([posixpath.basename(name).removesuffix(".la"), *_RELEASE.findall(flags)[-1:]]),
        version=version,
        setting=setting,
        value=value,
        folder=relative(makefile.folder),
        project_version=makefile.value("PACKAGE_VERSION"),
    )
