#!/usr/bin/env python3
"""Replay the example library's releases into a new git repository: replay.py DEST

library/ holds every release at once. A line `//@ from VERSION`, `//@ before VERSION` or both says which
releases have the lines up to the next marker, and `//@ end` returns to all of them. A file with no lines in
a release is not part of it.
"""

import argparse
import os
import re
import subprocess
from pathlib import Path

LIBRARY = Path(__file__).parent / "library"
RELEASES = {
    "1.0.0": ("2025-01-20", "Add mul, min and a test for NaN"),
    "1.1.0": ("2025-04-14", "Count non-finite values, and take min of 16-bit floats"),
    "2.0.0": ("2025-09-08", "Add deformable convolution, and speed up mul"),
}
MARKER = "//@"


def has_reached(version: str, boundary: str) -> bool:
    return list(RELEASES).index(version) >= list(RELEASES).index(boundary)


def text_at(source: str, version: str) -> str:
    kept, wanted = [], True
    for line in source.splitlines(keepends=True):
        if line.startswith(MARKER):
            conditions = re.findall(r"(from|before) (\S+)", line)
            wanted = all(has_reached(version, boundary) == (side == "from") for side, boundary in conditions)
        elif wanted:
            kept.append(line)
    text = "".join(kept)
    for name, number in zip(("@MAJOR@", "@MINOR@", "@PATCH@"), version.split("."), strict=True):
        text = text.replace(name, number)
    return text


def git(repository: Path, date: str, *arguments: str) -> None:
    # The user's own git settings (signing, hooks, line ends) must not change the history.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    environment |= dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{date}T12:00:00+0000")
    identity = ["-c", "user.name=kernels", "-c", "user.email=kernels@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=repository, env=environment, check=True)


def replay(destination: Path) -> None:
    destination.mkdir(parents=True, exist_ok=True)
    sources = [path for path in LIBRARY.rglob("*") if path.is_file()]
    for version, (date, subject) in RELEASES.items():
        for source in sources:
            if text := text_at(source.read_text("utf-8"), version):
                target = destination / source.relative_to(LIBRARY)
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(text.encode())
        if not (destination / ".git").exists():
            git(destination, date, "init", "--quiet", "--initial-branch=main")
        git(destination, date, "add", "--all")
        git(destination, date, "commit", "--quiet", "--message", subject)
        git(destination, date, "tag", f"v{version}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Replay the example library into a new git repository.")
    parser.add_argument("destination", type=Path, metavar="DEST", help="a new or empty folder")
    folder = parser.parse_args().destination
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        parser.error(f"{folder} exists and is not an empty folder")
    replay(folder)
