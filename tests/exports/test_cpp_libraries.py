"""C++ in the export rules and in coverage, on a library from the real compiler."""

import subprocess

import pytest

from apidoc.exports.mangling import qualified_name

HEADER = """#include <string>
namespace k { inline namespace v1 {
struct Base { Base(); virtual void run() = 0; };
struct Tensor {
  /// Makes one. @param n Its length.
  explicit Tensor(int n);
  ~Tensor();
  void resize(int);
  void resize(long, long);
  std::string name() const;
  bool operator==(const Tensor &) const;
  int size() const { return 1; }
  static int count;
 private:
  void grow();
};
/// Starts.
void start();
template <class T> void fill(T *);
} }
"""
DEFINITIONS = {
    "base": "k::Base::Base() {}",
    "k::Tensor::Tensor": "k::Tensor::Tensor(int) {} k::Tensor::~Tensor() {} void k::Tensor::grow() {}",
    "resize": "void k::Tensor::resize(int) {}",
    "k::Tensor::resize": "void k::Tensor::resize(long, long) {}",
    "k::Tensor::name": "std::string k::Tensor::name() const { return {}; }",
    "k::Tensor::operator==": "bool k::Tensor::operator==(const Tensor &) const { return true; }",
    "k::Tensor::count": "int k::Tensor::count;",
    "k::start": "void k::start() {}",
}


@pytest.fixture
def build(repo, tmp_path):
    test = "void test() { k::Tensor t(1); t.resize(2); k::start(); }"
    files = {"include/k.hpp": HEADER, "tests/a.cpp": test, "tests/b.cpp": "int n = text.size();"}
    settings = '[headers]\npaths = ["include/k.hpp"]\n[coverage]\ntests = ["tests"]\n'
    repo.commit(files | {"apidoc.toml": settings, "CHANGELOG.md": "## 1.0.0\n\n- The first.\n"}, tag="v1.0.0")

    def library(without=(), more=""):
        source = HEADER + "".join(text for name, text in DEFINITIONS.items() if name not in without) + more
        command = ["g++", "-shared", "-fPIC", "-O1", "-xc++", "-", "-o", tmp_path / "libk.so"]
        subprocess.run(command, input=source.encode(), check=True)
        return tmp_path / "libk.so"

    return library


def export_findings(repo, library, exit):
    findings = repo.json("check", "--library", library, exit=exit)["findings"]
    return sorted((finding["rule"], finding["symbol"]) for finding in findings if "export" in finding["rule"])


def test_a_complete_library_gives_no_finding_but_for_what_no_header_names(repo, build):
    library = build(more="namespace k { void secret() {} }")
    assert export_findings(repo, library, exit=0) == [("undeclared-export", "k::secret")]


def test_each_missing_definition_is_found_by_its_mangled_name(repo, build):
    missing = [
        "k::Tensor::count",
        "k::Tensor::name",
        "k::Tensor::operator==",
        "k::Tensor::resize",
        "k::start",
    ]
    assert export_findings(repo, build(without=missing), exit=1) == [
        ("not-exported", name) for name in missing
    ]


def test_coverage_has_one_row_for_each_name(repo, build):
    rows = repo.json("coverage", "--library", build(without=["k::Tensor::resize"]))["functions"]
    states = {row["name"]: (row["documented"], row["tested"], row["exported"]) for row in rows}
    assert len(states) == len(rows)
    assert states["k::start"] == ("yes", "yes", "yes")
    assert states["k::Tensor::resize"] == ("no", "yes", "no")
    assert states["k::Tensor::name"] == ("no", "no", "yes")
    assert states["k::Tensor::size"] == ("no", "unknown", "unknown")


@pytest.mark.parametrize(
    ("mangled", "expected"),
    [
        ("_Z5startv", "start"),
        ("_ZNK1k6Tensor4nameB5cxx11Ev", "k::Tensor::name"),
        ("_ZN1k6TensorD2Ev", "k::Tensor::~Tensor"),
        ("_Z3run6Tensor", "run"),
        ("?resize@Tensor@k@@QEAAXH@Z", "k::Tensor::resize"),
        ("??0Tensor@k@@QEAA@H@Z", "k::Tensor::Tensor"),
        ("_ZN1k4fillIiEEvPT_", ""),
        ("_ZNSt6vectorIiSaIiEE5clearEv", ""),
        ("_ZTVN1k4BaseE", ""),
        ("k_run", ""),
    ],
)
def test_a_mangled_name_gives_its_qualified_name(mangled, expected):
    assert "::".join(qualified_name(mangled)) == expected
