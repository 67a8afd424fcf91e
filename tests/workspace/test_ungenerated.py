"""Generated headers that are not read."""

import pytest

TWIN = {"include/k.h": '#include "k_z.h"\n#include "k_d.h"\n', "include/k_z.h": "int k_zgemm(void);\n"}
SCRIPTED = {
    "include/k.h": "int k_init(void);\n",
    "gen.py": "import table\n",
    "table.py": "",
    "Makefile": "k_d.h: gen.py\n\tpython3 gen.py\ninstall: k_d.h\n\tcp include/k.h k_d.h /usr/include\n",
}
APPENDED = {
    "include/k.h": "int k_init(void);\n",
    "head.txt": "int k_sin(void);\n",
    "mk.c": '#include "table.inc"\n',
    "table.inc": "",
    "CMakeLists.txt": """set(OUT ${CMAKE_BINARY_DIR}/k_d.h)
configure_file(head.txt ${OUT})
add_custom_command(OUTPUT ${OUT} COMMAND mk >> ${OUT} DEPENDS mk)
install(FILES include/k.h ${OUT} DESTINATION include)
""",
}
CONFIGURED = {
    "include/k.h": '#include "k_d.h"\nint k_init(void);\n',
    "configure": "echo >include/k_d.h\n",
    "Makefile": "install:\n\tcp include/k.h include/k_d.h /usr/include\n",
}
MESON = {
    "include/k.h": "int k_init(void);\n",
    "gen.py": "",
    "ops.txt": "",
    "meson.build": """project('k')
install_headers('include/k.h')
custom_target('ops', input: 'ops.txt', output: ['k_own.h', 'k_d.h'], command: ['python3', files('gen.py')],
  install: true, install_dir: [false, 'include'])
""",
}


def reasons(repo, *arguments):
    return " ".join(entry["reason"] for entry in repo.json("diff", *arguments)["not_compared"])


@pytest.mark.parametrize("flags", [(), ("--header", "include/*.h")])
@pytest.mark.parametrize(
    ("files", "source"),
    [
        (TWIN, "include/k_z.h"),
        (TWIN | {"include/ops.h": "namespace k { class Plan {}; }\n"}, "include/k_z.h"),
        (SCRIPTED, "table.py"),
        (APPENDED, "table.inc"),
        (CONFIGURED, "configure"),
        (MESON, "gen.py"),
    ],
)
def test_a_header_is_listed_when_its_source_differs(repo, files, source, flags):
    repo.commit(files, tag="v1.0.0")
    repo.commit({"README": "k"}, tag="v1.1.0")
    repo.commit({source: files[source] + "int k_znew(void);\n"}, tag="v1.2.0")
    assert reasons(repo, "v1.0.0", "v1.1.0", *flags) == ""
    assert "writes k_d.h." in reasons(repo, "v1.1.0", "v1.2.0", *flags)
    assert "k_d.h" not in reasons(repo, "v1.1.0", "v1.2.0", *flags, "--exclude", "include/k_d.h")


def test_a_generator_that_did_not_run_is_in_the_answer(repo):
    settings = '[headers]\npaths = ["*.h"]\ngenerate = "cp ops.txt {output}/ops.h"'
    repo.commit(
        {"k.h": "int k_init(void);", "ops.h": "int k_add(void);", "apidoc.toml": settings}, tag="v1.0"
    )
    repo.commit({"ops.h": None, "ops.txt": "int k_add(void);"}, tag="v1.1")
    assert "--generate" in reasons(repo, "v1.0", "v1.1")
    assert repo.json("diff", "v1.0", "v1.1")["changes"] == []


@pytest.mark.parametrize("include", ["k_d.h", "cuda_runtime.h"])
def test_a_name_is_unknown_only_if_no_generated_header_can_hold_it(repo, include):
    repo.commit(TWIN | {"include/k.h": f'#include "k_z.h"\n#include "{include}"\n'}, tag="v1.0.0")
    notes = "# Changelog\n\n## 1.1.0\n\n- Added `k_zgesvj`.\n- Added `k_dgesvj`.\n"
    header = TWIN["include/k_z.h"] + "int k_zgesvj(void);\n"
    repo.commit({"include/k_z.h": header, "CHANGELOG.md": notes}, tag="v1.1.0")
    is_sdk = include != "k_d.h"
    findings = repo.json("check", "v1.1.0", exit=int(is_sdk))["findings"]
    assert ("k_dgesvj" in {finding["symbol"] for finding in findings}) == is_sdk


def test_an_entry_leads_with_the_header(repo):
    repo.commit(SCRIPTED, tag="v1.0.0")
    repo.commit({"table.py": "more"}, tag="v1.1.0")
    assert "? k_d.h  Makefile:" in repo.run("diff").stdout


def test_a_header_that_the_build_searches_for_is_not_its_own(repo):
    build = "find_path(DIR\n  NAMES blas_v2.h)\ninstall(FILES blas_wrappers.h DESTINATION include)\n"
    header = "#include <blas_v2.h>\nint k_run(void);\n"
    repo.commit({"CMakeLists.txt": build, "blas_wrappers.h": header}, tag="v1.0.0")
    repo.commit({"README": "k"}, tag="v1.1.0")
    assert reasons(repo) == ""


def test_a_shipped_header_behind_a_link_into_a_submodule_is_not_generated(repo):
    rules = "nobase_dist_include_HEADERS = k.h gpu/verbs.h\n"
    (repo.path / "gpu").symlink_to("external/gpu/include")
    (repo.path / "external/gpu").mkdir(parents=True)
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},external/gpu")
    repo.commit({"Makefile.am": rules, "k.h": "int k_run(void);\n"}, tag="v1.0.0")
    repo.commit({"README": "k"}, tag="v1.1.0")
    assert reasons(repo) == ""
