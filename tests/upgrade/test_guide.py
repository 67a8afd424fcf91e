"""The guide gives the net change of a span, each part's release, and what to write now."""

import pytest
from docutils.core import publish_doctree

from apidoc import Project


def header(*declarations):
    lines = (text if text.endswith(";") or "#" in text else f"int {text}(void);" for text in declarations)
    return {"include/k.h": "\n".join(["int k_keep(void);", *lines, ""])}


def deprecated(name, advice):
    return f"/** @deprecated {advice} */ int {name}(void);"


def release_all(repo, *headers):
    for major, files in enumerate(headers, start=1):
        repo.commit(files, f"v{major}.0.0")


def rows(repo, *arguments):
    changes = repo.json("upgrade", *arguments)["changes"]
    return {(row["name"], row["change"]): (row["release"], row["replacement"]) for row in changes}


@pytest.fixture
def renamed_twice(repo):
    release_all(
        repo,
        header("k_first", "k_back"),
        header(deprecated("k_first", "Use k_second."), "k_second", "k_brief"),
        header(deprecated("k_second", "Use k_third."), "k_third", "k_back"),
        header("k_third", "k_back"),
    )
    return repo


def test_what_came_and_went_is_left_out_and_a_replacement_is_followed(renamed_twice):
    assert rows(renamed_twice, "v1.0.0", "v4.0.0") == {
        ("k_first", "removed"): ("v3.0.0", "k_third"),
        ("k_third", "added"): ("v3.0.0", None),
    }


def test_a_replacement_that_is_itself_deprecated_is_passed_over(renamed_twice):
    assert rows(renamed_twice, "v1.0.0", "v3.0.0")["k_first", "removed"] == ("v3.0.0", "k_third")


def test_new_defaults_to_the_work_tree(renamed_twice):
    renamed_twice.write(header("k_back"))
    assert rows(renamed_twice, "v4.0.0") == {("k_third", "removed"): ("work tree", None)}


def test_advice_that_leads_to_a_dead_end_is_left_out(repo):
    release_all(
        repo,
        header("k_a", "k_b", "k_c"),
        header(
            deprecated("k_a", "Use k_b."),
            deprecated("k_b", "k_b is deprecated and will be removed."),
            deprecated("k_c", "It is deprecated. Handles now free themselves."),
        ),
        header(),
    )
    changes = repo.json("upgrade", "v1.0.0", "v3.0.0")["changes"]
    assert [(row["replacement"], row["advice"]) for row in changes] == [
        (None, None),
        (None, None),
        (None, "Handles now free themselves."),
    ]


def test_a_break_is_dated_by_the_release_that_broke(repo):
    release_all(
        repo,
        header("int k_run(char *text);"),
        header("int k_run(const char *text);"),
        header("int k_run(const char *text, int size);"),
        header("int k_run(const char *text, int size);", "k_more"),
    )
    assert rows(repo, "v1.0.0", "v4.0.0")["k_run", "changed"] == ("v3.0.0", None)
    text = repo.run("upgrade", "v1.0.0", "v4.0.0").stdout
    assert text.index("int k_run(char *text);") < text.index("int k_run(const char *text, int size);")
    assert text.index("Breaking changes") < text.index("k_more")


@pytest.mark.parametrize(
    "entry, replacement",
    [
        ("- Removed `k_total`; use `k_reduce` instead.", "k_reduce"),
        ("- `k_reduce` replaces `k_total`.", "k_reduce"),
        ("- k_total -> k_reduce, k_other -> k_keep", "k_reduce"),
        ("- 移除 k_total，请改用 k_reduce。", "k_reduce"),
        ("- Removed `k_total` and added `k_reduce`.", None),
        ("- Removed `k_total`; use `k_reduce` or `k_keep` instead.", None),
    ],
)
def test_the_notes_name_a_replacement(repo, entry, replacement):
    notes = {"CHANGELOG.md": f"# Changes\n\n## 2.0.0\n\n{entry}\n\n## 1.0.0\n\n- First.\n"}
    release_all(repo, header("int k_total(int n);"), header("long k_reduce(long n, int how);") | notes)
    assert rows(repo, "v1.0.0", "v2.0.0")["k_total", "removed"] == ("v2.0.0", replacement)


