"""C++ through the commands, on real repositories."""

import pytest

HEADER = "include/k.hpp"


def released(repo, *texts):
    for number, text in enumerate(texts, 1):
        repo.commit({HEADER: text}, tag=f"v{number}.0.0")
    return repo


@pytest.mark.parametrize(
    ("old", "new", "names"),
    [
        ("void f(int $ @ a);", "void f(long $ @ a);", ["k::C::f"]),
        ("void f(int a);", "void f(int $ @ a);", ["k::C::f"]),
        (
            "",
            "template <class T> struct In<T> : @ { void g(); private: void p(); };",
            ["k::C::In", "k::C::In::g"],
        ),
        ("#if K_GPU\nvoid f(int);\n#endif", "#if K_GPU\nvoid f(long);\nprivate: int p;\n#endif", ["k::C::f"]),
        (
            "enum E { a,\n#if K_GPU\nb,\n#endif\n};",
            "enum E { a,\n#if K_GPU\nc,\n#endif\n};",
            ["k::C::E", "k::C::b", "k::C::c"],
        ),
        ("private: @ public: void f();", "private: @ public: void g();", ["k::C"]),
        ("K_PROPERTY(int, a);", "K_PROPERTY(int, b);", [None]),
        ("void f(int $ @ a);", "void f(int $ @ a); // the same", []),
        ("private: void f(int $ @ a);", "private: void f(long $ @ a);", []),
        ("void f() {\n#if K_GPU\nrun(1);\n#endif\n}", "void f() {\n#if K_GPU\nrun(2);\n#endif\n}", []),
    ],
)
def test_what_cannot_be_read_is_not_compared_and_stops_nothing_else(repo, old, new, names):
    around = "namespace k {{ struct C {{\nvoid before({});\n{}\n}}; void after({}); }}".format
    diff = released(repo, around("", old, ""), around("int", new, "int")).json("diff", "v1.0.0", "v2.0.0")
    assert sorted((entry["name"] for entry in diff["not_compared"]), key=str) == names
    assert [change["name"] for change in diff["changes"]] == ["k::C::before", "k::after"]


def test_a_profile_reads_what_is_behind_a_macro(repo):
    repo.write({"apidoc.toml": '[headers.profiles]\ngpu = ["K_GPU"]\n'})
    text = "namespace k {{\n#ifdef K_GPU\nvoid f({});\n#endif\n}}".format
    diff = released(repo, text("int"), text("char *")).json("diff", "v1.0.0", "v2.0.0")
    assert ([(c["name"], c["profiles"]) for c in diff["changes"]], diff["not_compared"]) == (
        [("k::f", ["gpu"])],
        [],
    )


def test_json_tells_overloads_apart(repo):
    released(
        repo,
        "namespace k { struct T { int f(int); int f(float) const; }; }",
        "namespace k { struct T { int f(int); }; }",
    )
    diff = repo.json("diff", "v1.0.0", "v2.0.0")
    (change,) = diff["changes"]
    wanted = {"name": "k::T::f", "kind": "method", "language": "c++", "signature": "(float) const"}
    assert (wanted.items() <= change.items(), change["breaks"], diff["bump"]) == (
        True,
        ["source", "binary"],
        "major",
    )


def test_an_earlier_signature_does_not_live_on_beside_an_overload_that_is_not_read(repo):
    skipped = "\n#ifdef K_BETA\nvoid f(char *s);\n#endif\n"
    texts = (
        "void f(int a);",
        "void f(int a, int b);",
        "void f(int a, int b); void f(int a, char *s, int n);",
    )
    released(repo, *(f"namespace k {{ {text}{skipped}}}" for text in texts))
    lives = [
        (s["signature"], s["added"], s["changed"], s["removed"]) for s in repo.json("history")["symbols"]
    ]
    assert lives[1:] == [("(int, int)", "v1.0.0", ["v2.0.0"], None)]
    assert (lives[0][0], lives[0][2:]) == ("(int, char *, int)", ([], None))


def test_history_follows_an_overload_through_changes_of_its_signature(repo):
    released(
        repo,
        "template <class T> void f(T a); void f(char *s, int n); class C { void g(); };",
        "template <class U> void f(U a); void f(char *s, long n); class C { public: void g(); };",
        "template <class U> void f(U a); class C { public: void g(); };",
    )
    lives = [(s["name"], s["added"], s["changed"], s["removed"]) for s in repo.json("history")["symbols"]]
    assert sorted(lives, key=str) == [
        ("C", "v1.0.0", [], None),
        ("C::g", "v2.0.0", [], None),
        ("f", "v1.0.0", ["v2.0.0"], "v3.0.0"),
        ("f", "v1.0.0", [], None),
    ]
