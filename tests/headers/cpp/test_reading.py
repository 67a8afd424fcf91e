"""What the C++ reader makes of headers, with no standard library and no SDK."""

import subprocess

import pytest

from apidoc.headers.compilation import Compilation
from apidoc.headers.cpp.detection import cplusplus_headers, without_scope_operators
from apidoc.headers.parser import Parser
from apidoc.headers.source import Source
from apidoc.headers.unit import Header, Unit


def named(api, name):
    (symbol,) = (symbol for symbol in api.symbols if symbol.name == name)
    return symbol


def counting_parses(monkeypatch, text):
    parses, parse = [], Compilation.parse
    monkeypatch.setattr(Compilation, "parse", lambda *arguments: parses.append(parse(*arguments)))
    api = Parser(Unit((Header("k.hpp", text, {}),), ("k.hpp",), (), (), 10)).parse().api
    return len(parses), api


def test_each_kind_of_declaration_is_read_with_its_qualified_name(parse_cpp):
    api = parse_cpp("""
        namespace k { inline namespace v1 {
        enum class Mode : char { fast = 2, exact };
        enum { flag = 4 };
        constexpr double scale = 1.0 / 4;
        template <class T> using Row = std::vector<T>;
        template <class T> concept Small = sizeof(T) < 4;
        template <class T, int N = 2> class Vec : public Row<T> {
         public:
          explicit Vec(int n = N) noexcept;
          T &operator[](int) &;
          explicit operator bool() const;
          friend bool operator==(const Vec &, const Vec &) { return true; }
         protected:
          static int count;
         private:
          void grow();
        };
        template <class T> __global__ void fill(T *to) { *to = threadIdx.x; }
        } }""")
    assert [(s.kind, s.name, s.declaration) for s in api.symbols] == [
        ("enum", "k::Mode", "enum class Mode : char"),
        ("enumerator", "k::Mode::fast", "fast = 2"),
        ("enumerator", "k::Mode::exact", "exact = 3"),
        ("enumerator", "k::flag", "flag = 4"),
        ("variable", "k::scale", "constexpr double scale = 1. / 4"),
        ("typedef", "k::Row", "template <class T> using Row = std::vector<T>"),
        ("variable", "k::Small", "template <class T> concept Small = sizeof(T) < 4"),
        ("class", "k::Vec", "template <class T, int N = 2> class Vec : public Row<T>"),
        ("method", "k::Vec::Vec", "explicit Vec(int n = N) noexcept"),
        ("method", "k::Vec::operator[]", "T &operator[](int) &"),
        ("method", "k::Vec::operator bool", "explicit operator bool() const"),
        ("function", "k::operator==", "bool operator==(const Vec &, const Vec &)"),
        ("variable", "k::Vec::count", "static int count"),
        ("function", "k::fill", "template <class T> __global__ void fill(T *to)"),
    ]
    assert {symbol.language for symbol in api.symbols} == {"c++"}
    assert named(api, "k::scale").value == 0.25
    assert not api.unread


@pytest.mark.parametrize(
    "type_name",
    [
        "std::optional<std::string>",
        "const std::chrono::duration<long, std::ratio<1, 1000>> &",
        "std::tuple<int, std::bitset<8>>",
        "std::ostream &",
        "std::map<int, Handle>::const_iterator",
        "far::array<float, 2>",
        "far::inner::Traits<int>::type",
        "far::Ref<far::Matrix<double, far::Dynamic, 3>> *",
        "std::function<void (Event &)>",
        "hipError_t",
        "::dim3",
        "DWORD",
        "__half2 *",
    ],
)
def test_an_absent_type_comes_out_as_written(parse_cpp, type_name):
    api = parse_cpp(f"namespace k {{ {type_name} get({type_name} value); }}")
    get = named(api, "k::get")
    assert (get.returns, get.params[0].type, api.unread) == (type_name, type_name, ())


