"""Notes that are kept in no changelog."""

import json

import pytest
from click.testing import CliRunner

from apidoc import limits
from apidoc.cli import apidoc

HEADER = "include/k.h"
TAGS = '[[notes]]\nsource = "tags"\n'
SIGNED = "\n\nSigned-off-by: k_pan\n-----BEGIN PGP SIGNATURE-----\nk_pan\n-----END PGP SIGNATURE-----"


def header(*names):
    return "".join(f"/** Does a thing. */\nint k_{name}(void);\n" for name in names)


@pytest.fixture
def library(repo):
    repo.commit({HEADER: header("run")}, tag="v1.0.0")
    repo.commit({HEADER: header("run", "zoom", "pan")}, message="K 1.1.0 [skip ci]\n\nAdd: k_pan, for maps")
    repo.git("tag", "-a", "v1.1.0", "-m", f"Release 1.1.0\n\n* Added k_zoom, for thumbnails.{SIGNED}")
    return repo


def errors(document):
    return [(f["symbol"], f["file"]) for f in document["findings"] if f["severity"] == "error"]


def piped(repo, text, *arguments):
    return CliRunner().invoke(apidoc, ["-C", str(repo.path), *arguments, "--notes", "-"], input=text)


def test_a_tags_message_is_checked_and_published_without_its_signature(library):
    library.write({"apidoc.toml": TAGS})
    assert errors(library.json("check", "--all", exit=1)) == [("k_pan", "<tag v1.1.0>")]
    notes = library.run("notes", "v1.1.0").stdout
    assert "for thumbnails" in notes
    assert not any(word in notes for word in ("Signed", "PGP", "Release 1.1.0"))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_message_steers_no_terminal_or_runner(library, ending):
    message = f"* Added k_zoom\x1b[2J\u202e.\n::error::k_pan{SIGNED}".replace("\n", ending)
    library.git("tag", "-fa", "v1.1.0", "--cleanup=verbatim", "-m", message)
    library.write({"apidoc.toml": TAGS})
    notes = library.run("notes", "v1.1.0").stdout
    assert "Added k_zoom\ufffd[2J\ufffd.\n: :error::k_pan" in notes
    assert "Signed" not in notes


def test_a_message_has_the_limit_of_a_file(library, monkeypatch):
    monkeypatch.setattr(limits, "NOTES_BYTES", 50)
    library.write({"apidoc.toml": TAGS})
    assert "The message of v1.1.0" in library.run("check", "v1.1.0", exit=2).stderr


def test_a_commits_last_entry_is_no_trailer(library):
    library.write({"apidoc.toml": TAGS.replace("tags", "commits")})
    assert errors(library.json("check", "v1.1.0", exit=1)) == [("k_zoom", "<commit v1.1.0>")]


def test_ci_formats_name_no_file_that_is_none(library):
    library.write({"apidoc.toml": TAGS})
    printed = library.run("check", "v1.1.0", "--format", "github", exit=1).stdout
    assert "::error title=missing-from-notes::tag v1.1.0, line 1: k_pan" in printed
    (issue,) = json.loads(library.run("check", "v1.1.0", "--format", "gitlab", exit=1).stdout)
    assert issue["location"]["path"] == "apidoc.toml"


def test_nothing_edits_them(library):
    library.commit({"apidoc.toml": TAGS})
    assert "\n- Added `k_pan`" in library.run("check", "v1.1.0", "--fix", exit=1).stdout
    assert "does not edit" in library.run("notes", "v1.1.0", "--write", exit=2).stderr
    assert not library.git("status", "--porcelain")


def test_a_pull_request_passes_without_notes_that_it_cannot_write(library):
    base = library.commit({"apidoc.toml": TAGS})
    library.commit({HEADER: header("run", "zoom", "pan", "tilt")})
    assert library.json("check", "--base", base, "--strict")["findings"] == []
    assert [f["severity"] for f in library.json("check")["findings"]] == ["warning"]


OWN = {"tag_name": "v1.1.0", "body": "## New\r\n* Added `k_zoom`."}
FIRST = {"tag_name": "v1.0.0", "body": None}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([{**OWN, "draft": True, "body": "Added k_pan."}, OWN, FIRST]),
        json.dumps([FIRST]) + json.dumps([OWN]),
        json.dumps([[FIRST], [OWN]]).encode("utf-16"),
        json.dumps(OWN).encode("utf-8-sig"),
        json.dumps([{"tag_name": "v1.1.0", "description": OWN["body"]}]),
    ],
)
def test_the_json_of_releases(library, content):
    library.write({"releases.json": content, ".gitignore": "*.json"})
    found = library.json("check", "v1.1.0", "--notes", "releases.json", exit=1)
    assert errors(found) == [("k_pan", "<releases.json v1.1.0>")]
    found = json.loads(piped(library, content, "check", "v1.1.0", "--format", "json").stdout)
    assert errors(found) == [("k_pan", "<release v1.1.0>")]


@pytest.mark.parametrize("content", ["", '[{"tag_name": ', '{"message": "Not Found"}', "[1]"])
def test_other_json_is_refused(library, content):
    library.write({"releases.json": content})
    assert "gh api" in library.run("check", "--notes", "releases.json", exit=2).stderr


@pytest.mark.parametrize(
    "text", ["## CUDA 12.0\n\nAdded `k_zoom`.", "## 1.1.0\n\n- Added k_zoom.\n\n## 1.0.0\n\n- First.\n"]
)
def test_standard_input(library, text):
    found = json.loads(piped(library, text, "check", "v1.1.0", "--format", "json").stdout)
    assert errors(found) == [("k_pan", "<stdin>")]


