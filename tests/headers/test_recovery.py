"""Headers that lean on what the repository lacks."""

import pytest


def declarations(api):
    assert api.unreadable == ()
    return [symbol.declaration for symbol in api.functions]


@pytest.mark.parametrize(
    ("written", "read"),
    [
        ("K_API int k_f(void);", "int k_f(void)"),
        ("int K_API k_f(void);", "int k_f(void)"),
        ("K_API const char *K_CALL k_f(void);", "const char *k_f(void)"),
        ("K_EXTERN(int) k_f(int n);", "int k_f(int n)"),
        ("K_EXTERN(const char *) k_f(void);", "const char *k_f(void)"),
        ("K_EXTERN(sdk_status) k_f(sdk_stream s);", "sdk_status k_f(sdk_stream s)"),
        ("int k_f(int n) K_NOTHROW;", "int k_f(int n)"),
        ("int k_f(const char *f, ...) K_PRINTF(1, 2) K_NOTHROW;", "int k_f(const char *f, ...)"),
        ("K_NONNULL(1) int k_f(int *p);", "int k_f(int *p)"),
        ("K_API K_NODISCARD sdk_status K_CALL k_f(size_t *n);", "sdk_status k_f(size_t *n)"),
        ("sdk_status K_CALL k_f(void);", "sdk_status k_f(void)"),
        ("K_API HRESULT k_f(HANDLE h); void k_g(HRESULT r);", "HRESULT k_f(HANDLE h)"),
        ("int k_f(K_IN const float *K_RESTRICT x);", "int k_f(const float *x)"),
        ("int k_f(_In_reads_(n) const int *x, int n);", "int k_f(const int *x, int n)"),
        ("int k_f(sdk_queue, sdk_event *);", "int k_f(sdk_queue, sdk_event *)"),
        ("int k_f(void (K_CALL *done)(sdk_event e));", "int k_f(void (*done)(sdk_event e))"),
        ("__host__ __device__ __half k_f(__half x);", "__half k_f(__half x)"),
        ("K_API int k_f OF((int n, sdk_t *p));", "int k_f(int n, sdk_t *p)"),
        ("K_API int (k_f)(sdk_t n);", "int k_f(sdk_t n)"),
        ("int k_f(IN HANDLE h, OUT PULONG n OPTIONAL);", "int k_f(HANDLE h, PULONG n)"),
        ("K_API _Atomic(int) *k_f(sdk_t n);", "_Atomic(int) *k_f(sdk_t n)"),
        ('static_assert(1, "true");\nint k_f(void);', "int k_f(void)"),
        ("K_PRAGMA(warning(push))\nint k_f(void);", "int k_f(void)"),
        ("kapi int k_f(void);", "int k_f(void)"),
        ("K_BEGIN_DECLS\nint k_f(void);\nK_END_DECLS", "int k_f(void)"),
        ("K_BEGIN_DECLS\nsdk_t k_f(void);\nK_END_DECLS", "sdk_t k_f(void)"),
        (
            "int k_f(struct sockaddr *to, ssize_t n, FILE *log);",
            "int k_f(struct sockaddr *to, ssize_t n, FILE *log)",
        ),
        ("uint64_t k_f(bool b, va_list rest);", "uint64_t k_f(bool b, va_list rest)"),
        ("int k_f(float x[SDK_MAX_DIMS]);", "int k_f(float x[SDK_MAX_DIMS])"),
        ("K_API unsigned long k_f(unsigned n);", "unsigned long k_f(unsigned n)"),
        ("K_INLINE sdk_t k_f(sdk_t x) { return x; }", "sdk_t k_f(sdk_t x)"),
        ("#if SDK_AT_LEAST(3)\nint k_g(void);\n#endif\nint k_f(void);", "int k_f(void)"),
        ("__declspec(dllexport) int __stdcall k_f(void);", "int k_f(void)"),
        ("[[nodiscard]] int k_f(void);", "int k_f(void)"),
        ("K_API void *k_f(void) K_MALLOC K_ALLOC_SIZE(1);", "void *k_f(void)"),
        ("K_API enum sdk_mode k_f(union sdk_u *u);", "enum sdk_mode k_f(union sdk_u *u)"),
    ],
)
def test_a_declaration_reads_as_written_without_its_sdk(parse, written, read):
    assert declarations(parse(f"#include <sdk.h>\n{written}\n"))[0] == read


