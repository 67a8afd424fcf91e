from apidoc.headers.parts import Packer
from apidoc.model.symbols import Api, Symbol

KEPT = "namespace k { struct Kept { int run(int n); }; }\n"


def test_two_releases_share_the_symbols_of_a_header_that_reads_the_same(parse_cpp):
    old = parse_cpp({"kept.hpp": KEPT, "edited.hpp": "namespace k { void a(); }"})
    new = parse_cpp({"kept.hpp": KEPT, "edited.hpp": "namespace k { void b(); }"})
    shared = set(map(id, old.symbols))
    assert [s.name for s in new.symbols if id(s) in shared] == ["k::Kept", "k::Kept::run"]


def test_an_unchanged_header_is_not_shared_if_what_it_includes_changes_its_meaning(compare_cpp):
    user = '#include "base.hpp"\nnamespace k { constexpr double origin = K_ZERO; }\n'
    old, new = ({"base.hpp": f"#define K_ZERO {zero}\n", "k.hpp": user} for zero in ("0.0", "-0.0"))
    assert "k::origin" in [change.name for change in compare_cpp(old, new, paths=("k.hpp",))]


def test_an_api_comes_back_whole(parse_cpp):
    api = parse_cpp({"kept.hpp": KEPT, "other.hpp": "namespace k::detail { void a(); }\nvoid b();"})
    assert api.included
    assert Packer().unpack(*Packer().pack(api)) == api


def test_a_part_is_not_reused_for_symbols_that_only_compare_equal():
    old, new = (Api((Symbol("k_origin", "variable", "", "k.h", 1, value=zero),)) for zero in (0.0, -0.0))
    packer = Packer()
    packer.unpack(*packer.pack(old))
    assert repr(Packer().unpack(*packer.pack(new)).symbols[0].value) == "-0.0"


def test_methods_that_are_declared_alike_keep_their_own_types_and_comments(parse_cpp):
    api = parse_cpp(
        "namespace k {\n"
        "struct A { using T = int;\n/// One.\nvoid run(T n = 1); };\n"
        "struct B { using T = long;\n/// Two.\nvoid run(T n = 1); };\n"
        "struct C { void run(int n, int m = 2); };\n"
        "struct D { void run(int n, int m = 2); };\n"
        "struct E { void run(int n, int m = 3); };\n}\n"
    )
    methods = {symbol.parent[-1]: symbol for symbol in api.symbols if symbol.kind == "method"}
    assert [methods[name].ctype.parts[1].parts[0].name for name in "AB"] == ["int", "long"]
    assert [methods[name].doc for name in "AB"] == ["One.", "Two."]
    assert [methods[name].params[1].default for name in "CDE"] == ["2", "2", "3"]
    assert methods["D"].declaration == "void run(int n, int m = 2)"
    assert methods["D"].ctype is methods["C"].ctype
