import pytest
from hypothesis import given
from hypothesis import strategies as st

from apidoc.headers import known_expansions
from apidoc.headers.known_expansions import KnownExpansions
from apidoc.syntax.expansion import expand_text
from apidoc.syntax.macros import parse_macro

PASTING = ("PASTE(a, b) a ## b", "JOIN(a, b) PASTE(a, b)")


def macros(*definitions):
    return {macro.name: macro for macro in map(parse_macro, definitions)}


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        pytest.param((), "k_run", id="nothing changed"),
        pytest.param(("k_run 1",), "1", id="the pasted name became a macro"),
        pytest.param(("run go",), "k_go", id="a word that is pasted away became a macro"),
        pytest.param(("PASTE(a, b) b ## a",), "runk_", id="an inner macro changed"),
    ],
)
def test_an_expansion_follows_the_macros_of_the_next_release(later, expected):
    known = KnownExpansions()
    assert known.expand("JOIN(k_, run)", macros(*PASTING)) == ["k_run"]
    assert known.expand("JOIN(k_, run)", macros(*PASTING, *later)) == [expected]


def test_unchanged_macros_are_expanded_once(monkeypatch):
    known = KnownExpansions()
    known.expand("JOIN(k_, run)", macros(*PASTING)).clear()
    monkeypatch.delattr(known_expansions, "Expander")
    assert known.expand("JOIN(k_, run)", macros(*PASTING, "UNRELATED 1")) == ["k_run"]


BODIES = st.lists(
    st.sampled_from(["A", "B", "AB", "F", "F(A)", "F(B)", "JOIN(A, B)", "x", "(1)"]), max_size=3
)
RELEASES = st.dictionaries(st.sampled_from(["A", "B", "AB", "F(x)"]), BODIES.map(" ".join))


@given(st.lists(RELEASES, min_size=2, max_size=4), BODIES.map(" ".join))
def test_a_remembered_expansion_equals_a_fresh_one(releases, code):
    known = KnownExpansions()
    for release in releases:
        table = macros(*PASTING, *(f"{head} {body}" for head, body in release.items()))
        assert known.expand(code, table) == expand_text(code, table)
