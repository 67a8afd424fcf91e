"""A run says in one line what it read and guessed. `-v` and JSON have the rest."""

import pytest

HEADER = "#include <sdk.h>\nint k_run(sdk_queue queue);\n#ifdef K_EXTRA\nint k_extra(void);\n#endif\n"


@pytest.fixture
def library(repo):
    install = "install(FILES include/k.h DESTINATION include)\n"
    files = {"include/k.h": HEADER, "CMakeLists.txt": install, "CHANGELOG.md": "## 1.0.0\n\n- First.\n"}
    repo.commit(files, tag="v1.0.0")
    repo.commit()
    return repo


def test_one_line_says_what_was_found_and_how_much_was_guessed(library):
    ending = "Read with 2 guesses and 1 note, which -v lists.\n"
    assert library.run("diff").stderr == f"Found 1 header, include/k.h. {ending}"
    assert library.run("check").stderr == f"Found 1 header, include/k.h; notes in CHANGELOG.md. {ending}"
    assert library.run("show", "--header", "include/*.h").stderr.startswith("Read the headers with 2 guesses")


def test_a_site_tells_of_the_headers_once_and_not_for_each_release(library, tmp_path):
    install = "install(FILES include/k.h include/more.h DESTINATION include)\n"
    library.commit({"include/more.h": "int k_more(void);\n", "CMakeLists.txt": install}, tag="v1.1.0")
    said = library.run("site", "--output", tmp_path / "site").stderr
    assert "Found 2 headers in include/" in said and "1 header" not in said


def test_a_run_with_settings_and_no_guess_says_nothing(library):
    library.commit({"include/k.h": "int k_run(void);\n"})
    assert library.run("show", "--header", "include/k.h").stderr == ""
    assert library.run("show").stderr == "Found 1 header, include/k.h. -v says how.\n"


@pytest.mark.parametrize("command", ["diff", "show", "check", "upgrade v1.0.0"])
def test_verbose_and_json_have_the_rest(library, command):
    messages = " ".join(each["message"] for each in library.json(*command.split())["diagnostics"])
    for said in (library.run(*command.split(), "-v").stderr, messages):
        assert all(word in said for word in ("CMakeLists.txt:1", "sdk.h", "sdk_queue", "K_EXTRA"))


def test_what_bears_on_the_answer_is_never_folded(library):
    library.write(
        {"apidoc.toml": '[[waivers]]\nrule = "missing-from-notes"\nsymbols = ["k_x"]\nreason = "Old."\n'}
    )
    assert "note: Unused waiver" in library.run("check").stderr
    library.write({"include/k.h": f"{HEADER}int k_broken(int a,, b);\n"})
    assert "include/k.h:6: unreadable" in library.run("show").stderr
