"""Edits look as the file's earlier sections do. The tag v1.1.0 is of 2026-01-02."""

import os
import shutil
import subprocess

import pytest

from tests.notes.samples import rst_warnings
from tests.writing.samples import FIRST, HEADER, KEPT, PEEL, WARP, edited, undated

SECTIONS = {
    "labels, a lead-in and operators": (
        "update.rst",
        """
>* V1.1.0
>
>  **Date:** Jan 2, 2026
>
>  **Changes:**
>
>  - Added the following new operations:
>
>    - ``warp``
>
>      - k_warp
>      - k_warp_workspace_size
>
* V1.0.0

  **Date:** Apr 23, 2025

  **Changes:**

  - None.

* V0.9.0

  **Date:** Feb 2, 2025

  **Changes:**

  - Added the following new operations:

    - ``run``

      - k_run
      - k_stop
""",
    ),
    "Chinese headings, with the known issues that stayed": (
        "notes.rst",
        """
>v1.1.0
>------------
>
>特性变更
>~~~~~~~~~~~~
>
>- 新增 ``k_warp`` 和 ``k_warp_workspace_size``。
>
>已修复问题
>~~~~~~~~~~~~
>
>- 无。
>
>已知遗留问题
>~~~~~~~~~~~~
>
>- 内存泄漏。
>
v1.0.0
------------

特性变更
~~~~~~~~~~~~

- 新增 ``k_run`` 接口。

已修复问题
~~~~~~~~~~~~

- 修复了精度问题。

已知遗留问题
~~~~~~~~~~~~

- 内存泄漏。

v0.9.0
------------

特性变更
~~~~~~~~~~~~

- 支持新平台。

已修复问题
~~~~~~~~~~~~

- 无。

已知遗留问题
~~~~~~~~~~~~

- 内存泄漏。
""",
    ),
    "a range, labels, the imperative and wrapped lines": (
        "NEWS",
        """
>Changes from 1.0.0 to 1.1.0 (2nd January 2026)
>
>New features:
> * Add k_warp() (with k_warp_workspace_size()), which computes the warp
>   of an image
>
>
Changes from 0.9.0 to 1.0.0 (1st June 2025)

New features:
 * Add k_run(), which runs a plan on all of the threads that it is given,
   and waits for them

Bug fixes:
 * Fix a leak


Changes from 0.8.0 to 0.9.0 (2nd May 2025)

Bug fixes:
 * Fix a crash
""",
    ),
    "links, targets and rules": (
        "CHANGELOG.md",
        """
>(v1-1-0)=
>## [1.1.0](https://example.org/compare/v1.0.0...v1.1.0) (01/02/2026)
>
>### Features
>
>* `k_warp` (with `k_warp_workspace_size`): Computes the warp of an image.
>
>---
>
(v1-0-0)=
## [1.0.0](https://example.org/compare/v0.8.1...v1.0.0) (06/02/2025)

### Features

* `k_run` runs a plan.

---

(v0-9-0)=
## [0.9.0](https://example.org/compare/v0.8.0...v0.9.0) (05/28/2025)
""",
    ),
    "scopes": (
        "CHANGELOG",
        """
>v1.1.0
>api: add k_warp() (with k_warp_workspace_size()), which computes the warp of an image
>
v1.0.0
api: add k_run()
cli: fix a crash
doc: fix a typo
""",
    ),
    "oldest first, above a footer": (
        "CHANGES",
        """
Version 0.9.0 [May 2, 2025]
  Fixed a crash.

Version 1.0.0 [June 1, 2025]
  Added k_run().
>
>Version 1.1.0 [January 2, 2026]
>  Added k_warp() (with k_warp_workspace_size()), which computes the warp of an image.

Send corrections to the list.
""",
    ),
}


