"""This module reads with LIEF the symbols that a built library exports. The library is never loaded."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from apidoc.errors import ApidocError

if TYPE_CHECKING:
    import lief

_UNDEFINED_SECTION, _ABSOLUTE_SECTION = 0, 0xFFF1
_HIDDEN_VERSION = 0x8000
_CALLING_CONVENTION = re.compile(r"[_@]?(\w+?)@@?\d+")


class Exports(Struct, frozen=True):
    """These are the symbols that some built libraries export."""

    names: dict[str, str]
    """A program can link against these. Each comes with the library that has it."""
    libraries: tuple[str, ...]
    old_versions_only: frozenset[str] = frozenset()
    """These are kept for programs that are already linked, and hidden from new ones."""


def read_libraries(libraries: Iterable[tuple[str, Path]]) -> Exports:
    """Reads all the libraries together, given the name to show and the place of each."""
    names: dict[str, str] = {}
    shown, hidden = [], set()
    for library, place in libraries:
        shown.append(library)
        for name, linkable in _symbols(library, place):
            if linkable:
                names.setdefault(name, library)
            else:
                hidden.add(name)
    return Exports(names, tuple(shown), frozenset(hidden - names.keys()))


def _symbols(library: str, place: Path) -> list[tuple[str, bool]]:
    import lief

    if not place.is_file():
        raise ApidocError(f"{library} is not a file. Build the library first, or correct its path.")
    lief.logging.disable()
    lief.disable_leak_warning()  # it would list its own types at exit
    path = str(place)
    if lief.is_elf(path) and (elf := lief.ELF.parse(path)):
        symbols = list(_elf_symbols(elf))
    elif lief.is_macho(path) and (architectures := lief.MachO.parse(path)):
        symbols = list(_mach_o_symbols(architectures))
    elif lief.is_pe(path) and (pe := lief.PE.parse(path)):
        symbols = list(_pe_symbols(pe))
    else:
        raise ApidocError(
            f"{library} is not an ELF, Mach-O or PE library that can be read. Name the shared library "
            "itself (.so, .dylib or .dll), not a static archive, an import library or a linker script."
        )
    # LIEF reads what it can of a damaged file, and that would make every function look missing.
    if not symbols:
        raise ApidocError(
            f"{library} exports nothing. It is cut short or not a shared library, or its build hides "
            "every symbol. Build it again."
        )
    return symbols


def _elf_symbols(binary: "lief.ELF.Binary") -> Iterator[tuple[str, bool]]:
    versions = {name.name for entry in binary.symbols_version_definition for name in entry.auxiliary_symbols}
    for symbol in binary.dynamic_symbols:
        name = symbol.name
        is_visible = symbol.binding.name != "LOCAL" and symbol.visibility.name in ("DEFAULT", "PROTECTED")
        is_version = symbol.shndx == _ABSOLUTE_SECTION and name in versions
        if isinstance(name, str) and name and is_visible and symbol.shndx != _UNDEFINED_SECTION:
            version = symbol.symbol_version.value if symbol.symbol_version else 0
            if not is_version:
                yield name, not version & _HIDDEN_VERSION


def _mach_o_symbols(architectures: "lief.MachO.FatBinary") -> Iterator[tuple[str, bool]]:
    for binary in architectures:
        # The export trie is what the linker reads. Stripping empties the symbol table, and leaves it.
        for symbol in binary.symbols:
            if symbol.has_export_info and isinstance(symbol.name, str):
                yield symbol.name.removeprefix("_"), True


def _pe_symbols(binary: "lief.PE.Binary") -> Iterator[tuple[str, bool]]:
    table = binary.get_export()
    for entry in table.entries if table else ():
        if isinstance(entry.name, str) and entry.name:  # one exported by number alone has none
            decorated = _CALLING_CONVENTION.fullmatch(entry.name)
            yield decorated[1] if decorated else entry.name, True
