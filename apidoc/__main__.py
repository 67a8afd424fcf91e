"""`python -m apidoc` runs the command."""

import sys

# `python -m` would import from the current folder, which may be a stranger's repository.
if not sys.flags.safe_path:
    del sys.path[0]

from apidoc.cli import main

main()