@pytest.mark.parametrize("command", [("check", "--fix"), ("notes", "--write")], ids=["fix", "write"])
@pytest.mark.parametrize(("path", "marked"), SECTIONS.values(), ids=SECTIONS)
def test_a_new_section_is_like_the_last(library, path, marked, command):
    library.commit({HEADER: FIRST + WARP}, tag="v1.1.0")
    edited(library, path, marked, *command)
    assert not path.endswith(".rst") or not rst_warnings(library.read(path))


ENTRIES = {
    "under the heading where such went before, in its order": """
## Unreleased

### Highlights

- Faster.
>
>### Library
>
>- Added `k_peel`, which takes the skin off.

### Bug fixes

- A leak.

## 1.0.0

### Highlights

- New logo.

### Library

- Added `k_run`.

### Bug fixes

- A crash.
""",
    "under the heading that has come into use since": """
>## Unreleased
>
>### New features
>
>- Add `k_peel`, which takes the skin off
>
## 1.0.0

### New features

- Provide a manual

## 0.9.0

- Add `k_run`
""",
    "with a link of its own": """
>## [Unreleased][]
>
>- Added `k_peel`, which takes the skin off.
>
## [v1.0.0][] - 2026-01-02

- First.

>[Unreleased]: https://example.org/compare/v1.0.0...HEAD
[v1.0.0]: https://example.org/compare/v0.9.0...v1.0.0
""",
    "not under a lead-in that was for one release or one person": """
>## Unreleased
>
>- Added `k_peel`, which takes the skin off.
>
## 1.0.0

- Added the following functions, to wrap the context options of libother:
  - `k_run` runs it.
- Fixed a leak.

Changes by A. Contributor:

- Added `k_stop`.
""",
    "below a sentence that introduces the list": """
## Unreleased

This release is mostly about what users asked for last year:

- Fixed a leak.
>- Added `k_peel`, which takes the skin off.

## 1.0.0
""",
    "past a comment": """
## Unreleased

### Added

- Speed. <!-- say how much
  - by Friday
  -->
>- `k_peel`: Takes the skin off.

## 1.0.0
""",
    "outside a collapsed block": """
## Unreleased

- Fixed a leak.
>- Added `k_peel`, which takes the skin off.

<details><summary>For developers</summary>

### Added

- A linter.

</details>

## 1.0.0
""",
    "not under a title about something else": """
## Unreleased

>### Added
>
>- `k_peel`: Takes the skin off.
>
### Fixed

- A leak.

### New contributors

- Many.

## 1.0.0
""",
}


@pytest.mark.parametrize("marked", ENTRIES.values(), ids=ENTRIES)
def test_an_entry_finds_its_list(library, marked):
    library.commit({HEADER: FIRST + PEEL})
    edited(library, "CHANGELOG.md", marked, "check", "--fix")


def test_an_entry_stays_out_of_a_directive(library):
    library.commit({HEADER: FIRST + PEEL})
    marked = """
Unreleased
----------

- Fixed a leak.
>- Added ``k_peel``, which takes the skin off.

.. dropdown:: Added

   - A linter.

1.0.0
-----
"""
    edited(library, "a.rst", marked, "check", "--fix")


def test_routines_and_both_versions_in_a_form_to_fill_in(repo):
    def routines(stem, comment=""):
        ends = ("", "_batched", "_strided_batched")
        return "".join(f"{comment}int k_{p}{stem}{end}(void);\n" for end in ends for p in "sdcz")

    repo.commit({HEADER: routines("getrf") + routines("potrf")}, tag="suite-6.2.0")
    repo.commit(
        {HEADER: repo.read(HEADER) + routines("geqrf", "/** GEQRF computes a QR factorization. */\n")}
    )
    before = r"""## (Unreleased) Kay
### Added
### Fixed

## Kay 3.26.0 for Suite 6.2.0

### Added

* LU factorization:
    * GETRF (with batched and strided\_batched versions)
"""
    repo.write({"CHANGELOG.md": before})
    repo.run("check", "--fix")
    repo.run("notes", "--write", "--release", "6.3.0", "--own-version", "3.27.0")
    released = r"""## Kay 3.27.0 for Suite 6.3.0

### Added

* QR factorization:
    * GEQRF (with batched and strided\_batched versions)

"""
    assert repo.read("CHANGELOG.md") == before.replace("## Kay 3.26", released + "## Kay 3.26")
    assert "## Kay 3.27.0 for Suite 6.3.0 (" in repo.run("notes", "--release", "6.3.0").stdout


