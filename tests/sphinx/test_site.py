import os
import pickle
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from apidoc.sphinx.views import releases

SCRIPT = "<script>alert(1)</script>"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "a site 站点"


def pages(folder):
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in folder.rglob("*.html")}


def test_a_whole_site_with_no_broken_link_and_nothing_from_the_network(library, results):
    library.write(results("v1.1.0", 2) | results("v2.0.0", 1))
    library.write({"k.h": library.read("k.h").replace("Adds one.", r"Gives \f$\frac{x}{2}\f$.")})
    result = library.run("site", "--strict")
    folder = library.path / "apidoc-site"
    assert result.stdout == f"{folder / 'index.html'}\n"
    site = pages(folder)
    assert {name.removesuffix(".html") for name in site} == {
        *("index", "genindex", "search", "history", "upgrading", "benchmarks"),
        *("api/index", "api/k.h", "api/add", "api/mul"),
        *("releases/index", "releases/v1.0.0", "releases/v1.1.0", "releases/v2.0.0"),
    }
    assert "<mfrac>" in site["api/add.html"]
    assert site["releases/v2.0.0.html"].count("The hardware was not recorded.") == 2
    assert "apidoc-chart" in site["benchmarks.html"] and "apidoc-chart" in site["releases/v2.0.0.html"]
    for name, html in site.items():
        assert not re.search(r'<(?:script|link|img)[^>]*(?:src|href)="(?:https?:)?//', html)
        for address, anchor in re.findall(r'<a [^>]*href="([^":#]*)#?([^":]*)"', html):
            target = os.path.normpath(Path(name).parent / address) if address else name
            assert not anchor or f'id="{anchor}"' in site[target], (name, address, anchor)
            assert target in site


def test_a_second_run_touches_only_what_changed(library, out):
    library.run("site", "--output", out)
    (out / "CNAME").write_text("docs.example.org")
    times = {name: (out / name).stat().st_mtime_ns for name in pages(out)}
    assert "Built 0 of" in library.run("site", "--output", out).stderr
    library.write({"k.h": library.read("k.h").replace("Twice it.", "Two times it.")})
    assert "Built 1 of" in library.run("site", "--output", out).stderr
    changed = {name for name, then in times.items() if (out / name).stat().st_mtime_ns != then}
    assert changed == {"api/mul.html"}

    library.write({"k.h": library.read("k.h").replace("Mul", "Times")})
    (out / "history.html").unlink()
    library.run("site", "--output", out)
    site = pages(out)
    assert "history.html" in site and "api/times.html" in site and (out / "CNAME").exists()
    assert "api/mul.html" not in site and not any("mul.html" in html for html in site.values())


def test_a_second_run_does_not_check_a_tagged_release_again(library, out, monkeypatch):
    library.write({"CHANGELOG.md": library.read("CHANGELOG.md").replace("- Added `k_mul`.\n", "")})
    library.run("site", "--output", out)
    library.write({"k.h": library.read("k.h").replace("Twice it.", "Two times it.")})
    for work in ("notes_view", "check_release"):
        monkeypatch.setattr(releases, work, lambda *_, **__: pytest.fail("It was worked out again."))
    said = library.run("site", "--output", out).stderr
    assert "Built 1 of" in said and "v1.1.0 (1)" in said


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("CHANGELOG.md", "- Added `k_mul`.\n", ""),
        ("apidoc.toml", "version-too-low", "unknown-in-notes"),
        ("k.h", "int k_mul", "int k_launch_graph(void);\nint k_mul"),
    ],
)
def test_a_remembered_release_equals_a_fresh_one_after_an_edit(library, out, tmp_path, path, old, new):
    early = library.read("CHANGELOG.md").replace("- Changed", "- Added `k_launch_graph`.\n- Changed")
    library.write({"CHANGELOG.md": early})
    library.run("site", "--output", out)
    before = pages(out)["releases/v1.1.0.html"]
    library.write({path: library.read(path).replace(old, new)})
    library.run("site", "--output", out)
    library.run("site", "--output", tmp_path / "fresh", "--no-cache")
    assert before != pages(out)["releases/v1.1.0.html"] == pages(tmp_path / "fresh")["releases/v1.1.0.html"]


