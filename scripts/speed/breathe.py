"""Builds a project's Breathe pages as text, with apidoc.breathe and with Doxygen and Breathe."""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure, median_of, report

PEER = "Doxygen with Breathe"
# The project's own conf.py is not run, as its theme may need the network.
CONF = """\
import os
extensions = [os.environ["EXTENSION"]]
breathe_projects = {{"library": {xml!r}}}
breathe_default_project = "library"
include_patterns = [{pages!r}]
root_doc = {root!r}
"""
ONLY_XML = "GENERATE_HTML=NO\nGENERATE_LATEX=NO\nGENERATE_TAGFILE=\nWARN_AS_ERROR=NO\nOUTPUT_DIRECTORY=\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("revision")
    parser.add_argument("--docs", default="docs", help="the folder of conf.py")
    parser.add_argument("--pages", default="reference/*", help="a glob, from that folder")
    parser.add_argument("--root", default="reference/index", help="the first page")
    parser.add_argument("--doxyfile", default="docs/doxygen/Doxyfile")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    if not shutil.which("doxygen"):
        sys.exit("Install doxygen first.")
    compileall.compile_dir(Path(__file__).parents[2] / "apidoc", quiet=1)  # as installing a wheel does
    with tempfile.TemporaryDirectory() as scratch:
        library, cache, output = (Path(scratch, name) for name in ("library", "cache", "text"))
        subprocess.run(["git", "clone", "-q", "--shared", "-n", given.repository, library], check=True)
        subprocess.run(["git", "-C", library, "checkout", "-q", given.revision], check=True)
        docs, doxyfile = library / given.docs, library / given.doxyfile
        xml = doxyfile.with_name("xml")
        (docs / "conf.py").write_text(CONF.format(xml=str(xml), pages=given.pages, root=given.root))
        doxyfile.write_text(f"{doxyfile.read_text()}\n{ONLY_XML}XML_OUTPUT={xml}\n")
        # Status 1 would pass for findings.
        sphinx = f"sphinx-build -q -b text '{docs}' '{output}' || exit 2"

        def start_afresh():
            for folder in (cache, output, xml):
                shutil.rmtree(folder, ignore_errors=True)

        def build(extension, command):
            environment = os.environ | {"EXTENSION": extension, "APIDOC_CACHE_DIR": str(cache)}
            return measure(["sh", "-c", command], 1, start_afresh, environment, doxyfile.parent)

        # In turn, so that a busy spell on the machine hits both alike.
        rounds = [
            {
                PEER: build("breathe", f"doxygen '{doxyfile}' && {sphinx}"),
                "apidoc.breathe, cold": build("apidoc.breathe", sphinx),
            }
            for _ in range(given.runs)
        ]
    medians = {label: median_of([timings[label] for timings in rounds]) for label in rounds[0]}
    for label, timing in medians.items():
        report(label, timing, medians[PEER])


if __name__ == "__main__":
    main()
