import pytest

from apidoc.headers.cpp.using_types import with_typedefs


@pytest.mark.parametrize("scope", ["std", "", "K_STD", "cuda::std"])
def test_the_added_typedef_changes_no_symbol(parse_cpp, scope):
    text = (
        "#define K_STD std\nnamespace cuda::std {{ using ::uint32_t ; }}\n"
        "namespace k {{\n/// A word.\nusing {}::uint32_t{};\nuint32_t run(uint32_t &x, k::uint32_t y);\n}}\n"
    )
    treated, untreated = (text.format(scope, gap) for gap in ("", " "))
    assert (with_typedefs(treated) != treated, with_typedefs(untreated) != untreated) == (True, False)
    assert len(with_typedefs(treated)) == len(treated)
    assert parse_cpp(treated).symbols == parse_cpp(untreated).symbols


def test_a_member_of_a_base_is_left_alone():
    assert with_typedefs("using Base::size_t;") == "using Base::size_t;"
