"""The author's text reaches the document in any markup, and nothing false stands in it unanswered."""

import random
import re

import pytest

from apidoc.config import NotesSettings
from apidoc.notes.document import NotesFile, ReleaseNotes
from apidoc.writing.conversion.sections import published
from apidoc.writing.markup import default_styles
from tests.notes.samples import rst_warnings
from tests.writing.samples import FIRST, HEADER, PEEL, WARP

HEADINGS = {
    "N.md": "## 1.1.0\n\n",
    "N.rst": "1.1.0\n=====\n\n",
    "NEWS": "Version 1.1.0\n\n",
    "N.adoc": "== 1.1.0\n\n",
}
SHAPES = [
    *("W W.", "- W\n  W", "* W:\n\n  - W\n  - W", "1. W\n2. W", "  * W", "W\n   W", "> W", "| W\n| W"),
    *("### W", "W\n~~~~~~~~~~", "**W** *W*W", "`W` ``W``s", "[W](https://e.org/W 'W')", "![W](W.png)"),
    *("`W <https://e.org/W>`_", ":c:func:`W`", "W_ |W| [W]_", ".. [W] W", ":W: W", "*W `W", "<b>W</b>"),
    *("```W W\nW\n```", "W::\n\n  W", ".. note:: W\n\n   W", ".. W:: W\n   :W: W", ".. W", "<!-- W -->"),
    *("| W | W |\n|---|---|\n| W | W |", "| W |\n|---|\n| W | W |", "<div>\nW\n</div>", "--W  W", ">>> W"),
    *("====== ======\nW W\n====== ======", "+---+\n| W |\n+---+", ".. code:: c\n\n   W", "\tW \\W"),
]


def converted(path, body, markup, after=""):
    file = NotesFile(NotesSettings(path=path), HEADINGS[path] + body + after)
    section = file.outline.sections[0]
    notes = ReleaseNotes(file, (section,), section)
    return notes.text, published([notes], markup, default_styles(markup)[1:])


@pytest.mark.parametrize("markup", ["markdown", "rst"])
@pytest.mark.parametrize("path", HEADINGS)
def test_every_word_of_the_section_is_in_the_output(path, markup):
    chance = random.Random(path)
    for _ in range(60):
        body = "".join(shape + chance.choice(["\n", "\n\n"]) for shape in chance.choices(SHAPES, k=5))
        body = re.sub("W", lambda _: "q" + "".join(chance.choices("bcdfghk", k=5)), body)
        source, output = converted(path, body, markup)
        assert set(re.findall(r"q\w{5}", source)) <= set(re.findall(r"q\w{5}", output)), (body, output)
        assert markup != "rst" or path == "N.rst" or not rst_warnings(output), (body, output)


def test_markup_becomes_its_counterpart():
    rst = "Fixed\n-----\n\n- A **leak** in ``k_run``; see `it <https://e.org/1>`_.\n\n  - Twice."
    markdown = "### Fixed\n\n- A **leak** in `k_run`; see [it](https://e.org/1).\n  - Twice."
    assert converted("N.rst", rst, "markdown")[1] == markdown
    assert converted("N.md", markdown, "rst")[1] == rst.replace(">`_", ">`__")


def test_a_link_that_is_defined_elsewhere_in_the_file_stays_a_link():
    after = "\n\n## 1.0.0\n\n[#7]: https://e.org/7\n"
    assert converted("N.md", "See [#7].", "rst", after)[1] == "See `#7 <https://e.org/7>`__."


def test_plain_text_keeps_its_links_numbers_and_columns():
    text = converted("NEWS", "  1) See https://e.org/_a_.\n  5) Two.\n\na    1\nb    2\n", "markdown")[1]
    assert "- 1\\) See <https://e.org/_a_>.\n- 5\\) Two." in text and "a    1\nb    2" in text


def test_a_comment_in_asciidoc_stays_a_comment():
    text = converted("N.adoc", "* See https://e.org[it].\n// To do\n", "markdown")[1]
    assert text == "- See [it](https://e.org).\n\n<!-- // To do -->"


def notes_of(library, header, notes, *arguments, path="CHANGELOG.md"):
    library.commit({HEADER: header, path: notes}, tag="v1.1.0")
    return library.run("notes", *arguments).stdout


def test_plain_text_is_completed_and_published(library):
    news = "Version 1.1.0\n\n  * Fixed a heap overflow in k_stop.\n  * Changed k_run.\n"
    text = notes_of(library, FIRST.replace("int n", "long n"), news, path="NEWS")
    assert "- Fixed a heap overflow in `k_stop`.\n" in text and "  ```c\n  /* before */\n" in text