def test_an_absent_macro_is_false_also_in_negated_conditions(parse):
    regions = (
        f"#if !SDK_AT_LEAST({n})\nint k_{n}(void);\n#else\nint k_new_{n}(void);\n#endif\n" for n in (2, 3)
    )
    api = parse("#include <sdk.h>\n" + "".join(regions))
    assert ([function.name for function in api.functions], api.unreadable) == (["k_2", "k_3"], ())
    assert sum("SDK_AT_LEAST is declared nowhere" in note.message for note in api.diagnostics) == 1


@pytest.mark.parametrize("condition", ["!K_ONE(2)", "!(1)(2)", "!size_t(2)", "size_t(2)"])
def test_a_call_that_no_guess_explains_is_unreadable(parse, condition):
    api = parse(f"#define K_ONE 1\nint k_f(void);\n#if {condition}\nint k_g(void);\n#endif\n")
    assert [part.line for part in api.unreadable] == [3]


def test_lines_are_counted_through_comments_of_many_lines(parse):
    macro = "/* a\n\n b */\n#define K_N /*/ c\n d */ 1\n"
    api = parse(macro + "/** One.\n *\n * Two. */\nint k_f(int a /*\n*/);\nint k_g(void);")
    assert [(s.name, s.line, s.doc) for s in api.symbols] == [
        ("K_N", 4, "a\n\nb"),
        ("k_f", 9, "One.\n\nTwo."),
        ("k_g", 11, ""),
    ]


@pytest.mark.parametrize(
    "written",
    [
        'K_DEPRECATED("use k_new") int k_old(void);',
        'int k_old(void) K_DEPRECATED_MSG("use k_new");',
        "K_DEPRECATED_FOR(k_new) int k_old(void);",
        'K_API K_DEPRECATED(2.0, "Use k_new() instead") int k_old(void);',
        '__attribute__((deprecated("use k_new; this leaks"))) int k_old(void);',
        '[[deprecated("use k_new")]] int k_old(void);',
        '#define K_DEPRECATED(why)\nK_DEPRECATED("use k_new") int k_old(void);',
        '#define K_GONE(m) __attribute__((deprecated(m)))\nint k_old(void) K_GONE("use k_new");',
        "/** Old. @deprecated Use ::k_new. */ int k_old(void);",
        "/** Old.\n * @par Deprecated\n * - Use k_new instead. */ int k_old(void);",
        "/** @deprecated 请改用k_new。 */ int k_old(void);",
    ],
)
def test_a_deprecation_is_found_with_its_replacement(parse, written):
    new, old = parse(f"int k_new(int n);\n{written}\n").functions
    assert (old.deprecated, old.replacement, new.deprecated) == (True, "k_new", False)


@pytest.mark.parametrize(
    "written",
    [
        "/** Runs.\n * @par Deprecated\n * - None. */ int k_f(void);",
        "/** Lists the deprecated options. */ int k_f(void);",
        "K_SUPPRESS_DEPRECATED_BEGIN\nint k_f(void);",
        "int k_f(int deprecated);",
        "int k_f(int n K_DEPRECATED);",
    ],
)
def test_talk_of_deprecation_is_not_one(parse, written):
    assert [function.deprecated for function in parse(written).functions] == [False]


@pytest.mark.parametrize(
    ("advice", "replacement"),
    [
        ("Crashes after k_init(). There is no replacement.", None),
        ("Does not work with k_init. Use k_new.", "k_new"),
        ("Do not use k_init with it.", None),
        ("Unsafe to use after k_init.", None),
        ("It will be removed. It is recommended to use\n * the function ::k_new, after k_init.", "k_new"),
        ("Superseded by k_new().", "k_new"),
        ("See k_new.", "k_new"),
        ("Callers want k_new() instead.", "k_new"),
    ],
)
def test_a_replacement_is_one_that_is_advised(parse, advice, replacement):
    api = parse(f"int k_init(void), k_new(void);\n/** @deprecated {advice} */\nint k_old(void);")
    assert api.functions[-1].replacement == replacement


def test_a_replacement_is_of_the_same_sort(parse):
    api = parse("enum { K_OFF };\n/** @deprecated Use K_OFF instead. */\nint k_old(void);")
    assert (api.functions[0].deprecated, api.functions[0].replacement) == (True, None)