@pytest.mark.parametrize(
    "text",
    [
        "class K_API C { public: K_INLINE int f(int n); };",
        "class K_ALIGN(8) C final { public: int K_CALL f(int n) K_NOEXCEPT; };",
        'K_BEGIN_NAMESPACE struct C { K_DEPRECATED("no") int f(int n); }; K_END_NAMESPACE',
        "struct C { K_RESULT(int) f(int n); };",
        "class C { kWarningOff(4) public: HRESULT (*hook)(int); int f(int n); };",
        "struct C { K_HD K_COLD explicit C(Far &far); K_HD ~C(); K_HD K_FAST static int f(int n); };",
        "struct C { K_HD operator bool() const; K_HD far::Ref<C> operator()(int) K_PURE; int f(int n); };",
        "enum class K_API E : char { a K_DEPRECATED }; struct C { friend class K_API D; int f(int n); };",
        "struct C { K_PUSH template <class T> K_HD auto g(K_IN T (&a)[2]) -> T; K_POP int f(int n); };",
        "class C { K_OBJECT K_WARNING_OFF(42)\n public slots: DllExport int f(int n); };",
        "struct C { int f(int n); template <std::integral T> requires Even<T> void g(T, Odd auto); };",
        "struct C : far::Base<C, 2>, Other { int f(int n) override; };",
        "struct C { int f(int n = far::limit()); int size K_GUARDED_BY(lock); };",
        "using namespace far; namespace f = far::in; struct C { static_assert(Odd<C>::v); int f(int n); };",
        "struct C { int f(int n) { return nothing<of>::this_.matters(n); } };",
    ],
)
def test_absent_macros_and_bases_are_told_by_position(parse_cpp, text):
    api = parse_cpp(text)
    method = named(api, "C::f")
    assert (method.returns, method.signature, api.unread) == ("int", "(int)", ())


def test_a_size_that_rests_on_a_guess_is_unknown(parse_cpp):
    api = parse_cpp(
        "struct A { std::optional<Far> a; }; struct B { char b[FAR_MAX]; };"
        "struct C : Far {}; struct D { Far *d; };"
    )
    assert [symbol.layout.size for symbol in api.symbols] == [None, None, None, 8]


def test_the_stand_ins_have_the_sizes_of_the_real_library(parse_cpp):
    types = "string string_view vector<int> list<int> deque<int> set<int> unordered_set<int> map<int,int>"
    types += " multimap<int,int> unordered_map<int,int> shared_ptr<int> weak_ptr<int> unique_ptr<int> mutex"
    types += (
        " function<void()> optional<int> pair<char,long> array<short,3> complex<float> atomic<int> span<int>"
    )
    types += " exception runtime_error out_of_range initializer_list<int> unique_ptr<int,void(*)(int*)>"
    text = "".join(f"struct S{n} {{ char a; std::{name} b; }};\n" for n, name in enumerate(types.split()))
    checks = "".join(
        f"static_assert(sizeof({s.name}) == {s.layout.size});\n" for s in parse_cpp(text).symbols
    )
    headers = "array atomic complex deque functional list map memory mutex optional set span stdexcept"
    includes = "".join(
        f"#include <{name}>\n" for name in (*headers.split(), "unordered_map", "unordered_set", "vector")
    )
    command = ["g++", "-std=c++20", "-fsyntax-only", "-xc++", "-"]
    assert (
        subprocess.run(command, input=includes + text + checks, capture_output=True, text=True).stderr == ""
    )


