import pytest

from apidoc.config import NotesSettings
from apidoc.errors import ApidocError
from apidoc.notes.document import NotesFile
from tests.notes.samples import claims_in, first_section, mentioned, notes_file, vocabulary


def versions(text, path="CHANGELOG.md", tag_prefix="v", tagged=("1.0.0", "1.1.0", "1.2.0")):
    sections = notes_file(text, path, tag_prefix, tagged).outline.sections
    return [s.version and str(s.version) for s in sections]


@pytest.mark.parametrize(
    ("path", "heading"),
    [
        ("a.md", "## [{}] - 2024-05-30"),
        ("a.md", "## [{}](https://example.org/compare/v0.9.0...HEAD) (2024-05-30)"),
        ("a.md", "##{}"),
        ("a.md", "# Version {}: the big one"),
        ("a.md", "v{}\n------"),
        ("a.md", "**{}**"),
        ("a.md", "## 版本{}（2024年5月30日）"),
        ("a.rst", "* V{}"),
        ("a.rst", "v{}\n-----------------"),
        ("a.rst", "=======\n {}\n======="),
        ("a.rst", "`{} <https://example.org/0.1.2>`_\n~~~"),
        ("ChangeLog", "2025.01.15, Version {} (Stable), 8fb9cb919489a48880680a56efecff6a7dfb4504"),
        ("CHANGELOG", "V{} (Mar 2024)"),
        ("NEWS", "Changes in {} (30 May 2024)"),
        ("NEWS", "Noteworthy changes in release {} (2024-02-01) [stable]"),
        ("NEWS", "* Noteworthy changes in release {} (2024-02-01) [beta]"),
        ("changelog", "k ({}) stable; urgency=low"),
        ("changelog", "libk2.0 (1:{}-2ubuntu1) bookworm-security; urgency=high"),
        ("ChangeLog", "* Thu May 30 2024 A. Author <a@example.org> - {}"),
        ("ChangeLog", "* Thu May 30 2024 A.\u00a0Author <a@example.org>\u00a0– {}"),
        ("NEWS.md", '* {} (2024-05-30) **"The big one"**'),
        ("Changes", "Release {} Thu March 27 2025"),
        ("Changes", "Release {} XXX XXXXXX XX XXXX"),
        ("RELEASE-NOTES", "k and libk {}"),
        ("NEWS", "libk {} - 30.05.2024"),
        ("NEWS", "New in {}; 2024-05-30; A. Author"),
        ("CHANGELOG", "libk-{} release"),
        ("NEWS", "Overview of changes leading to {}\nThursday, May 30, 2024\n========"),
        ("CHANGES", "Thursday, May 30, 2024 / The K Group\n  Summary for {} libk release"),
        ("Changelog", "libk ({})"),
        ("ChangeLog", "\t----- version {} ------"),
        ("ChangeLog", "2024-05-30  A. Author  <a@example.org>\n\n\tChange summary for version {}:"),
        ("ChangeLog", "Thu 30 May 2024 A. Author\n\t* === Version {} ==="),
        ("ChangeLog", "2024-05-30  A. Author  <a@example.org>\n\n    * libk: version {}"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_heading_forms(path, heading, line_end):
    text = "\ufeff" + "".join(f"{heading.format(v)}\n\n  - Works with 2.0.\n\n" for v in ("1.1.0", "1.0.0"))
    assert versions(text.replace("\n", line_end), path) == ["1.1.0", "1.0.0"]


@pytest.mark.parametrize("title", ["[Unreleased]", "UNRELEASED", "Next release", "未发布"])
def test_unreleased(title):
    assert versions(f"# Changelog\n## {title}\n## 1.0.0\n") == [None, "1.0.0"]


@pytest.mark.parametrize("entry", ["Update Unicode to version {}", "Unicode {}", "Requires libz version {}"])
def test_an_entry_that_recurs_with_a_version_is_no_title(entry):
    entries = "".join(f"- {entry.format(version)}\n- Faster.\n" for version in ("15.0", "14.0", "13.0"))
    assert versions(f"## 1.0.0\n{entries}") == ["1.0.0"]


def test_plain_titles_that_name_the_release_before():
    text = "Changes since 1.1.0\nFaster.\n\nChanges since 1.0.0\nSmaller.\n"
    assert versions(text, "CHANGELOG") == [None, "1.1.0"]


def test_titles_of_a_files_own_form_may_be_in_the_order_of_their_dates():
    numbers = ["1.3", "1.1.1", "1.2", "1.1", "1.0"]
    assert versions("".join(f"\t* Version {n}\n\n\tFaster.\n\n" for n in numbers), "ChangeLog") == numbers


def test_unreleased_in_gnu_news():
    title = "* Noteworthy changes in release"
    text = f"{title} ?.? (????-??-??) [?]\n\n{title} 1.0 (2024-01-01) [stable]\n"
    assert versions(text, "NEWS") == [None, "1.0"]


def test_the_version_that_tags_use_is_taken():
    text = "## (Unreleased) kBLAS 4.3.0\n## kBLAS 4.0.0 for ROCm 6.0\n## kBLAS 2.39.0 for ROCm 4.3.0\n"
    assert versions(text, tag_prefix="rocm-") == [None, "6.0", "4.3.0"]
    assert versions(text, tag_prefix="v") == ["4.3.0", "4.0.0", "2.39.0"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "## 1.1.0\n### CUDA 12.0 support\n## 1.0.0\n"),
        ("a.md", "# 1.1.0\n## 1.0.0\n"),
        ("a.md", "## 1.1.0\n```\n## 9.0.0\n```\n## 1.0.0\n"),
        ("a.md", "## 1.1.0\n- ```sh\n  # 9.0.0\n  ```\n## 1.0.0\n"),
        ("a.md", "## 1.1.0\n```\nnever closed\n## 1.0.0\n"),
        ("a.md", "<!--\n## 9.0.0\n-->\n## 1.1.0\n## 1.0.0\n"),
        ("a.md", "## 1.1.0\n- Skips `<!--` in comments.\n## 1.0.0\n"),
        ("a.md", "## 1.1.0\n```html\n<!--\n```\n## 1.0.0\n-->\n"),
        ("a.md", "---\ntitle: Notes for 9.0.0\n---\n## 1.1.0\n## 1.0.0\n"),
        ("a.md", "| 3.0 | 2024-01-01 |\n| 2.0 | 2023-01-01 |\n| 1.5 | 2022-01-01 |\n\n## 1.1.0\n## 1.0.0\n"),
        ("a.md", "- [1.1.0](#a)\n- [1.0.0](#b)\n- [0.9.0](#c)\n\n## 1.1.0\n## 1.0.0\n"),
        ("a.rst", "v3.0  2024-01-01\nv2.0  2023-01-01\nv1.5  2022-01-01\n\n1.1.0\n-----\n\n1.0.0\n-----\n"),
        ("a.rst", "1.1.0\n-----\nRun::\n\n   # 9.0.0\n\n1.0.0\n-----\n"),
        ("ChangeLog", "Version 1.1.0\n\nChanges since version 1.0.0:\n\n* a\n\nVersion 1.0.0\n"),
    ],
)
def test_other_versions_begin_no_section(path, text):
    assert versions(text, path) == ["1.1.0", "1.0.0"]


@pytest.mark.parametrize(
    ("path", "body", "counts"),
    [
        ("a.md", "## Added\n- k_run", True),
        ("a.md", "## Contributors\n- k_run", False),
        ("a.md", "# Appendix\n- k_run", False),
        ("a.md", "```c\nk_run();\n```", True),
        ("a.md", "| Name | Use |\n|---|---|\n| k_run | all |", True),
        ("a.md", "- a <!-- k_run --> b", False),
        ("a.md", "<!--\n- k_run\n-->", False),
        ("a.md", "[k_run]: https://example.org", False),
        ("a.md", "See https://example.org/k_run", False),
        ("a.rst", ".. note:: k_run", True),
        ("a.rst", "::\n\n    k_run();", True),
        ("a.rst", "+-------+\n| k_run |\n+-------+", True),
        ("a.rst", ".. to do:\n   k_run", False),
    ],
)
def test_only_published_text_of_the_section_mentions(path, body, counts):
    heading = "## 1.0.0" if path == "a.md" else "1.0.0\n====="
    assert bool(mentioned(first_section(f"{heading}\n\n{body}\n", path), vocabulary("k_run"))) == counts


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("## 1.0\n- Added it (王小明)\n", "en"),
        ("## 1.0\n### 新增\n- `k_run`：Runs all of the kernels that are in the queue, in order.\n", "zh"),
        ("", "en"),
    ],
)
def test_language(text, language):
    assert notes_file(text).language == language


