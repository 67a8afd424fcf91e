"""Each kind of C++ change, with who breaks, and the near misses that are no change."""

import tomllib

import pytest

from apidoc.changes.followers import followers_by_leader
from apidoc.changes.wording import Words
from apidoc.render.phrases import TEMPLATES

T = "template <class T> "
B = "struct B { int b; void f() {} }; "
E = "struct A { int a; }; struct B { int b; }; "
INSTANCE = " extern template class C<int>;"
D = "namespace detail {{ {} }} ".format

# A line is: name, verb, the details, and who breaks. A question mark says that they only may.
CHANGED = [
    ("int f(int); int f(float);", "int f(float);", "f removed still-compiles: binary"),
    ("inline int f(int) { return 1; }", "", "f removed: source"),
    ("int f(int);", "int f(int); int f(int, int);", "f added:"),
    ("int f(int);", "int f(int); int f(int, int = 0);", "f added ambiguous: source"),
    (
        "int f(int n); int f(char *s);",
        "int f(int n, int m); int f(char *s);",
        "f changed parameter-added: source binary",
    ),
    ("int f(int n);", "int f(int n, int m = 0);", "f changed parameter-added: binary"),
    ("inline int f(int n) {}", "inline int f(int n, int m = 0) {}", "f changed parameter-added:"),
    (
        "inline int f(int a = 0) {}",
        "inline int f(int b = 0, int a = 0) {}",
        "f changed parameter-added: source?",
    ),
    (
        "int f(int); int f(int, int);",
        "int f(int, int = 0);",
        "f changed parameter-added: binary; f changed default-added:",
    ),
    (
        "int f(int n, char *s); int f(float x, double y);",
        "int f(float x, double y, bool b); int f(int n, char *s, bool b);",
        "f changed parameter-added: source binary; f changed parameter-added: source binary",
    ),
    ("int f(int n = 1);", "int f(int n);", "f changed default-removed: source"),
    ("int f(int n = 1);", "int f(int n = 2);", "f changed default: source?"),
    ("int f(int &n);", "int f(const int &n);", "f changed parameter: binary"),
    ("int f(const int &n);", "int f(int &n);", "f changed parameter: source binary"),
    (B + "inline void g(B b) {}", B + "inline void g(const B &b) {}", "g changed parameter:"),
    ("int f(int a, int b);", "int f(int b, int a);", "f changed parameters-reordered: source binary?"),
    ("int f(int, ...);", "int f(int);", "f changed parameter-removed: source binary"),
    ("int f();", "char *f();", "f changed returns: source binary"),
    ("void f();", "int f();", "f changed returns: source?"),
    ("int f() noexcept;", "int f();", "f changed no-longer: source?"),
    ("constexpr int f() { return 1; }", "inline int f() { return 1; }", "f changed no-longer: source"),
    ("int f();", "inline int f() { return 1; }", "f changed now-inline: binary"),
    ("int f(int);", "int f(int) = delete;", "f changed now: source binary"),
    ("__host__ __device__ inline int f() {}", "__device__ inline int f() {}", "f changed no-longer: source"),
    ("inline int f() {}", "__host__ __device__ inline int f() {}", "f changed now:"),
    ("__mlu_func__ inline int f() {}", "inline int f() {}", "f changed now no-longer: source"),
    ('extern "C" int f(int);', "int f(int);", "f changed no-longer: binary"),
    ('extern "C" int f(int &n);', 'extern "C" int f(int *n);', "f changed parameter: source binary"),
    ("void f(far::array<float, 2>);", "void f(far::array<float, 3>);", "f changed parameter: source binary?"),
    ("void f(std::vector<int>);", "void f(std::vector<long>);", "f changed parameter: source binary"),
    ("int f();", "[[deprecated]] int f();", "f deprecated:"),
    ("int f();", "/// @cond\nint f();\n/// @endcond", "f changed now-internal:"),
    (
        "namespace k { inline namespace v1 { int f(); int g(); } }",
        "namespace k { inline namespace v2 { int f(); int g(); } }",
        "k::f changed inline-namespace: binary",
    ),
    # Classes
    ("struct C { int f() const; };", "struct C { int f(); };", "C::f changed no-longer: source binary"),
    ("struct C { int f() {} };", "struct C { int f() const {} };", "C::f changed now:"),
    ("struct C { static int f() {} };", "struct C { int f() {} };", "C::f changed no-longer: source"),
    ("struct C { void f(); };", "class C { void f(); };", "C::f changed now: source"),
    ("struct C { void f(); };", "struct C { protected: void f(); };", "C::f changed now: source"),
    ("class C { void f(); };", "struct C { void f(); };", "C::f added:"),
    ("struct C { C(int); };", "struct C { explicit C(int); };", "C::C changed now: source"),
    ("struct C {};", "struct C { C(int); };", "C changed no-default: source; C::C added:"),
    ("struct C { C(); };", "struct C { C(); C(const C &) = delete; };", "C changed no-copy: source"),
    ("struct C {};", "struct C { C &operator=(const C &) = delete; };", "C changed no-copy-assign: source"),
    ("struct C {};", "class C { ~C() = default; };", "C changed no-destructor: source"),
    (
        "class C { std::shared_ptr<int> p; };",
        "class C { std::unique_ptr<int> p; long n; };",
        "C changed no-copy no-copy-assign: source",
    ),
    ("struct C { C(); };", "struct C {};", "C::C changed now-inline: binary"),
    ("struct C {};", "struct C final {};", "C changed now: source"),
    ("struct C { int a; };", "struct C;", "C changed now-opaque: source"),
    ("struct C { int a; };", "union C { int a; };", "C changed kind: source binary"),
    (
        "struct C { float a; };",
        "struct C { float a; ~C() {} };",
        "C changed not-trivial: binary; C::~C added:",
    ),
    ("struct C { ~C() {} };", "struct C { ~C() = default; };", "C changed trivial: binary"),
    ("class C { int a; };", "class C { int a, b; };", "C changed size: binary"),
    ("class C { int a, b; };", "class C { long a; };", "C changed alignment: binary"),
    ("class C { far::Big a; };", "class C { far::Big a; int b; };", "C changed private-fields: binary?"),
    ("struct C { int a, b; };", "struct C { int b, a; };", "C changed fields-moved: source binary"),
    (T + "struct C { T a, b; };", T + "struct C { T b, a; };", "C changed fields-reordered: source binary"),
    ("struct C { int a; };", "struct C { float a; };", "C changed field: source binary"),
    ("struct C { int a; };", "class C { int a; };", "C changed field-access: source"),
    ("struct C { int a, b; };", "struct C { int a; };", "C changed field-removed size: source binary"),
    ("struct C { long a; int b; };", "struct C { long a; int b, c; };", "C changed field-added:"),
    (
        "struct C { union { int a; float b; }; };",
        "struct C { union { int a; }; };",
        "C changed field-removed: source binary",
    ),
    (
        "struct A { int a; }; struct C { A a; int b; };",
        "struct A { long a; }; struct C { A a; int b; };",
        "A changed field size: source binary",
    ),
    (B + "struct C : B {};", B + "struct C { int b; };", "C changed base-removed: source"),
    (
        "namespace detail { struct A { int a; }; } struct C : detail::A {};",
        "class C { int a; };",
        "C changed field-access: source",
    ),
    (B + "struct C : B {};", B + "class C : B {};", "C changed base-access: source"),
    ("struct A {}; struct C {};", "struct A {}; struct C : A {};", "C changed base-added:"),
    (E + "struct C : A, B {};", E + "struct C : B, A {};", "C changed bases-reordered: binary"),
    (
        B + "struct C : B {};",
        B + "struct C : virtual B {};",
        "C changed base-virtual size not-trivial: binary",
    ),
    (B + "struct C : B {};", B + "struct C : B { void f(int); };", "C::f added hides: source"),
    (
        "struct A {}; struct C : A { void f(); };",
        "struct A { void f(); }; struct C : A {};",
        "C::f changed inherited: binary; A::f added:",
    ),
    (
        "struct C { void f(); };",
        "struct C : far::Base {};",
        "C::f removed: source binary?; C changed base-added: binary?",
    ),
    (
        "namespace detail { struct A { void f() {} }; } struct C : detail::A {};",
        "namespace detail { struct A {}; } struct C : detail::A {};",
        "C::f removed: source",
    ),
    (
        "struct C { virtual void a(); virtual void b(); };",
        "struct C { virtual void b(); virtual void a(); };",
        "C changed virtual-order: binary",
    ),
    (
        "struct C { virtual void a(); };",
        "class C { virtual void p(); public: virtual void a(); };",
        "C changed virtual-order: binary",
    ),
    (
        "struct C { virtual void a(); };",
        "struct C { virtual void b(); virtual void a(); };",
        "C::b added virtual-added: binary",
    ),
    (
        "struct C { virtual void a(); };",
        "struct C { virtual void a(); virtual void b(); };",
        "C::b added virtual-added: binary?",
    ),
    (
        "struct C { virtual void a(); };",
        "struct C { virtual void a(); virtual void b() = 0; };",
        "C::b added pure-virtual-added: source binary",
    ),
    (
        "struct C { virtual void a() {} virtual void b(); };",
        "struct C { virtual void b(); };",
        "C::a removed virtual-removed: source binary",
    ),
    (
        "struct C { virtual void a(int); };",
        "struct C { virtual void a(int, int = 0); };",
        "C::a changed parameter-added: source binary",
    ),
    (
        "struct C { void f() {} };",
        "struct D { void f() {} }; using C = D;",
        "C changed declaration: binary?; D added:; D::f added (D):",
    ),
    (
        "struct C { struct In { void f(); }; enum E { a }; };",
        "",
        "C removed: source; C::E removed (C): source; C::In removed (C): source; "
        "C::In::f removed (C): source binary; C::a removed (C): source",
    ),
    (
        "struct C {}; void f(C *); inline void g(C) {}",
        "struct D {}; using C = D; void f(D *); inline void g(D) {}",
        "C changed declaration: binary?; D added (C):; f changed parameter: binary; g changed parameter:",
    ),
    # What callers reach, and what clang says of their code
    (
        D("void f(int);") + "using detail::f;",
        D("void f();") + "using detail::f;",
        "f changed parameter-removed: source binary",
    ),
    (
        D("constexpr int n = 1;") + "using detail::n;",
        D("constexpr int n = 2;") + "using detail::n;",
        "n changed value: binary",
    ),
    (
        D("struct A { int a; };") + "using C = detail::A;",
        D("struct A { long a; };") + "using C = detail::A;",
        "C changed field size: source binary",
    ),
    (
        D("struct A { int a; };") + "detail::A f();",
        D("struct A { int a, b; };") + "detail::A f();",
        "f changed instance-size: binary",
    ),
    (
        D("struct F { void operator()(int) const; };") + "constexpr detail::F f{};",
        D("struct F { void operator()() const; };") + "constexpr detail::F f{};",
        "f changed call-fails: source",
    ),
    (
        D("struct A { virtual void a(); };") + "struct C : detail::A {};",
        D("struct A { virtual void b(); virtual void a(); };") + "struct C : detail::A {};",
        "C changed virtual-order: binary",
    ),
    (
        D("struct A { virtual void a(); };") + "struct C : detail::A {};",
        D("struct A { virtual void a(); virtual void b(); };") + "struct C : detail::A {};",
        "C changed virtual-order: binary?",
    ),
    (
        "class C { virtual void a(); virtual void b(); };",
        "class C { virtual void b(); virtual void a(); };",
        "C changed virtual-order: binary",
    ),
    (
        "class C { virtual void a(int) = 0; };",
        "class C { virtual void a(long) = 0; };",
        "C changed override-fails: source",
    ),
    (
        "class C { virtual void a(); };",
        "class C { virtual void a() = 0; };",
        "C changed subclass-fails: source",
    ),
    (
        "struct C { int a; };",
        D("struct A { int a; };") + "struct C : detail::A {};",
        "C changed initializer-fails: source?",
    ),
    (
        "struct C { template <class T> T *as() const; template <int N> int as() const; };",
        "struct C { template <class T> T *as() const &; template <int N> int as() const &; "
        "template <class T> T *as() &&; };",
        "C::as changed now:; C::as changed now:; C::as added:",
    ),
    (
        D("struct A { void f(int); };") + "struct C : private detail::A { using A::f; };",
        D("struct A { void f(); };") + "struct C : private detail::A { using A::f; };",
        "C changed call-fails: source",
    ),
    (
        D("void f(int);") + "using namespace detail;",
        D("void f();") + "using namespace detail;",
        "f changed call-fails: source?",
    ),
    (
        "inline void f(int) {}",
        D("struct F { void operator()(int) const {} };") + "constexpr detail::F f{};",
        "f changed kind: source?",
    ),
    (
        "constexpr auto f = [](int) {};",
        "constexpr auto f = [](int, int) {};",
        "f changed declaration: source?",
    ),
    (
        "struct C { operator bool() const; };",
        "struct C { explicit operator bool() const; };",
        "C::operator bool changed now: source",
    ),
    ("struct C { C(const C &); };", "struct C { explicit C(const C &); };", "C::C changed now: source"),
    (
        "struct C { using I = int; };",
        T + "struct A { using I = T; }; using C = A<int>;",
        "C changed declaration: binary?; A added:; A::I added (A):",
    ),
    (
        T + "void f(T);",
        T + "void f(T); template <> void f<int>(int) = delete;",
        "f changed call-fails: source",
    ),
    (
        "constexpr long double x = 1.00000000000000001L;",
        "constexpr long double x = 1.00000000000000002L;",
        "x changed value: binary?",
    ),
    (
        "#define X 1.00000000000000001L",
        "#define X 1.00000000000000002L",
        "X changed declaration: source binary?",
    ),
    (
        "#define X ((__int128)1 << 70)",
        "#define X ((__int128)1 << 71)",
        "X changed declaration: source binary?",
    ),
    (
        "struct M { M(M &&); }; inline void f(M &&, M &&, const M &) {}",
        "struct M { M(M &&); }; inline void f(M &&, M &&, M) {}",
        "f changed parameter call-fails: source",
    ),
    ("void f(float);", "void f(float); void f(double) = delete;", "f changed call-fails: source"),
    ("struct C { int a; };", "struct C { C(); int a; };", "C changed initializer-fails: source; C::C added:"),
    (
        "struct C { C(const C &); };",
        "struct C { C(const C &); C &operator=(const C &) = default; C &operator=(C &&) = delete; };",
        "C changed no-move-assign: source; C::operator= added:",
    ),
    (
        "struct A { A(A &&); }; class C { A a; };",
        "struct A { A(A &&); }; class C { const A a; };",
        "C changed no-move: source",
    ),
    (
        "struct A { A &operator=(A &&); }; class C { A a; };",
        "struct A { A &operator=(A &&); }; class C { const A a; };",
        "C changed no-move-assign: source",
    ),
    (
        "struct C { int a; };",
        T + "struct A { T a; }; using C = A<float>;",
        "C changed declaration use-fails: source binary; A added:",
    ),
    ("constexpr int f() { return 1; }", "consteval int f() { return 1; }", "f changed now: source"),
    (
        "inline namespace v1 { struct A {}; } void f(A);",
        "inline namespace v2 { struct A {}; } void f(A);",
        "f changed type-namespace: binary",
    ),
    (
        "constexpr __int128 n = (__int128)1 << 70;",
        "constexpr __int128 n = (__int128)1 << 71;",
        "n changed value: binary?",
    ),
    (
        "enum E : __int128 { a = (__int128)1 << 70 };",
        "enum E : __int128 { a = (__int128)1 << 71 };",
        "a changed value: binary?",
    ),
    # Templates
    (
        T + "class C { T a; };" + INSTANCE,
        T + "class C { T a, b; };" + INSTANCE,
        "C changed private-fields instance-size: binary",
    ),
    (T + "class C { T a; };" + INSTANCE, T + "class C { T a; };", "C changed instance-removed: binary?"),
    (
        T + "struct C { void f(T); };" + INSTANCE,
        T + "struct C { void f(T, int = 0); };" + INSTANCE,
        "C::f changed parameter-added: binary",
    ),
    (T + "struct C {};", "template <class T, int N = 1> struct C {};", "C changed template-added:"),
    (T + "struct C {};", "template <class T, int N> struct C {};", "C changed template-added: source"),
    (
        T + "struct C { C &f(); };",
        "template <class P = int, class T = int> struct C { C &f(); };",
        "C changed template-added default-added: source",
    ),
    ("template <class T, int N> struct C {};", T + "struct C {};", "C changed template-removed: source"),
    (
        "template <int N> struct C {};",
        "template <class N> struct C {};",
        "C changed template-parameter: source",
    ),
    (
        "template <int N = 1> struct C {};",
        "template <int N> struct C {};",
        "C changed default-removed: source",
    ),
    (
        "template <class T, class U> T f(U);",
        "template <class U, class T> T f(U);",
        "f changed template-reordered: source",
    ),
    ("struct C {};", T + "struct C {};", "C changed now-template: source"),
    (T + "struct C {};", "struct C {};", "C changed now-plain: source"),
    (T + "void f(T);", T + "requires (sizeof(T) > 1) void f(T);", "f changed constraint: source?"),
    (T + "requires (sizeof(T) > 1) void f(T);", T + "void f(T);", "f changed constraint-removed:"),
    (
        T + "struct C {}; template <> struct C<int> { void f(); };",
        T + "struct C {};",
        "C removed: source?; C::f removed (C): source binary",
    ),
    # Values and aliases
    ("enum E { a };", "enum class E { a };", "E changed now: source; a removed: source; E::a added:"),
    (
        "namespace a { void f(); }",
        "namespace a { namespace v2 { void f(); } using namespace v2; }",
        "a::f changed inherited: binary; a::v2::f added:",
    ),
    (
        "namespace a { inline void f() {} }",
        "namespace b { inline void f() {} } namespace a = b;",
        "a added:; b::f added:",
    ),
    (
        "inline void f(const char *) {}",
        "inline void f(const std::string &) {}",
        "f changed parameter: source?",
    ),
    ("enum class E { a, b };", "enum class E { a, c, b };", "E::b changed value: binary; E::c added:"),
    ("enum class E : char { a };", "enum class E { a };", "E changed size: binary"),
    ("constexpr int n = 1, m = n + 1;", "constexpr int n = 2, m = n + 1;", "n changed value: binary"),
    ("constexpr int n = far::a;", "constexpr int n = far::b;", "n changed value: binary?"),
    ("using I = int; void f(I);", "using I = long; void f(I);", "I changed declaration: source binary"),
    (
        "namespace detail { using I = int; } void f(detail::I);",
        "namespace detail { using I = char *; } void f(detail::I);",
        "f changed same-spelling: source binary",
    ),
]

