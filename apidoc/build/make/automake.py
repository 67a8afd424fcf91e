"""Reads which headers a project's Makefile.am files install."""

import posixpath
import re
from collections.abc import Mapping

from apidoc.build.files import absolute, is_foreign
from apidoc.build.make.libraries import libtool_libraries
from apidoc.build.make.makefile import Makefile
from apidoc.build.make.recipes import Make
from apidoc.build.model import UNKNOWN
from apidoc.build.names import is_header
from apidoc.build.recorder import Recorder

_INSTALLED = re.compile(r"(?P<prefixes>(?:nobase_|nodist_|dist_)*)(?P<place>\w+)_(?:HEADERS|DATA)")
_HOOKS = ("install-data-local", "install-data-hook", "install-exec-local", "install-exec-hook")


def read_automake(recorder: Recorder, root: str, values: Mapping[str, str]) -> None:
    package = values.get("PACKAGE", UNKNOWN)
    make = Make(recorder, root, {**values, "pkgincludedir": f"/usr/include/{package}"})
    folders, seen = [root], {root}
    for folder in folders:
        makefile = make.makefile(folder, "Makefile.am")
        _install_variables(make, makefile)
        if recorder.wants_libraries:
            recorder.libraries += libtool_libraries(recorder, makefile)
        for hook in _HOOKS:
            make.make(makefile, hook)
        for subfolder in _subfolders(recorder, makefile):
            if subfolder not in seen and not is_foreign(subfolder):
                seen.add(subfolder)
                folders.append(subfolder)


def _install_variables(make: Make, makefile: Makefile) -> None:
    recorder, files = make.recorder, make.recorder.files
    for name, origin in list(makefile.origins.items()):
        if not (variable := _INSTALLED.fullmatch(name)) or variable["place"] in ("EXTRA", "check"):
            continue
        place = f"{variable['place']}dir"
        # A list of the project's own, such as COMMON_HEADERS, has no folder to go to.
        if variable["place"] != "noinst" and place not in makefile.variables and place != place.lower():
            continue
        for word in makefile.value(name).split():
            written = absolute(makefile.folder, word)
            paths = files.glob(written) or [written]
            if variable["place"] == "noinst":
                recorder.not_installed.update(paths)
                continue
            is_linked_in = files.tree.absent_submodules and not files.is_folder(posixpath.dirname(written))
            if "dist_" in variable["prefixes"].replace("nodist_", "") and is_linked_in:
                continue  # it is shipped and not built, so it lies behind a link into a submodule
            if is_header(word):
                make.make(makefile, word)  # a rule may write it
            recorder.origin = origin
            for path in paths:
                kept = path.removeprefix(f"{makefile.folder}/") if "nobase_" in name else None
                recorder.install(path, makefile.value(place), kept)


def _subfolders(recorder: Recorder, makefile: Makefile) -> list[str]:
    """Return the folders that SUBDIRS has under any option. A variable in it may stand for any."""
    names = makefile.known("$(SUBDIRS) $(DIST_SUBDIRS)").split()
    folders = [absolute(makefile.folder, name) for name in names if UNKNOWN not in name]
    if len(folders) < len(names) or "$" in makefile.text("SUBDIRS"):
        folders += map(posixpath.dirname, recorder.files.glob(f"{makefile.folder}/*/Makefile.am"))
    return folders
