import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from apidoc.changes.names import edit_distance
from apidoc.config import LeadIns
from apidoc.model.symbols import Api, Param, Symbol
from apidoc.notes.misspellings import Speller
from apidoc.notes.vocabulary import Vocabulary
from tests.notes.samples import claims_in, first_section, function, mentioned, vocabulary

SNAKE = vocabulary(
    *"k_run k_run_v2 k_getname k_setname k_get_title k_set_title k_free k_free_all".split(),  # noqa: SIM905
    *"k_sgemv k_dgemv k_sgemv_64 k_sgemv_batched k_sgemv_strided".split(),  # noqa: SIM905
    Symbol("k_loop_s", "struct", "struct k_loop_s", "k.h", 1),
    Symbol("k_loop_t", "typedef", "typedef struct k_loop_s k_loop_t", "k.h", 1, uses=("k_loop_s",)),
)
CAMEL = vocabulary(
    function("kBorderAlignForward", "BorderAlign"),
    function("kGetBorderAlignWorkspaceSize", "BorderAlign"),
    *("kRoiawarePool", "kRoiAwarePool", "kCopy"),
)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("k_run", "k_run"),
        ("新增k_run接口。", "k_run"),
        ("**k_run**, _k_free_", "k_run k_free"),
        (r"k\_run and [k_free](https://example.org)", "k_run k_free"),
        (":c:func:`k_run`", "k_run"),
        ("k_run_v2", "k_run_v2"),
        ("k_Xgemv", "k_sgemv k_dgemv"),
        ("k_xgemv and k_?gemv", "k_sgemv k_dgemv"),
        ("k_{get,set}name", "k_getname k_setname"),
        ("k_(get|set)_title", "k_get_title k_set_title"),
        ("k_set/getname()", "k_getname k_setname"),
        ("k_sgemv_batched/strided", "k_sgemv_batched k_sgemv_strided"),
        ("k_free*()", "k_free k_free_all"),
        ("add get_title and getname()", "k_get_title k_getname"),
        ("64-bit forms, with the `_64` suffix", "k_sgemv_64"),
        ("a field in k_loop_t", "k_loop_t k_loop_s"),
        ("Tests run faster, and are free.", ""),
        ("Builds on x86 _64", ""),
        ("All of k_* is faster.", ""),
        ("k_run/1024 takes 3 ms", ""),
        ("None.", ""),
        ("`k_run(const char *name, char **title)`", "k_run"),
        ("It needs r*n bytes at a free* pointer", ""),
        ("the *_title functions", "k_get_title k_set_title"),
    ],
)
def test_mentions(text, names):
    assert mentioned(first_section(f"## 1.0\n- {text}\n"), SNAKE) == set(names.split())


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("border_align_forward", "kBorderAlignForward"),
        ("copy", "kCopy"),
        ("Faster ``copy``", "kCopy"),
        ("Makes one copy less", ""),
        ("``border_align``", ""),
        ("kRoiawarePool", "kRoiawarePool"),
    ],
)
def test_operator_names(text, names):
    assert mentioned(first_section(f"## 1.0\n- {text}\n"), CAMEL) == set(names.split())


def test_a_parameter_does_not_mention_the_function_of_its_name():
    run = replace(function("k_start"), params=(Param("thread_count", "int"),))
    api = Api((function("k_thread_count"), run))
    for text, names in (("`int k_run(int thread_count)`", set()), ("thread_count()", {"k_thread_count"})):
        assert mentioned(first_section(f"## 1.0\n- {text}\n"), Vocabulary(api, api)) == names


def test_a_project_may_list_by_group():
    names = mentioned(first_section("## 1.0\n- ``border_align``\n", lists="groups"), CAMEL)
    assert names == {"kBorderAlignForward", "kGetBorderAlignWorkspaceSize"}


@given(st.lists(st.text("abc", max_size=6), min_size=10), st.text("abc", max_size=6), st.integers(0, 2))
def test_the_speller_finds_what_comparing_each_name_would(names, word, edits):
    fewest = min(edits, *(edit_distance(word, name, edits) for name in names))
    assert Speller(names).nearest(word, edits) == {
        n for n in names if edit_distance(word, n, edits) == fewest
    }


