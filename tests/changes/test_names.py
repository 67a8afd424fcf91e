import pytest

from apidoc.changes.names import prefixes


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("KZ_compressBound KZ_free", ("KZ_",)),
        ("k_run k_stop_v2 kx_pad", ("k_", "kx_")),
        ("knMul knMul_v2", ("kn",)),
        ("KNOpenFile KNClose", ("KN",)),
        ("Kn_Open Kn_Close", ("Kn_",)),
        (
            " ".join(f"knOp{word}" for word in ["Abs", "Add", "Div", "Exp", "Log", "Max", "Min", "Mul"]),
            ("knOp",),
        ),
    ],
)
def test_prefixes(parse, names, expected):
    assert prefixes(parse("".join(f"int {name}(void);" for name in names.split()))) == expected
