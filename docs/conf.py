"""The manual. Its sample is the example library, replayed into a scratch repository."""

import atexit
import runpy
import shutil
import tempfile
from pathlib import Path

from apidoc import __version__

project = html_title = "apidoc"
release = __version__
extensions = ["myst_parser", "apidoc.sphinx"]
myst_heading_anchors = 3
html_theme = "furo"
html_show_copyright = False

apidoc_root = tempfile.mkdtemp(prefix="apidoc-sample-")
apidoc_check = True
atexit.register(shutil.rmtree, apidoc_root, ignore_errors=True)
runpy.run_path(str(Path(__file__).parents[1] / "examples/kernels/replay.py"))["replay"](Path(apidoc_root))
