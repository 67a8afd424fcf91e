"""Real towncrier says which files are fragments, and which texts and references come of them."""

import json
import random
import re
from pathlib import Path

import pytest
from click.testing import CliRunner
from towncrier._builder import FragmentsPath, find_fragments
from towncrier._settings.load import load_config
from towncrier.build import _main as build

from apidoc.config import NotesSettings
from apidoc.notes import towncrier
from apidoc.notes.fragments import fragment_folder
from apidoc.sources.tree import FolderTree
from tests.writing.samples import FIRST, HEADER, PEEL

WRITE = ("notes", "--write", "--release", "2.0.0")
NOTES = {
    "NEWS.rst": "News\n====\n\n1.0.0\n-----\n\nFeatures\n~~~~~~~~\n\n- First.\n",
    "docs/CHANGES.md": "# Changes\n\n## 1.0.0\n\n### Features\n\n- First.\n",
}
SETTINGS = '[tool.towncrier]\nfilename = "docs/CHANGES.md"\ndirectory = "news"\n'
KEYS = {
    "directory": ["news", "./docs/next/", "news[1]"],
    "package": ["kern"],
    "package_dir": ["src"],
    "orphan_prefix": ["x-", ""],
    "issue_format": ["GH-{issue}", "{{{issue}}}"],
}
TYPES = [
    "",
    '[[tool.towncrier.type]]\nname = "Speed"\n'
    '[[tool.towncrier.type]]\nname = "Chores"\ndirectory = "misc"\nshowcontent = false\n',
    "[tool.towncrier.fragment.feature]\n[tool.towncrier.fragment.Chore]\nshowcontent = false\n"
    '[[tool.towncrier.type]]\nname = "Speed"\n',
]
SECTIONS = (
    '[[tool.towncrier.section]]\npath = ""\n[[tool.towncrier.section]]\nname = "GPU"\npath = "gpu"\n',
    '[[tool.towncrier.section]]\nname = "GPU"\npath = "gpu"\n',
)
ISSUES = ["1", "007", "12", "KERN-5", "KERN-10", "fix-1.2.3", "alpha", "+a", "+b.c", "x-c", "Draft", "9"]
WORDS = ["feature", "bugfix", "doc", "misc", "speed", "Chore", "Feature", "bugifx"]
TEXTS = ["A leak.", "A race.\n", "\n  Faster sums.  \n", "Two\nlines.\n", "Größer.\r\n"]


def generated(seed, sections=("",)):
    """Return a notes path and the files of a project's settings."""
    draw = random.Random(seed)
    path = draw.choice(list(NOTES))
    keys = {key: draw.choice(values) for key, values in KEYS.items() if draw.random() < 0.4}
    keys |= {"filename": path} if path != "NEWS.rst" else {}
    keys |= {"ignore": ["draft.*", "*.BUGIFX*"]} if draw.random() < 0.3 else {}
    table = "[tool.towncrier]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())
    table += draw.choice(TYPES) + draw.choice(sections)
    project = draw.choice(["", '[project]\nname = "kernels"\n'])
    both = {"towncrier.toml": table, "pyproject.toml": project + '[tool.towncrier]\ndirectory = "unused"\n'}
    return path, draw.choice([{"pyproject.toml": project + table}, both]) | {path: NOTES[path]}


def fill(repo, seed, config):
    draw = random.Random(seed)
    folder_of = FragmentsPath(str(repo.path), config)
    for folder in (folder_of(), folder_of("gpu"), folder_of() + "/held"):
        repo.write({f"{folder}/README.rst": "Read me.", f"{folder}/.gitkeep": ""})
        for issue, word in draw.sample([(issue, word) for issue in ISSUES for word in WORDS], 25):
            name = f"{issue}.{word}{draw.choice(['', '.1'])}{draw.choice(['', '.md', '.rst', '.ext'])}"
            is_empty = issue[0].isdigit() and word in ("misc", "Chore") and draw.random() < 0.5
            repo.write({f"{folder}/{name}": "" if is_empty else draw.choice(TEXTS)})