def test_findings_show_on_their_page_and_fail_a_strict_build(library, out):
    library.write({"CHANGELOG.md": library.read("CHANGELOG.md").replace("- Added `k_mul`.\n", "")})
    assert "v1.1.0 (1)" in library.run("site", "--output", out).stderr
    assert [name for name, html in pages(out).items() if "missing-from-notes" in html] == [
        "releases/v1.1.0.html"
    ]
    library.run("site", "--output", out, "--strict", exit=1)


def test_with_no_tags_it_says_what_is_left_out(repo, out):
    repo.commit({"k.h": "int k_one(void);"})
    said = repo.run("site", "--header", "k.h", "--output", out, "--no-cache").stderr
    assert said.startswith("WARNING: Release labels are left out.") and "git fetch" in said
    assert 'id="c.k_one"' in pages(out)["api/k.h.html"] and "history.html" not in pages(out)
    repo.run("site", "--header", "k.h", "--output", out, "--strict", exit=1)
    assert "No header matches" in repo.run("site", "--header", "none.h", "--output", out, exit=2).stderr
    assert "api/k.h.html" in pages(out)


def test_before_a_first_release(repo, out):
    settings = 'headers.paths = ["k.h"]\nreleases.baseline = "none"'
    repo.commit({"k.h": "/** One. */\nvoid k_one(void);", "apidoc.toml": settings})
    repo.run("site", "--output", out, "--strict")
    assert "#c.k_one" in pages(out)["releases/unreleased.html"]


def test_notes_that_are_gone_are_not_a_pass(library, out):
    library.commit({"apidoc.toml": library.read("apidoc.toml").replace("CHANGELOG", "NEWS")})
    said = library.run("site", "--output", out, "--strict", exit=1).stderr
    assert "v2.0.0, v1.1.0, v1.0.0 could not be checked: The notes file NEWS.md" in said


def test_a_built_library_is_held_against_the_newest_release_only(library, out, tmp_path):
    (tmp_path / "k.c").write_text("int k_add(long x) { return 0; }")
    subprocess.run(["cc", "-shared", "-o", "k.so", "k.c"], cwd=tmp_path, check=True)
    library.run("site", "--output", out, "--library", tmp_path / "k.so")
    assert [name for name, html in pages(out).items() if "not-exported" in html] == ["releases/v2.0.0.html"]


def test_files_as_windows_saves_them_give_the_same_pages(library, out):
    library.run("site", "--output", out)
    before = pages(out)
    names = ("k.h", "CHANGELOG.md", "apidoc.toml")
    library.write({name: "\ufeff" + library.read(name).replace("\n", "\r\n") for name in names})
    library.run("site", "--output", out)
    assert pages(out) == before


