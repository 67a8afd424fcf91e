"""Tokens, macro expansion and `#if` conditions. Expected expansions are those of a C preprocessor."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apidoc.coverage.calls import read_calls
from apidoc.syntax import preprocessor
from apidoc.syntax.conditions import describe
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.preprocessor import definitions_in, preprocess


def expanded(text):
    return " ".join(token.text for token in preprocess(text, {}).readings[0])


def calls(text, known="", **options):
    source = preprocess(text, definitions_in(known, {}), "REG".__eq__)
    return list(read_calls(source, ("REG",), **{"declarations": True} | options))


def arguments(text, **options):
    return [[value.text for value in record.part("1+")] for record in calls(text, **options)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a /* b */ c // d\ne", "a c e"),
        ("a // b \\\n c\nd", "a d"),
        ('"/*" x "\\"" \'"\' y', '"/*" x "\\"" \'"\' y'),
        ('R"x(")" // )x" y', 'R"x(")" // )x" y'),
        ("1'000'000 x 1e-3", "1'000'000 x 1e-3"),
        ("#error don't\nx", "x"),
        ("x /* never closed", "x"),
        ("#define A 1\nA", "1"),
        ("#define A (x)\nA(1)", "( x ) ( 1 )"),
        ("#define F(x) \\\n  x + /* c\n */ x\nF(1)", "1 + 1"),
        ("#define F(x) x\nF F((a, b))", "F ( a , b )"),
        ('#define S(x) #x\nS(a + "b")', '"a + \\"b\\""'),
        ("#define C(a, b) a##b\nC(x, y) C(, y) C(x,) C(,)", "xy y x"),
        ("#define A 1\n#define C(a) a##2 a\nC(A)", "A2 1"),
        ("#define V(a, ...) a(__VA_ARGS__)\nV(f, 1, 2) V(g)", "f ( 1 , 2 ) g ( )"),
        ("#define V(a, rest...) a(rest)\nV(f, 1, 2)", "f ( 1 , 2 )"),
        ("#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1) V(1, 2)", "f ( 1 ) f ( 1 , 2 )"),
        ("#define V(a, ...) f(a, ##__VA_ARGS__)\nV(1,)", "f ( 1 , )"),  # found by fuzzing against gcc
        ("#define V(a, ...) a __VA_OPT__(: (x))\nV(1) V(1, 2)", "1 1 : ( x )"),
        ("#define A A B\n#define B A\nA", "A A"),
        ("#define F(x) x\n#define A F(A) 1\nF(A)", "A 1"),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define A 1\nA\n#undef A\nA\n#define A 2\nA", "1 A 2"),
        ("#if 0\na\n#elif 1\nb\n#else\nc\n#endif", "b"),
        ("#if 0\n#define A 1\n#endif\nA", "A"),
        ("#endif\n#else\n#define\n#define F(\n#\nx", "x"),
    ],
)
def test_expansion(text, expected):
    assert expanded(text) == expected


def test_arguments_keep_templates_and_brackets_whole():
    text = "REG(add, K<A, B<C, D>>, {1, 2}, f(a, b), a < b, unsigned char)"
    assert arguments(text) == [["add", "K<A,B<C,D>>", "{1,2}", "f(a,b)", "a<b", "unsigned char"]]


def test_the_whole_record_holds_the_chain_of_calls():
    (record,) = calls('REG("a").Make<K<int, 2>>()\n  ->When(device() == "cpu"); other(x);')
    assert record.part("0")[0].text == 'REG("a").Make<K<int,2>>()->When(device()=="cpu")'


def test_an_expanded_call_is_placed_where_its_macro_is_used():
    text = "#define BOTH(op) \\\n REG(op) \\\n REG(op##_grad)\n/*\n*/\nBOTH(relu)\nREG(add)"
    found = [(record.line, record.part("1")[0].text) for record in calls(text)]
    assert found == [(6, "relu"), (6, "relu_grad"), (7, "add")]


def test_conditions_are_recorded_and_include_guards_are_not():
    text = """#ifndef K_H
