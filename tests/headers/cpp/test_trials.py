"""Lines of a caller's code are compiled after the headers, as recovery left them."""

from unittest.mock import Mock

import pytest

from apidoc.headers.cpp import program, trials
from apidoc.headers.cpp.trials import try_lines
from apidoc.headers.parser import Parser
from apidoc.headers.unit import Header, Unit

HEADER = "class C { void hidden(); public: void shown(far::Type *); }; void f(int); auto broken() -> ;"


def test_each_line_has_its_own_answer(parse_cpp, reader):
    calls = ["f(1)", "f()", "C().shown(nullptr)", "C().hidden()", "gone()", "f(2.0)"]
    lines = [f"constexpr int accepted = sizeof(decltype({call}, 0));" for call in calls]
    assert reader.compiles(parse_cpp(HEADER).program, lines, ["k.hpp"]) == [
        True,
        False,
        True,
        False,
        False,
        True,
    ]


def test_a_library_of_c_keeps_no_program(parse_cpp):
    assert parse_cpp({"k.h": "int f(int);"}).program == b""


def test_an_overload_that_was_read_as_c_has_typedefs_without_a_target(compare_cpp):
    c_header = {"k.h": "typedef int k_int;\nint f(k_int a, k_int *b);\n"}
    overload = '#include "k.h"\nint f(k_int a, {} *b);\n'.format
    found = compare_cpp(c_header | {"k.hpp": overload("float")}, c_header | {"k.hpp": overload("double")})
    assert [(change.name, change.breaking) for change in found] == [("f", True)]


LINES = [
    f"constexpr int accepted = sizeof(decltype({call}, 0));" for call in ("k::f(1)", "k::f()", "other()")
]
USE = "#pragma once\nnamespace k { void f(Count); }\n"


@pytest.mark.parametrize(
    ("files", "parses", "has_other"),
    [
        ({"f.hpp": "#pragma once\n#include <absent.h>\nnamespace k { void f(int); }"}, 1, False),
        # It is put in its namespace by the header that includes it, or by one that only opens a scope.
        ({"all.hpp": 'namespace k {\n#include "f.hpp"\n}', "f.hpp": "#pragma once\nvoid f(int);"}, 1, False),
        (
            {
                "all.hpp": '#include "open.hpp"\n#include "f.hpp"\n#include "shut.hpp"',
                "open.hpp": "namespace k {",
                "f.hpp": "#pragma once\nvoid f(int);",
                "shut.hpp": "}",
            },
            None,
            None,
        ),
        # A macro of a header whose code is left out still decides.
        (
            {
                "all.hpp": '#include "on.hpp"\n#include "f.hpp"',
                "on.hpp": "#define K_ON\nvoid unused();",
                "f.hpp": "#pragma once\n#ifdef K_ON\nnamespace k { void f(int); }\n#endif",
            },
            1,
            False,
        ),
        # It relies on what its includer includes first, or on a header that is unrelated to it.
        (
            {"all.hpp": '#include "n.hpp"\n#include "f.hpp"', "n.hpp": "using Count = int;", "f.hpp": USE},
            2,
            False,
        ),
        ({"all.hpp": "using Count = int;", "f.hpp": USE}, 3, True),
    ],
)
def test_a_part_of_a_large_library_answers_as_the_whole_does(monkeypatch, files, parses, has_other):
    files = files | {"other.hpp": "void other();"}
    headers = tuple(
        Header(path, text, {f'"{name}"': name for name in files if f'"{name}"' in text})
        for path, text in sorted(files.items())
    )
    unit = Unit(headers, tuple(sorted(files)), (), (), 10)
    whole = try_lines(Parser(unit).parse().api.program, LINES, ["f.hpp"])
    monkeypatch.setattr(program, "_LEAST_TO_SPLIT", 0)
    large, compiled = Parser(unit).parse().api.program, Mock(wraps=trials._compiled)
    monkeypatch.setattr(trials, "_compiled", compiled)
    answers = try_lines(large, LINES, ["f.hpp"])
    assert (whole, answers[:2]) == ((True, False, True), (True, False))
    assert parses is None or (compiled.call_count, answers[2]) == (parses, has_other)


def test_a_class_is_tried_though_a_pure_method_of_it_cannot_be_read(compare_cpp):
    text = "struct I; struct C {{ virtual void run(I::absent) = 0; virtual void stop() = 0; {} }};".format
    assert [change.name for change in compare_cpp(text(""), text("void more();"))] == ["C::more"]


def test_a_function_is_tried_though_a_macro_has_its_name(compare_cpp):
    text = "void k_run(int n{});\n#define k_run(n) k_run(n)\n".format
    assert "k_run" in [change.name for change in compare_cpp(text(""), text(", int flags"))]
