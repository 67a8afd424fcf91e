"""not-exported and undeclared-export, on libraries from the real compiler."""

import shutil
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler")

HEADER = """\
int k_run(int n);
extern int k_count;
static inline int k_twice(int n) { return 2 * n; }
#ifdef K_GPU
void k_gpu_start(void);
void k_gpu_stop(void);
#endif
#ifdef K_EXPERIMENTAL
void k_unstable(void);
#endif
"""
COMPLETE = "int k_run(int n) { return n; } int k_count = 1; "


@pytest.fixture
def check(repo, tmp_path):
    files = {"include/k.h": HEADER, "apidoc.toml": '[headers.profiles]\ncpu = []\ngpu = ["K_GPU"]\n'}
    repo.commit(files | {"CHANGELOG.md": "## 1.0.0\n\n- The first.\n"}, tag="v1.0.0")

    def findings_for(source, exit):
        library = tmp_path / "libk.so"
        subprocess.run(
            ["cc", "-shared", "-fPIC", "-xc", "-", "-o", library], input=source.encode(), check=True
        )
        report = repo.json("check", "--library", library, exit=exit)
        assert str(tmp_path) not in str(report)
        return {(f["rule"], f["symbol"]): f for f in report["findings"] if "export" in f["rule"]}

    return findings_for


def test_inline_functions_and_a_profile_that_was_not_built_need_no_export(check):
    assert check(COMPLETE, exit=0) == {}


def test_what_is_declared_must_be_exported(check):
    found = check(
        '__attribute__((visibility("hidden"))) int k_run(int n) { return n; } void k_gpu_start(void) {}', 1
    )
    assert set(found) == {("not-exported", name) for name in ("k_run", "k_count", "k_gpu_stop")}
    assert (found["not-exported", "k_count"]["file"], found["not-exported", "k_count"]["line"]) == (
        "include/k.h",
        2,
    )


def test_a_missing_extern_c_is_one_finding_that_says_so(check):
    found = check("int _Z5k_runi(int n) { return n; } int k_count = 1;", exit=1)
    assert list(found) == [("not-exported", "k_run")]
    assert 'extern "C"' in found["not-exported", "k_run"]["message"]


def test_an_export_that_no_header_declares(check):
    found = check(COMPLETE + "void helper(void) {} void __runtime(void) {} void k_unstable(void) {}", exit=0)
    assert list(found) == [("undeclared-export", "helper")]


def test_the_settings_cannot_name_a_library_outside_the_repository(repo, check):
    repo.write({"apidoc.toml": 'libraries = ["../libk.so"]'})
    assert "leads outside" in repo.run("check", exit=2).stderr