def test_a_list_of_names_takes_the_advice_that_leads_it_in(repo):
    notes = "## 2.0.0\n\n- These moved to libother:\n  - `k_copy`\n\n## 1.0.0\n\n- First.\n"
    release_all(repo, header("k_copy"), header() | {"CHANGELOG.md": notes})
    assert repo.json("upgrade", "v1.0.0", "v2.0.0")["changes"][0]["advice"] == "These moved to libother"


def test_the_settings_give_a_name_or_a_sentence(repo):
    release_all(
        repo, header("k_a", "k_b", "k_c"), header(deprecated("k_a", "Use k_b."), "k_b", "k_c"), header()
    )
    repo.write({"apidoc.toml": '[replacements]\nk_b = "other_b, in <libother>"\nk_c = "k_keep"\n'})
    found = rows(repo, "v1.0.0", "v3.0.0")
    assert [found[name, "removed"][1] for name in ("k_a", "k_c")] == ["other_b, in <libother>", "k_keep"]
    assert r"other_b, in \<libother\>" in repo.run("upgrade", "v1.0.0", "--format", "markdown").stdout


def test_two_unpacked_sdks_need_no_repository(tmp_path, make_repo):
    folder = make_repo(tmp_path, init=False)
    folder.write(
        {"sdk-1/k.h": "int k_a(void); int k_b(void);", "sdk-2/k.h": "int k_b(void);", "app/a.c": "k_a();"}
    )
    guide = Project(tmp_path, headers="k.h").upgrade(tmp_path / "sdk-1", "sdk-2", callers="app")
    assert [(use.name, use.file, use.release) for use in guide.uses] == [("k_a", "a.c", "sdk-2")]
    assert not guide.passes() and guide.lowest is None


def test_a_shallow_clone_gives_the_changes_and_says_what_is_unknown(renamed_twice, tmp_path):
    clone = renamed_twice.clone(tmp_path / "shallow", "--depth=1")
    clone.git("fetch", "-q", "--depth=1", "origin", "tag", "v1.0.0")
    report = clone.json("upgrade", "v1.0.0", "v4.0.0")
    assert [(row["name"], row["release"]) for row in report["changes"]] == [
        ("k_first", None),
        ("k_third", None),
    ]
    assert "git fetch --unshallow" in report["diagnostics"][-1]["message"]


def test_a_dropped_data_type_counts(repo):
    settings = '[[coverage.facts]]\nrole = "implemented"\npaths = ["src"]\ncalls = "KERNEL"\n'
    settings += 'op = "$1"\ndtype = "$2"\n[headers]\npaths = ["include"]\n'
    kernels = "KERNEL(mul, float32);\n"
    release_all(
        repo,
        header() | {"apidoc.toml": settings, "src/mul.c": kernels + "KERNEL(mul, int16);\n"},
        {"src/mul.c": kernels},
    )
    text = repo.run("upgrade", "v1.0.0", "v2.0.0").stdout
    assert "mul: dropped int16" in text and "Nothing breaks" not in text


@pytest.mark.parametrize("language", ["en", "zh"])
def test_the_rest_form_is_valid(repo, language):
    release_all(repo, header("int k_run(int n);", "k_a", "k_b"), header("int k_run(int n, int *m);", "k_new"))
    text = repo.run("upgrade", "v1.0.0", "v2.0.0", "--format", "rst", "--language", language).stdout
    document = publish_doctree(text, settings_overrides={"halt_level": 2})
    assert "int k_run(int n, int *m);" in document.astext()
    assert ("不兼容变更" in text) == (language == "zh")


def test_a_project_has_its_own_template(renamed_twice):
    template = "{{ title }}{% for part in parts %} / {{ part.title }}{% endfor %}"
    renamed_twice.write({"apidoc.toml": 'templates = "own"\n', "own/upgrade.md.j2": template})
    text = renamed_twice.run("upgrade", "v1.0.0", "v4.0.0", "--format", "markdown").stdout
    assert text == "Upgrading from v1.0.0 to v4.0.0 / Breaking changes / New\n"


def test_the_older_release_comes_first(renamed_twice):
    assert "Give the older release first" in renamed_twice.run("upgrade", "v3.0.0", "v1.0.0", exit=2).stderr