def test_users_text_stays_text(repo, out, tmp_path, results):
    secret = tmp_path / "secret.txt"
    secret.write_text("hunter2")
    rst = f"""\
1.0.0
=====

{SCRIPT} `a <javascript:alert(1)>`_ |x| :raw-html:`{SCRIPT}`

.. |x| raw:: html

   {SCRIPT}

.. role:: raw-html(raw)
   :format: html

.. include:: {secret}

.. literalinclude:: {secret}

.. raw:: html
   :file: {secret}

.. csv-table::
   :file: {secret}

.. image:: {secret}

.. note::

   .. include:: {secret}
"""
    markdown = f"# 1.0.0\n\n{SCRIPT}\n\n[a](javascript:alert(1)) ![b]({secret})\n\n### {SCRIPT}\n\n"
    markdown += f"```{{include}} {secret}\n```\n"
    comment = (
        rf"{SCRIPT} \f$\text{{{SCRIPT}}}\f$ \f$\href{{javascript:alert(1)}}{{x}}\f$" + f"\n@par {SCRIPT}\nA"
    )
    settings = f'name = "{SCRIPT}"\nheaders.paths = ["k.h"]\nnotes = [{{path = "a.rst"}}, {{path = "b.md"}}]'
    header = f'// Group: {SCRIPT}\n/** {comment} */\nint k_mul(void);\n#define K_TAG "{SCRIPT}"\n'
    files = {"a.rst": rst, "b.md": markdown, "k.h": header, "apidoc.toml": settings}
    repo.commit(files | results("1.0.0", 1), "<script>alert(1)</script>-1.0.0")
    repo.run("site", "--output", out)
    site = pages(out)
    assert sum("&lt;script&gt;alert" in html for html in site.values()) == len(site)
    assert not any(re.search('<script>alert|href="javascript|<b>8', html) for html in site.values())
    assert not any(b"hunter2" in path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert any(".. csv-table::" in html for html in site.values())


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def test_nothing_in_the_repository_runs_or_is_obeyed(library, tmp_path, monkeypatch):
    sprung = tmp_path / "sprung"
    library.write(
        {
            "conf.py": f"open({str(sprung)!r}, 'w')",
            "docutils.conf": f"[general]\nrecord_dependencies: {sprung}\nwarning_stream: {sprung}\n",
            "apidoc-site/.apidoc-site": "",
            "apidoc-site/.doctrees/environment.pickle": pickle.dumps(Trap(sprung)),
        }
    )
    monkeypatch.chdir(library.path)
    library.run("site")
    assert not sprung.exists()


def test_only_the_command_line_names_a_source(library, out, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "other/api.txt").write_text("hunter2")
    settings = f"""
[sources.other]
path = '{tmp_path / "other"}'
[[coverage.facts]]
role = "declared"
source = "other"
paths = ["api.txt"]
pattern = '(\\w+)'
op = "$1"
"""
    library.write({"apidoc.toml": library.read("apidoc.toml") + settings})
    library.run("site", "--output", out)
    assert not any("hunter2" in html for html in pages(out).values())
    assert "has no path" in pages(out)["coverage.html"] and "--source" not in pages(out)["coverage.html"]
    library.run("site", "--output", out, "--source", f"other={tmp_path / 'other'}")
    assert "hunter2" in pages(out)["coverage.html"]


def test_the_cache_keeps_the_latest_sites_and_what_is_not_its_own(library, out, tmp_path, monkeypatch):
    monkeypatch.setenv("APIDOC_CACHE_DIR", str(tmp_path / "cache"))
    names = ["mine", "f" * 16, *(f"{number:016x}" for number in range(4))]
    for age, name in enumerate(names):
        file = tmp_path / "cache/sites" / name / ("source/index.rst" if age > 1 else "mine.txt")
        file.parent.mkdir(parents=True)
        file.touch()
        os.utime(tmp_path / "cache/sites" / name, (age, age))
    library.run("site", "--output", out)
    assert [name for name in names if not (tmp_path / "cache/sites" / name).exists()] == [names[2]]


def test_a_folder_that_it_did_not_make_is_left_alone(shared_library, out):
    out.mkdir()
    (out / "index.html").write_text("mine")
    for place in (out, out / "index.html"):
        assert "not a site that apidoc built" in shared_library.run("site", "--output", place, exit=2).stderr
    (out / ".apidoc-site").write_text("")
    assert "which apidoc did not write" in shared_library.run("site", "--output", out, exit=2).stderr
    assert pages(out) == {"index.html": "mine"}


@pytest.mark.parametrize("trick", ["linked site", "linked folder", "linked file", "listed path"])
def test_a_planted_site_cannot_lead_outside(library, tmp_path, trick):
    outside, site = tmp_path / "outside", library.path / "apidoc-site"
    outside.mkdir()
    (outside / "index.html").write_text("mine")
    (outside / ".apidoc-site").write_text("index.html")
    if trick == "linked site":
        site.symlink_to(outside)
    else:
        listed = "../../outside/index.html" if trick == "listed path" else "index.html\napi/index.html"
        library.write({"apidoc-site/.apidoc-site": listed})
    if trick == "linked folder":
        (site / "api").symlink_to(outside)
    if trick == "linked file":
        (site / "index.html").symlink_to(outside / "index.html")
    assert "leads" in library.run("site", exit=2).stderr
    assert pages(outside) == {"index.html": "mine"}


def test_groups_get_file_names_of_their_own(repo, out):
    groups = ["index", "A/b", "a b", "../..", "卷积", "CON", "x" * 300]
    header = "".join(f"// Group: {name}\n/** A. */\nint k_{n}(void);\n" for n, name in enumerate(groups))
    repo.commit({"k.h": header}, "v1.0.0")
    repo.run("site", "--header", "k.h", "--output", out)
    site = pages(out)
    homes = {name for n in range(len(groups)) for name in site if f'id="c.k_{n}"' in site[name]}
    assert len(homes) == len(groups)
    assert all(re.fullmatch(r"api/(?!index\.|con\.)[a-z0-9][a-z0-9.-]{,99}", name) for name in homes)


def running_in(group):
    listed = subprocess.run(["ps", "-A", "-o", "pgid=,stat=,args="], capture_output=True, text=True).stdout
    rows = (line.split(None, 2) for line in listed.splitlines())
    return [command for pgid, state, command in rows if int(pgid) == group and not state.startswith("Z")]


@pytest.mark.skipif(os.name != "posix" or os.cpu_count() < 2, reason="Sphinx starts no workers here")
@pytest.mark.parametrize("how", ["interrupted", "killed"])
def test_a_stopped_run_leaves_no_process_and_the_next_one_is_whole(repo, out, how):
    comment = "/** " + r"- \p a and ::k_0_0 " * 40 + "*/"
    header = "".join(
        f"// Group: G{g}\n{comment}\nint k_{g}_{n}(int a);\n" for g in range(8) for n in range(3)
    )
    repo.commit({"k.h": header}, "v1.0.0")
    arguments = ["site", "--header", "k.h", "--output", str(out)]
    command = [sys.executable, "-m", "apidoc", "-C", repo.path, *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as run:
        while sum("-m apidoc -C" in process for process in running_in(run.pid)) < 3:
            assert run.poll() is None
        os.killpg(run.pid, signal.SIGINT) if how == "interrupted" else run.kill()
        assert run.communicate(timeout=60)[1] == ""
    deadline = time.monotonic() + 30
    while running_in(run.pid):
        assert time.monotonic() < deadline
    assert run.returncode == (130 if how == "interrupted" else -signal.SIGKILL)
    repo.run(*arguments)
    assert 'id="c.k_7_2"' in pages(out)["api/g7.html"]


def test_a_doxyfile_may_include_itself(repo, tmp_path):
    doxyfile = "@INCLUDE = Doxyfile\n@INCLUDE = more\n" * 3000
    files = {"Doxyfile": doxyfile, "more": 'ALIASES += "way=by the book"\n'}
    repo.commit(files | {"include/k.h": "/** Runs @way */\nint k_run(void);\n"}, "v1.0.0")
    repo.run("site", "--output", tmp_path / "site")
    assert any("Runs by the book" in page.read_text() for page in (tmp_path / "site").rglob("*.html"))


def test_a_long_history_gives_the_same_pages_on_two_cores(library, out, tmp_path):
    for minor in range(1, 8):
        library.commit({"k.h": f"{library.read('k.h')}int k_new{minor}(void);\n"}, f"v2.{minor}.0")
    command = [sys.executable, "-m", "apidoc", "site", "--output"]
    shared, alone = (
        subprocess.run([*command, *words], cwd=library.path, capture_output=True, text=True, check=True)
        for words in ([out], [tmp_path / "alone", "--no-cache"])
    )
    assert "v2.7.0 (1), v2.6.0 (1)" in shared.stderr and shared.stderr == alone.stderr
    assert pages(out) == pages(tmp_path / "alone")


@pytest.mark.parametrize(
    ("releases", "name", "rows"),
    [
        (["", "void run(int a);", "void run(int a, int b);", "void run(int a, int b, int c);"], "k::run", 3),
        (["namespace detail { struct B { void stop(); }; } struct D : detail::B {};",
          "namespace detail { struct B {}; } struct D : detail::B {};"], "k::D::stop", 1),
    ],
    ids=["its signature changes twice", "it is inherited from a hidden base"],
)  # fmt: skip
def test_upgrading_has_each_step_of_a_cpp_function(repo, releases, name, rows):
    for major, text in enumerate(releases, 1):
        repo.commit({"include/k.hpp": f"namespace k {{ void init(); {text} }}\n"}, tag=f"v{major}.0.0")
    repo.run("site")
    table = pages(repo.path / "apidoc-site")["upgrading.html"].split("<tr")
    assert sum(name in re.sub("<.*?>", "", row) for row in table[2:]) == rows
