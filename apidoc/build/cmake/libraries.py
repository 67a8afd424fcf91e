"""Works out the sonames of a configured CMake project from the properties of its targets.

The number is SOVERSION, or else VERSION. BUILD_SHARED_LIBS is taken to be on.
"""

from collections.abc import Iterator
from functools import partial

from apidoc.build.cmake.conditions import is_true
from apidoc.build.cmake.expressions import evaluated
from apidoc.build.cmake.state import CMakeState
from apidoc.build.cmake.variables import as_list
from apidoc.build.files import relative
from apidoc.build.lazy import forced
from apidoc.build.model import SharedLibrary

_WITHOUT_SONAME = {"STATIC", "MODULE", "OBJECT", "INTERFACE", "IMPORTED"}


def shared_libraries(state: CMakeState) -> Iterator[SharedLibrary]:
    for target, folder in state.targets.items():
        is_by_default = any(_property(state, target, False, name) for name in ("SOVERSION", "VERSION"))
        get = partial(_property, state, target, not is_by_default)
        setting = "SOVERSION" if get("SOVERSION") else "VERSION"
        if not get(setting) or not _can_be_shared(state, target) or is_true(get("NO_SONAME")):
            continue
        declared = ["PUBLIC_HEADER", *(f"HEADER_SET_{name}" for name in as_list(get("HEADER_SETS")))]
        yield SharedLibrary(
            system=state.recorder.system,
            target=target,
            stem=(get("PREFIX") or "lib") + (get("LIBRARY_OUTPUT_NAME") or get("OUTPUT_NAME") or target),
            version=get(setting),
            setting=setting,
            value=get(setting),
            folder=relative(folder),
            headers=state.recorder.sources_of(folder, as_list(";".join(map(get, declared)))),
            near_headers=state.recorder.sources_of(folder, as_list(get("SOURCES"))),
            project_version=get("PROJECT_VERSION"),
        )


def _can_be_shared(state: CMakeState, target: str) -> bool:
    key = f"{target} KINDS"
    kinds = (state.variables.get_property(key), forced(state.variables.on_request.get(key)))
    return any(_WITHOUT_SONAME.isdisjoint(as_list(each)) for each in kinds if each is not None)


def _property(state: CMakeState, target: str, is_optional: bool, name: str) -> str:
    """Return a property. Where only an option makes the shared library, what its branch sets counts too."""
    key, variables = f"{target} {name}", state.variables
    value = variables.get_property(key) or (is_optional and forced(variables.on_request.get(key)))
    return evaluated(state, value or "")
