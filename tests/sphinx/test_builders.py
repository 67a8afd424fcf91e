"""PDF and EPUB, compiled and read back."""

import re
import shutil
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest

LONG = "kGetSynchronisedBatchNormalisationBackwardReduceWorkspaceSize"
HEADER = f"""\
typedef struct kTensorDescriptor *kSynchronisedTensorDescriptor_t;
/** Sizes. @param first One. @param second Two. @param third Three. @return The size. */
int {LONG}_v2(kSynchronisedTensorDescriptor_t first, kSynchronisedTensorDescriptor_t second,
              kSynchronisedTensorDescriptor_t third);
/** Sizes. @deprecated Use {LONG}_v2. */
int {LONG}(void);
"""
COVERAGE = """
[[coverage.facts]]
role = "implemented"
paths = ["kernels.txt"]
pattern = '(\\w+) (\\w+)'
op = "$1"
dtype = "$2"
"""
TYPES = "half bf16 float double int8 int16 int32 int64 uint8 uint16 uint32 uint64 bool complex64 complex128"
PAGE = "\n\n".join(
    f".. apidoc:{name}::"
    for name in ("reference", "deprecated", "history", "coverage", "benchmarks", "notes")
)


@pytest.fixture
def docs(library, docs_of, results):
    library.commit(
        {
            "k.h": library.read("k.h") + HEADER,
            "apidoc.toml": library.read("apidoc.toml") + COVERAGE,
            "kernels.txt": "".join(f"k_mul {dtype}\n" for dtype in TYPES.split()),
        }
        | results("v2.0.0", 2e-5)
        | results("v2.1.0", 1e-5),
        "v2.1.0",
    )
    docs = docs_of(library).write(index=PAGE)
    docs.conf = "project = 'k'\nversion = '1'\ncopyright = 'k'\nlatex_elements = {'printindex': ''}\n"
    return docs


@pytest.mark.skipif(
    not (shutil.which("xelatex") and shutil.which("pdftotext")), reason="needs TeX and poppler"
)
@pytest.mark.parametrize(
    ("language", "engine", "word"), [("en", "pdflatex", "Deprecated"), ("zh_CN", "xelatex", "弃用")]
)
def test_a_pdf_keeps_names_whole_and_on_the_page(docs, language, engine, word):
    docs.conf += f"language = {language!r}\n"
    folder = docs.build("latex").folder
    subprocess.run([engine, "-halt-on-error", "k.tex"], cwd=folder, check=True, capture_output=True)
    log = (folder / "k.log").read_text(errors="replace")
    assert not re.findall(r"Overfull \\hbox \(\d{2,}\.|Missing character.*", log)
    text = subprocess.check_output(["pdftotext", "-layout", "k.pdf", "-"], cwd=folder, text=True)
    assert re.findall(r"^ *kSynchronisedTensorDescriptor_t (\w+) ?,?$", text, re.M) == [
        "first",
        "second",
        "third",
    ]
    assert word in text and "complex128" in text


def test_chinese_in_an_english_pdf_names_the_settings_that_it_needs(library, docs_of):
    library.write({"k.h": library.read("k.h").replace("Adds one.", "加一。")})
    assert "xeCJK" in docs_of(library).write(index=".. apidoc:reference::").build("latex").warnings


def test_every_page_of_an_epub_is_xml_with_no_script_of_ours(docs):
    with zipfile.ZipFile(docs.build("epub").folder / "k.epub") as book:
        pages = {name: book.read(name) for name in book.namelist() if name.endswith(".xhtml")}
    trees = {name: ElementTree.fromstring(content) for name, content in pages.items()}
    assert f"{LONG}_v2" in "".join(trees["index.xhtml"].itertext())
    assert b"<svg" in pages["index.xhtml"] and b"apidoc.js" not in pages["index.xhtml"]
