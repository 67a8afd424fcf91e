"""The same small comments are read by apidoc and by the real Doxygen, and must come out alike."""

import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from apidoc import Project
from apidoc.comments import parse_doc
from apidoc.comments.tree import Code, CodeSample, DocTable, Formula, ItemList, Styled, plain_text, walk

pytestmark = pytest.mark.skipif(not shutil.which("doxygen"), reason="needs doxygen")

# F stands for the function's name. A comment with no declaration gets `int F(int a, int b);`.
CASES = {
    "sections": "/** Runs. More.\n * @param[in] a One.\n * @param[in,out] b Two.\n * @return Three. */",
    "brief_last": "/** @details The details.\n * @brief The brief. */",
    "backslashes": "/*! \\brief Runs.\n \\note Mind.\n \\warning Do.\n \\sa other\n \\since 1.2 */",
    "lines": "/// Runs.\n///\n/// @retval 0 Done.\n/// @retval -1 Failed.",
    "two_names": "/** Runs.\n * @param a,b The inputs. */",
    "two_names_spaced": "/** Runs.\n * @param[in] a, b The inputs. */",
    "name_on_next_line": "/** Runs.\n * @param[out]\n * a One.\n * @param[in]\n * b Two. */",
    "paragraph_after_parameter": "/** Runs.\n * @param a One,\n * and more.\n *\n * Of the whole. */",
    "paragraph_after_return": "/** Runs.\n * @return Zero.\n *\n * Of the whole.\n * @note Last. */",
    "parblock": "/** Runs.\n * @param a\n * @parblock\n * One.\n *\n * Two.\n * @endparblock */",
    "titled": "/** Runs.\n * @par Limits\n * Small.\n *\n * Of the whole. */",
    "internal": "/** Runs.\n * @internal\n * Secret.\n * @endinternal\n * Public. */",
    "internal_to_the_end": "/** Runs.\n *\n * Public.\n * @internal Secret.\n * @param a Secret. */",
    "if_else": "/** Runs.\n\n @if X\n No.\n @elseif Y\n No.\n @else\n Yes.\n @endif\n All. */",
    "ifnot": "/** Runs.\n *\n * @ifnot X\n * Yes.\n * @if (Y || Z)\n * No.\n * @endif\n * @endif */",
    "cond_within": "/** Runs.\n *\n * Yes. @cond X\n * No.\n * @endcond\n * All. */",
    "code": "/** Runs.\n * @code\n * @param fake thing\n * @internal\n * @endcode\n * @param a Real. */",
    "verbatim": "/** Runs.\n\n @verbatim\n @return x\n @endverbatim\n After. */",
    "fence": "/** Runs.\n *\n * ```\n * @param fake thing\n * ```\n * @param a Real. */",
    "tildes": "/** Runs.\n *\n * ~~~{.c}\n * @deprecated\n * ~~~\n */",
    "indented": "/** Runs.\n *\n * So:\n *\n *     @param fake thing\n *\n * @param a Real. */",
    "ticks": "/** Runs.\n *\n * Write `@param x` there. */",
    "e_mail": "/** Runs.\n *\n * Write to me@note.org or to bug@param.example.com now. */",
    "escapes": "/** Runs.\n *\n * Write \\@param, \\\\note, \\# and &lt;x&gt;. */",
    "copyright": "/** Writes the Copyright notice.\n * @copyright The owner. */",
    "lists": "/** Runs.\n *\n * - one\n *   - two\n * - three\n *\n * Then:\n * -# four\n * -# five\n */",
    "html_lists": "/** Runs.\n *\n * <ol><li>one<ul><li>two</li></ul></li><li>three</li></ol> After. */",
    "list_in_parameter": "/** Runs.\n * @param a One of:\n *   - x\n *   - y\n * @param b Two. */",
    "styles": "/** Runs.\n *\n * @b one, @e two, @p a, **three**, _four_, <tt>five</tt> and six_x_y. */",
    "formulas": "/** Runs.\n *\n * So \\f$a_1 \\note\\f$ and \\f[ b^2 \\f] hold. */",
    "table": "/** Runs.\n *\n * | a | b |\n * |---|---|\n * | 1 | 2 |\n */",
    "html_comment": "/** Runs.\n *\n * Yes. <!-- No. --> Yes. */",
    "links": '/** Runs.\n *\n * See @ref sections "that", ::lines and [it](https://example.org). */',
    "no_margin": "/**\n  Runs.\n\n  More.\n  @param a One.\n*/",
    "copydoc": "/** @copydoc sections() */",
    "copydoc_and_more": "/** @copydoc two_names\n * @return More. */",
    "copybrief": "/** @copybrief sections\n *\n * Own details. */",
    "copydetails": "/** @brief Own.\n *\n * @copydetails brief_last */",
    "copy_of_a_copy": "/** @copydoc copydoc */",
    "beside": "/** Runs. */\nint F(int a, ///< [in] One.\n      int b /**< [out] Two. */);",
    "before": "/** Runs. */\nint F(/** One. */ int a, /** Two. */ int (*b)(int c, int d));",
    "detached": "int F(int a);\n/** @fn int F(int a)\n * Runs.\n * @param a One. */\nint other(void);",
    "trailing": "int F(int a, int b); /**< Runs. */",
}
DOXYFILE = """\
INPUT = k.h
GENERATE_XML = YES
GENERATE_HTML = NO
GENERATE_LATEX = NO
JAVADOC_AUTOBRIEF = YES
EXTRACT_ALL = YES
QUIET = YES
WARNINGS = NO
"""
MARKUP = {
    "programlisting": CodeSample,
    "verbatim": CodeSample,
    "itemizedlist": ItemList,
    "orderedlist": ItemList,
    "table": DocTable,
    "formula": Formula,
    "bold": Styled,
    "emphasis": Styled,
    "computeroutput": Code,
}