def test_the_sections_of_versions_with_no_tag_are_published(library):
    text = notes_of(library, FIRST + PEEL, "## 1.1.0\n\n- Faster.\n\n## 1.0.5\n\n- Added `k_peel`.\n")
    assert "- Faster.\n\n### 1.0.5\n\n- Added `k_peel`." in text and text.count("k_peel") == 1


def test_the_headers_answer_a_false_claim_and_a_misspelt_name(library):
    notes = "## 1.1.0\n\n### Added\n\n- `k_tensor_reisze`\n\n### Removed\n\n- `k_stop`\n"
    text = notes_of(library, FIRST + "int k_tensor_resize(void);\n", notes)
    assert "- `k_stop`: The headers still declare it.\n" in text
    assert "- `k_tensor_reisze`: The headers spell it as `k_tensor_resize`.\n" in text
    assert text.count("k_tensor_resize") == 1


def test_a_list_of_operators_gets_only_their_functions(library):
    notes = "## 1.1.0\n\n### Added\n\n- `warp`\n  - `k_warp`\n"
    own, _, rest = notes_of(library, FIRST + PEEL + WARP, notes).partition("### New API")
    assert "k_peel" in rest and "k_peel" not in own and "k_warp" not in rest


def test_no_none_stands_above_a_change(library):
    notes = "## 1.1.0\n\n### Changes\n\n- None.\n\n### Known issues\n\n- None.\n"
    text = notes_of(library, FIRST + PEEL, notes)
    assert "### Changes" not in text and text.count("None.") == 1 and "k_peel" in text


def test_advice_that_is_more_than_a_name_is_given_whole(library):
    old = "/** @deprecated Use k_log2 and multiply by ln 2. */\nint k_ln(int n);\n"
    library.commit({HEADER: FIRST + old + "int k_log2(int n);\n"}, tag="v1.1.0")
    library.commit({HEADER: FIRST + "int k_log2(int n);\n"}, tag="v2.0.0")
    for command in ("notes", "diff", "upgrade"):
        text = library.run(command, "v1.1.0", "v2.0.0").stdout
        assert "and multiply by ln 2" in text and "instead" not in text


def test_an_entry_on_the_use_of_a_function_still_gains_its_replacement(library):
    header = FIRST.replace("int k_old", "/** @deprecated Use k_stop instead. */\nint k_old")
    library.commit(
        {HEADER: header, "CHANGELOG.md": "## 1.1.0\n\n- Deprecated the use of `k_old`.\n"}, tag="v1.1.0"
    )
    assert "the use of `k_old`. Use `k_stop` instead." in library.run("notes", "v1.1.0").stdout


def test_removing_the_use_of_a_new_function_is_no_false_claim(library):
    notes = "## 1.1.0\n\n- Removed the use of locks from `k_peel`.\n"
    library.commit({HEADER: FIRST + "int k_peel(void);\n", "CHANGELOG.md": notes}, tag="v1.1.0")
    assert library.json("check", "v1.1.0")["findings"] == []


def test_upgrade_folds_variants_and_counts_as_the_notes_do(library):
    types = {"s": "float", "d": "double", "c": "float _Complex", "z": "double _Complex"}
    declared = "".join(f"int k_{letter}gemv({name} *a, INDEX n);\n" for letter, name in types.items())
    library.commit({HEADER: FIRST + declared.replace("INDEX", "int")}, tag="v1.1.0")
    library.commit({HEADER: FIRST + declared.replace("INDEX", "long")}, tag="v2.0.0")
    for command in ("notes", "upgrade"):
        text = library.run(command, "v1.1.0", "v2.0.0").stdout
        assert "k_{s,d,c,z}gemv" in text and "4 changes break callers" in text
        assert text.count("/* before */") == 1


def test_an_edit_goes_to_the_part_for_its_verb(library):
    notes = "# New features\n\n## 1.1.0\n\n- A logo.\n\n# Removed features\n\n## 1.1.0\n\n- The old logo.\n"
    library.commit(
        {HEADER: FIRST.replace("int k_old(void);\n", "") + PEEL, "CHANGELOG.md": notes}, tag="v1.1.0"
    )
    library.run("check", "--fix")
    new, removed = (library.path / "CHANGELOG.md").read_text().split("# Removed features")
    assert "k_peel" in new and "k_old" in removed and "k_old" not in new
    text = library.run("notes").stdout
    assert "A logo" in text and "The old logo" in text and text.count("k_old") == 1


def test_what_changed_is_said_under_the_name_if_the_entry_is_about_more(library):
    library.commit({HEADER: FIRST + "struct k_config { int a; };\n"}, tag="v1.0.1")
    notes = "## 1.1.0\n\n### Changed\n\n- Tune each job with members of `k_config`.\n"
    text = notes_of(library, FIRST + "struct k_config { int a; int b; int c; };\n", notes)
    assert "\n  - `k_config`: It has the new fields `int b` and `int c`." in text
