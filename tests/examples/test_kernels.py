"""The example library: every replayed release builds, and its kernels give the right results."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPLAY = Path(__file__).parents[2] / "examples/kernels/replay.py"


def replay(destination):
    return subprocess.run([sys.executable, REPLAY, destination], capture_output=True, text=True)


@pytest.fixture
def library(tmp_path, make_repo):
    assert replay(tmp_path / "kernels").returncode == 0
    return make_repo(tmp_path / "kernels", init=False)


def test_a_function_is_deprecated_and_later_removed(library):
    first, second, third = (
        library.git("show", f"{tag}:include/kernels.h") for tag in library.git("tag").split()
    )
    assert "knHasNan(" in first and "@deprecated" not in first
    assert "knHasNan(" in second and "@deprecated" in second
    assert "knHasNan" not in third and "@deprecated" not in third
    assert "#define KN_VERSION_MINOR 1" in second
    assert "//@" not in first + second + third


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
@pytest.mark.parametrize("tag", ["v1.0.0", "v1.1.0", "v2.0.0"])
def test_each_release_builds_without_warnings_and_passes_its_tests(library, tag):
    library.git("checkout", "-q", tag)
    built = subprocess.run(["sh", "build.sh"], cwd=library.path, capture_output=True, text=True)
    assert (built.returncode, built.stderr) == (0, "")
    assert subprocess.run([library.path / "build/test_kernels"], capture_output=True).returncode == 0


@pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")
@pytest.mark.parametrize("tag", ["v1.1.0", "v2.0.0"])
def test_the_cpp_wrappers_build_without_warnings_and_pass_their_test(library, tag):
    library.git("checkout", "-q", tag)
    script = "cc -c -Iinclude src/*.c && c++ -Wall -Werror -Iinclude tests/*.cpp *.o && ./a.out"
    assert subprocess.run(["sh", "-c", script], cwd=library.path).returncode == 0


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")
def test_the_caller_compiles_again_after_a_fix_and_one_edit(library, tmp_path):
    source = Path(shutil.copy(REPLAY.with_name("caller") / "main.c", tmp_path))

    def compiles():
        command = ["cc", "-Wall", "-Werror", "-fsyntax-only", "-Iinclude", source]
        return subprocess.run(command, cwd=library.path, capture_output=True).returncode == 0

    library.git("checkout", "-q", "v1.0.0")
    assert compiles()
    library.git("checkout", "-q", "main")
    left = library.run("upgrade", "v1.0.0", "v2.0.0", "--callers", source, "--fix", exit=1).stdout
    assert "knGetErrorString" in source.read_text() and "knHasNan" in left and not compiles()
    edited = source.read_text().replace("int found", "size_t found").replace("knHasNan", "knCountNotFinite")
    source.write_text(edited)
    assert compiles()


def test_a_folder_that_holds_files_is_refused(tmp_path):
    (tmp_path / "mine.txt").write_text("mine")
    assert "not an empty folder" in replay(tmp_path).stderr
    assert [path.name for path in tmp_path.iterdir()] == ["mine.txt"]
