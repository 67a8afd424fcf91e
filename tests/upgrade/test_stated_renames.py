"""`--fix` takes a rename from the settings, an alias, or the whole advice of a deprecation."""

import pytest

from apidoc import Project
from apidoc.headers.advice import only_names

OLD = "float k_old(float x);\n"
NEW = "float k_new(float x);\n"
CALL = "float f(void) { return k_old(1); }"


@pytest.mark.parametrize(
    "advice",
    [
        "Use k_new.",
        "k_new",
        "use `k_new()` instead",
        "Please use the function k::k_new instead.",
        "Deprecated in favor of k_new",
        "Since 1.2. Replaced by k_new.",
        "2.1: Renamed to 'k_new'",
        "k_old is deprecated and will be removed in the future release. It is recommended to use k_new.",
        "已废弃，请使用k_new代替。",
    ],
)
def test_advice_that_only_names_the_replacement(advice):
    assert only_names(advice, "k_old", "k_new")


@pytest.mark.parametrize(
    "advice",
    [
        "Use k_new and multiply by ln 2.",
        "Use k_new * 2.",
        "Use k_new - 1",
        "Use -k_new.",
        "Use !k_new instead.",
        "Use k_new(b, a).",
        "Use k_new(k_old).",
        "Use k_new or k_other.",
        "Use k_new. It takes degrees.",
        "Use k_new, which also finds infinities.",
        "Do not use k_new.",
        "For doubles, use k_new.",
        "请使用k_new并乘以2。",
    ],
)
def test_advice_that_says_more(advice):
    assert not only_names(advice, "k_old", "k_new")


def fixed(repo, tmp_path, headers, code=CALL):
    for major, text in enumerate(headers, start=1):
        repo.commit(text if isinstance(text, dict) else {"include/k.h": text}, f"v{major}.0.0")
    (caller := tmp_path / "a.c").write_text(code)
    guide = Project(repo.path).upgrade("v1.0.0", f"v{len(headers)}.0.0", callers=caller, fix=True)
    return caller.read_text(), guide


def deprecated(advice, declaration=OLD):
    return f"/** @deprecated {advice} */\n{declaration}"


FOR = "#define K_DEPRECATED_FOR(x) __attribute__((deprecated))\n"
MID = "float k_mid(float x);\n"


@pytest.mark.parametrize(
    "headers",
    [
        [deprecated("Use k_new.") + NEW, NEW],
        [OLD, '__attribute__((deprecated("use k_new"))) ' + OLD + NEW],
        [OLD, FOR + "K_DEPRECATED_FOR(k_new) " + OLD + NEW, NEW],
        [OLD, deprecated("Use k_mid.") + MID, deprecated("Use k_new.", MID) + NEW, NEW],
        [NEW + "#define k_old k_new\n", NEW],
        [NEW + "#define k_old(x) k_new(x)\n", NEW],
        [OLD, NEW + "#define k_old k_new\n"],
        [OLD, NEW + "#define k_old k_new\n", NEW],
        [OLD, {"include/k.h": NEW, "apidoc.toml": '[replacements]\nk_old = "k_new"\n'}],
    ],
)
def test_a_stated_rename_is_written(repo, tmp_path, headers):
    assert fixed(repo, tmp_path, headers)[0] == CALL.replace("k_old", "k_new")


@pytest.mark.parametrize(
    "headers",
    [
        [deprecated("Use k_new and multiply by ln 2.") + NEW, NEW],
        [
            OLD,
            deprecated("Use k_new, and halve it.", '__attribute__((deprecated("use k_new"))) ' + OLD) + NEW,
            NEW,
        ],
        [OLD, FOR + "K_DEPRECATED_FOR(k_new(x) * 2) " + OLD + NEW],
        [OLD, deprecated("Use k_mid, negated.") + MID, deprecated("Use k_new.", MID) + NEW, NEW],
        [OLD, {"include/k.h": NEW, "CHANGELOG.md": "## 2.0.0\n\n- Removed `k_old`; use `k_new` instead.\n"}],
        ["/** Returns a logarithm of x. */\n" + OLD, "/** Returns a logarithm of x. */\n" + NEW],
        [deprecated("Use k_new.") + NEW, "double k_new(double x);"],
        [NEW + "#define k_old k_new\n", "float k_new(int x);"],
    ],
)
def test_any_other_replacement_is_a_suggestion(repo, tmp_path, headers):
    text, guide = fixed(repo, tmp_path, headers)
    assert text == CALL
    assert [(use.replacement, use.is_fixable) for use in guide.uses] == [("k_new", False)]


@pytest.mark.parametrize("value, name", [("8", "K_NEW"), ("8u", "K_OLD"), ("8.0", "K_OLD"), ("9", "K_OLD")])
def test_a_constant_keeps_its_value_and_type(repo, tmp_path, value, name):
    new = f"{NEW}#define K_NEW {value}\n"
    headers = [deprecated("Use K_NEW.", "#define K_OLD 8\n") + new, new]
    assert fixed(repo, tmp_path, headers, "int n = 1 / K_OLD;")[0] == f"int n = 1 / {name};"


def test_aliases_of_a_type_and_an_enumerator(repo, tmp_path):
    header = "typedef struct k_s *k_new_t;\nenum k_mode { K_NEW%s };\n"
    headers = [header % ", K_OLD = K_NEW" + "typedef k_new_t k_old_t;\n", header % ""]
    assert fixed(repo, tmp_path, headers, "k_old_t h; int n = K_OLD;")[0] == "k_new_t h; int n = K_NEW;"


def test_the_guide_gives_all_of_the_advice(repo, tmp_path):
    fixed(repo, tmp_path, [deprecated("Use k_new and multiply by ln 2.") + NEW, NEW])
    assert "multiply by ln 2" in repo.run("upgrade", "v1.0.0", "v2.0.0").stdout
