"""The few libclang calls that apidoc makes.

They go straight to the C interface. The classes of `clang.cindex` raise on kinds that they lack, assert
on `int f();`, misread unsigned enumerators and cost several times as much per call.
"""

import ctypes
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_int, c_longlong, c_uint, c_ulong, c_void_p
from functools import cached_property
from typing import Any, NamedTuple

from apidoc.cache import libclang_file


# Plain numbers, as the members of an enum are several times slower to look up and compare.
class CursorKind:
    """The values of CXCursorKind that apidoc tests for."""

    UNEXPOSED = 1
    STRUCT = 2
    UNION = 3
    CLASS = 4
    ENUM = 5
    ENUMERATOR = 7
    FUNCTION = 8
    VARIABLE = 9
    PARAMETER = 10
    TYPEDEF = 20
    METHOD = 21
    NAMESPACE = 22
    LINKAGE = 23
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    FUNCTION_TEMPLATE = 30
    CLASS_TEMPLATE = 31
    TYPE_ALIAS = 36
    MACRO_DEFINITION = 501
    MACRO_USE = 502


class TypeKind:
    """The values of CXTypeKind that apidoc tests for."""

    VOID = 2
    BOOL = 3
    POINTER = 101
    REFERENCE = 103
    RVALUE_REFERENCE = 104
    RECORD = 105
    ENUM = 106
    TYPEDEF = 107
    FUNCTION_WITHOUT_PROTOTYPE = 110
    FUNCTION = 111
    ARRAY = 112
    OPEN_ARRAY = 114
    VARIABLE_ARRAY = 115
    ELABORATED = 119


class Cursor(Structure):
    """A CXCursor: a node of the syntax tree."""

    _fields_ = (
        ("kind", c_int),
        ("extra", c_int),
        ("node", c_void_p),
        ("first", c_void_p),
        ("unit", c_void_p),
    )


class Type(Structure):
    """A CXType."""

    _fields_ = (("kind", c_int), ("node", c_void_p), ("unit", c_void_p))


class _String(Structure):
    """A CXString."""

    _fields_ = (("data", c_char_p), ("flags", c_uint))


class _Location(Structure):
    """A CXSourceLocation."""

    _fields_ = (("first", c_void_p), ("second", c_void_p), ("position", c_uint))


class SourceRange(Structure):
    """A CXSourceRange."""

    _fields_ = (("first", c_void_p), ("second", c_void_p), ("start", c_uint), ("end", c_uint))


class _SourceRanges(Structure):
    """A CXSourceRangeList."""

    _fields_ = (("count", c_uint), ("ranges", POINTER(SourceRange)))


class _UnsavedFile(Structure):
    """A CXUnsavedFile: a file that exists only in memory."""

    _fields_ = (("name", c_char_p), ("content", c_char_p), ("length", c_ulong))


def _load() -> ctypes.CDLL:
    if (library := libclang_file()) is None:
        raise ImportError("libclang is missing. Run: pip install --force-reinstall libclang")
    # Unlike a CDLL it keeps the interpreter's lock, which saves time on each call.
    return ctypes.PyDLL(str(library))


_library = _load()
_Visitor = ctypes.CFUNCTYPE(c_int, Cursor)  # its other arguments would only be converted and dropped
_FieldVisitor = ctypes.CFUNCTYPE(c_int, Cursor, c_void_p)
_InclusionVisitor = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint, c_void_p)
_CONTINUE, _ERROR, _DEPRECATED = 1, 3, 1
_INTEGER, _FLOAT = 1, 2
_IN_A_MACRO = 1 << 31  # the positions of what macros give start here
_IN_A_BUFFER = 2  # any other CXString points straight at its text
_FLOAT_KINDS = (23, 30)  # long double and __float128
# Record the preprocessor's work, skip function bodies, keep going after a fatal error.
_PARSE_OPTIONS = 0x01 | 0x40 | 0x200


