"""What is read of comments where Doxygen is no guide: other dialects, plain comments and marks."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apidoc.comments import parse_doc
from apidoc.comments.copying import with_copies
from apidoc.comments.doxyfile import Doxyfile
from apidoc.comments.tree import Code, CodeSample, plain_text


def summary(text):
    return [
        " ".join(filter(None, (s.kind, s.title, s.direction, ",".join(s.names), s.plain_text)))
        for s in parse_doc(text).sections
    ]


def test_kernel_doc(parse):
    (symbol,) = parse("""
/**
 * k_open() - Open a device
 * @name: Its name, such as %K_FIRST.
 * @file: Where &struct k_file goes,
 *        if @name is known.
 * @...: Options.
 *
 * The longer text.
 *
 * Context: Any.
 * Return: Zero.
 */
int k_open(const char *name, void *file, ...);
""").symbols
    assert symbol.brief == "Open a device"
    assert summary(symbol.doc) == [
        "details Open a device",
        "param name Its name, such as K_FIRST.",
        "param file Where k_file goes, if name is known.",
        "param ... Options.",
        "details The longer text.",
        "par Context Any.",
        "return Zero.",
    ]


def test_gtk_doc(parse):
    (symbol,) = parse("""
int k_list_get(int *out);
/**
 * k_list_get: (skip)
 * @out: (out) (nullable): the item
 *
 * Gets an item, or %NULL.
 *
 * |[<!-- language="C" -->
 *   k_list_get (&item);
 * ]|
 *
 * Returns: (transfer none): a #KList
 * Since: 2.4
 * Stability: Unstable
 * Deprecated: 2.6: Use k_list_at() instead.
 */