def test_notes_that_name_features_get_no_list_of_functions(library):
    names = [f"k_{operator}_{step}" for operator in ("blur", "crop") for step in ("create", "launch", "free")]
    library.commit({HEADER: FIRST + "".join(f"/** Crops an image. */ int {name}(void);\n" for name in names)})
    marked = "## Unreleased\n\n### Added\n\n- Blur: softens edges.\n>- `k_crop_launch`: Crops an image.\n"
    edited(library, "CHANGELOG.md", marked, "check", "--fix")


def test_what_few_users_need_to_know_gets_no_entry(library):
    library.commit({HEADER: FIRST + "#define K_JOIN(a, b) a##b\n"}, tag="v1.1.0")
    library.commit({HEADER: FIRST + PEEL + "#define K_JOIN(a, b) a##_##b\n#define K_INNER 1\n"})
    marked = "## Unreleased\n\n- Fixed a leak.\n>- Added `k_peel`, which takes the skin off.\n"
    edited(library, "CHANGELOG.md", marked, "check", "--fix")


def test_a_heading_without_the_own_version_says_so(repo):
    repo.commit(
        {HEADER: FIRST, "CHANGELOG.md": "## Kay 3.26.0 for Suite 6.2.0\n\n- First.\n"}, tag="suite-6.2.0"
    )
    repo.commit({HEADER: FIRST + PEEL})
    assert "--own-version" in repo.run("notes", "--write", "--release", "6.3.0").stderr
    assert repo.read("CHANGELOG.md").startswith("## Kay for Suite 6.3.0\n")


def test_what_came_after_a_finished_section_is_unreleased(library):
    library.commit({"CHANGELOG.md": "## Unreleased\n\n## 1.1.0\n\n- Faster.\n\n## 1.0.0\n\n- First.\n"})
    library.commit({HEADER: FIRST + PEEL})
    library.run("check", "--fix")
    assert library.read("CHANGELOG.md").startswith("## Unreleased\n\n- Added `k_peel`")


def test_what_a_finished_section_forgot_goes_into_it(library):
    notes = "## Unreleased\n\n## 1.1.0\n\n- Faster.\n\n## 1.0.0\n\n- First.\n"
    library.commit({HEADER: FIRST + PEEL, "CHANGELOG.md": notes})
    library.run("check", "--fix")
    assert "- Faster.\n- Added `k_peel`" in library.read("CHANGELOG.md")


@pytest.mark.parametrize("command", [("check", "--fix"), ("notes", "--write")])
def test_a_file_for_each_release_is_like_the_last_file(library, command):
    notes = (
        "# K 1.0.0 release notes\n\n## New features\n\n* Add `k_run()`.\n\n## Bug fixes\n\n* Fix a leak.\n"
    )
    library.commit({HEADER: FIRST + PEEL, "notes/v1.0.0.md": notes, "notes/v0.9.0.md": "# K 0.9.0\n"})
    library.run(*command, "--release", "1.1.0", "--notes", "notes/*.md")
    written = "# K 1.1.0 release notes\n\n## New features\n\n* Add `k_peel()`, which takes the skin off.\n"
    assert library.read("notes/v1.1.0.md") == written