def test_what_is_computed_from_a_tuple_has_the_value_that_gcc_gives(parse_cpp):
    text = """
        using Row = std::tuple<char, long, short>;
        constexpr int length = std::tuple_size_v<const Row> + std::tuple_size<std::array<int, 4>>::value;
        constexpr int second = sizeof(std::tuple_element_t<1, Row>);
        constexpr int last = sizeof(std::tuple_element_t<1, const std::pair<int, short>>);
        constexpr int all = std::conjunction_v<std::true_type, std::is_same<Row, int>>;
        struct Holder { Row row; };"""
    api = parse_cpp(text)
    values = {symbol.name: symbol.value for symbol in api.symbols if symbol.kind == "variable"}
    checks = "".join(f"static_assert({name} == {value});" for name, value in values.items())
    program = f"#include <array>\n#include <tuple>\n{text}{checks}"
    command = ["g++", "-std=c++20", "-fsyntax-only", "-xc++", "-"]
    assert subprocess.run(command, input=program, capture_output=True, text=True).stderr == ""
    assert (len(values), named(api, "Holder").layout.size) == (4, None)


def test_comments_reach_members_and_definitions(parse_cpp):
    api = parse_cpp("""
        /// A buffer.
        class C {
         public:
          /// Fills it.
          K_INLINE void fill();
          void clear();
          int size;  ///< Its length.
          int room;
          /// @deprecated Use fill() instead.
          void set();
        };
        /// Empties it.
        inline void C::clear() {}""")
    assert [symbol.brief for symbol in api.symbols[:3]] == ["A buffer.", "Fills it.", "Empties it."]
    assert [field.doc for field in named(api, "C").layout.fields] == ["Its length.", ""]
    assert named(api, "C::set").replacement == "C::fill"


def test_a_c_header_keeps_its_c_api_and_gains_what_only_cpp_sees(parse_cpp):
    text = """#ifdef __cplusplus
        extern "C" {
        #endif
        struct k_t { int a; };
        int k_run(struct k_t *);
        #ifdef __cplusplus
        }
        namespace k { inline int run(k_t &t) { return k_run(&t); } }
        #endif"""
    api = parse_cpp({"k.h": text})
    assert [(s.name, s.language) for s in api.symbols] == [("k_t", "c"), ("k_run", "c"), ("k::run", "c++")]
    assert named(api, "k::run").cpp.wraps == ("k_run",)
    only_c = parse_cpp({"k.h": text}, languages=("c",))
    assert [symbol.name for symbol in only_c.symbols] == ["k_t", "k_run"]
    assert "Left out 1 C++ declaration" in only_c.diagnostics[0].message


@pytest.mark.parametrize(
    "text", ["struct C { int f() const; };", "int f(int &n);", "int f(int n = 1);", "enum class E { a };"]
)
def test_cpp_is_found_in_a_header_named_as_c(parse_cpp, text):
    api = parse_cpp({"k.h": text})
    assert ({symbol.language for symbol in api.symbols}, api.unreadable) == ({"c++"}, ())


def test_the_specializations_of_a_deleted_template_are_its_api(parse_cpp):
    api = parse_cpp(
        "template <class T> T as() = delete; template <> bool as<bool>(); void f(const char *s = NULL);"
    )
    assert ([symbol.name + symbol.signature for symbol in api.symbols], api.unread) == (
        ["as<bool>()", "f(const char *)"],
        (),
    )


def test_a_specialization_of_an_absent_template_is_read_in_its_namespace(parse_cpp):
    api = parse_cpp(
        "struct A {}; template <class T> struct std::common_type<A, T> { using type = A; };"
        "namespace far { template <> struct Traits<A> {}; }"
    )
    assert [symbol.name for symbol in api.symbols] == [
        "A",
        "std::common_type",
        "std::common_type::type",
        "far::Traits",
    ]


def test_an_error_is_noticed_in_a_namespace_that_a_macro_names(parse_cpp):
    api = parse_cpp("#define K_START namespace k\nK_START { void f(far::Type); void g(int @ $); }")
    assert (named(api, "k::f").signature, [text.name for text in api.unread]) == ("(far::Type)", ["k::g"])