""").symbols
    doc = parse_doc(symbol.doc)
    assert (symbol.brief, symbol.deprecated, doc.is_experimental) == ("Gets an item, or NULL.", True, True)
    assert doc.deprecation == "2.6: Use k_list_at() instead."
    assert CodeSample("k_list_get (&item);", "C") in doc.walk()
    assert {"param out out (nullable) the item", "return (transfer none) a KList", "since 2.4"} < {
        *summary(symbol.doc)
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@param n, the count", ["param n the count"]),
        ("@param x [in] One.\n@param *y: Two.", ["param in x One.", "param y Two."]),
        ("@param a One.\n\n         More of it.\n\nAll.", ["param a One. More of it.", "details All."]),
        ("Runs.\n\n    @param a One.\n    @return Two.", ["details Runs.", "param a One.", "return Two."]),
        ("@par Return\n- Zero.", ["return Return Zero."]),
        ("Note: mind it.\nAnd more.", ["details Note: mind it. And more."]),
        ("Reads C:\\test\\note.txt.", ["details Reads C:\\test\\note.txt."]),
        ("A @latexonly B @endlatexonly C", ["details A C"]),
        ('<summary>A</summary>\n<param name="x">B</param>', ["brief A", "param x B"]),
    ],
)
def test_sections(text, expected):
    assert summary(text) == expected


def test_braced_code_is_code():
    assert Code("f(@return, {1})") in parse_doc("Call {@code f(@return, {1})} now.").walk()
    assert CodeSample("a();\nb();") in parse_doc("<pre>{@code\n  a();\n  b();\n}</pre>").walk()


@pytest.mark.parametrize(
    ("comment", "is_description"),
    [
        ("/* Tuning and query functions */", False),
        ("/* Functions for the cache. */", False),
        ("// Error handling", False),
        ("/* ---- Using the queue ---- */", False),
        ("/*************\n * Simple API\n *************/", False),
        ("//=========\n// Tuning\n//=========", False),
        ("/* Copyright (c) 2025 A Company */", False),
        ("/* Copyright The K Authors. Under the MIT license. */", False),
        ("/* Speed limit */", True),
        ("/* Get supported types */", True),
        ("/* Changes a setting */", True),
        ("/** Fast mode. */", True),
        ("/**\n         * Fast mode\n         */", True),
        ("/**********\n * Opens the gate\n **********/", True),
        ("/* Writes the Copyright notice. */", True),
    ],
)
def test_a_banner_describes_no_function(parse, comment, is_description):
    first, second = parse(f"{comment}\nint k_set_speed(int s);\nint k_other(void);\n").symbols
    assert (bool(first.brief), second.brief) == (is_description, "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Tunes. @experimental", True),
        ("Tunes.\n@warning This API is experimental and may change.", True),
        ("[Experimental] Tunes.", True),
        ("Tunes. EXPERIMENTAL: do not rely on it.", True),
        ("@note This is an experimental feature.", True),
        ("调优。该接口为实验性接口。", True),
        ("This function is no longer experimental.", False),
        ("Turns on experimental kernels.", False),
        ("Tunes.\n@param mode This is an experimental mode if 1.", False),
        ("Sorts. The result is unstable.", False),
        ("@code\n// This API is experimental\n@endcode", False),
        ("@par Experimental\nNo.", False),
    ],
)
def test_experimental(text, expected):
    assert parse_doc(text).is_experimental == expected


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("@deprecated Goes in 2.0.\nUse ::k_new.\n\nAbs.", "Goes in 2.0. Use k_new."),
        ("@par Deprecated\n- :: k_old is deprecated.", "k_old is deprecated."),
        ("@deprecated", ""),
        ("@par Deprecated\n- None.", None),
        ("Says `@deprecated`.", None),
    ],
)
def test_a_deprecation_keeps_its_advice(text, advice):
    assert parse_doc(text).deprecation == advice


def test_a_copy_takes_no_deprecation(parse):
    old, new = parse(
        "/** Adds.\n * @deprecated Use k_new. */\nint k_old(void);\n/** @copydoc k_old */\nint k_new(void);"
    ).symbols
    assert (old.deprecated, new.deprecated, new.brief) == (True, False, "Adds.")


def test_copies_end():
    circle = {"a": "A. @copydoc b", "b": "B. @copydoc a"}
    assert with_copies("@copydoc a", lambda name, _: circle[name]).split() == ["A.", "B."]
    assert len(with_copies("@copydoc x", lambda name, _: f"@copydoc {name}a @copydoc {name}b Text.")) < 10_000


def test_doxyfile():
    doxyfile = Doxyfile(
        '# INPUT = no\nINPUT = a "b c" \\\n  d # more\nINPUT += e\nENABLED_SECTIONS = ON\n'
        'ALIASES = "effect=@par Side effect^^" pair{2}="\\2 and \\1" \\\n  "loop=@loop@loop"\n'
        'ALIASES += both{1}="@pair{\\1,z}"\n'
    )
    assert doxyfile["INPUT"] == ["a", "b c", "d", "e"]
    prepared = doxyfile.prepared("@both{y} me@effect.org @if ON yes @else no @endif\n\\effect Some.")
    assert summary(prepared) == ["details z and y me@effect.org yes", "par Side effect Some."]
    assert len(doxyfile.prepared("@loop")) < 10_000


PIECES = [
    *(
        "@param ",
        "@param[in] a, ",
        "@retval ",
        "@par ",
        "@brief ",
        "@if X ",
        "@else ",
        "@endif ",
        "@internal ",
    ),
    *("@code", "@endcode", "{@code ", "}", "```\n", "~~~\n", "`", "@rst\n", "@endrst", "@f$", "@f[", "<pre>"),
    *("k_f() - ", "\n@x: ", "\nReturn: ", "|[", "]|", "<ul>", "<li>", "</ul>", "<table>", "<tr>", "<!--"),
    *(
        "@{",
        "@ingroup ",
        "@image html ",
        "@snippet ",
        "\n",
        "\n\n",
        "    ",
        "\n- ",
        "\n> ",
        "word",
        "中",
        ".",
    ),
]


@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_can_be_read(text):
    doc = parse_doc(text)
    assert "\n" not in doc.brief() + (doc.deprecation or "")
    assert len(plain_text(block for section in doc.sections for block in section.blocks)) <= 2 * len(text)


def test_a_doxyfiles_quote_ends_with_its_line():
    doxyfile = Doxyfile('A = "b c\nD = e\nD += ' + '\\"' * 50_000 + "\nF = g")
    assert (doxyfile["A"], len(doxyfile["D"]), doxyfile["F"]) == (["b c"], 2, ["g"])
