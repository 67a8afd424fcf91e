"""A finding is settled once: by `check --accept`, by `review` in a terminal, or by `headers.internal`."""

import codecs
import os
import select
import subprocess
import sys
import time
import tomllib

import pytest

from apidoc import Project
from apidoc.config import Waiver, parse_settings
from apidoc.config.editing import with_decisions

HEADER = "include/k.h"


def header(*names, more=""):
    return {HEADER: "".join(f"int {name}(int n);\n" for name in names) + more}


def notes(title="Unreleased", *entries):
    return {"CHANGELOG.md": "\n".join(["# Changes\n", f"## {title}\n", *entries, "\n## 1.0.0\n\n- First.\n"])}


def found(repo, *arguments, **options):
    return {(f.rule, f.symbol) for f in Project(repo.path).check(*arguments, **options).findings}


def settings(repo):
    return tomllib.loads(repo.read("apidoc.toml"))


@pytest.fixture
def library(repo):
    repo.commit(header("k_run", "k_stop") | notes(), tag="v1.0.0")
    return repo


def test_a_decision_outlasts_the_tag_and_hides_no_later_change(library):
    library.commit(header("k_stop", "k_zoom", more="int k_run(long n);\n"))
    library.run("check", "--strict", "--accept", "Not for now.")
    library.commit(notes("2.0.0", "- Faster."), tag="v2.0.0-rc1")
    library.commit(tag="v2.0.0")
    assert found(library, None, "v2.0.0-rc1") == found(library, None, "v2.0.0") == set()
    library.commit(header("k_stop", more="int k_run(char *n);\nint k_zoom(void);\n"))
    assert {("missing-from-notes", "k_run"), ("missing-from-notes", "k_zoom")} <= found(library)


def test_another_change_before_the_release_is_reported(library):
    library.commit(header("k_stop", more="int k_run(long n);\n"))
    assert Project(library.path).accept("Harmless.")[0].path == "apidoc.toml"
    assert found(library) == set()
    library.commit(header("k_stop", more="int k_run(long n, int m);\n"))
    assert ("missing-from-notes", "k_run") in found(library)


def test_a_decision_outlasts_a_patch_release(library):
    library.commit(header("k_run", "k_stop", "k_zoom"))
    library.run("check", "--accept", "A debugging aid.")
    library.commit()
    library.git("switch", "-qc", "patches", "v1.0.0")
    library.commit(tag="v1.0.1")
    library.git("switch", "-q", "main")
    library.git("merge", "-q", "--no-edit", "patches")
    assert found(library, "v1.0.1", ".") == set()


def test_a_finding_with_no_symbol_is_waived_alone(library):
    files = {"apidoc.toml": '[releases]\nversion_files = ["A", "B"]\n', "A": "1.0.0\n", "B": "1.0.1\n"}
    library.commit(header("k_run") | notes("1.0.1", "- Removed `k_stop`.") | files)
    assert {("version-too-low", None), ("version-file", None)} <= found(library)
    library.run("check", "--strict", "--accept", "Meant.")
    library.commit({"B": "1.0.0\n"}, tag="v1.0.1")
    assert [f.file for f in Project(library.path).check(None, "v1.0.1").findings] == ["B"]


def test_a_name_with_glob_characters_covers_only_itself(repo):
    def vector(*operators):
        members = "".join(f"  int operator{each}(int n);\n" for each in operators)
        return {"include/k.hpp": f"namespace k {{\nstruct V {{\n{members}}};\nint run();\n}}\n"}

    repo.commit(vector("*", "[]", "*=") | notes(), tag="v1.0.0")
    repo.commit(vector("*="))
    assert ("missing-from-notes", "k::V::operator[]") in found(repo)
    repo.run("check", "--strict", "--accept", "Unused.")
    repo.commit(vector())
    assert {symbol for _, symbol in found(repo)} == {"k::V::operator*="}