def test_cpp_behind_a_macro_made_from_cplusplus_is_read(parse_cpp):
    api = parse_cpp(
        {"k.h": "#define K_STD __cplusplus\n#if K_STD >= 201703L\nnamespace k { void f(); }\n#endif"}
    )
    assert ([symbol.name for symbol in api.symbols if symbol.cpp], api.unread) == (["k::f"], ())


def test_a_private_class_that_is_defined_outside_its_owner_is_no_api(parse_cpp):
    api = parse_cpp("class C { class Impl; };\nclass C::Impl { public: void f(); };")
    assert [symbol.name for symbol in api.symbols] == ["C"]


def test_with_only_c_asked_for_a_cpp_header_is_left_out_and_that_is_said(parse_cpp):
    api = parse_cpp({"k.h": "int k_run(void);", "k.hpp": "#define K_CPP 1\nclass C {};"}, languages=("c",))
    assert [symbol.name for symbol in api.symbols] == ["k_run"]
    assert "Left out 1 C++ header" in api.diagnostics[0].message


def test_plain_cpp_never_reaches_the_c_parser():
    texts = {
        "a.h": "#ifndef A_H\n#define A_H\nnamespace k {}\n#endif",
        "b.h": '#include "a.h"',
        "c.h": '#ifdef __cplusplus\n#include "a.h"\ntemplate <class T> void f();\n#endif',
        "f.h": "",
        "d.h": "/*\nclass of errors: none\nsee a::b */ [[gnu::pure]] int f(void);\n#define M \\\n a::b",
        "e.h": "void f(std::size_t);",
    }
    headers = tuple(Header(path, text, {'"a.h"': "a.h"}) for path, text in texts.items())
    sources = {path: Source(path, text) for path, text in texts.items()}
    assert cplusplus_headers(Unit(headers, tuple(texts), (), (), 1), sources) == {"a.h", "b.h", "e.h"}


def test_a_class_of_an_included_header_is_api_if_the_api_uses_it(parse_cpp):
    files = {
        "k.hpp": '#include "more.hpp"\nvoid f(Used);',
        "more.hpp": "struct Used { void g(); }; struct Spare {}; void h();",
    }
    assert [symbol.name for symbol in parse_cpp(files, paths=("k.hpp",)).symbols] == ["f", "Used", "Used::g"]


def test_headers_that_rely_on_their_order_are_read(parse_cpp):
    api = parse_cpp(
        {"a.hpp": "namespace k { struct A { B b; }; }", "b.hpp": "namespace k { struct B { long n; }; }"}
    )
    assert (named(api, "k::A").layout.size, api.unread) == (8, ())


@pytest.mark.parametrize("text", ["namespace k { void f();", "void f(int; void h();"])
def test_a_bracket_that_is_never_closed_makes_its_file_unreadable(parse_cpp, text):
    api = parse_cpp({"a.hpp": text, "b.hpp": "void g();"})
    assert [part.file for part in api.unreadable] == ["a.hpp"]


def test_the_c_parser_sees_a_scope_operator_only_where_c_has_one():
    kept = '[[gnu::pure]] __has_c_attribute(gnu::cold) "a::b" asm("" ::: "memory")'
    assert without_scope_operators(f"::a::b c; {kept}") == f": a: b c; {kept}"


def test_a_struct_keeps_its_fields_beside_a_struct_of_an_absent_header(parse_cpp):
    api = parse_cpp("namespace k { int f(); }\ntypedef struct timer { int id; struct timeval when; } timer;")
    assert [field.name for field in named(api, "timer").layout.fields] == ["id", "when"]


def test_a_bitwise_and_in_a_body_does_not_make_a_header_cplusplus(parse):
    api = parse("static inline word k_low(word value) { return (value & mask); }\nint k_run(word value);")
    assert [(symbol.name, symbol.language) for symbol in api.symbols] == [("k_low", "c"), ("k_run", "c")]


