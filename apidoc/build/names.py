"""This module says what the name of a path tells about it."""

import re

CPLUSPLUS_SUFFIXES = (".hpp", ".hh", ".hxx", ".cuh")
_CPLUSPLUS_HEADER = re.compile(r"\.(?:hpp|hh|hxx|cuh)(?:\.\w+){0,2}$")


def is_cplusplus_header(path: str) -> bool:
    """Tell whether the file is named as a C++ header, or as the template of one."""
    return bool(_CPLUSPLUS_HEADER.search(path))