def test_a_project_adopts_the_check(library):
    library.commit(header("k_run", "k_zoom") | notes("1.0.1", "- Added `k_zooom`."), tag="v1.0.1")
    library.run("check", "--all", exit=1)
    result = library.run("check", "--all", "--strict", "--accept", 'Before "the" check.')
    assert "Unused waiver" not in result.stderr
    assert list(settings(library)) == ["waivers"]
    assert "nothing to waive" in library.run("check", "--all", "--accept", "Again.").stderr
    assert "needs a reason" in library.run("check", "--accept", " ", exit=2).stderr


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("pyproject.toml", '[tool.apidoc]\nname = "k"\n\n[tool.other]\na = 1\n', ()),
        ("ci/k.toml", "# Ours.\n", ("--config", "ci/k.toml")),
        ("include/apidoc.toml", '[[notes]]\npath = "CHANGELOG.md"\n', ("-C", "include")),
    ],
)
def test_decisions_go_where_the_settings_are(library, name, text, options):
    library.commit(header("k_run", "k_stop", "k_zoom") | {name: text})
    options = options and (options[0], library.path / options[1])
    library.run(*options, "check", "--accept", "A debugging aid.")
    assert "k_zoom" in library.read(name)
    assert not (library.path / "apidoc.toml").exists()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "# Only this",
        'name = "k"  # ours\n\n# Headers\n[headers]\npaths = [\n  "k.h",  # main\n]\n\n# Notes\n[docs]\n',
        '[headers]\ninternal = [\n  "a",  # why\n]\n',
        '[headers.profiles]\ngpu = ["GPU"]\n',
        '[[notes]]\npath = "a"\n\n[headers]\n\n[[notes]]\npath = "b"\n',
        '[[waivers]]\nrule = "slower"\nreason = """\n[x]\n"""\n\n# Last\n[docs]\n',
        'headers.paths = ["k.h"]\n[docs]\n',
        '[tool.apidoc]\nname = "k"\n[tool.other]\n',
    ],
)
def test_the_file_keeps_every_line(text, end):
    before = codecs.BOM_UTF8 + text.replace("\n", end).encode()
    waiver = Waiver(rule="untested", reason='Say "no"\\.', symbols=("k_zoom",))
    after = with_decisions(before, "apidoc.toml", [waiver], ["k_tile"])
    read = parse_settings(after, "apidoc.toml")
    assert (read.waivers[-1], read.headers.internal[-1]) == (waiver, "k_tile")
    assert after.startswith(codecs.BOM_UTF8)
    lines = iter(after[3:].splitlines())
    assert all(line in lines for line in before[3:].splitlines())
    assert after.count(b"\r\n") == (after.count(b"\n") if b"\r\n" in before else 0)


def test_inline_tables_are_added_to():
    before = b'headers = { paths = ["k.h"] }\nwaivers = [{ rule = "slower", reason = "Noise." }]  # ours\n'
    after = with_decisions(before, "apidoc.toml", [Waiver(rule="untested", reason="No.")], ["k_tile"])
    read = parse_settings(after, "apidoc.toml")
    assert (len(read.waivers), read.headers.internal, b"# ours" in after) == (2, ("k_tile",), True)


def test_internal_symbols_are_left_out_and_marked(repo, tmp_path):
    internal = {"apidoc.toml": '[headers]\ninternal = ["pk_*"]\n'}
    repo.commit(header("k_run", "pk_run", more="enum pk_mode { FAST };\n") | notes() | internal, tag="v1.0.0")
    entries = notes("1.0.1", "- Added `pk_run`.")
    repo.commit(header("k_run", "pk_stop", more="enum pk_mode { SLOW };\n") | entries, tag="v1.0.1")
    assert found(repo, None, "v1.0.1") == set()
    diff = repo.json("diff", "v1.0.0")
    assert diff["bump"] == "patch"
    assert {"pk_run", "pk_stop", "FAST"} <= {each["name"] for each in diff["changes"] if each["internal"]}
    assert [each["name"] for each in repo.json("show")["symbols"] if not each["internal"]] == ["k_run"]
    for command in (["notes", "--generated", "v1.0.1"], ["history"], ["coverage"], ["upgrade", "v1.0.0"]):
        assert "pk_" not in repo.run(*command).stdout
    (caller := tmp_path / "caller").mkdir()
    (caller / "main.c").write_text('#include "k.h"\nint main(void) { return pk_run(1); }\n')
    assert "pk_run" in repo.run("upgrade", "v1.0.0", "--callers", caller, exit=1).stdout
    repo.run("site", "--output", tmp_path / "site")
    pages = "".join(page.read_text() for page in (tmp_path / "site").rglob("*.html"))
    assert "k_run" in pages
    assert "pk_stop" not in pages


