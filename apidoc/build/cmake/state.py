"""CMake's state while it configures: variables, targets and defined commands."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from apidoc.build.cmake.syntax import Command
from apidoc.build.cmake.variables import UNSET, Variables
from apidoc.build.files import absolute, in_build_folder
from apidoc.build.model import UNKNOWN, Origin, When
from apidoc.build.recorder import Recorder

if TYPE_CHECKING:
    import regex

_OTHER_SYSTEMS = (
    "WIN32 WIN64 WINCE MSVC MSVC_IDE MINGW MSYS CYGWIN BORLAND APPLE IOS XCODE ANDROID EMSCRIPTEN"
)
MATCH_VARIABLES = tuple(f"CMAKE_MATCH_{index}" for index in range(10))
_MACHINE = {
    **dict.fromkeys([*_OTHER_SYSTEMS.split(), "CMAKE_HOST_WIN32", "CMAKE_HOST_APPLE"], UNSET),
    **dict.fromkeys(["UNIX", "LINUX", "CMAKE_HOST_UNIX", "CMAKE_COMPILER_IS_GNUCC"], "1"),
    **dict.fromkeys(["CMAKE_SYSTEM_NAME", "CMAKE_HOST_SYSTEM_NAME"], "Linux"),
    **dict.fromkeys(["CMAKE_C_COMPILER_ID", "CMAKE_CXX_COMPILER_ID"], "GNU"),
    **dict.fromkeys(["CMAKE_INSTALL_INCLUDEDIR", "CMAKE_INSTALL_FULL_INCLUDEDIR"], "include"),
    **dict.fromkeys(["CMAKE_INSTALL_DATADIR", "CMAKE_INSTALL_DATAROOTDIR", "CMAKE_INSTALL_DOCDIR"], "share"),
    "CMAKE_INSTALL_LIBDIR": "lib",
    "CMAKE_INSTALL_PREFIX": UNKNOWN,
    "CMAKE_SIZEOF_VOID_P": "8",
    "CMAKE_VERSION": "3.31.0",
    "CMAKE_MAJOR_VERSION": "3",
    "CMAKE_MINOR_VERSION": "31",
    "CMAKE_COMMAND": "cmake",
}


class CMakeState:
    """The state of one CMake project at the command being read."""

    def __init__(self, recorder: Recorder, root: str) -> None:
        self.recorder = recorder
        self.files = recorder.files
        self.source_folder, self.binary_folder = root, in_build_folder(root)
        folders = {"CMAKE_SOURCE_DIR": root, "CMAKE_BINARY_DIR": self.binary_folder}
        self.variables = Variables(self.files, _MACHINE | folders)
        self.variables.cache["CMAKE_SYSTEM_PROCESSOR"] = "x86_64"
        if recorder.wants_libraries:
            self.variables.cache["BUILD_SHARED_LIBS"] = "ON"
        self.definitions: dict[str, Command] = {}
        """The functions and macros, by their names in lower case."""
        self.targets: dict[str, str] = {}
        """The folder that defines each target."""
        self.foreign_prefixes = {"CMAKE_", "CPACK_"}
        """The starts of the variables that CMake may set, or a package that was looked for. In upper case."""
        self.has_unread_code = False
        """Whether a command or a file from outside the tree has run, which may have set any variable."""
        self._deferred: list[tuple[Callable[[], None], Origin, When, str, bool]] = []

    def at_install(self, action: Callable[[], None]) -> None:
        """Put a rule off until the project is configured, as later commands may add to what it takes."""
        recorder, is_adjustable = self.recorder, self.variables.is_adjustable
        self._deferred.append((action, recorder.origin, recorder.when, self.source_folder, is_adjustable))

    def run_install(self) -> None:
        for action, origin, when, folder, is_adjustable in self._deferred:
            self.recorder.origin, self.recorder.when, self.source_folder = origin, when, folder
            self.variables.is_adjustable = is_adjustable
            try:
                action()
            except (IndexError, ValueError):
                self.recorder.not_understood()
        self.recorder.when = When.ALWAYS

    def template_value(self, name: str) -> str | None:
        """Return what `configure_file` puts for a variable: nothing, if it is sure that nothing set it."""
        variables = self.variables
        if (value := variables.get(name)) is not None or name in variables.in_doubt:
            return value
        if name.upper().startswith(tuple(self.foreign_prefixes)):
            return None
        return "" if variables.is_set_on_request(name) or not self.has_unread_code else None

    def source_path(self, path: str) -> str:
        return absolute(self.source_folder, path)

    def binary_path(self, path: str) -> str:
        return absolute(self.binary_folder, path)

    def set_groups(self, match: "regex.Match[str] | None") -> None:
        groups = [match[0], *match.groups("")] if match else []
        scope = self.variables.scopes[-1]
        for index, name in enumerate(MATCH_VARIABLES):
            if index < len(groups) or scope.get(name):
                self.variables.set(name, groups[index] if index < len(groups) else "")
