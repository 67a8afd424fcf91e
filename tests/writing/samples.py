"""Headers that follow the first release of conftest.py, and a way to show an edit within its file."""

import re
from difflib import ndiff

HEADER = "include/k.h"
KEPT = "int k_run(int n);\nint k_stop(void);\n"
FIRST = KEPT + "int k_old(void);\n"
PEEL = "/** Takes the skin off. */\nint k_peel(void);\n"
WARP = """
/** @defgroup Warp Warp
 * @{ */
/** Gives the size of the workspace. */
int k_warp_workspace_size(void);
/** Computes the warp of an image. */
int k_warp(void);
/** @} */
"""


def sides(marked):
    """Lines that start with > are only in the edited text, and those with ! only in the original."""
    lines = marked.lstrip("\n").splitlines(keepends=True)
    return tuple(
        "".join(line.removeprefix(own) for line in lines if not line.startswith(other))
        for own, other in ("!>", ">!")
    )


def edited(library, path, marked, *command):
    """Run a command on the original text, and require the edited one."""
    before, after = sides(marked)
    library.write({path: before})
    result = library.run(*command, "--notes", path)
    assert library.read(path) == after, "".join(
        ndiff(after.splitlines(True), library.read(path).splitlines(True))
    )
    return result


def undated(text):
    return re.sub(r"\d{4}-\d\d-\d\d", "DAY", text)
