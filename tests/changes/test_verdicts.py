"""The cases of verdicts.txt: whether a pair of headers breaks callers, and which."""

from pathlib import Path

import pytest

BLOCKS = Path(__file__).with_name("verdicts.txt").read_text().strip().split("\n\n")
CASES = [block.split("\n") for block in BLOCKS if not block.startswith("# ")]


def verdict_on(found):
    for breaking, word in ((True, "breaks"), (None, "may break")):
        if sides := {side for change in found if change.breaking is breaking for side in change.breaks}:
            return " ".join([word, *sorted(sides, reverse=True)])
    return "compatible" if found else "same"


@pytest.mark.parametrize(("verdict", "old", "new"), CASES)
def test_verdict(changes, verdict, old, new):
    headers = ("#include <sdk.h>\n" + text.replace("\\n", "\n") + "\n" for text in (old, new))
    assert verdict_on(changes(*headers)) == verdict


@pytest.mark.parametrize(
    "link", ["typedef k_{0} k_{1};", "typedef k_{0} *k_{1};", "typedef k_{0} (*k_{1})(k_{0}, k_{0}, k_{0});"]
)
def test_a_chain_of_typedefs_is_one_change_and_takes_linear_room(parse, changes, link):
    chain = "\n".join(link.format(number, number + 1) for number in range(600)) + "\nint k_f(k_600);"
    (change,) = changes(f"typedef int k_0;\n{chain}", f"typedef long k_0;\n{chain}")
    assert (change.name, change.affects) == ("k_0", ("k_f",))
    assert len(repr(parse(f"typedef int k_0;\n{chain}"))) < 600 * 3000


def test_what_a_macro_or_a_struct_is_built_from_is_the_one_change(changes):
    rest = "#define _M (K_N + 1)\n#define K_M _M\n#define K_F(x) ((x) * K_M)\n"
    rest += "struct k_o { struct k_i i[2]; int z; };"
    found = changes(
        f"#define K_N 1\nstruct k_i {{ int a; }};\n{rest}",
        f"#define K_N 2\nstruct k_i {{ long a; }};\n{rest}",
    )
    assert [change.name for change in found] == ["K_N", "k_i"]


def test_a_struct_that_only_points_to_a_changed_one_has_its_own_change(changes):
    text = "struct k_i {{ {} a; }}; struct {} k_o {{ char c; struct k_i *p; }};"
    found = changes(text.format("int", ""), text.format("long", "__attribute__((packed))"))
    assert [change.name for change in found] == ["k_i", "k_o"]