def test_headings_with_only_the_librarys_number_get_that(repo):
    repo.commit({HEADER: FIRST, "CHANGELOG.md": "## Kay 0.3.0\n\n- First.\n"}, tag="suite-5.6.0")
    repo.commit(
        {"CHANGELOG.md": "## Kay 0.4.0\n\n- Faster.\n\n## Kay 0.3.0\n\n- First.\n"}, tag="suite-5.7.0"
    )
    repo.commit({HEADER: FIRST + PEEL})
    assert "--own-version" in repo.run("notes", "--write", "--release", "6.0.0", exit=2).stderr
    repo.run("notes", "--write", "--release", "6.0.0", "--own-version", "0.5.0")
    assert repo.read("CHANGELOG.md").startswith("## Kay 0.5.0\n\n- Added `k_peel`")


DEBIAN = """\
libk (1.0.0-2) unstable; urgency=medium

  * New upstream release.

 -- K Project <k@example.org>  Fri, 02 Jan 2026 12:00:00 +0000
"""


@pytest.mark.skipif(not shutil.which("dpkg-parsechangelog"), reason="needs dpkg-dev")
def test_a_debian_entry_parses_before_and_after_its_release(library, monkeypatch):
    def parsed():
        command = ["dpkg-parsechangelog", "-l", os.fspath(library.path / "debian/changelog")]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        assert not done.stderr
        return done.stdout

    monkeypatch.delenv("DEBFULLNAME", raising=False)
    library.commit({HEADER: KEPT + PEEL, "debian/changelog": DEBIAN})
    library.run("check", "--fix", "--notes", "debian/changelog")
    assert "Version: 2.0.0-1\nDistribution: UNRELEASED" in parsed()
    library.run("notes", "--write", "--release", "2.0.0", "--notes", "debian/changelog")
    assert "Version: 2.0.0-1\nDistribution: unstable" in parsed()
    assert "K Project" in parsed() and "* Added k_peel" in parsed() and "* Removed k_old" in parsed()


def test_a_pending_debian_entry_stays_below_one_as_a_release_would(repo):
    repo.commit({HEADER: KEPT + PEEL, "debian/changelog": DEBIAN.replace("1.0.0", "0.4.0")}, tag="v0.4.0")
    repo.commit({HEADER: KEPT})
    repo.run("check", "--fix", "--notes", "debian/changelog")
    assert repo.read("debian/changelog").startswith("libk (0.5.0-1) UNRELEASED;")


def test_a_release_with_no_changes_says_so(library):
    library.commit({"CHANGELOG.md": "## 1.0.0 - 2026-01-02\n\n- First.\n"})
    library.run("notes", "--write", "--release", "1.0.1")
    assert undated(library.read("CHANGELOG.md")).startswith(
        "## 1.0.1 - DAY\n\n- The API is the same as in v1.0.0."
    )


def test_a_projects_entry_template_words_the_edit(library):
    own = "{% macro listed(entry) %}- OURS {{ describe(entry) }}{% endmacro %}"
    library.commit({HEADER: FIRST + PEEL, "apidoc.toml": 'templates = "t"', "t/entries.md.j2": own})
    marked = "## Unreleased\n\n### Added\n\n* Speed.\n>* OURS `k_peel`: Takes the skin off.\n\n## 1.0.0\n"
    edited(library, "CHANGELOG.md", marked, "check", "--fix")


@pytest.mark.parametrize("command", [("check", "--fix"), ("notes", "--write")])
def test_a_projects_layout_renders_a_new_section(library, command):
    own = '{% set suffix = "md" %}{% include "parts.j2" %}\n\nAsk on the list.\n'
    notes = "## 1.0.0\n\n- First.\n"
    library.commit(
        {HEADER: FIRST + PEEL, "apidoc.toml": 'templates = "t"', "t/notes.md.j2": own, "CHANGELOG.md": notes}
    )
    library.run(*command)
    assert "- `k_peel`: Takes the skin off.\n\nAsk on the list.\n\n## 1.0.0" in library.read("CHANGELOG.md")
