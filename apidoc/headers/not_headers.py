"""Tells from its text that a file is no C or C++ header, whatever its name.

Such a file is Fortran, or a piece of a function's body. The headers that it includes are still read.
"""

import re

from apidoc.headers.source import Source

_ONLY_IN_A_BODY = re.compile(
    r"""\s*+ (?: (?:for|while|if|switch) \s*+ \( | do \s*+ \{ | return\b
              | \w++ (?> \[ [^\]]*+ \] | (?:\.|->) \w++ )*+ \s*+ [-+*/|&^]?= [^;]*+ ;  # an assignment
    )""",
    re.VERBOSE,
)
_FORTRAN_COMMENT = re.compile(r"!.*|^[Cc*] .*", re.MULTILINE)
_FORTRAN_STATEMENT = re.compile(
    r"^[ \t]*+(?:integer|real|logical|parameter|interface|module|subroutine)\b", re.IGNORECASE | re.MULTILINE
)


def fortran_code(source: Source) -> str | None:
    """Return the text without its Fortran comments, if it has Fortran's statements and none of C's."""
    if source.statements[1:] and not source.active.lstrip().startswith(("!", "C ", "c ")):
        return None
    code = _FORTRAN_COMMENT.sub("", source.active) if source.statements else ""  # with none, it is blank
    return code if ";" not in code and _FORTRAN_STATEMENT.search(code) else None


def statement_of_a_body(source: Source) -> int | None:
    """Return the offset of a statement that only a function can hold, in a file that nothing guards."""
    if source.guards or any((d.name, d.rest) == ("pragma", "once") for d in source.directives):
        return None
    inner = (s for s in source.statements if _ONLY_IN_A_BODY.match(source.active, s.start, s.end))
    return next(map(source.first_word, inner), None)