#define K_H
REG(a)
#if defined(CUDA) || defined(HIP)
REG(b)
#elif defined XPU
REG(c)
#else
#ifndef SMALL
REG(d)
#endif
#endif
#endif"""
    assert [describe([record.condition]) for record in calls(text)] == [
        None,
        "(CUDA || HIP)",
        "!(CUDA || HIP) && XPU",
        "!(CUDA || HIP) && !XPU && !SMALL",
    ]


def test_each_definition_of_a_macro_counts_under_its_own_condition():
    text = "#ifdef HIP\n#define R(x) REG(x, float)\n#else\n#define R(x) REG(x, double)\n#endif\nR(a)"
    found = [(record.condition, record.part("2")[0].text) for record in calls(text)]
    assert found == [(("HIP",), "float"), (("!HIP",), "double")]


@pytest.mark.parametrize(
    ("conditions", "expected"),
    [
        ([("A",), ("!A",)], None),
        ([("X", "A"), ("X", "!A", "B"), ("X", "!A", "!B")], "X"),
        ([("A",), ("A", "B"), ("C",)], "A || C"),
    ],
)
def test_alternatives_are_simplified(conditions, expected):
    assert describe(conditions) == expected


def test_macros_of_other_headers_walk_lists():
    known = "#define TYPES(m) m(float) m(int)\n#define ID(x) x"
    text = "#define R(t) REG(add, ID(t))\nID(TYPES(R))"
    assert arguments(text, known=known) == [["add", "float"], ["add", "int"]]


def test_a_macro_that_cannot_be_followed_gives_a_partial_record_and_an_unused_one_none():
    definition = "#define R(t) REG(add, t)\n"
    assert [record.partial for record in calls(definition + "FOR_EACH(R, TYPES)")] == [True]
    assert [record.partial for record in calls(definition, is_header=True)] == [True]
    assert calls(definition) == []


def test_a_call_that_never_closes_is_partial():
    assert [(record.part("1")[0].text, record.partial) for record in calls("REG(add, float")] == [
        ("add", True)
    ]


@pytest.mark.parametrize(
    "text",
    [
        "#define A0\n" + "".join(f"#define A{n + 1} A{n} A{n}\n" for n in range(60)) + "A60",
        "#define C(a) a##a\n#define D(a) C(a)\n" + "D(" * 60 + "x" + ")" * 60,
        "#define C(a) #a\n#define D(a) C(a)\n" + "D(" * 60 + "x" + ")" * 60,
        f'#define S "{"x" * 50_000}"\n#define D(a) a a a a a a a a\nD(D(D(S)))',
        "#define F(a) a\n" + "F(" * 2000,
        "#define F(a) a\n" + "F(" * 70 + ")" * 70,
        "#if A\n" * 70,
    ],
    ids=["doubling", "pasting", "quoting", "long string", "never closed", "deep arguments", "deep #if"],
)
def test_bombs_are_refused_by_the_name_of_the_limit(text, monkeypatch):
    monkeypatch.setattr(preprocessor, "TOKENS_PER_FILE", 50_000)
    with pytest.raises(UnreadableSource, match="past the limit of"):
        calls(text)


def test_calls_that_hold_each_other_are_refused():
    with pytest.raises(UnreadableSource, match="hold each other past the limit"):
        calls("REG(" * 3000 + ")" * 3000)


PIECES = [*"A F REG x ( ( ) ) , # ## ... __VA_ARGS__ __VA_OPT__ < > . { ; \" ' /* */ //".split(), 'R"(']  # noqa: SIM905
PIECES += [
    "\n",
    "\\\n",
    "\n#define ",
    "\n#define F(x,...) ",
    "\n#undef ",
    "\n#if ",
    "\n#else\n",
    "\n#endif\n",
]


@given(st.lists(st.sampled_from(PIECES), max_size=40).map(" ".join))
def test_any_text_gives_records_on_its_own_lines(text):
    with contextlib.suppress(UnreadableSource):
        assert all(1 <= record.line <= text.count("\n") + 1 for record in calls(text, is_header=True))
