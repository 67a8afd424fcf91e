import pytest

from apidoc.sources import globs


@pytest.mark.parametrize(
    ("pattern", "path", "matches"),
    [
        ("include/*.h", "include/k.h", True),
        ("include/*.h", "include/k/a.h", False),
        ("include/**/*.h", "include/k.h", True),
        ("include/**/*.h", "include/a/b/k.h", True),
        ("include/**.h", "include/k.h", True),
        ("include", "include/k/a.h", True),
        ("include/", "include/k.h", True),
        ("include", "include2/k.h", False),
        (".\\include\\k.h", "include/k.h", True),
        ("k.h", "include/k.h", False),
        ("**/" * 200 + "x", "a/" * 200 + "y", False),
    ],
)
def test_globs(pattern, path, matches):
    assert globs.matcher([pattern])(path) == matches


@pytest.mark.parametrize("path", ["/etc", "..", "../a", "a/../../b", "C:\\a", "\\\\server\\a"])
def test_paths_that_leave_the_root(path):
    assert globs.is_outside(path)