@pytest.fixture(scope="module")
def both(make_repo, tmp_path_factory):
    texts = (
        (text if "F(" in text else f"{text}\nint F(int a, int b);").replace("F(", f"{name}(")
        for name, text in CASES.items()
    )
    repo = make_repo(tmp_path_factory.mktemp("comments") / "library")
    repo.commit(
        {"k.h": "\n\n".join(texts) + "\n", "Doxyfile": DOXYFILE, "apidoc.toml": 'headers.paths = ["k.h"]'}
    )
    symbols = {symbol.name: symbol for symbol in Project(repo.path).api().symbols}
    subprocess.run(["doxygen"], cwd=repo.path, check=True)
    members = ElementTree.parse(repo.path / "xml" / "k_8h.xml").iter("memberdef")
    return symbols, {member.findtext("name"): member for member in members}


def letters(text):
    """Doxygen's XML keeps a formula's delimiters, and writes the spaces of code as elements."""
    return "".join(text.replace("\\[", "").replace("\\]", "").replace("$", "").split())


def text_of(element):
    return letters("".join(element.itertext()))


def doxygen_reading(member):
    described = [member.find("briefdescription"), member.find("detaileddescription")]
    markup = sorted(MARKUP[e.tag].__name__ for part in described for e in part.iter() if e.tag in MARKUP)
    sections = []
    for paragraph in (paragraph for part in described for paragraph in part.findall("para")):
        for section in paragraph.findall("simplesect") + paragraph.findall("parameterlist"):
            for item in section.findall("parameteritem"):
                names = list(item.iter("parametername"))
                about = ",".join(map(text_of, names)) + names[0].get("direction", "")
                sections.append((section.get("kind"), about + text_of(item.find("parameterdescription"))))
            if section.tag == "simplesect":
                sections.append((section.get("kind"), text_of(section)))
            tail = section.tail
            section.clear()
            section.tail = tail
    for parameter in member.findall("param[briefdescription]"):
        beside = text_of(parameter.find("briefdescription")).replace("[", "").replace("]", "")
        sections.append(("param", parameter.findtext("declname") + beside))
    return text_of(described[0]), "".join(map(text_of, described)), sorted(sections), markup


def apidoc_reading(symbol):
    doc = parse_doc(symbol.doc)
    described = [*doc.of_kind("brief"), *doc.of_kind("details")]
    sections = [
        (s.kind, letters(",".join(s.names) + s.direction.replace(",", "") + s.title + s.plain_text))
        for s in doc.sections
        if s not in described
    ]
    nodes = walk(block for section in doc.sections for block in section.blocks)
    markup = sorted(type(node).__name__ for node in nodes if type(node) in MARKUP.values())
    description = plain_text(block for section in described for block in section.blocks)
    return letters(symbol.brief), letters(description), sorted(sections), markup


@pytest.mark.parametrize("name", CASES)
def test_a_comment_reads_as_in_doxygen(both, name):
    symbols, members = both
    assert apidoc_reading(symbols[name]) == doxygen_reading(members[name])