def bind(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"clang_{name}")
    function.restype = result
    # A structure needs no conversion, and the check of its type would be a sixth of the call.
    if not all(issubclass(argument, Structure) for argument in arguments):
        function.argtypes = arguments
    return function


_string_bytes = bind("getCString", c_char_p, _String)
_dispose_string = bind("disposeString", None, _String)


def bind_text(name: str, *arguments: Any) -> Any:
    function = bind(name, _String, *arguments)

    def text(*values: Any) -> str:
        string = function(*values)
        owner = string.flags
        content: bytes | None = _string_bytes(string) if owner == _IN_A_BUFFER else string.data
        if owner:
            _dispose_string(string)
        return content.decode("utf-8", "replace") if content else ""

    return text


name_of = bind_text("getCursorSpelling", Cursor)
pretty_printed = bind_text("getCursorPrettyPrinted", Cursor, c_void_p)
spelling_of = bind_text("getTypeSpelling", Type)
type_of = bind("getCursorType", Type, Cursor)
declaration_of = bind("getTypeDeclaration", Cursor, Type)
is_definition = bind("isCursorDefinition", c_uint, Cursor)
is_inline = bind("Cursor_isFunctionInlined", c_uint, Cursor)
storage_class = bind("Cursor_getStorageClass", c_int, Cursor)
typedef_target = bind("getTypedefDeclUnderlyingType", Type, Cursor)
parameter = bind("Cursor_getArgument", Cursor, Cursor, c_uint)
bit_offset = bind("Cursor_getOffsetOfField", c_longlong, Cursor)
bit_width = bind("getFieldDeclBitWidth", c_int, Cursor)
enum_base = bind("getEnumDeclIntegerType", Type, Cursor)
signed_value = bind("getEnumConstantDeclValue", c_longlong, Cursor)
unsigned_value = bind("getEnumConstantDeclUnsignedValue", ctypes.c_ulonglong, Cursor)
canonical = bind("getCanonicalType", Type, Type)
unqualified = bind("getUnqualifiedType", Type, Type)
named_type = bind("Type_getNamedType", Type, Type)
pointee = bind("getPointeeType", Type, Type)
element = bind("getArrayElementType", Type, Type)
array_length = bind("getArraySize", c_longlong, Type)
result_type = bind("getResultType", Type, Type)
parameter_count = bind("getNumArgTypes", c_int, Type)
parameter_type = bind("getArgType", Type, Type, c_uint)
is_variadic = bind("isFunctionTypeVariadic", c_uint, Type)
is_const = bind("isConstQualifiedType", c_uint, Type)
is_volatile = bind("isVolatileQualifiedType", c_uint, Type)
size_of = bind("Type_getSizeOf", c_longlong, Type)
alignment_of = bind("Type_getAlignOf", c_longlong, Type)
is_thread_local = bind("getCursorTLSKind", c_int, Cursor)
STATIC = 3
INTEGER_KINDS = range(4, 21)
_CONVENTIONS = {1: "", 10: "ms_abi", 11: "sysv_abi", 12: "vectorcall", 8: "regcall"}