def test_every_guess_is_listed_with_its_place(parse):
    api = parse("#include <sdk.h>\n\nK_API int k_f(\n  sdk_queue q);\n")
    guesses = {(d.message.split()[0], d.file, d.line) for d in api.diagnostics if d.level == "guess"}
    assert guesses == {("sdk.h", "k.h", 1), ("K_API", "k.h", 3), ("sdk_queue", "k.h", 4)}


@pytest.mark.parametrize(
    "broken",
    [
        "int k_a(void)\nint k_b(void);",
        "int k_a(void)\nsdk_t k_b(int n);",
        "int k_a(int n;",
        "K_DECLARE_HANDLE(k_a)\nint k_b(void);",
        "K_DECLARE_HANDLE(k_a);",
        "K_HANDLE(k_a)\nint k_b(void);",
        "k_a(void);",
        "int K_NAME(run)(int n);",
        'enum k_a {\n#include "generated.inc"\nK_LAST };',
        "enum k_a { K_A K_B };",
        "struct k_a { int x int y; };",
        "<<<<<<< HEAD\nint k_a(void);\n=======\nint k_a(int n);\n>>>>>>> topic\nint k_b(void);",
        "int k_a(int n) $;",
        "static inline int k_a(int n) { return (n; }",
    ],
)
def test_text_with_no_safe_reading_is_unreadable_and_spares_its_neighbours(parse, broken):
    api = parse(f"int k_before(void);\n{broken}\nint k_after(void);\n")
    assert api.unreadable[0].line == 2
    assert {"k_before", "k_after"} <= {function.name for function in api.functions}


@pytest.mark.parametrize(
    "calls",
    [
        "K_DECLARE(k_a, k_b)",
        "K_BEGIN\nK_DECLARE(k_a, (int))\nK_DEFINE(k_b)",
        "K_DECLARE(k_a)\n\nK_DEFINE(k_b)",
    ],
)
def test_a_declaring_call_above_an_empty_line_spares_the_next_declaration(parse, calls):
    api = parse(f"/** @deprecated Not the function. */\n{calls}\n\nk_a *k_f(k_a *a) K_NONNULL(1);\n")
    assert [(part.line, "".join(part.text.split())) for part in api.unreadable] == [
        (2, "".join(calls.split()))
    ]
    assert [(f.declaration, f.doc, f.deprecated) for f in api.functions] == [("k_a *k_f(k_a *a)", "", False)]


@pytest.mark.parametrize("declarator", ["(k_hook)", "(*k_hook)"])
def test_a_callback_that_lacks_a_type_is_not_taken_for_absent(parse, declarator):
    alike = "".join(f"void k_{n}(sdk_t *a);\n" for n in range(4))
    api = parse(f"{alike}typedef void {declarator}(sdk_t *a);\nvoid k_run(other_t *a, k_hook *hook);\n")
    assert (api.unreadable, api.assumed) == ((), {"sdk_t", "other_t"})


def test_a_reference_to_an_array_makes_a_header_cplusplus(parse):
    api = parse("int k_pitches(int frame, unsigned int (&pitches)[3]);")
    assert ([(s.name, s.language) for s in api.symbols], api.unreadable) == ([("k_pitches", "c++")], ())


def test_an_absent_assertion_declares_nothing(parse):
    api = parse("struct k_s { int a; };\nSDK_COMPILE_TIME_ASSERT(k_size, sizeof(struct k_s) == 4);\n")
    assert ([symbol.name for symbol in api.symbols], api.unreadable) == (["k_s"], ())


@pytest.mark.parametrize(
    "ending", ["int k_f(void", "int k_f(void)", "int k_f(int a,", "struct k_f { int a;", "int"]
)
def test_a_file_that_ends_inside_a_declaration_is_unreadable_and_spares_the_next(parse, ending):
    api = parse({"a.h": f"int k_a(void);\n{ending}\n", "b.h": "int k_b(void);\n#define K_N 1"})
    assert [(part.file, part.line) for part in api.unreadable] == [("a.h", 2)]
    assert [symbol.name for symbol in api.symbols] == ["k_a", "k_b", "K_N"]


