"""`site` on a repository that holds one header, against Doxygen with Breathe in the same theme."""

import argparse
import compileall
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import measure, median_of, report

PEER = "Doxygen with Breathe"
DOXYFILE = """\
INPUT = {header}
GENERATE_XML = YES
GENERATE_HTML = NO
GENERATE_LATEX = NO
XML_PROGRAMLISTING = NO
OPTIMIZE_OUTPUT_FOR_C = YES
MACRO_EXPANSION = YES
QUIET = YES
"""
CONF = """\
extensions = ["breathe"]
html_theme = "furo"
breathe_projects = {"library": "xml"}
breathe_default_project = "library"
breathe_domain_by_extension = {"h": "c"}
"""


def make_repository(folder, name, content):
    folder.mkdir()
    (folder / name).write_bytes(content)
    git = ["git", "-C", folder, "-c", "user.name=speed", "-c", "user.email=speed@example.org"]
    for arguments in (["init", "-q"], ["add", name], ["commit", "-q", "-m", "Add"], ["tag", "v1.0.0"]):
        subprocess.run([*git, *arguments], check=True, env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull})


def make_peer(folder, header):
    folder.mkdir()
    (folder / "Doxyfile").write_text(DOXYFILE.format(header=header))
    (folder / "conf.py").write_text(CONF)
    (folder / "index.rst").write_text(f"API\n===\n\n.. doxygenfile:: {header.name}\n")


def edit_one_comment(header):
    text = header.read_bytes()
    if not (places := list(re.finditer(rb"[@\\]param\S*\s+\w+", text))):
        sys.exit(f"{header.name} has no @param to edit.")
    middle = places[len(places) // 2].end()
    header.write_bytes(text[:middle] + b" Edited." + text[middle:])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("revision")
    parser.add_argument("header", help="its path in the repository")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    if not shutil.which("doxygen"):
        sys.exit("Install doxygen first.")
    show = ["git", "-C", given.repository, "show", f"{given.revision}:{given.header}"]
    content = subprocess.run(show, check=True, stdout=subprocess.PIPE).stdout
    compileall.compile_dir(Path(__file__).parents[2] / "apidoc", quiet=1)  # as installing a wheel does
    with tempfile.TemporaryDirectory() as scratch:
        library, docs, cache, output = (Path(scratch, n) for n in ("library", "docs", "cache", "site"))
        header = library / Path(given.header).name
        os.environ["APIDOC_CACHE_DIR"] = str(cache)
        make_repository(library, header.name, content)
        make_peer(docs, header)
        # Status 1 would pass for findings.
        peer = ["sh", "-c", "doxygen && sphinx-build -q -j auto . html || exit 2"]
        site = ["apidoc", "-C", library, "site", "--header", header.name, "--output", output]

        def start_afresh():
            header.write_bytes(content)
            for folder in (cache, output, docs / "xml", docs / "html"):
                shutil.rmtree(folder, ignore_errors=True)

        # In turn, so that a busy spell on the machine hits all alike.
        rounds = [
            {
                f"{PEER}, cold": measure(peer, 1, start_afresh, cwd=docs),
                "site, cold": measure(site, 1),
                "site, one comment edited": measure(site, 1, lambda: edit_one_comment(header)),
                "site, nothing changed": measure(site, 1),
            }
            for _ in range(given.runs)
        ]
    medians = {label: median_of([timings[label] for timings in rounds]) for label in rounds[0]}
    for label, timing in medians.items():
        report(label, timing, medians[f"{PEER}, cold"])


if __name__ == "__main__":
    main()
