"""The rules version-file and stale-list, and the settings that `init` proposes for them."""

import pytest

from tests.writing.samples import FIRST, HEADER, KEPT, PEEL, WARP

QUIET = '[rules]\nmissing-from-notes = "off"\n'


@pytest.fixture
def library(repo):
    repo.commit({HEADER: FIRST}, tag="v1.0.0")
    return repo


def found(library, rule):
    findings = library.json("check", "--release", "2.0.0")["findings"]
    return [(f["file"], f["line"], f["symbol"]) for f in findings if f["rule"] == rule]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('{\n"version": "2.0.0-1"\n}', None),
        ('{\n"version": "1.0.0-1",\n"needs": "2.0.0"\n}', 2),
        ("\ufeffv2.0\r\n", None),
        ("12.0.0\n", 1),
        ("2.0.0.1\n", 1),
        ("cmake_minimum_required(VERSION 1.0.0)\nproject(k VERSION 2.0.0)", None),
        ("set(K_MAJOR 2)\nset(K_MINOR 0)\nset(K_PATCH 0)", None),
        ("\nset(K_MAJOR 1)\nset(K_MINOR 0)\nset(K_PATCH 0)", 2),
        ("AC_INIT([k], [2.0.0])", None),
        ("", 1),
    ],
)
def test_a_file_must_state_the_version(library, text, line):
    library.write(
        {"CHANGELOG.md": "", "v": text, "apidoc.toml": f'[releases]\nversion_files = ["v"]\n{QUIET}'}
    )
    assert found(library, "version-file") == ([("v", line, None)] if line else [])


def test_a_file_that_does_not_exist_is_reported(library):
    library.write({"CHANGELOG.md": "", "apidoc.toml": f'[releases]\nversion_files = ["v"]\n{QUIET}'})
    assert found(library, "version-file") == [("v", None, None)]


@pytest.mark.parametrize(
    ("text", "stale"),
    [
        ("k_run k_stop k_peel k_warp k_warp_workspace_size k_ops.h", []),
        ("k_run k_stop k_peel\nk_warp k_warp_workspace_size k_old k_older", ["k_old", "k_older"]),
        ("| run |\n| stop |\n| old |\n| Warp |", ["old", "k_peel"]),
        ("k_run k_stop k_peel k_warp", ["k_warp_workspace_size"]),
        ("- run\n- stop\n- peel", ["Warp"]),
    ],
)
def test_a_list_names_all_that_lives_and_nothing_else(library, text, stale):
    settings = f'[docs]\nlists = ["ops.md"]\n{QUIET}'
    library.write({HEADER: KEPT + PEEL + WARP, "CHANGELOG.md": "", "ops.md": text, "apidoc.toml": settings})
    assert sorted(symbol for _, _, symbol in found(library, "stale-list")) == sorted(stale)


def test_init_proposes_both(library):
    files = {
        "build.property": '{"version": "1.1.0-1"}',
        "package.json": '{"version": "0.0.1", "k": "1.1.0"}',
        "docs/operators.md": "k_run k_stop k_old k_peel k_warp",
        "docs/tutorial.md": "k_run",
    }
    library.commit({HEADER: FIRST + PEEL + WARP, **files}, tag="v1.1.0")
    library.run("init")
    assert '\nversion_files = ["build.property"]\n' in library.read("apidoc.toml")
    assert '\nlists = ["docs/operators.md"]\n' in library.read("apidoc.toml")