def test_a_file_of_enumerators_may_end_anywhere(parse):
    api = parse({"k.h": 'enum k_e {\n#include "list.h"\n};', "list.h": "K_A,\nK_B"})
    assert ({symbol.name for symbol in api.symbols}, api.unreadable) == ({"k_e", "K_A", "K_B"}, ())


@pytest.mark.parametrize("opening", ["/* never closed", "#if 0", "struct k_s {"])
def test_what_swallows_the_rest_of_a_file_is_unreadable(parse, opening):
    api = parse(f"int k_before(void);\n{opening}\nint k_after(void);\n")
    assert "k_after" in " ".join(part.text for part in api.unreadable)


@pytest.mark.parametrize(
    "body",
    [
        "sdk_t a; int b;",
        "struct sockaddr a; int b;",
        "int a[SDK_MAX]; int b;",
        "SDK_FIELDS int b;",
        "k_stat a;",
    ],
)
def test_a_struct_that_rests_on_a_guess_has_no_size(parse, body):
    api = parse(
        f"typedef struct stat k_stat;\nstruct k_s {{ {body} }};\n"
        f"\nstruct k_outer {{ struct k_s s; }};\nstruct k_p {{ struct k_s *s; }};"
    )
    assert [symbol.layout.size for symbol in api.symbols[1:]] == [None, None, 8]


def test_values_that_rest_on_a_guess_are_unknown(parse):
    api = parse("enum { K_A = SDK_BASE, K_B, K_C = 7, K_D = SDK_CODE(2) };\n#define K_M (K_B + 1)\n")
    assert [symbol.value for symbol in api.symbols] == [None, None, 7, None, None]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("struct __attribute__((packed)) k_s { char c; sdk_t m; };", "k_s"),
        ("typedef struct __attribute__((aligned(sizeof(sdk_t)))) k_s { sdk_t m; } k_t;", "k_s k_t"),
        ("typedef int8_t k_q;\nK_INLINE k_q k_f(k_q **p) { return **p; }", "k_q k_f"),
        ("typedef sdk_t k_q;\nK_INLINE k_q k_f(k_q **p) { return **p; }", "k_q k_f"),
        ("int k_f(k_h h);\ntypedef struct k_s *k_h;", "k_f k_h"),
        ("typedef unsigned long long uint64_t;\nuint32_t k_f(uint64_t n);", "uint64_t k_f"),
        ("typedef int bool;\nenum { K_ON = true };", "bool K_ON"),
        ("#define K_ALL(X) int X##a(sdk_t c); K_API sdk_s X##b(sdk_u c);\nK_ALL(k_)", "K_ALL k_a k_b"),
        ("#define K_F(n) K_API sdk_s n(sdk_t t);\nK_F(k_a)\nK_F(k_b)\nint k_c(sdk_u u);", "K_F k_a k_b k_c"),
        ('_Static_assert(sizeof(sdk_t) == 2, "");\ntypedef char k_t[sizeof(sdk_t) == 2 ? 1 : -1];', "k_t"),
        ("static const sdk_t k_c = { .a = 1 };", "k_c"),
    ],
)
def test_a_header_that_is_valid_with_its_sdk_is_read_without(parse, text, names):
    api = parse(f"#include <sdk.h>\n{text}\n")
    assert (" ".join(symbol.name for symbol in api.symbols), api.unreadable) == (names, ())
    assert api.assumed.isdisjoint(names.split())


def test_a_typedef_may_come_late_only_if_an_absent_header_could_have_declared_it(parse):
    assert parse("int k_f(k_h h);\ntypedef struct k_s *k_h;").unreadable[0].line == 1


def test_a_called_word_does_not_make_its_neighbours_calls(parse):
    api = parse("enum { K_A = (sdk_t)1 + SDK_F(2) + SDK_A + SDK_B + SDK_C + SDK_D };")
    assert api.unreadable == ()


def test_a_word_after_a_struct_body_is_no_variable(parse):
    assert [symbol.name for symbol in parse("struct k_s { char c; int n; } K_PACKED;").symbols] == ["k_s"]


def test_headers_with_no_umbrella_are_read_in_an_order_that_works(parse):
    api = parse(
        {
            "a.h": "k_t k_f(struct k_s s, int v[K_N]);",
            "z.h": "typedef long k_t; struct k_s { int x; };\n#define K_N 2",
        }
    )
    assert declarations(api) == ["k_t k_f(struct k_s s, int v[K_N])"]
    assert api.diagnostics == ()