@pytest.mark.parametrize("content", ["## 1.0\n新增".encode("gbk"), "## 1.0\n".encode("utf-16-le")])
def test_text_in_another_encoding_is_refused(content):
    with pytest.raises(ApidocError, match=r"a\.md:\d is not utf-8.*`encoding`"):
        NotesFile.decode(NotesSettings(path="a.md"), content)


@pytest.mark.parametrize(
    ("body", "refusal"),
    [
        ("".join(" " * depth + "- a\n" for depth in range(70)), "CHANGELOG.md:66: .*limit of 64 levels"),
        ("- k_" + "{a,b}" * 11, "CHANGELOG.md:2: .*limit of 1024 names"),
        ("- k_" + "(a|b)" * 5000, "CHANGELOG.md:2: .*limit of 1024 names"),
    ],
    ids=["nesting", "braces", "many choices"],
)
def test_limits_are_named(body, refusal):
    with pytest.raises(ApidocError, match=refusal):
        _ = first_section(f"## 1.0\n{body}").items


@pytest.mark.parametrize(
    "piece", ["`", "run的", ":", "\\*", "``-：", "的", "<!--", "[", "a/", "**a ", "{", "(a", " "]
)
def test_long_runs_do_not_backtrack(piece):
    """Each took minutes, or would with a careless pattern."""
    notes = first_section(f"## 1.0\n- {piece * 60_000}!\n  - k_run\n\n{piece * 60_000}!\n")
    assert mentioned(notes, vocabulary("k_run")) == {"k_run"}
    assert all(claim.verb is None for claim in claims_in(notes))


def test_a_file_that_keeps_only_its_latest_sections_is_numbered_as_the_tags(repo):
    repo.commit({"k.h": "int k_a(void);", "NEWS.md": "## k 1.1.0 - July 4 2024\n\n- First.\n"}, tag="v1.1.0")
    untagged = "## k 1.2.1 - July 24 2024\n\n- A fix.\n\n## k 1.2.0 - July 7 2024\n\n- Another.\n"
    repo.commit({"k.h": "int k_a(void); int k_b(void);", "NEWS.md": untagged})
    repo.run("notes", "--write", "--release", "1.3.0")
    written = (repo.path / "NEWS.md").read_text()
    assert written.startswith("## k 1.3.0")
    assert written.endswith(untagged)
