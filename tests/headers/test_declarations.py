"""What each kind of declaration becomes."""

import pytest


def by_name(api):
    assert api.unreadable == ()
    return {symbol.name: symbol for symbol in api.symbols}


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("typedef struct { int x; } k_p;", {"k_p": "struct"}),
        ("typedef struct k_p { int x; } k_p;", {"k_p": "struct"}),
        ("typedef struct k_s *k_h;", {"k_h": "typedef"}),
        ("typedef struct k_s { int x; } k_t, *k_p;", {"k_s": "struct", "k_t": "typedef", "k_p": "typedef"}),
        ("typedef enum { K_A } k_e;", {"k_e": "enum", "K_A": "enumerator"}),
        ("enum { K_A };\n#define K_A K_A", {"K_A": "enumerator"}),
        ("union k_u { int i; struct k_in { int j; } in; };", {"k_u": "union", "k_in": "struct"}),
        ("extern const int k_a, *k_b;", {"k_a": "variable", "k_b": "variable"}),
        ("typedef void (*k_cb)(int code);", {"k_cb": "typedef"}),
        ("typedef int k_fn(int); k_fn k_f;", {"k_fn": "typedef", "k_f": "function"}),
        ("int k_f(int);\n#define k_f(x) k_f(x)", {"k_f": "function"}),
        ("#ifndef K_H\n#define K_H\nint k_f(void);\n#endif", {"k_f": "function"}),
        ("#ifndef K_N\n#define K_N 1\n#endif", {"K_N": "macro"}),
        ("#define K_TMP 1\n#undef K_TMP\n#define K_N 2", {"K_N": "macro"}),
        ("#define K_API extern\nK_API int k_f(void);", {"k_f": "function"}),
        (
            "#define K_OP(t) t k_##t(t x);\nK_OP(int)\nK_OP(float)\n#undef K_OP",
            {"k_int": "function", "k_float": "function"},
        ),
        ('_Static_assert(1, "x");\nint (k_f)(void);', {"k_f": "function"}),
    ],
)
def test_symbols_and_their_kinds(parse, text, symbols):
    assert {name: symbol.kind for name, symbol in by_name(parse(text)).items()} == symbols


@pytest.mark.parametrize(
    "declaration",
    [
        "_Float16 k_f(__bf16 b, __fp16 *h, float _Complex z)",
        "int k_f()",
        "int k_f(const char *format, ...)",
        "int k_f(int rows[static 4], char *const argv[])",
        "void (*k_f(int signal, void (*handler)(int)))(int)",
        "typedef int (*k_f)(void *data, size_t size)",
        "extern const char *const k_f[4]",
    ],
)
def test_a_declaration_keeps_its_spelling(parse, declaration):
    assert by_name(parse(f"{declaration};"))["k_f"].declaration == declaration.removeprefix("extern ")


def test_a_function_has_its_place_types_and_linkage(parse):
    api = parse(
        "\n\nconst char *\nk_f(size_t *size, /* why */ int v[3]);\nstatic inline int k_g(void) { return 0; }"
    )
    f, g = api.functions
    assert (f.file, f.line, f.returns, f.inline, g.inline) == ("k.h", 4, "const char *", False, True)
    assert [(param.name, param.type) for param in f.params] == [("size", "size_t *"), ("v", "int[3]")]


def test_values(parse):
    api = parse(
        "typedef unsigned char k_u8; enum k_e : k_u8 { K_HIGH = 200 }; enum { K_LOW = -1, K_NEXT };\n"
        '#define K_BIG (1ull << 63)\n#define K_PI 3.5f\n#define K_NAME "k"\n#define K_SUM (K_HIGH + 1)\n'
    )
    values = {symbol.name: symbol.value for symbol in api.symbols if symbol.value is not None}
    assert values == {
        "K_HIGH": 200,
        "K_LOW": -1,
        "K_NEXT": 0,
        "K_BIG": 2**63,
        "K_PI": 3.5,
        "K_NAME": "k",
        "K_SUM": 201,
    }


def test_a_layout_flattens_anonymous_members(parse):
    layout = (
        parse("struct k { char c; union { int i; }; struct { unsigned on : 1; } flags; };").symbols[0].layout
    )
    fields = [(field.name, field.bit_offset, field.bit_width) for field in layout.fields]
    assert (layout.size, fields) == (
        12,
        [("c", 0, None), ("i", 32, None), ("flags", 64, None), ("flags.on", 64, 1)],
    )