def claims(body, path="CHANGELOG.md", **settings):
    found = claims_in(first_section(f"1.0\n===\n\n{body}\n", path, **settings))
    return [f"{c.verb}{'?' * c.is_hedged} {c.name}" for c in found if c.verb and "k_" in c.name]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("### Added\n- `k_a`", ["added k_a"]),
        ("### ✨ New APIs\n- `k_a`, `k_b` and `k_c`: all new", ["added k_a", "added k_b", "added k_c"]),
        ("### Removals\n- Formerly deprecated `k_a` routines", ["removed k_a"]),
        ("### Removals\n- The enum `k_a`: use `k_b` instead", ["removed k_a"]),
        ("- Removed the following operations:\n  - ``add``\n    - k_a", ["removed k_a"]),
        ("- As announced, removed the following functions:\n  - k_a", ["removed k_a"]),
        ("- 本版本废弃以下算子接口：\n  * ``add_n``\n    + k_a", ["deprecated k_a"]),
        ("- 经过废弃声明，移除以下算子接口，请调用对应接口：\n  * k_a", ["removed k_a"]),
        ("- 新增k_a、k_b接口。", ["added k_a", "added k_b"]),
        ("### Added\n- Deprecated `k_a` in favour of `k_b`.", ["deprecated k_a"]),
        ("- Removed k_a, use k_b", ["removed k_a"]),
        ("- `k_a` has been removed.", ["removed k_a"]),
        ("- `k_a` is deprecated and will be removed.", ["deprecated k_a"]),
        ("API : new : k_a()", ["added k_a"]),
        ("* windows: add k_a (A. Author)", ["added? k_a"]),
        ("### Added\n- `k_a` takes float16.", ["added? k_a"]),
        ("### Deprecated\n- Use `k_a` instead.", []),
        ("### Deprecated\n- `k_a`\n\n  `k_b` replaces it.", ["deprecated k_a"]),
        ("- Added fp16 support to `k_a`", []),
        ("- Added `k_a` support", []),
        ("- Added support for:\n  - `k_a`", []),
        ("- The following functions will be removed:\n  - `k_a`", []),
        ("### Added and removed\n- `k_a`", []),
        ("### Known issues\n- Removed `k_a`.", []),
        ("### Added\n#### Tests\n- `k_a`", []),
        ("* test: add k_a", []),
        ("- 修复了新增k_a时的问题。", []),
        ("### Removed\n- `k_a`. Alternatives:\n  - `k_b`", ["removed k_a"]),
        ("### Removed\n- `k_a`. Try:\n  - `k_b`", ["removed k_a"]),
        ("### Removed\n- `k_a`\n  - Replacements:\n    - `k_b`", ["removed k_a"]),
        ("### Removed\n- `k_a`\n\n**Faster**\n\n- `k_b`", ["removed k_a"]),
        ("### Removed\n- `k_a`\n\n**Thread safe**\n\n- `k_b`", ["removed k_a"]),
        ("### Removed\n**Conv**\n- `k_a`\n\n**Pool**\n- `k_b`", ["removed k_a", "removed k_b"]),
        ("### Added\n- `int k_a(void)`", ["added k_a"]),
        ("- Added ``const k_t *k_a(float *x, int (*f)(int));`` and `k_b`", ["added k_a", "added k_b"]),
        ("### Added\n- `int k_a(void)` support", []),
        ("### Removed\n- `k_a` is gone; use `k_b`.", ["removed k_a"]),
        ("### Deprecations\n- `k_a`, deprecated since 1.0, is gone.", ["removed k_a"]),
        ("- `k_a` no longer exists.", ["removed k_a"]),
        ("### Removed\n- `k_a` is no longer available.", ["removed k_a"]),
        ("### Removed\n- `k_a` is no longer available on Kepler.", []),
        ("### Removed\n- `k_a` is gone from the examples.", []),
        ("### Deprecated\n- `k_a` should no longer be used.", ["deprecated k_a"]),
        ("### Deprecated\n- `k_a` should no longer be used with NULL.", []),
        ("- `k_a` should not be used.", []),
        ("### Removed\n```c\nk_a();\n```", []),
    ],
)
def test_claims(body, expected):
    assert claims(body) == expected


def test_a_literal_block_claims_nothing():
    assert claims("Removed:\n\n- Its use was::\n\n    k_a();\n\n- k_b", "a.rst") == ["removed k_b"]


def test_lead_ins_can_be_extended():
    body = "### Entfernt\n- k_a"
    assert claims(body) == []
    assert claims(body, lead_ins=LeadIns(removed=("Entfernt",))) == ["removed k_a"]