def test_the_main_header_is_read_before_those_that_use_its_macros(parse):
    files = {
        "k.h": "#ifndef K_DECL\n#define K_DECL extern\n#endif\nK_DECL int k_a(void);",
        "engine.h": '#include "tls.h"\nK_DECL int k_b(void);',
        "tls.h": "K_DECL int k_c(void);",
    }
    assert sorted(function.name for function in parse(files).functions) == ["k_a", "k_b", "k_c"]


def test_a_platform_s_header_that_includes_the_umbrella_does_not_hide_it(parse):
    files = {"all.h": "int k_a(void);", "win.h": '#ifdef _WIN32\n#include "all.h"\nint k_w(void);\n#endif'}
    assert [function.name for function in parse(files).functions] == ["k_a"]


def test_headers_that_only_include_each_other_are_read(parse):
    files = {
        "io.h": '#pragma once\n#ifdef __CLING__\n#include "a_mime.h"\n#endif\nint k_io(void);',
        "a_mime.h": '#pragma once\n#include "io.h"\nint k_mime(void);',
        "k.h": "int k_f(void);",
    }
    assert [function.name for function in parse(files).functions] == ["k_io", "k_f"]


def test_a_header_that_refuses_direct_inclusion_is_read_through_its_umbrella(parse):
    part = '#ifndef K_INSIDE\n#error "Include k.h"\n#endif\nint k_f(void);'
    api = parse({"a_part.h": part, "k.h": '#define K_INSIDE\n#include "a_part.h"\n#undef K_INSIDE\n'})
    assert (declarations(api), api.diagnostics) == (["int k_f(void)"], ())


def test_an_unguarded_header_may_be_included_twice(parse):
    files = {
        "a.h": '#include "t.h"\nint k_a(void);',
        "b.h": '#include "t.h"\nint k_b(void);',
        "t.h": "enum k_e { K_E };",
    }
    assert len(declarations(parse(files))) == 2


def test_a_template_is_read_as_the_header_it_becomes(parse):
    template = (
        "#cmakedefine K_GPU\n#cmakedefine01 K_SHARED\n#define K_MAJOR @MAJOR@\n#define K_MINOR ${MINOR}\n"
        "#ifdef K_GPU\nint k_gpu(void);\n#endif\n#if !K_SHARED\n#error configure first\n#endif\n"
    )
    files = {"include/k_config.h.in": template, "include/k.h": '#include "k_config.h"\nint k_f(void);'}
    plain = parse(files)
    assert {s.name: s.value for s in plain.symbols} == {
        "k_f": None,
        "K_SHARED": 0,
        "K_MAJOR": None,
        "K_MINOR": None,
    }
    assert any("#error configure first" in d.message and d.level == "note" for d in plain.diagnostics)
    configured = parse(files, template_values={"K_GPU": "ON", "MAJOR": "3"})
    assert {s.name: s.value for s in configured.symbols}.items() >= {"k_gpu": None, "K_MAJOR": 3}.items()


def test_what_has_c_linkage_in_a_cplusplus_header_is_c(parse):
    api = parse(
        {
            "c.h": "int k_c(int class);",
            "k.h": "#include <vector>\nnamespace k { class A { std::vector<int> v; }; }\n"
            "template <class T> T k_t(T);\nint k_overloaded(float);\n"
            'extern "C" {\nK_API int k_f(sdk_t s, bool b);\n}\nextern "C" int k_g(void);\n',
        }
    )
    assert [f.name for f in api.functions if f.language == "c"] == ["k_c", "k_f", "k_g"]
    assert api.unreadable == ()


def test_a_header_on_this_machine_is_never_read(parse, tmp_path, monkeypatch):
    (tmp_path / "sdk.h").write_text("typedef char sdk_t;\n")
    monkeypatch.setenv("CPATH", str(tmp_path))
    api = parse(
        f'#include <sdk.h>\n#include "{tmp_path}/sdk.h"\n#include <sys/socket.h>\nstruct k {{ sdk_t a; }};'
    )
    assert api.symbols[0].layout.size is None
    assert sum("is not in the repository" in d.message for d in api.diagnostics) == 3
