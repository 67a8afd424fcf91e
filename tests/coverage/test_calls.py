"""Leaving out the statements that hold no wanted call changes no record."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from apidoc.coverage.calls import around_calls, read_calls
from apidoc.syntax.preprocessor import preprocess

PIECES = [
    *(
        "REG_OP(",
        "REG_OP /* ; */ (",
        "REG_OP\\\n(",
        "REG_OP",
        "other(",
        ")",
        ").Set<int>(",
        "[]{",
        "}",
        ";",
        ";",
    ),
    *("int ", "return ", "a", ", ", " < ", " > ", "\n", "1'000", "';'", '"; ("', 'R"x(;")x"', "/* ) ; */"),
    *("// ; REG_OP(\n", "\n#if A\n", "\n#else\n", "\n#endif\n", "\n#error ; (\n"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.booleans())
@example("for (a; b; c) REG_OP(x, []{ a; other(); b; }, y).Set<int>(z);\nother();\nREG_OP(w);", False)
def test_the_records_are_those_of_the_whole_text(text, declarations):
    whole, part = (
        list(read_calls(preprocess(each, {}), ("REG_*",), declarations=declarations))
        for each in (text, around_calls(text, ["REG_"]))
    )
    assert part == whole


def test_other_statements_are_left_out():
    assert around_calls("other(1,\n2);\nREG_OP(a); int b;", ["REG_"]).rstrip(";") == "\n;\nREG_OP(a)"
