import pytest

from apidoc.bench.model import Owner
from apidoc.bench.owners import find_owners
from apidoc.model.symbols import Symbol

GROUPS = {
    "knDCNForward": "DCN",
    "knMin": "Reduce",
    "knMinMax": "Reduce",
    "knTime": None,
    "knMin_v2": "Reduce",
}
FUNCTIONS = [Symbol(name, "function", "", "k.h", 1, group) for name, group in GROUPS.items()]


def owner_of(case, **names):
    return find_owners([case], FUNCTIONS, ["kn"], names).get(case)


@pytest.mark.parametrize(
    ("case", "owner"),
    [
        ("knMin/1024", Owner("Reduce", "knMin")),
        ("knMin_v2/1024", Owner("Reduce", "knMin_v2")),
        ("suite/knMin/1024", Owner("Reduce", "knMin")),
        ("BM_knMin<float>/8", Owner("Reduce", "knMin")),
        ("BM_DcnForward/64", Owner("DCN", "knDCNForward")),
        ("dcn_forward/cases/0.pb", Owner("DCN", "knDCNForward")),
        ("KernelFixture/MinMax/64", Owner("Reduce", "knMinMax")),
        ("tests/test_time.py::test_min_max[8]", Owner("Reduce", "knMinMax")),
        ("BM_Dcn_Small/64", Owner("DCN")),
        ("BM_Time", Owner("knTime", "knTime")),
        ("BM_Argmin/64", None),
        ("BM_Copy/min/real_time", None),
    ],
)
def test_a_case_belongs_to_the_longest_name_that_it_holds(case, owner):
    assert owner_of(case) == owner


def test_the_settings_come_first():
    assert owner_of("knMin/8", **{"knMin/*": "knMinMax"}) == Owner("Reduce", "knMinMax")
    assert owner_of("deform[8]", **{"deform[8]": "DCN"}) == Owner("DCN")