@pytest.mark.parametrize(
    ("text", "brief"),
    [
        ("/** @brief Runs it. More. */\nint k_f(void);", "Runs it."),
        ("/*!\n * \\brief Runs \\b it on ::k_q.\n * \\param x X\n */\nint k_f(int x);", "Runs it on k_q."),
        ("/* Runs it. */\nint k_f(void);", "Runs it."),
        ("/// Runs\n/// it.\nint k_f(void);", "Runs it."),
        ("int k_f(void); /**< Runs it. */", "Runs it."),
        ("/** Runs it. */\nK_API\nint k_f(void);", "Runs it."),
        ("/** Runs it. */\n#if 1\nint k_f(void);\n#endif", "Runs it."),
        ("/** Runs it. */\n#define k_f 1", "Runs it."),
        ("/** 运行它。然后返回。 */\nint k_f(void);", "运行它。"),
        ("/*\n * NAME k_f()\n *\n * DESCRIPTION\n *\n * Runs it.\n */\nint k_f(void);", "Runs it."),
        ("/**\n * k_f() - Runs it\n * @x: input\n */\nint k_f(int x);", "Runs it"),
        ("/*! k_f() : stable since v1.10.0\n *\n *  Runs it.\n */\nint k_f(void);", "Runs it."),
        ('/// <summary>Runs it</summary>\n/// <param name="x">X.</param>\nint k_f(int x);', "Runs it"),
        ("/** Gives approx. GELU. More. */\nint k_f(void);", "Gives approx. GELU."),
        ("// TODO: drop this\nint k_f(void);", ""),
        ("/* Copyright 2025 */\nint k_f(void);", ""),
        ("/** @file k.h The header. */\nint k_f(void);", ""),
        ("/* A section */\n\nint k_f(void);", ""),
        ("/** Another. */\nint k_g(void);\nint k_f(void);", ""),
        ("int k_g(void); /* Another. */\nint k_f(void);", ""),
    ],
)
def test_briefs(parse, text, brief):
    assert by_name(parse(text))["k_f"].brief == brief


def test_members_have_their_own_comments(parse):
    symbols = by_name(
        parse(
            "enum k_e {\n K_A, /**< First. */\n /** Second. */\n K_B\n};\n"
            "struct k_s {\n int x; ///< Across.\n int y;\n};"
        )
    )
    assert [symbols[name].brief for name in ("K_A", "K_B")] == ["First.", "Second."]
    assert [field.doc for field in symbols["k_s"].layout.fields] == ["Across.", ""]


def test_groups(parse):
    api = parse(
        "/** @defgroup conv Convolution\n * @{ */\nint k_conv(void);\n/** @} */\n"
        "/** Pads. @ingroup conv */\nint k_pad(void);\n"
        "// Group: Pool\n/** Pools. */\nint k_pool(void);\n"
        "/** @{\n * Multiplies. */\nint k_sgemv(void);\nint k_dgemv(void);\n/** @} */\nint k_alone(void);"
    )
    assert [f.group for f in api.functions] == ["Convolution", "Convolution", "Pool", "gemv", "gemv", None]
    assert [f.brief for f in api.functions[3:]] == ["Multiplies.", "Multiplies.", ""]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.rstrip().encode(),
    ],
)
def test_a_header_reads_the_same_however_it_was_saved(parse, saved):
    text = "#ifndef K_H\n#define K_H\n#define K_N \\\n  2\n"
    text += "/** 求和。\n * @param n Count */\nint k_f(int n);\n#endif\n"
    assert parse({"k.h": saved(text)}) == parse(text)


def test_only_public_headers_and_the_types_that_they_use_count(parse):
    files = {
        "k.h": '#include "util.h"\nk_used k_f(void);',
        "util.h": "typedef int k_used, k_unused; int k_util(void);",
    }
    api = parse(files, paths=("k.h",))
    assert set(by_name(api)) == {"k_f", "k_used"}
    assert "headers.paths" in api.diagnostics[0].message


def test_an_umbrella_header_stands_for_what_it_includes(parse):
    files = {
        "inc/k.h": "#include <k/a.h>\n#include <k/private.h>",
        "inc/k/a.h": "int k_a(void);",
        "inc/k/private.h": "int k_p(void);",
    }
    assert set(by_name(parse(files, paths=("inc/k.h",), exclude=("**/private.h",)))) == {"k_a"}


PROFILED = """
int k_f(void);
#ifdef K_BETA
int k_beta(void);
int k_beta2(void);
#endif
#ifdef _WIN32
int k_win(void);
#endif
"""


def test_unread_regions_are_counted_with_the_macros_that_reveal_them(parse):
    beta, windows = (d.message for d in parse(PROFILED).diagnostics)
    assert beta.startswith("2 declarations") and "K_BETA" in beta
    assert windows.startswith("1 declaration") and "_WIN32" in windows


def test_a_symbol_records_the_profiles_that_have_it(parse):
    api = parse(PROFILED, profiles={"beta": ("K_BETA",), "all": ("K_BETA", "_WIN32")})
    assert [f.profiles for f in api.functions] == [(), ("beta", "all"), ("beta", "all"), ("all",)]
    assert api.diagnostics == ()