UNCHANGED = [
    ("namespace k { struct S { int x; }; }", "namespace k { struct K_EXPORT S { int x; }; }"),
    ("namespace k { struct S {}; }", "namespace k { struct K_EXPORT S {}; }"),
    ("struct B {}; struct S : B { void f(); };", "struct B {}; struct K_EXPORT S : B { void f(); };"),
    ("namespace detail { struct A { int a; }; } class C : public detail::A { long a; };",) * 2,
    ("int f(int a); int f(float a);", "int f(float b); int f(const int b);"),
    ("void f(std::string);", "using std::string; void f(std::basic_string<char>);"),
    ("void f(std::int32_t, int a[]);", "void f(int, int *a);"),
    ("struct C { virtual ~C() {} };", "struct C { virtual ~C() noexcept = default; };"),
    ("struct O {}; void f(O o = O());", "struct O {}; void f(O o = {});"),
    (T + "static inline void f(T) {}", T + "inline void f(T) {}"),
    ("void f(va_list);", "void f(std::va_list);"),
    ("void f(int *p = 0);", "void f(int *p = nullptr);"),
    ("class C { void a(); int x; public: void f(); };", "class C { void b(); float y; public: void f(); };"),
    ("class C { public: void f(); };", "struct C { void f(); };"),
    ("struct C { int f() { return 1; } };", "struct C { int f(); }; inline int C::f() { return 2; }"),
    ("struct C { struct In { int a; }; };", "struct C { struct In; }; struct C::In { int a; };"),
    ("struct C { C() = default; ~C() = default; };", "struct C {};"),
    (
        "struct C { C(); void f() {} int a; };",
        "namespace detail { struct A { void f() {} int a; }; } struct C : detail::A { C(); };",
    ),
    (
        "namespace k { inline void f() {} }",
        "namespace k { namespace detail { inline void f() {} } using detail::f; }",
    ),
    (
        "template <class T, int N> struct C { std::array<T, N> f(C); static const int n = N; };",
        "template <typename U, int M> struct C { std::array<U, M> f(C); static const int n = M; };",
    ),
    ("template <class T, class U> void f(T, U);", "template <class U, class T> void f(U, T);"),
    (
        T + "struct C; " + T + "struct C<T *> { T f(); };",
        T + "struct C; template <class U> struct C<U *> { U f(); };",
    ),
    (T + "constexpr bool big = sizeof(T) > 4;", "template <class U> constexpr bool big = sizeof(U) > 4;"),
    (T + "using V = std::vector<T>;", "template <class U> using V = std::vector<U>;"),
    (
        "namespace detail { int f(); } namespace impl { int g(); } namespace { int h(); }",
        "namespace internal { int i(); }",
    ),
    ("/// @cond\nint f();\n/// @endcond", ""),
    ("class Other; void f(Other *);", "void f(class Other *);"),
    ("struct C { void f(int) = delete; };", "struct C {};"),
]