def found_by_towncrier(repo):
    _, files = find_fragments(str(repo.path), load_config(str(repo.path)), strict=False)
    return {Path(path).relative_to(repo.path).as_posix() for path, _ in files}


@pytest.mark.parametrize("seed", range(40))
def test_the_same_files_are_found(make_repo, tmp_path, seed):
    repo = make_repo(tmp_path, init=False)
    path, files = generated(seed, ("", *SECTIONS))
    repo.write(files)
    fill(repo, seed, load_config(str(repo.path)))
    tree = FolderTree(repo.path)
    found = {each.path for each in fragment_folder(tree, NotesSettings(path=path)).read(tree)}
    assert found == found_by_towncrier(repo) != set()


def lists_in(text):
    """Return the entries of the first release in a text, by title."""
    text = re.sub(r"(?m)^([=~^-])\1+$|^#+ ", "", text.partition("1.0.0")[0].partition("2.0.0")[2])
    lists, title = {}, None
    for block in re.split(r"\n(?=\S)", text)[1:]:
        if block.startswith("- "):
            lists.setdefault(title, set()).add(" ".join(block.split()))
        else:
            title = block.strip()
    return lists


@pytest.mark.parametrize("seed", range(16))
def test_the_same_entries_are_written(library, seed):
    path, files = generated(seed)
    library.write(files)
    config = load_config(str(library.path))
    fill(library, seed, config)
    fragments = found_by_towncrier(library)
    if config.ignore:  # towncrier then refuses any other file
        folder = Path(FragmentsPath(str(library.path), config)())
        others = [each for each in folder.iterdir() if not each.name.startswith("Draft")]
        for other in others:
            if other.relative_to(library.path).as_posix() not in fragments:
                other.rename(library.path.parent / other.name)
    draft = CliRunner().invoke(build, ["--draft", "--version=2.0.0", "--name=K", f"--dir={library.path}"])
    assert draft.exit_code == 0, draft.output
    texts = {each: each.read_bytes() for each in library.path.rglob("*") if each.is_file()}
    library.run(*WRITE)
    assert lists_in(library.read(path)) == lists_in(draft.stdout) != {}
    deleted = {each.relative_to(library.path).as_posix() for each in texts if not each.exists()}
    section = library.read(path)
    said = {
        each for each in fragments if all(w in section for w in texts[library.path / each].decode().split())
    }
    assert deleted == said


@pytest.fixture
def news(library):
    library.commit({"docs/CHANGES.md": NOTES["docs/CHANGES.md"], HEADER: FIRST + PEEL})
    return library


@pytest.mark.parametrize(
    ("extra", "folder", "setting"),
    [
        (SECTIONS[0], "news/gpu", "section"),
        ('template = "news/template.j2"\n', "news", "template"),
        ("all_bullets = false\n", "news", "all_bullets = false"),
        ('issue_format = "[{issue}]: https://example.org/{issue}"\n', "news", "issue_format"),
        ('issue_format = "{issue:>5}"\n', "news", "issue_format"),
    ],
)
def test_what_only_towncrier_can_write_is_checked_and_left_to_it(news, extra, folder, setting):
    news.commit({"towncrier.toml": SETTINGS + extra, f"{folder}/1.feature.md": "Added `k_peel`, at last.\n"})
    news.run("check")
    assert "at last" in news.run("notes").stdout
    refusal = news.run(*WRITE, exit=2).stderr
    assert f"`{setting}`" in refusal and "Run `towncrier build`" in refusal
    assert not news.git("status", "--short")


