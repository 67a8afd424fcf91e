"""Compiles lines of a caller's code after the headers, as recovery left them. It runs in the parser process.

Clang says nothing about a use of a declaration that has an error, so a line counts as accepted only if the
constant that it ends with has a value.

Of a large library, only the headers that the lines need are compiled. If that gives an error which the whole
does not have, a header relies on others that it does not include. The headers that include it are then added,
and failing that the whole is compiled.
"""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from contextlib import closing
from itertools import accumulate

from apidoc.headers import libclang
from apidoc.headers.compilation import MAIN, PROBES
from apidoc.headers.cpp import bindings
from apidoc.headers.cpp.program import Program
from apidoc.headers.libclang import FileOffset

_NAMESPACE = "__apidoc_trial_"
_PARTS_TRIED = 2
_AS_A_CALLER = (
    *("-faccess-control", "-fno-spell-checking", "-Wno-invalid-constexpr"),
    "-Wno-c++11-narrowing",  # g++ only warns of it
)
_TOOLS = """
template <class T> using __type = T;
template <class T> using __plain = __remove_cvref(T);
template <class T> T __make();
"""


def try_lines(packed: bytes, lines: Sequence[str], headers: Collection[str]) -> tuple[bool | None, ...]:
    """Say of each line whether it compiles, or None where an error in the headers is in the way.

    `headers` are those that declare what the lines use.
    """
    program = Program.unpack(packed)
    wanted = set(headers)
    for _ in range(_PARTS_TRIED if program.headers else 0):
        left_out = program.without_code(wanted)
        answers, errors = _compiled(program.files | left_out, program.arguments, lines)
        if not (faulty := {place.file for place in errors - program.errors} - left_out.keys()):
            return answers
        wanted |= program.includers_of(faulty)
    return _compiled(program.files, program.arguments, lines)[0]


def _compiled(
    files: dict[str, bytes], arguments: list[str], lines: Sequence[str]
) -> tuple[tuple[bool | None, ...], set[FileOffset]]:
    """Return the answer for each line, and the places of the errors outside the lines."""
    texts = [f"namespace {_NAMESPACE}{number} {{ {line} }}\n".encode() for number, line in enumerate(lines)]
    starts = list(accumulate(map(len, texts), initial=len(_TOOLS)))
    files = files | {PROBES: b"".join([_TOOLS.encode(), *texts])}
    errors = set()
    answers: list[bool | None] = [None] * len(lines)
    with closing(libclang.TranslationUnit(MAIN, files, [*arguments, *_AS_A_CALLER])) as parsed:
        for cursor in parsed.cursors:
            name = libclang.name_of(cursor) if cursor.kind == bindings.Node.NAMESPACE else ""
            if name.startswith(_NAMESPACE) and any(
                map(libclang.constant_value, libclang.children(cursor)[-1:])
            ):
                answers[int(name.removeprefix(_NAMESPACE))] = True
        for place, message in bindings.errors_at_use(parsed):
            if place.file != PROBES:
                errors.add(place)
            elif (number := bisect_right(starts, place.offset) - 1) < len(lines):
                # A constructor is tried as a constexpr one, whose body clang does not skip.
                is_beside_the_point = message.startswith(("in an instantiation", "constexpr "))
                answers[number] = None if is_beside_the_point and answers[number] is not False else False
    return tuple(answers), errors
