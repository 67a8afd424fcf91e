"""Exported symbols: ELF from the real compiler, Mach-O and PE from minimal images."""

import shutil
import struct
import subprocess
import sys

import pytest

from apidoc.errors import ApidocError
from apidoc.exports.libraries import read_libraries

needs_elf_compiler = pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("cc"), reason="needs a C compiler for ELF"
)


def exports_of(path):
    return read_libraries([(path.name, path)])


def compile_library(folder, source, version_script=None):
    (folder / "k.c").write_text(source)
    (folder / "k.map").write_text(version_script or "{ global: *; };")
    command = ["cc", "-shared", "-fPIC", "k.c", "-Wl,--version-script=k.map", "-o", "libk.so"]
    subprocess.run(command, cwd=folder, check=True)
    return folder / "libk.so"


def mach_o(*names, stripped=False):
    """A dylib with one segment, a symbol table and an export trie."""
    strings, symbols = b"\0", b""
    for name in names:
        symbols += struct.pack("<IBBHQ", len(strings), 0x0F, 1, 0, 0x100)
        strings += name + b"\0"
    root_size = 2 + sum(len(name) + 2 for name in names)
    edges = b"".join(name + b"\0" + bytes([root_size + 4 * i]) for i, name in enumerate(names))
    trie = (bytes([0, len(names)]) + edges + b"\2\0\x10\0" * len(names)).ljust(128, b"\0")
    tables = trie + symbols + strings
    commands = struct.pack(
        "<II16s4Q4I", 0x19, 72, b"__LINKEDIT", 0x1000, 0x1000, 512, len(tables), 1, 1, 0, 0
    )
    commands += struct.pack(
        "<6I", 0x2, 24, 640, 0 if stripped else len(names), 640 + len(symbols), len(strings)
    )
    commands += struct.pack("<12I", 0x80000022, 48, *[0] * 8, 512, len(trie))
    header = struct.pack("<8I", 0xFEEDFACF, 0x0100000C, 0, 6, 3, len(commands), 0, 0)
    return (header + commands).ljust(512, b"\0") + tables


def pe(*names):
    """A DLL with one section, which holds the export table."""
    count, base = len(names), 0x1000
    addresses, pointers, ordinals, strings = (base + 40 + width * count for width in (0, 4, 8, 10))
    places = [strings + 6 + sum(len(name) + 1 for name in names[:i]) for i in range(count)]
    table = struct.pack("<12x7I", strings, 1, count, count, addresses, pointers, ordinals)
    table += struct.pack(f"<{2 * count}I{count}H", *[base + 0x1F0] * count, *places, *range(count))
    table += b"\0".join([b"k.dll", *names, b""])
    optional = struct.pack(
        "<H22xQII16xII44xIII", 0x20B, 2**32, 0x1000, 512, 0x2000, 512, 16, base, len(table)
    )
    section = struct.pack("<8s4I12xI", b".edata", 512, base, 512, 512, 0x40000040)
    headers = struct.pack("<2s58xI4sHH12xHH", b"MZ", 64, b"PE", 0x8664, 1, 240, 0x2022)
    return (headers + optional.ljust(240, b"\0") + section).ljust(512, b"\0") + table.ljust(512, b"\0")


@needs_elf_compiler
def test_only_what_is_defined_and_visible_is_exported_and_nothing_runs(tmp_path):
    library = compile_library(
        tmp_path,
        f"""#include <stdio.h>
        int k_count;
        int k_run(void) {{ return puts("imported"); }}
        __attribute__((weak)) void k_hook(void) {{}}
        __attribute__((visibility("hidden"))) void k_hidden(void) {{}}
        __attribute__((constructor)) static void on_load(void) {{ fopen("{tmp_path}/loaded", "w"); }}""",
    )
    assert exports_of(library).names == dict.fromkeys(["k_count", "k_run", "k_hook"], "libk.so")
    assert not (tmp_path / "loaded").exists()


@needs_elf_compiler
def test_symbol_versions(tmp_path):
    library = compile_library(
        tmp_path,
        """void run_1(void) {} void run_2(void) {} void gone_1(void) {}
        __asm__(".symver run_1,k_run@K_1"); __asm__(".symver run_2,k_run@@K_2");
        __asm__(".symver gone_1,k_gone@K_1");""",
        "K_1 { global: k_*; local: *; }; K_2 { global: k_run; } K_1;",
    )
    exports = exports_of(library)
    assert (list(exports.names), exports.old_versions_only) == (["k_run"], {"k_gone"})


@pytest.mark.parametrize(
    "image",
    [mach_o(b"_k_run", b"_k_stop"), mach_o(b"_k_run", b"_k_stop", stripped=True), pe(b"_k_run@8", b"k_stop")],
    ids=["Mach-O", "stripped Mach-O", "PE"],
)
def test_a_platforms_decoration_is_no_part_of_the_name(tmp_path, image):
    (tmp_path / "k").write_bytes(image)
    assert sorted(exports_of(tmp_path / "k").names) == ["k_run", "k_stop"]


def test_several_libraries_count_together(tmp_path):
    (tmp_path / "a").write_bytes(pe(b"k_run"))
    (tmp_path / "b").write_bytes(pe(b"k_stop"))
    exports = read_libraries((name, tmp_path / name) for name in "ab")
    assert exports.names == {"k_run": "a", "k_stop": "b"}


@pytest.mark.parametrize("content", [None, b"", b"!<arch>\n", b"INPUT(libk.so.1)\n", b"\x7fELF", pe()])
def test_what_is_no_shared_library_is_refused(tmp_path, content):
    if content is not None:
        (tmp_path / "libk.so").write_bytes(content)
    with pytest.raises(ApidocError, match=r"^libk\.so (is not|exports nothing)"):
        exports_of(tmp_path / "libk.so")


@needs_elf_compiler
@pytest.mark.parametrize("kept", [100, 700, 900, 4000])
def test_a_library_that_was_cut_short_is_refused(tmp_path, kept):
    library = compile_library(tmp_path, "".join(f"void k_{i}(void) {{}}" for i in range(20)))
    library.write_bytes(library.read_bytes()[:kept])
    with pytest.raises(ApidocError):
        exports_of(library)
