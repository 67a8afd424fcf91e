from apidoc.headers.statements import split_statements


def test_an_attribute_before_a_tag_opens_no_function():
    assert len(split_statements("struct __attribute__((aligned(sizeof(x)))) a { int b; };")) == 1
