import os
import shutil
import subprocess
import sys
from pathlib import Path

import clang
import pytest


@pytest.mark.parametrize(("has_library", "status", "said"), [(True, 0, "k_a"), (False, 2, "force-reinstall")])
def test_only_the_library_of_the_libclang_package_is_needed(repo, tmp_path, has_library, status, said):
    """PyPI's clang package writes its own cindex.py over that of libclang."""
    package = tmp_path / "packages/clang"
    shutil.copytree(Path(clang.__file__).parent, package, ignore=shutil.ignore_patterns("native"))
    (package / "cindex.py").write_text("raise SystemExit('another version')")
    if has_library:
        (package / "native").symlink_to(Path(clang.__file__).with_name("native"))
    repo.commit({"include/k.h": "int k_a(void);"})
    command = [sys.executable, "-m", "apidoc", "-C", repo.path, "show", "--no-cache"]
    environment = os.environ | {"PYTHONPATH": str(package.parent)}
    result = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert result.returncode == status and said in result.stdout + result.stderr
