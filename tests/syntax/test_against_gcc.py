"""The lexer and the expander give the tokens that gcc's preprocessor gives."""

import random
import subprocess

import pytest

from apidoc.syntax.expansion import expand_text
from apidoc.syntax.macros import parse_macro
from apidoc.syntax.preprocessor import preprocess
from apidoc.syntax.tokens import tokens_of

DEFINITIONS = [
    "S(x) #x",
    "ALL(...) # __VA_ARGS__",
    "XS(...) ALL(__VA_ARGS__)",
    "EMPTY",
    "SUM a + b",
    "ID(x) x",
    "PAIR(x, y) [x y]x+ y;",
    "CAT(x, y) - x ## y",
    "LOG(f, ...) log(f, ##__VA_ARGS__)",
    "ONLY(...) log(0 , ## __VA_ARGS__)",
    "NAMED(f, rest...) log(f,##rest)",
    "OPT(f, ...) log(f __VA_OPT__(,) __VA_ARGS__)",
]
PRELUDE = "".join(f"#define {definition}\n" for definition in DEFINITIONS)
USES = [
    *("S(a+b)", "S( a  +  b )", "S(a\n+b)", 'S("a\\n" \'"\')', "S()", "S(a<<=b->c)", 'S(L"a")', "S(SUM)"),
    *("ALL(a,b , c)", "XS(-SUM)", "XS(- SUM)", "XS(a EMPTY+b)", "XS(PAIR( 1,2 ))", "XS(PAIR(,))"),
    *("XS(CAT(a, b))", "XS(CAT(, b))", "XS((ID( a )))", "XS(LOG(1,2))", "XS(LOG(1, 2))"),
    *("LOG(1)", "LOG(1,)", "LOG(1, 2, 3)", "LOG(1, EMPTY)", "LOG(1, SUM)", "LOG(1, LOG(2))"),
    *("ONLY()", "ONLY(1)", "ONLY(,)", "NAMED(1)", "NAMED(1, 2)", "OPT(1)", "OPT(1, EMPTY)", "OPT(1, 2)"),
]


def random_use(draw, depth=0):
    def argument():
        pieces = [random_use(draw, depth + 1) for _ in range(draw.randrange(3))]
        return "".join(piece + draw.choice(["+", " ", " ; "]) for piece in pieces)

    if depth and draw.random() < 0.3 * depth:
        return draw.choice(["a", "1.5e+3", '"s\\\\"', "'c'", "SUM", "(x, y)"])
    name, count = draw.choice([("S", 1), ("ALL", 2), ("LOG", 1), ("LOG", 3), ("ONLY", 1), ("NAMED", 2)])
    return f"{name}({draw.choice([',', ', ']).join(argument() for _ in range(count))})"


def by_gcc(uses):
    text = PRELUDE + "\n@\n".join(uses)
    run = subprocess.run(
        ["gcc", "-E", "-P", "-xc", "-"], input=text, capture_output=True, text=True, check=True
    )
    return [tokens_of(part) for part in run.stdout.split("@")]


@pytest.mark.parametrize("uses", [USES, [random_use(random.Random(seed)) for seed in range(300)]])
def test_quoting_and_comma_pasting_agree_with_gcc(uses):
    macros = {macro.name: macro for macro in map(parse_macro, DEFINITIONS)}
    for use, expected in zip(uses, by_gcc(uses), strict=True):
        assert expand_text(use, macros) == expected, use
        assert [token.text for token in preprocess(PRELUDE + use, {}).readings[0]] == expected, use


def test_a_comment_in_a_quoted_argument_is_one_space():
    assert [token.text for token in preprocess(PRELUDE + "S(a/**/b\\\n+c)", {}).readings[0]] == ['"a b+c"']


def test_punctuators_and_literals_are_whole():
    assert tokens_of('a<<=b->c>=1\'000 u8"s"&&R"x()")x"') == [
        *("a", "<<=", "b", "->", "c", ">=", "1'000", 'u8"s"', "&&", 'R"x()")x"')
    ]
