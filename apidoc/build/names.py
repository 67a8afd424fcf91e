"""This module says what the name of a path tells about it."""

import re

MAKEFILES = ("GNUmakefile", "makefile", "Makefile", "Makefile.in")
SOURCE_SUFFIXES = (".c", ".cc", ".cpp", ".cxx")
CPLUSPLUS_SUFFIXES = (".hpp", ".hh", ".hxx", ".cuh")
HEADER_SUFFIXES = (".h", *CPLUSPLUS_SUFFIXES)
TEMPLATE_SUFFIXES = (".in", ".cmake", ".cmakein", ".cmake.in", ".meson", ".prebuilt", ".generic", ".dist")
"""The endings of a header's template, or of a copy that is configured already. The first is preferred."""

_TEMPLATE = re.compile(
    rf"(.*(?:{'|'.join(map(re.escape, HEADER_SUFFIXES))}))(?:{'|'.join(map(re.escape, TEMPLATE_SUFFIXES))})"
)
_FOREIGN_FOLDERS = r"""
      \.[^/]*                                                                 # .github
    | (?:[^/]*[_-])? (?:g?tests?|testing|testsuite|unittests?) (?:[_-][^/]*)? # unit_tests, test-data
    | examples? | samples? | demos? | bench[^/]* | fuzz[^/]* | docs?
    | (?:third|3rd)[_-]?party | vendor(?:ed)? | externals? | extern | deps | dependencies
    | subprojects | submodules | node_modules | [^/]*\.(?:xc)?framework          # a built copy for Xcode
"""
_SIDE_FOLDERS = r"""
      ext | contrib | tools? | utils? | clients? | programs? | apps? | bindings | python | mocks? | stubs?
    | compat | build | cmake | packages | scripts | projects
"""
_PORT_FOLDERS = "win32 | msvc | android | amiga | os2 | os400 | vms | symbian"
PORT = re.compile(rf"(?:^|/)(?:{_PORT_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
FOREIGN = re.compile(rf"(?:^|/)(?:{_FOREIGN_FOLDERS})/", re.IGNORECASE | re.VERBOSE)
"""Matches a path among tests, examples, documents or vendored code. Build files there are not read."""
NOT_THE_LIBRARY = re.compile(
    rf"(?:^|/)(?:{_FOREIGN_FOLDERS}|{_SIDE_FOLDERS}|{_PORT_FOLDERS})/", re.IGNORECASE | re.VERBOSE
)
"""Also matches a path among tools and ports. A header there is public only if the build installs it."""


def generated_name(path: str) -> str:
    """Give the header that a template becomes, and any other path as it is."""
    template = path.endswith(TEMPLATE_SUFFIXES) and _TEMPLATE.fullmatch(path)
    return template[1] if template else path


def file_name(path: str) -> str:
    """Give the name under which a header or its template is included, without its folder."""
    return generated_name(path).rpartition("/")[2]


def is_header(path: str) -> bool:
    """Tell whether the file is named as a header, or as the template of one."""
    return generated_name(path).endswith(HEADER_SUFFIXES)


def is_cplusplus_header(path: str) -> bool:
    """Tell whether the file is named as a C++ header, or as the template of one."""
    return generated_name(path).endswith(CPLUSPLUS_SUFFIXES)
