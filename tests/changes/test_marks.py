"""Experimental API, deprecations that depend on the configuration, and `extern "C"`."""

import pytest

from apidoc.changes.compare import smallest_bump

PROFILES = {"beta": ("K_NEW",), "gpu": ("K_GPU",)}


@pytest.mark.parametrize(
    ("text", "is_experimental"),
    [
        ("/** Tunes. @experimental */ int k({});", True),
        ("K_EXPERIMENTAL int k({});", True),
        ("#define K_BETA\nK_BETA int k({});", True),
        ("#ifndef K_NO_EXPERIMENTAL\nint k({});\n#endif", True),
        ("#define K_UNSTABLE 1\n#if 0\n#elif defined(K_UNSTABLE)\nint k({});\n#endif", True),
        ("#ifdef K_NO_EXPERIMENTAL\n#else\nint k({});\n#endif", True),
        ("#ifdef K_NEW\nint k({});\n#endif", True),
        ("struct k {{ int a;\n#ifdef K_NEW\n{} b;\n#endif\n}};", True),
        ("/** @experimental */ enum k {{ K_A = sizeof({}) }};", True),
        ("/** @experimental */ typedef {} k;\n/** @experimental */ int k_f(k);", True),
        ("/** @experimental */ typedef {} k;\nint k_f(k);", False),
        ("/** @experimental */ typedef {} k;\nstruct k_s {{ k a; }};", False),
        ("#ifdef K_EXPERIMENTAL\n#else\nint k({});\n#endif", False),
        ("#ifndef K_EXPERIMENTAL_H\n#define K_EXPERIMENTAL_H\nint k({});\n#endif", False),
        ("#ifndef K_HAVE_BETA\nint k({});\n#endif", False),
        ("#if defined K_NEW || defined K_GPU\nint k({});\n#endif", False),
        ("K_NOT_EXPERIMENTAL int k({});", False),
        ("/** Plots experimental data. */ int k({} beta);", False),
    ],
)
def test_experimental_api_asks_for_no_major_version(changes, text, is_experimental):
    (change,) = found = changes(text.format("int"), text.format("long"), profiles=PROFILES)
    assert (change.breaking, change.experimental) == (True, is_experimental)
    assert smallest_bump(found) == ("minor" if is_experimental else "major")


def test_the_old_release_decides_what_was_promised(changes):
    stable, marked = "int k(int);", "K_EXPERIMENTAL int k(long);"
    assert [changes(*sides)[0].experimental for sides in ((stable, marked), (marked, stable))] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("test", "is_deprecated", "macros"),
    [
        ("ifdef OTHER", False, "OTHER"),
        ("if defined(SDK) && SDK_VERSION > 9", False, "SDK, SDK_VERSION"),
        ("ifdef K_WARN_DEPRECATED", True, "K_WARN_DEPRECATED"),
        ("ifdef _MSC_VER", True, "_MSC_VER"),
        ("ifndef OTHER", True, ""),
    ],
)
def test_a_deprecation_macro_that_is_empty_here(parse, test, is_deprecated, macros):
    api = parse(
        f"#{test}\n#define K_MARK __attribute__((deprecated))\n#else\n#define K_MARK\n#endif\n"
        "#define K_DEPRECATED(why) K_MARK\n"
        'K_DEPRECATED("Too slow.") int k(void);'
    )
    (function,) = api.functions
    assert (function.deprecated, function.deprecated_if) == (is_deprecated, macros)
    assert function.advice == ("Too slow." if is_deprecated else "")
    assert any(f"k is deprecated only under {macros}" in d.message for d in api.diagnostics) != is_deprecated


MACROS = """
#ifdef __cplusplus
#define K_C extern "C"
#define K_BEGIN extern "C" {
#define K_END }
#else
#define K_C
#define K_BEGIN
#define K_END
#endif
#define K_API K_C
"""


@pytest.mark.parametrize(
    ("files", "is_inside"),
    [
        (MACROS + "K_BEGIN struct s { int a; }; int k(void); K_END", True),
        (MACROS + "K_BEGIN int j(void); K_END int k(void);", False),
        (MACROS + "K_API int k(void);", True),
        (MACROS + "K_API int j(void); int k(void);", False),
        ("SDK_BEGIN_DECLS\nint k(void);\nSDK_END_DECLS", True),
        ("SDK_BEGIN_DECLS\nint j(void);\nSDK_END_DECLS\nint k(void);", False),
        ("SDK_EXTERN_C int k(void);", True),
        (MACROS + "K_BEGIN\n#if 0\nstruct s { int a; };\n#endif\nint k(void); K_END", True),
        (
            {
                "a.h": MACROS + 'K_BEGIN\n#include "b.h"\nK_END',
                "b.h": '#include "c.h"',
                "c.h": "int k(void);",
            },
            True,
        ),
        ({"a.h": MACROS + '#include "b.h"\nK_BEGIN K_END', "b.h": "int k(void);"}, False),
    ],
)
def test_what_a_cplusplus_compiler_finds_inside_extern_c(parse, files, is_inside):
    assert {function.name: function.c_linkage for function in parse(files).functions}["k"] == is_inside
