"""Lines of a caller's code are compiled after the headers, as recovery left them."""

HEADER = "class C { void hidden(); public: void shown(far::Type *); }; void f(int); auto broken() -> ;"


def test_each_line_has_its_own_answer(parse_cpp, reader):
    calls = ["f(1)", "f()", "C().shown(nullptr)", "C().hidden()", "gone()", "f(2.0)"]
    lines = [f"constexpr int accepted = sizeof(decltype({call}, 0));" for call in calls]
    assert reader.compiles(parse_cpp(HEADER).program, lines) == [True, False, True, False, False, True]


def test_a_library_of_c_keeps_no_program(parse_cpp):
    assert parse_cpp({"k.h": "int f(int);"}).program == b""


def test_an_overload_that_was_read_as_c_has_typedefs_without_a_target(compare_cpp):
    c_header = {"k.h": "typedef int k_int;\nint f(k_int a, k_int *b);\n"}
    overload = '#include "k.h"\nint f(k_int a, {} *b);\n'.format
    found = compare_cpp(c_header | {"k.hpp": overload("float")}, c_header | {"k.hpp": overload("double")})
    assert [(change.name, change.breaking) for change in found] == [("f", True)]