def summary(change):
    leader = f" ({change.follows})" if change.follows else ""
    details = "".join(f" {detail.what}" for detail in change.details)
    breaks = "".join(f" {side}" for side in change.breaks) + "?" * (change.breaking is None)
    return f"{change.name} {change.change}{details}{leader}:{breaks}"


@pytest.mark.parametrize(("old", "new", "expected"), CHANGED)
def test_a_change_says_what_differs_and_who_breaks(compare_cpp, old, new, expected):
    found = compare_cpp(old, new)
    assert sorted(map(summary, found)) == sorted(expected.split("; "))
    for language in ("en", "zh"):
        assert all(Words(language=language).detail(d) for change in found for d in change.details)


@pytest.mark.parametrize(("old", "new"), UNCHANGED)
def test_another_spelling_is_no_change(compare_cpp, old, new):
    assert [
        summary(c) for c in compare_cpp(old, new) if not c.symbol.declaration.startswith("using std")
    ] == []


def test_every_sentence_has_a_case():
    sentences = tomllib.loads((TEMPLATES / "phrases" / "cpp.toml").read_text("utf-8"))["en"]
    tested = {word.rstrip(":;") for *_, expected in CHANGED for word in expected.split()}
    assert {key.removeprefix("detail_") for key in sentences} - tested == set()


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        (
            "struct p { float lo, hi; float mid() const; }; enum m { A, B }; class C {};",
            ["C added:", "p::mid added:"],
        ),
        (
            "struct p { float hi, lo; p(); }; enum m { A, B };",
            ["p changed fields-moved: binary", "p::p added:"],
        ),
    ],
)
def test_a_c_struct_that_becomes_cpp_is_still_there(compare_cpp, new, expected):
    old = "struct p { float lo, hi; }; enum m { A, B };"
    assert sorted(map(summary, compare_cpp({"k.h": old}, {"k.h": new}))) == expected


