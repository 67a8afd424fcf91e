"""The target is gcc with glibc, and apidoc's standard headers say what the real ones do."""

import math
import platform
import re
import subprocess

import pytest

from apidoc.headers import standard_headers

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"), reason="gcc must have apidoc's target"
)
INTEGERS = [
    f"{sign} {size}"
    for sign in ("signed", "unsigned")
    for size in ("char", "short", "int", "long", "long long")
]
ARITHMETIC = ["_Bool", "char", *INTEGERS, "float", "double", "long double"]
TYPE_NUMBER = (
    "_Generic({}, " + ", ".join(f"{name}: {n}" for n, name in enumerate(ARITHMETIC)) + ", default: -1)"
)
NO_VALUES = {
    "static_assert",
    "complex",
    "alignas",
    "alignof",
    "bool",
    "noreturn",
    "NULL",
    "__aligned_u64",
    "__GLIBC_MINOR__",
}


def disagreements(parse, prelude, expressions):
    """The expressions that gcc evaluates otherwise than apidoc does."""
    api = parse(prelude + "".join(f"#define K_{n} ({text})\n" for n, text in enumerate(expressions)))
    assert (api.unreadable, api.diagnostics) == ((), ())
    values = {symbol.name: symbol.value for symbol in api.symbols}
    checks = "".join(
        f'_Static_assert({_equals(text, values[f"K_{n}"])}, "{n}");\n' for n, text in enumerate(expressions)
    )
    gcc = subprocess.run(
        ["gcc", "-std=gnu17", "-w", "-fsyntax-only", "-xc", "-"],
        input=prelude + checks,
        capture_output=True,
        text=True,
    )
    return [line for line in gcc.stderr.splitlines() if "error" in line]


def _equals(expression, value):
    if isinstance(value, float):
        return (
            f"__builtin_isnan({expression})"
            if math.isnan(value)
            else f"(double)({expression}) == {min(value, 1e999)!r}".replace("== inf", "== 1e999")
        )
    return (
        f"(__int128)({expression}) == {value + 1} - (__int128)1"
        if value < 0
        else f"({expression}) == {value}ull"
    )


@pytest.mark.parametrize("name", standard_headers.texts())
def test_a_standard_header_agrees_with_the_real_one(parse, name):
    text = standard_headers.texts()[name]
    expressions = ["1"]
    for typedef in re.findall(r"^typedef (?!struct \w).* (\w+);", text, re.MULTILINE):
        expressions += [f"sizeof({typedef})", f"_Alignof({typedef})", TYPE_NUMBER.format(f"*({typedef} *)0")]
    for macro, call in re.findall(r"^#define (\w+)(\(value\))? ", text, re.MULTILINE):
        use = f"{macro}(1)" if call else f"sizeof({macro})" if macro.startswith("PRI") else macro
        expressions += [] if macro in NO_VALUES else [use, TYPE_NUMBER.format(use)]
    real_name = {"types.h": "sys/types.h", "linux-types.h": "linux/types.h"}.get(name, name)
    assert disagreements(parse, f"#include <{real_name}>\n", expressions) == []


def test_the_compiler_is_gcc_with_glibc(parse):
    tests = [
        "__GNUC__ >= 12",
        "defined __clang__",
        "defined __llvm__",
        "defined __LITTLE_ENDIAN__",
        "__STDC_VERSION__ == 201710L",
        "defined __linux__",
        "__GLIBC_PREREQ(2, 28)",
        "BYTE_ORDER == BIG_ENDIAN",
        "defined __STDC_IEC_559__",
    ]
    prelude = "#include <stdlib.h>\n" + "".join(
        f"#if {test}\n#define _T{n} 1\n#else\n#define _T{n} 0\n#endif\n" for n, test in enumerate(tests)
    )
    sizes = [f"sizeof({name})" for name in ("_Float32", "_Float32x", "_Float64x", "_Float128", "__float80")]
    assert disagreements(parse, prelude, [*(f"_T{n}" for n in range(len(tests))), *sizes]) == []


def test_an_attribute_that_only_gcc_takes_is_no_error(parse):
    api = parse(
        "void k_free(void *p);\n#if __GNUC__ >= 11\n"
        "__attribute__((malloc(k_free, 1), access(read_only, 1)))\n#endif\nvoid *k_copy(const char *s);"
    )
    assert ([function.name for function in api.functions], api.unreadable) == (["k_free", "k_copy"], ())


@pytest.mark.parametrize(
    ("define", "sizes"), [("_WIN32", [4, 4, 8]), ("__APPLE__", [8, 4, 8]), ("K", [8, 8, 8])]
)
def test_a_define_selects_its_platform(parse, define, sizes):
    text = "#include <stdint.h>\n#define K_A sizeof(long)\n"
    text += "#define K_B sizeof(int_fast32_t)\n#define K_C sizeof(INT64_C(1))"
    assert [symbol.value for symbol in parse(text, defines=(define,)).symbols] == sizes