@pytest.mark.parametrize("earlier", [{}, {"notes/1.0.0-notes.rst": "1.0.0\n=====\n\n- First.\n"}])
def test_one_file_a_release(library, earlier):
    settings = (
        '[tool.towncrier]\ndirectory = "news"\nsingle_file = false\nfilename = "notes/{version}-notes.rst"'
    )
    library.commit({"towncrier.toml": settings, HEADER: FIRST + PEEL, **earlier})
    library.run("check", exit=1)
    assert "towncrier build" in library.run(*WRITE, exit=2).stderr
    assert "Wrote news/+k_peel.feature.rst" in library.run("check", "--fix").stderr
    library.commit()
    assert "towncrier build" in library.run(*WRITE, exit=2).stderr
    assert not library.git("status", "--short")


@pytest.mark.parametrize(
    ("name", "reason"),
    [("1.bugfix.md~", "backup"), ("2.Bugfix.md", "none of the types"), ("oops.bugfix.md", "issue_pattern")],
)
def test_a_false_fragment_is_named_and_left(news, name, reason):
    news.write({"towncrier.toml": SETTINGS + "issue_pattern = '\\d+'\n", f"news/{name}": "Not an entry."})
    assert re.search(f"news/{name}: warning: .*{reason}", news.run(*WRITE).stderr)
    assert "Not an entry" not in news.read("docs/CHANGES.md") and news.read(f"news/{name}")


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("issue_pattern = '((a{1000}){1000}){1000}'", "repeats written out"),
        ("issue_pattern = '(a|aa)+$'", "issue_pattern"),
        (f"issue_format = '{'{issue}' * 1000}'", "issue_format"),
        ("[[tool.towncrier.section]]\npath = ''\n" * 1000, "section"),
        ("a." * 1000 + "b = 1", "parts"),
    ],
    ids=len,
)
def test_settings_that_ask_for_endless_work_are_refused(news, monkeypatch, setting, cause):
    monkeypatch.setattr(towncrier, "_PATTERN_SECONDS", 0.1)
    news.write({f"news/{'a' * 22}b{n}.bugfix": "A leak." for n in range(300)})
    news.write({"towncrier.toml": SETTINGS + setting})
    assert cause in news.run("check", exit=2).stderr


def test_a_type_with_no_name_gets_no_empty_title(news):
    news.write({"towncrier.toml": SETTINGS + '[[tool.towncrier.type]]\ndirectory = "speed"'})
    news.write({"news/1.speed": "Faster sums."})
    news.run(*WRITE)
    assert "### Speed\n\n- Faster sums." in news.read("docs/CHANGES.md")


def test_fragments_outside_the_repository_are_left_to_towncrier(news):
    news.commit({"towncrier.toml": SETTINGS.replace('"news"', '"../news"'), "../news/1.bugfix": "A leak."})
    assert "`directory`" in news.run(*WRITE, exit=2).stderr


def test_a_first_release_cites_fragments_that_have_no_text(library):
    library.write({"towncrier.toml": SETTINGS, "news/3.misc": ""})
    library.run(*WRITE)
    assert "Misc\n\n- #3\n" in library.read("docs/CHANGES.md")


def test_settings_in_a_subfolder_start_there(library):
    library.write(
        {
            "apidoc.toml": '[[notes]]\npath = "lib/NEWS.rst"\n',
            "lib/NEWS.rst": NOTES["NEWS.rst"],
            "lib/towncrier.toml": "",
            "lib/newsfragments/3.bugfix": "A leak.",
        }
    )
    library.run(*WRITE)
    assert "- A leak. (#3)" in library.read("lib/NEWS.rst")


def test_a_fragment_waits_for_towncriers_own_file(news):
    settings = '[[notes]]\npath = "CHANGELOG.md"\nfragments = "news"\n'
    news.write({"apidoc.toml": settings, "towncrier.toml": SETTINGS, "news/1.bugfix": "A leak."})
    assert "it also serves docs/CHANGES.md" in news.run(*WRITE).stderr
    assert "A leak" in news.read("CHANGELOG.md") and news.read("news/1.bugfix")
