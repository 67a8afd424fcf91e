"""The commands of rocm-cmake, a package of CMake modules that lies outside the projects that use it."""

import re

from apidoc.build.cmake.installs import deferred, install
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.syntax import keyword_groups
from apidoc.build.cmake.values import Handler
from apidoc.build.cmake.variables import as_list
from apidoc.build.model import UNKNOWN


def _setup_version(state: CMakeState, arguments: list[str]) -> None:
    groups = keyword_groups(arguments, "VERSION PARENT NO_GIT_TAG_VERSION")
    version, variables = groups.get("VERSION", [])[0], state.variables
    if re.fullmatch(r"\d+\.\d+", version):
        version += ".0"
    numbers = re.match(r"(?:(\d+)(?:\.(\d+)(?:\.(\d+))?)?)?", version)
    parts = numbers.groups("0") if numbers and UNKNOWN not in version else [UNKNOWN] * 3
    facts = dict(zip(("_MAJOR", "_MINOR", "_PATCH"), parts, strict=True))
    facts |= {"": version, "_TWEAK": "" if "NO_GIT_TAG_VERSION" in groups else UNKNOWN}
    for prefix in ("PROJECT", variables.get("PROJECT_NAME")):
        for suffix, value in facts.items():
            variables.set(f"{prefix}_VERSION{suffix}", value)


def _set_soversion(state: CMakeState, arguments: list[str]) -> None:
    target, version = arguments
    state.variables.set_property(f"{target} SOVERSION", version.partition(".")[0])


def _install(state: CMakeState, arguments: list[str]) -> None:
    (_install_targets if arguments[0] == "TARGETS" else install)(state, arguments)


def _install_targets(state: CMakeState, arguments: list[str]) -> None:
    """Install the targets and the headers of each INCLUDE folder, except `.cuh` files.

    A PRIVATE call is skipped, as it installs below `lib`.
    """
    words = [word for argument in arguments for word in as_list(argument)]
    groups = keyword_groups(words, "PRIVATE PREFIX EXPORT COMPONENT TARGETS INCLUDE")
    if "PRIVATE" in groups:
        return
    folders = [f"{folder}/" for folder in groups.get("INCLUDE", [])]
    patterns = [word for suffix in ("h", "hpp", "hh", "hxx") for word in ("PATTERN", f"*.{suffix}")]
    destination = "/".join([*groups.get("PREFIX", [])[:1], "include"])
    install(state, ["DIRECTORY", *folders, "DESTINATION", destination, "FILES_MATCHING", *patterns])
    install(state, ["TARGETS", *groups.get("TARGETS", [])])


COMMANDS: dict[str, Handler] = {
    "rocm_setup_version": _setup_version,
    "rocm_set_soversion": _set_soversion,
    "rocm_install": deferred(_install),
    "rocm_install_targets": deferred(_install_targets),
    # They add links, tests and properties, and no header.
    **dict.fromkeys(
        ["rocm_install_symlink_subdir", "rocm_install_test", "rocm_set_install_dir_property"],
        lambda state, arguments: None,
    ),
}
