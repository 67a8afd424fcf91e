"""Makes clang act as the compiler that callers use: by default, gcc 14 on x86-64 Linux.

`__GNUC__` is 14 and `__clang__` is undefined, though tests such as `__has_attribute` get clang's answers.
"""

from collections.abc import Sequence

_LINUX, _WINDOWS, _APPLE = "x86_64-unknown-linux-gnu", "x86_64-pc-windows-gnu", "x86_64-apple-darwin"
_SELECTED_BY = {"_WIN32": _WINDOWS, "_WIN64": _WINDOWS, "__APPLE__": _APPLE}
_ONLY_CLANG_DEFINES = (
    *("__clang__", "__clang_major__", "__clang_minor__", "__clang_patchlevel__", "__clang_version__"),
    *("__llvm__", "__LITTLE_ENDIAN__"),
)
_ONLY_GCC_DEFINES = ("__STDC_IEC_559__=1", "__FLOAT_WORD_ORDER__=__ORDER_LITTLE_ENDIAN__")
_ONLY_GCC_TYPES = {
    "_Float32": "float",
    "_Float32x": "double",
    "_Float64": "double",
    "_Float64x": "long double",
    "_Float128": "__float128",
    "__float80": "long double",
}


def target_arguments(defines: Sequence[str]) -> list[str]:
    """Return clang's arguments for the platform that the user's defines select, and then those defines."""
    names = (define.partition("=")[0] for define in defines)
    triple = next((_SELECTED_BY[name] for name in names if name in _SELECTED_BY), _LINUX)
    arguments = ["-target", triple]
    if triple != _APPLE:  # whose own compiler is clang
        arguments += ["-fgnuc-version=14.2.0", *(f"-U{name}" for name in _ONLY_CLANG_DEFINES)]
        arguments += (f"-D{define}" for define in _ONLY_GCC_DEFINES)
        arguments += (f"-D{name}={spelling}" for name, spelling in _ONLY_GCC_TYPES.items())
    return [*arguments, *(f"-D{define}" for define in defines)]