_index = bind("createIndex", c_void_p, c_int, c_int)(0, 0)
_parse = bind(
    "parseTranslationUnit", c_void_p, c_void_p, c_char_p, POINTER(c_char_p), c_int, c_void_p, c_uint, c_uint
)
_dispose_unit = bind("disposeTranslationUnit", None, c_void_p)
_unit_cursor = bind("getTranslationUnitCursor", Cursor, c_void_p)
_visit_children = bind("visitChildren", c_uint, Cursor, _Visitor, c_void_p)
_visit_fields = bind("Type_visitFields", c_uint, Type, _FieldVisitor, c_void_p)
_visit_inclusions = bind("getInclusions", None, c_void_p, _InclusionVisitor, c_void_p)
_cursor_location = bind("getCursorLocation", _Location, Cursor)
_file_location = bind("getFileLocation", None, _Location, c_void_p, c_void_p, c_void_p, c_void_p)
_expansion_location = bind("getExpansionLocation", None, _Location, c_void_p, c_void_p, c_void_p, c_void_p)
_file_name = bind_text("getFileName", c_void_p)
_skipped_ranges = bind("getAllSkippedRanges", POINTER(_SourceRanges), c_void_p)
_dispose_ranges = bind("disposeSourceRangeList", None, POINTER(_SourceRanges))
range_start = bind("getRangeStart", _Location, SourceRange)
range_end = bind("getRangeEnd", _Location, SourceRange)
_diagnostic_count = bind("getNumDiagnostics", c_uint, c_void_p)
_diagnostic = bind("getDiagnostic", c_void_p, c_void_p, c_uint)
_severity = bind("getDiagnosticSeverity", c_int, c_void_p)
diagnostic_location = bind("getDiagnosticLocation", _Location, c_void_p)
diagnostic_text = bind_text("getDiagnosticSpelling", c_void_p)
mangled_name = bind_text("Cursor_getMangling", Cursor)
_convention = bind("getFunctionTypeCallingConv", c_int, Type)
_unified_name = bind_text("getCursorUSR", Cursor)
_availability = bind("getCursorAvailability", c_int, Cursor)
_evaluate = bind("Cursor_Evaluate", c_void_p, Cursor)
_result_kind = bind("EvalResult_getKind", c_int, c_void_p)
_result_is_unsigned = bind("EvalResult_isUnsignedInt", c_uint, c_void_p)
_result_signed = bind("EvalResult_getAsLongLong", c_longlong, c_void_p)
_result_unsigned = bind("EvalResult_getAsUnsigned", ctypes.c_ulonglong, c_void_p)
_result_float = bind("EvalResult_getAsDouble", c_double, c_void_p)
_dispose_result = bind("EvalResult_dispose", None, c_void_p)


_visited: list[Cursor] = []


def _visit(child: Cursor) -> int:
    if child.kind != CursorKind.MACRO_USE:
        _visited.append(child)
    return _CONTINUE


_VISIT = _Visitor(_visit)


def children(parent: Cursor) -> list[Cursor]:
    _visit_children(parent, _VISIT, None)
    found = _visited.copy()
    _visited.clear()
    return found


def fields(record: Type) -> list[Cursor]:
    """Return the fields of a struct or union, with those that stand for anonymous members."""
    found: list[Cursor] = []

    def visit(field: Cursor, _data: None) -> int:
        found.append(field)
        return _CONTINUE

    _visit_fields(record, _FieldVisitor(visit), None)
    return found


def has_c_name(cursor: Cursor) -> bool:
    """Say whether a function or variable of a C++ parse has C linkage."""
    return mangled_name(cursor) in (name_of(cursor), f"_{name_of(cursor)}")


def link_name(cursor: Cursor) -> str | None:
    """Return the asm label of a function or variable with C linkage, if it has one."""
    return None if has_c_name(cursor) else str(mangled_name(cursor))


def has_tag(definition: Cursor) -> bool:
    """Say whether a struct, union or enum has a tag.

    Clang calls `typedef struct { ... } point` by the typedef's name, so only the USR shows this.
    """
    return not re.search(r"@[SUE]A@\w+$", _unified_name(definition))


def calling_convention(function: Type) -> str:
    """Return the name of a function's calling convention, or "" for the target's usual one."""
    number = _convention(function)
    return _CONVENTIONS.get(number, f"convention {number}")


def is_deprecated(cursor: Cursor) -> bool:
    return bool(_availability(cursor) == _DEPRECATED)


def constant_value(variable: Cursor) -> int | float | None:
    """Return the number that a variable is initialized with, or None.

    The result is also None for an integer wider than 64 bits, of which libclang gives only the low half.
    """
    own = canonical(type_of(variable))
    if (size_of(own) > 8 and own.kind not in _FLOAT_KINDS) or not (result := _evaluate(variable)):
        return None
    value: int | float | None = None
    if _result_kind(result) == _INTEGER:
        value = _result_unsigned(result) if _result_is_unsigned(result) else _result_signed(result)
    elif _result_kind(result) == _FLOAT:
        value = _result_float(result)
    _dispose_result(result)
    return value