@pytest.mark.parametrize(
    "text",
    [
        "K_A K_B K_C K_D K_E static int f(int n);",
        "struct C : std::one<std::two<std::three>>, std::four { int n; };",
    ],
)
def test_all_absent_words_of_a_kind_are_guessed_in_one_round(monkeypatch, text):
    parses, api = counting_parses(monkeypatch, text)
    assert (parses, len(api.symbols), api.unread) == (2, 1, ())


@pytest.mark.parametrize(
    "text",
    [
        "struct I; template <int I, class T> struct C : far::element<I, T> {};",
        "template <class T> struct C { using P = Policy<T>; using F = Fragment<T, P::kCount>; };",
    ],
)
def test_what_the_text_shows_of_an_absent_template_needs_no_further_round(monkeypatch, text):
    parses, api = counting_parses(monkeypatch, text)
    assert (parses, api.unread) == (2, ())


def test_an_argument_is_a_value_where_another_use_has_a_number(parse_cpp):
    api = parse_cpp("void f(far::Extents<int, far::any>); void g(far::Extents<int, 3>);")
    assert ([symbol.signature for symbol in api.symbols], api.unread) == (
        ["(far::Extents<int, far::any>)", "(far::Extents<int, 3>)"],
        (),
    )


def test_the_standard_concepts_hold_where_gcc_says_so(parse_cpp):
    unary = ("integral", "signed_integral", "unsigned_integral", "floating_point")
    uses = [f"{concept}<{type}>" for concept in unary for type in ("int", "unsigned", "bool", "float", "A")]
    pairs = ("A, A", "B, A", "A, B", "int, long")
    uses += [
        f"{concept}<{pair}>" for concept in ("same_as", "convertible_to", "derived_from") for pair in pairs
    ]
    text = "struct A {}; struct B : A {};\n"
    text += "".join(f"constexpr int v{number} = std::{use};\n" for number, use in enumerate(uses))
    values = {s.name: s.value for s in parse_cpp(text).symbols if s.kind == "variable"}
    checks = "".join(f"static_assert({name} == {value});" for name, value in values.items())
    command = ["g++", "-std=c++20", "-fsyntax-only", "-xc++", "-"]
    compiled = subprocess.run(
        command, input=f"#include <concepts>\n{text}{checks}", capture_output=True, text=True
    )
    assert (compiled.stderr, len(values)) == ("", len(uses))


@pytest.mark.parametrize("constraint", ["std::same_as<int>", "std::regular", "vendor::sized<4>"])
def test_a_concept_that_constrains_a_result_leaves_its_users_readable(parse_cpp, constraint):
    api = parse_cpp(f"""
        template <class T> concept Scalar = requires {{ {{ T::code() }} -> {constraint}; }};
        template <Scalar T, Scalar R = typename T::sum> void dot(const T *a, R *sum) {{}}""")
    assert [parameter.name for parameter in named(api, "dot").params] == ["a", "sum"]
    assert api.unread == ()


def test_a_function_template_that_cannot_be_read_is_no_variable(parse_cpp):
    api = parse_cpp(
        "template <Absent T, Absent R = typename T::sum> void dot(T const *a, R *sum) noexcept {}"
    )
    assert (named(api, "dot").kind, named(api, "dot").cpp.is_read) == ("function", False)


@pytest.mark.parametrize(
    ("declaration", "name"),
    [
        ('__arm_new("za") static void run(int n) {}', "k::run"),
        ("__launch_bounds__(256) void run(int n);", "k::run"),
        ("inline aligned_to(16) struct Tile {};", "k::Tile"),
        ("auto run(int n) noexcept -> int;", "k::run"),
    ],
)
def test_a_call_before_the_type_is_not_taken_for_the_name_in_a_skipped_region(parse_cpp, declaration, name):
    api = parse_cpp(f"namespace k {{ void f();\n#ifdef K_BETA\n{declaration}\n#endif\n}}")
    assert [text.name for text in api.unread] == [name]