@pytest.mark.parametrize(
    ("old", "new", "detail"),
    [
        ("S{0} a, int n", "S{0} a, int n, int m", "parameter-added"),
        ("S{0} a", "const S{0} &a", "parameter"),
        ("S{1}, S{2}, int", "S{1}, S{2}, long", "parameter"),
    ],
)
def test_each_of_many_changed_overloads_finds_its_own_successor(compare_cpp, old, new, detail):
    types = "".join(f"struct S{n} {{}};" for n in range(200))
    overloads = ([f"int f({side.format(n, n % 15, n // 15)});" for n in range(200)] for side in (old, new))
    found = compare_cpp(types + "\n".join(next(overloads)), types + "\n".join(reversed(next(overloads))))
    assert [[each.what for each in change.details] for change in found] == [[detail]] * 200
    assert all(change.old.line + change.new.line == 201 for change in found)


@pytest.mark.parametrize("markup", ["text", "markdown", "rst"])
def test_a_name_from_the_global_scope_is_shown_whole(compare_cpp, markup):
    header = "namespace k {{ enum m {{ a }}; void f(m mode{}); }}".format
    [change] = compare_cpp(header(""), header(" = ::k::a"))
    assert Words(markup).detail(change.details[0]).replace("`", "") == "mode now defaults to ::k::a."


def test_a_struct_that_a_member_alias_names_is_still_shown(compare_cpp):
    new = "namespace k { struct P { int a; }; struct I { using params = P; void g(); }; void f(P); }"
    assert followers_by_leader(
        compare_cpp("namespace k { void h(); }", "namespace k { void h(); }" + new)
    ) == {"k::f": ["k::P"]}
