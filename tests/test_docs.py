"""What the manual and the README show is what apidoc does."""

import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import msgspec
import pytest

from apidoc import limits
from apidoc.config import Settings, parse_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, language)], ids=lambda p: p.name)


@pytest.fixture
def example(tmp_path, monkeypatch):
    runpy.run_path(str(ROOT / "examples/kernels/replay.py"))["replay"](tmp_path / "kernels")
    monkeypatch.chdir(tmp_path / "kernels")
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_NAME", "test")
        monkeypatch.setenv(f"GIT_{role}_EMAIL", "test@example.org")


@pages_with("console")
def test_commands_print_what_is_shown(page, example):
    for step in re.split(r"^\$ ", "".join(blocks(page, "console")), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        script = f'apidoc() {{ {shlex.quote(sys.executable)} -m apidoc "$@"; }}; {command}'
        result = subprocess.run(["sh", "-c", script], capture_output=True, encoding="utf-8")
        printed = [line.rstrip() for line in (result.stdout + result.stderr).splitlines()]
        assert result.returncode in ((0, 1) if shown else (0,)), (command, printed)
        assert [line for line in shown if line and line != "…" and line not in printed] == [], (
            command,
            printed,
        )


@pages_with("python")
def test_python_examples_run(page, example):
    for code in blocks(page, "python"):
        subprocess.run([sys.executable, "-c", code], check=True)


@pages_with("toml")
def test_settings_examples_load(page):
    facts = (
        b'[[coverage.facts]]\nrole = "implemented"\npaths = ["src"]\ncalls = "K"\nop = "$1"\n'  # for targets
    )
    for text in blocks(page, "toml"):
        assert parse_settings(text.encode() + facts, "apidoc.toml") != parse_settings(facts, "apidoc.toml")


def test_every_setting_is_documented():
    def keys(schema):
        return {key for table in schema["$defs"].values() for key in table["properties"]}

    manual = "".join(
        (ROOT / f"docs/{name}.md").read_text("utf-8")
        for name in ("settings", "benchmarks", "result-formats", "coverage")
    )
    documented = set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`|^\w+ =", manual, re.MULTILINE))))
    assert keys(msgspec.json.schema(Settings)) - documented == set()


def test_every_limit_is_documented():
    figures = set(re.findall(r"\d[\d,]*(?: MB)?", (ROOT / "docs/limits.md").read_text("utf-8")))
    for name, value in vars(limits).items():
        if name.isupper() and name != "MEGABYTE":
            assert (
                f"{value // limits.MEGABYTE:,} MB" if name.endswith("BYTES") else f"{value:,}"
            ) in figures, name
