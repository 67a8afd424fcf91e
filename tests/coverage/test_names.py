import pytest

from apidoc.coverage.names import DTYPES, Spellings, operator_in, renamed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("phi::dtype::bfloat16", ("bfloat16",)),
        ("Half, FLOAT and int32_t.", ("float16", "float32", "int32")),
        ("Kernel<Context,dtype::complex<double>>", ("complex128",)),
        ("Cast<float,int>, Cast<half,int>", ("float32", "float16")),
        ("n < 8: half, float", ("float16", "float32")),
        ("unsigned char", ("uint8",)),
        ("long double", ("unknown",)),
        ("complex<my::float16>", ("unknown",)),
        ("floating point, any unknown T", ()),
    ],
)
def test_data_types_in_text(text, expected):
    assert Spellings(DTYPES).names_in(text) == expected


def test_a_later_map_overrules_an_earlier_one():
    assert Spellings(DTYPES, {"bfloat16": ("uint16",)}).names_in("np.uint16") == ("bfloat16",)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("add", "add"),
        ("`aten::add.out`", "aten::add.out"),
        ('(std::string("")+"abs"+"_grad")', "abs_grad"),
        ('name+"_grad"', "unknown"),
        ("FIRST(pair)", "unknown"),
        ("?", "unknown"),
    ],
)
def test_operator_names(text, expected):
    assert operator_in(text) == expected


def test_renaming_carries_the_wildcard_over():
    names = {"kn*": ("cudnn*",), "kn*_v2": ("cudnn*",), "min": ("reduce_min",)}
    assert renamed("cudnnAdd", names) == ["knAdd", "knAdd_v2"]
    assert renamed("reduce_min", names) == ["min"]
    assert renamed("reduce_min_grad", names) == ["reduce_min_grad"]