def test_one_text_does_not_serve_all_releases(library):
    assert "needs those of all" in piped(library, "Added k_zoom.", "check", "--all").stderr


@pytest.mark.parametrize("name", ["RELEASE_NOTES.md", "NEWS"])
def test_a_file_of_one_release_is_read_at_its_tag(repo, name):
    repo.commit({HEADER: header("run"), name: "* First.\n"}, tag="v1.0.0")
    repo.commit({HEADER: header("run", "zoom", "pan"), name: "* Added k_zoom.\n"}, tag="v1.1.0")
    repo.commit({name: "* Faster.\n"}, tag="v1.1.1")
    repo.commit(tag="v1.1.2")
    assert errors(repo.json("check", "--all", exit=1)) == [("k_pan", name)]
    assert "Faster" not in repo.run("notes", "v1.1.2").stdout


def test_with_no_notes_the_other_rules_run(library):
    assert "missing-from-notes" in library.json("check")["not_run"]


def test_a_pull_request_cannot_delete_the_notes_to_pass(library):
    base = library.commit({"CHANGELOG.md": "## 1.1.0\n\n- Added k_zoom and k_pan.\n"})
    library.commit({"CHANGELOG.md": None})
    assert "Found no release notes" in library.run("check", "--base", base, exit=2).stderr


def test_init_finds_the_messages_of_tags(library):
    library.run("init")
    assert '[[notes]]\nsource = "tags"\n' in library.read("apidoc.toml")
    assert errors(library.json("check", "v1.1.0", exit=1)) == [("k_pan", "<tag v1.1.0>")]


def test_init_finds_a_file_on_a_release_branch(repo):
    repo.commit({HEADER: header("run")})
    repo.git("checkout", "-qb", "release")
    repo.commit({"RELEASE_NOTES.md": "* First.\n"}, tag="v1.0.0")
    repo.git("checkout", "-q", "main")
    repo.run("init")
    assert 'source = "file"\npath = "RELEASE_NOTES.md"\n' in repo.read("apidoc.toml")
    assert "First." in repo.run("notes", "v1.0.0").stdout


def test_asciidoc(library):
    own = "== 1.1.0\n\n=== Added\n\n* `k_zoom`\n// k_pan\n\nSo:\n\n----\n== 0.9.0\n----\n"
    library.write({"CHANGELOG.adoc": f"= Changes\n:toc:\n\n{own}\n== 1.0.0\n\n* First.\n"})
    assert errors(library.json("check", "v1.1.0", exit=1)) == [("k_pan", "CHANGELOG.adoc")]
    library.run("check", "v1.1.0", "--fix")
    assert "#" not in library.read("CHANGELOG.adoc")


def test_upgrade_quotes_the_release_that_a_piped_text_is_for(library):
    library.commit({HEADER: header("zoom", "pan")}, tag="v2.0.0")
    text = "- Removed `k_run`; use `k_zoom` for thumbnails."
    assert piped(library, text, "upgrade", "v1.0.0", "v2.0.0").stdout.count("for thumbnails") == 1


def test_a_file_that_is_not_committed_is_for_the_release_that_is_named(library):
    library.write({"body.md": "Added `k_zoom`.\n"})
    assert errors(library.json("check", "v1.1.0", "--notes", "body.md", exit=1)) == [("k_pan", "body.md")]
    assert "needs those of all" in library.run("check", "--all", "--notes", "body.md", exit=2).stderr


def test_the_site_shows_a_tags_message(library, tmp_path):
    library.write({"apidoc.toml": TAGS})
    library.run("site", "--output", tmp_path / "site")
    assert any("for thumbnails" in page.read_text() for page in (tmp_path / "site").rglob("*.html"))


def test_fix_edits_a_changelog_beside_the_tags(library):
    changelog = "## 1.1.0\n\n- Added `k_pan`.\n\n## 1.0.0\n\n- First.\n"
    library.write({"apidoc.toml": f'{TAGS}[[notes]]\npath = "CHANGELOG.md"\n', "CHANGELOG.md": changelog})
    assert "does not edit <tag v1.1.0>" in library.run("check", "v1.1.0", "--fix", exit=1).stdout
    assert "k_zoom" in library.read("CHANGELOG.md")
    library.run("notes", "v1.1.0", "--write")


def test_a_pull_request_answers_for_a_releases_file_once_it_is_started(repo):
    base = repo.commit({HEADER: header("run"), "RELEASE_NOTES.md": "* First.\n"}, tag="v1.0.0")
    repo.commit({HEADER: header("run", "zoom")})
    assert repo.json("check", "--base", base)["findings"] == []
    started = repo.commit({"RELEASE_NOTES.md": "* Added `k_zoom`.\n"})
    repo.commit({HEADER: header("run", "zoom", "pan")})
    assert errors(repo.json("check", "--base", started, exit=1)) == [("k_pan", "RELEASE_NOTES.md")]


def test_a_pull_requests_description_can_be_its_notes(library):
    library.commit({HEADER: header("run", "zoom", "pan", "tilt")})
    assert piped(library, "- Added `k_tilt`.", "check", "--base", "v1.1.0").exit_code == 0
    assert piped(library, "", "check", "--base", "v1.1.0").exit_code == 1


def test_a_draft_is_checked_before_its_tag(library):
    library.commit({HEADER: header("run", "zoom", "pan", "tilt", "roll")})
    draft = json.dumps([{"tag_name": "v1.2.0", "draft": True, "body": "- Added `k_tilt`."}, OWN])
    found = json.loads(piped(library, draft, "check", "--format", "json").stdout)
    assert errors(found) == [("k_roll", "<release v1.2.0>")]