def test_a_pull_request_that_makes_a_name_internal_weakens_the_settings(library):
    library.git("switch", "-qc", "pr")
    library.commit(header("k_run") | {"apidoc.toml": '[headers]\ninternal = ["k_stop"]\n'})
    assert found(library, base="main") == {("settings-weakened", "k_stop")}


def test_review_without_a_terminal_names_accept(library):
    assert "check --accept REASON" in library.run("review", exit=2).stderr


def review(repo, keys, *arguments):
    """Press each key at a prompt of `review` in a pseudo-terminal. Return the exit status and the screen."""
    termios = pytest.importorskip("termios")
    ours, theirs = os.openpty()
    command = [sys.executable, "-m", "apidoc", "-C", repo.path, "review", *arguments]
    screen, pressed = b"", 0
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs) as process:
        give_up = time.monotonic() + 120
        while (has_output := select.select([ours], [], [], 0.02)[0]) or process.poll() is None:
            screen += os.read(ours, 65536) if has_output else b""
            is_asking = screen.count(b"Your choice?") > pressed
            if time.monotonic() > give_up or (is_asking and pressed == len(keys)):
                process.kill()
            elif is_asking and not termios.tcgetattr(theirs)[3] & termios.ICANON:
                pressed += os.write(ours, keys[pressed].encode())
    os.close(ours)
    os.close(theirs)
    assert pressed == len(keys), screen.decode()
    return process.returncode, screen.decode()


def test_review_does_not_offer_to_write_a_tags_message(library):
    library.commit(header("k_run", "k_stop", "k_zoom") | {"apidoc.toml": '[[notes]]\nsource = "tags"\n'})
    _, screen = review(library, "q")
    assert "[missing-from-notes]" in screen
    assert "[w]" not in screen


def test_review_names_the_fragment_that_holds_the_nearest_entry(library):
    settings = '[[notes]]\npath = "CHANGELOG.md"\nfragments = "changes"\n'
    files = {"apidoc.toml": settings, "changes/7.fixed.md": "The zoom no longer flickers.\n"}
    library.commit(header("k_run", "k_stop", "k_zoom") | files)
    _, screen = review(library, "q")
    assert "Nearest entry, changes/7.fixed.md:1" in screen


def test_review_settles_each_finding_with_one_key(library):
    constants = "".join(f"#define K_{name} 1\n" for name in ("ALPHA", "BETA", "DELTA", "GAMMA", "OMEGA"))
    library.commit(header("k_run", "k_stop", more=constants))
    status, screen = review(library, "scnilw")
    assert status == 0, screen
    assert "#define K_ALPHA 1" in screen
    assert [waiver["symbols"] for waiver in settings(library)["waivers"]] == [["K_ALPHA"], ["K_BETA"]]
    assert settings(library)["headers"]["internal"] == ["K_DELTA"]
    assert "K_OMEGA" in library.read("CHANGELOG.md")
    assert "K_GAMMA" not in library.read("CHANGELOG.md")
    assert found(library) == {("missing-from-notes", "K_GAMMA")}


def test_an_interrupt_keeps_what_was_decided(library):
    library.commit(header("k_run") | notes("Unreleased", "- It is quicker to stop."))
    status, screen = review(library, "n\x03")
    assert status == 130
    assert "int k_stop(int n)" in screen
    assert "It is quicker to stop." in screen
    assert found(library) == {("removed-without-deprecation", "k_stop")}


def test_review_of_every_release_and_of_a_pull_request(library):
    library.commit(header("k_run", "k_stop", "k_zoom") | notes("1.1.0", "- Faster."), tag="v1.1.0")
    assert review(library, "w", "--all")[0] == 0
    library.commit()
    library.run("check", "--all", "--strict")
    library.git("switch", "-qc", "pr")
    library.commit(header("k_run", "k_stop", "k_zoom", "k_pan"))
    assert review(library, "n", "--base", "main")[0] == 0
    assert found(library, base="main") == {("settings-weakened", "k_pan")}


def test_review_corrects_only_the_misspelling_that_is_asked_for(repo):
    repo.commit(header("k_tensor_resize", "k_image_rotate") | notes(), tag="v1.0.0")
    repo.commit(notes("Unreleased", "- `k_tensor_reisze()` is faster.", "- `k_image_rotaet()` is faster."))
    assert review(repo, "wc")[0] == 0
    assert "k_tensor_resize" in repo.read("CHANGELOG.md")
    assert "k_image_rotaet" in repo.read("CHANGELOG.md")
    assert found(repo) == set()