class FileOffset(NamedTuple):
    """A position in a file, under clang's name for that file."""

    file: str
    offset: int


class TranslationUnit:
    """One parse of files that are held in memory."""

    def __init__(self, main: str, files: Mapping[str, bytes], arguments: Sequence[str]) -> None:
        entries = [_UnsavedFile(name.encode(), text, len(text)) for name, text in files.items()]
        unsaved = (_UnsavedFile * len(entries))(*entries)
        words = (c_char_p * len(arguments))(*(argument.encode() for argument in arguments))
        self._unit = _parse(_index, main.encode(), words, len(words), unsaved, len(unsaved), _PARSE_OPTIONS)
        if not self._unit:
            raise RuntimeError("libclang crashed")
        self._names: dict[int | None, str] = {None: ""}
        self._sizes = {name: len(text) for name, text in files.items()}
        self._latest = "", 0, -1
        """The file that a location was last found in, with the position of its start, and its size."""
        self._file, self._offset = c_void_p(), c_uint()
        self.cursors = children(_unit_cursor(self._unit))

    def close(self) -> None:
        _dispose_unit(self._unit)

    def place(self, cursor: Cursor) -> FileOffset:
        """Return where a cursor's name is written or, if a macro makes it, where the macro is used."""
        return self.locate(_cursor_location(cursor))

    def start_of_use(self, cursor: Cursor) -> int:
        """Return the offset of a cursor's name, or of the outermost macro that makes or is given it."""
        _expansion_location(_cursor_location(cursor), None, None, None, byref(self._offset))
        return self._offset.value

    @cached_property
    def error_diagnostics(self) -> list[int]:
        diagnostics = (_diagnostic(self._unit, index) for index in range(_diagnostic_count(self._unit)))
        return [diagnostic for diagnostic in diagnostics if _severity(diagnostic) >= _ERROR]

    @cached_property
    def errors(self) -> list[tuple[FileOffset, str]]:
        return [
            (self.locate(diagnostic_location(each)), diagnostic_text(each)) for each in self.error_diagnostics
        ]

    def skipped_regions(self) -> dict[str, list[tuple[int, int]]]:
        """Return, for each file that was read, the regions that were skipped every time it was included."""
        entered: list[int] = []
        _visit_inclusions(self._unit, _InclusionVisitor(lambda file, *_: entered.append(file)), None)
        edges: dict[str, list[tuple[int, int]]] = defaultdict(list)
        ranges = _skipped_ranges(self._unit)
        for index in range(ranges.contents.count):
            skipped = ranges.contents.ranges[index]
            start, end = self.locate(range_start(skipped)), self.locate(range_end(skipped))
            edges[start.file] += [(start.offset, 1), (end.offset, -1)]
        _dispose_ranges(ranges)
        return {
            file: _covered(edges[file], times) for file, times in Counter(map(_file_name, entered)).items()
        }

    def locate(self, location: _Location) -> FileOffset:
        # Clang numbers the characters of a file in a row, and the next location is seldom in another.
        name, start, size = self._latest
        if 0 <= (offset := location.position - start) <= size:
            return FileOffset(name, offset)
        _file_location(location, byref(self._file), None, None, byref(self._offset))
        file, offset = self._file.value, self._offset.value
        if file not in self._names:
            self._names[file] = _file_name(file)
        name = self._names[file]
        if name in self._sizes and location.position < _IN_A_MACRO:
            self._latest = name, location.position - offset, self._sizes[name]
        return FileOffset(name, offset)


def _covered(edges: list[tuple[int, int]], times: int) -> list[tuple[int, int]]:
    regions, depth, start = [], 0, 0
    for offset, step in sorted(edges):
        depth += step
        if depth == times and step > 0:
            start = offset
        elif depth == times - 1 and step < 0:
            regions.append((start, offset))
    return regions
