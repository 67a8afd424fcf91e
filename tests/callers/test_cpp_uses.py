"""In C++, a use is certain where tokens settle it, and possible where only a compiler can."""

import pytest

from apidoc import Project

SHARED = "class Tensor { public: Tensor(int rank); %s };\nvoid fill(int value);\n"
OLD = SHARED % "void resize(int n);" + "void fill(float value);\nclass Plan {};\nint total(int n);\n"
NEW = SHARED % "" + "/** @deprecated Use k::sum. */\nint total(int n);\nint sum(int n);\n"


@pytest.fixture(scope="module")
def library(make_repo, tmp_path_factory):
    repo = make_repo(tmp_path_factory.mktemp("upgrade") / "library")
    for text, tag in ((OLD, "v1.0.0"), (NEW, "v2.0.0")):
        repo.commit({"include/k.hpp": f"namespace k {{\n{text}}}\n"}, tag)
    return Project(repo.path)


@pytest.mark.parametrize(
    "code, expected",
    [
        ("k::Plan plan;", "k::Plan:True"),
        ("using namespace k;\nPlan plan;", "k::Plan:True"),
        ("namespace lib = k;\nlib::Plan plan;", "k::Plan:True"),
        ("Plan plan; other::Plan second;", ""),
        ("k::Tensor t(1); t.resize(2);", "k::Tensor::resize:None"),
        ("auto method = &k::Tensor::resize;", "k::Tensor::resize:True"),
        ("std::vector<int> v; v.resize(2);", ""),
        ("k::fill(1);", "k::fill:None"),
    ],
)
def test_a_use_is_as_certain_as_its_tokens(library, tmp_path, code, expected):
    (tmp_path / "main.cpp").write_text(code)
    uses = library.upgrade("v1.0.0", "v2.0.0", callers=tmp_path).uses
    assert " ".join(f"{use.name}:{use.breaking}" for use in uses if use.name != "k::Tensor") == expected


def test_fix_renames_a_function_within_its_namespace(library, tmp_path):
    (tmp_path / "main.cpp").write_text("k::total(1); other::total(1);")
    library.upgrade("v1.0.0", "v2.0.0", callers=tmp_path, fix=True)
    assert (tmp_path / "main.cpp").read_text() == "k::sum(1); other::total(1);"
