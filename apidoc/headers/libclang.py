"""The few calls into libclang that apidoc makes.

They go straight to the C interface. The classes of `clang.cindex` raise on kinds that they lack, assert
on `int f();`, misread unsigned enumerators and cost several times as much per call.
"""

import ctypes
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from ctypes import POINTER, Structure, byref, c_char_p, c_double, c_int, c_longlong, c_uint, c_ulong, c_void_p
from enum import IntEnum
from typing import Any, NamedTuple

from clang.cindex import conf


class CursorKind(IntEnum):
    UNEXPOSED = 1
    STRUCT = 2
    UNION = 3
    CLASS = 4
    ENUM = 5
    ENUMERATOR = 7
    FUNCTION = 8
    VARIABLE = 9
    TYPEDEF = 20
    METHOD = 21
    NAMESPACE = 22
    LINKAGE = 23
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    FUNCTION_TEMPLATE = 30
    CLASS_TEMPLATE = 31
    TYPE_ALIAS = 36
    BASE_CLASS = 44
    MACRO_DEFINITION = 501
    MACRO_USE = 502


class TypeKind(IntEnum):
    BOOL = 3
    POINTER = 101
    REFERENCE = 103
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
    _fields_ = (
        ("kind", c_int),
        ("extra", c_int),
        ("node", c_void_p),
        ("first", c_void_p),
        ("unit", c_void_p),
    )


class Type(Structure):
    _fields_ = (("kind", c_int), ("node", c_void_p), ("unit", c_void_p))


class _String(Structure):
    _fields_ = (("data", c_void_p), ("flags", c_uint))


class _Location(Structure):
    _fields_ = (("first", c_void_p), ("second", c_void_p), ("position", c_uint))


class _Range(Structure):
    _fields_ = (("first", c_void_p), ("second", c_void_p), ("start", c_uint), ("end", c_uint))


class _Ranges(Structure):
    _fields_ = (("count", c_uint), ("ranges", POINTER(_Range)))


class _UnsavedFile(Structure):
    _fields_ = (("name", c_char_p), ("content", c_char_p), ("length", c_ulong))


_library = conf.get_cindex_library()
_Visitor = ctypes.CFUNCTYPE(c_int, Cursor, Cursor, c_void_p)
_FieldVisitor = ctypes.CFUNCTYPE(c_int, Cursor, c_void_p)
_InclusionVisitor = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint, c_void_p)
_CONTINUE, _ERROR, _DEPRECATED = 1, 3, 1
_INTEGER, _FLOAT = 1, 2
# Record the preprocessor's work, skip function bodies, keep going after a fatal error.
_PARSE_OPTIONS = 0x01 | 0x40 | 0x200


def _call(name: str, result: Any, *arguments: Any) -> Any:
    function = getattr(_library, f"clang_{name}")
    function.restype, function.argtypes = result, arguments
    return function


_string_bytes = _call("getCString", c_char_p, _String)
_dispose_string = _call("disposeString", None, _String)


def _text_call(name: str, *arguments: Any) -> Any:
    function = _call(name, _String, *arguments)

    def text(*values: Any) -> str:
        string = function(*values)
        content: bytes = _string_bytes(string) or b""
        _dispose_string(string)
        return content.decode(errors="replace")

    return text


name_of = _text_call("getCursorSpelling", Cursor)
pretty_printed = _text_call("getCursorPrettyPrinted", Cursor, c_void_p)
spelling_of = _text_call("getTypeSpelling", Type)
type_of = _call("getCursorType", Type, Cursor)
declaration_of = _call("getTypeDeclaration", Cursor, Type)
is_definition = _call("isCursorDefinition", c_uint, Cursor)
is_inline = _call("Cursor_isFunctionInlined", c_uint, Cursor)
storage_class = _call("Cursor_getStorageClass", c_int, Cursor)
typedef_target = _call("getTypedefDeclUnderlyingType", Type, Cursor)
parameter = _call("Cursor_getArgument", Cursor, Cursor, c_uint)
bit_offset = _call("Cursor_getOffsetOfField", c_longlong, Cursor)
bit_width = _call("getFieldDeclBitWidth", c_int, Cursor)
enum_base = _call("getEnumDeclIntegerType", Type, Cursor)
signed_value = _call("getEnumConstantDeclValue", c_longlong, Cursor)
unsigned_value = _call("getEnumConstantDeclUnsignedValue", ctypes.c_ulonglong, Cursor)
canonical = _call("getCanonicalType", Type, Type)
unqualified = _call("getUnqualifiedType", Type, Type)
named_type = _call("Type_getNamedType", Type, Type)
pointee = _call("getPointeeType", Type, Type)
element = _call("getArrayElementType", Type, Type)
array_length = _call("getArraySize", c_longlong, Type)
result_type = _call("getResultType", Type, Type)
parameter_count = _call("getNumArgTypes", c_int, Type)
parameter_type = _call("getArgType", Type, Type, c_uint)
is_variadic = _call("isFunctionTypeVariadic", c_uint, Type)
is_const = _call("isConstQualifiedType", c_uint, Type)
is_volatile = _call("isVolatileQualifiedType", c_uint, Type)
size_of = _call("Type_getSizeOf", c_longlong, Type)
alignment_of = _call("Type_getAlignOf", c_longlong, Type)
STATIC = 3

_index = _call("createIndex", c_void_p, c_int, c_int)(0, 0)
_parse = _call(
    "parseTranslationUnit", c_void_p, c_void_p, c_char_p, POINTER(c_char_p), c_int, c_void_p, c_uint, c_uint
)
_dispose_unit = _call("disposeTranslationUnit", None, c_void_p)
_unit_cursor = _call("getTranslationUnitCursor", Cursor, c_void_p)
_visit_children = _call("visitChildren", c_uint, Cursor, _Visitor, c_void_p)
_visit_fields = _call("Type_visitFields", c_uint, Type, _FieldVisitor, c_void_p)
_visit_inclusions = _call("getInclusions", None, c_void_p, _InclusionVisitor, c_void_p)
_cursor_location = _call("getCursorLocation", _Location, Cursor)
_file_location = _call("getFileLocation", None, _Location, c_void_p, c_void_p, c_void_p, c_void_p)
_file_name = _text_call("getFileName", c_void_p)
_skipped_ranges = _call("getAllSkippedRanges", POINTER(_Ranges), c_void_p)
_dispose_ranges = _call("disposeSourceRangeList", None, POINTER(_Ranges))
_range_start = _call("getRangeStart", _Location, _Range)
_range_end = _call("getRangeEnd", _Location, _Range)
_diagnostic_count = _call("getNumDiagnostics", c_uint, c_void_p)
_diagnostic = _call("getDiagnostic", c_void_p, c_void_p, c_uint)
_severity = _call("getDiagnosticSeverity", c_int, c_void_p)
_diagnostic_location = _call("getDiagnosticLocation", _Location, c_void_p)
_diagnostic_text = _text_call("getDiagnosticSpelling", c_void_p)
_mangled_name = _text_call("Cursor_getMangling", Cursor)
_availability = _call("getCursorAvailability", c_int, Cursor)
_evaluate = _call("Cursor_Evaluate", c_void_p, Cursor)
_result_kind = _call("EvalResult_getKind", c_int, c_void_p)
_result_is_unsigned = _call("EvalResult_isUnsignedInt", c_uint, c_void_p)
_result_signed = _call("EvalResult_getAsLongLong", c_longlong, c_void_p)
_result_unsigned = _call("EvalResult_getAsUnsigned", ctypes.c_ulonglong, c_void_p)
_result_float = _call("EvalResult_getAsDouble", c_double, c_void_p)
_dispose_result = _call("EvalResult_dispose", None, c_void_p)


def children(parent: Cursor) -> list[Cursor]:
    found: list[Cursor] = []

    def visit(child: Cursor, _parent: Cursor, _data: None) -> int:
        if child.kind != CursorKind.MACRO_USE:
            found.append(child)
        return _CONTINUE

    _visit_children(parent, _Visitor(visit), None)
    return found


def fields(record: Type) -> list[Cursor]:
    """The fields of a struct or union, with those that stand for anonymous members."""
    found: list[Cursor] = []

    def visit(field: Cursor, _data: None) -> int:
        found.append(field)
        return _CONTINUE

    _visit_fields(record, _FieldVisitor(visit), None)
    return found


def has_c_name(cursor: Cursor) -> bool:
    """In C++, whether a function or variable has C linkage."""
    return _mangled_name(cursor) in (name_of(cursor), f"_{name_of(cursor)}")


def is_deprecated(cursor: Cursor) -> bool:
    return bool(_availability(cursor) == _DEPRECATED)


def constant_value(variable: Cursor) -> int | float | None:
    if not (result := _evaluate(variable)):
        return None
    value: int | float | None = None
    if _result_kind(result) == _INTEGER:
        value = _result_unsigned(result) if _result_is_unsigned(result) else _result_signed(result)
    elif _result_kind(result) == _FLOAT:
        value = _result_float(result)
    _dispose_result(result)
    return value


class Place(NamedTuple):
    file: str
    offset: int


class TranslationUnit:
    """One parse of files held in memory."""

    def __init__(self, main: str, files: Mapping[str, bytes], arguments: Sequence[str]) -> None:
        entries = [_UnsavedFile(name.encode(), text, len(text)) for name, text in files.items()]
        unsaved = (_UnsavedFile * len(entries))(*entries)
        words = (c_char_p * len(arguments))(*(argument.encode() for argument in arguments))
        self._unit = _parse(_index, main.encode(), words, len(words), unsaved, len(unsaved), _PARSE_OPTIONS)
        if not self._unit:
            raise RuntimeError("libclang crashed")
        self._names: dict[int | None, str] = {None: ""}
        self._file, self._offset = c_void_p(), c_uint()
        self.cursors = children(_unit_cursor(self._unit))

    def close(self) -> None:
        _dispose_unit(self._unit)

    def place(self, cursor: Cursor) -> Place:
        """Where a cursor's name is written; for one that a macro makes, where the macro is used."""
        return self._place(_cursor_location(cursor))

    def errors(self) -> list[tuple[Place, str]]:
        diagnostics = (_diagnostic(self._unit, index) for index in range(_diagnostic_count(self._unit)))
        return [
            (self._place(_diagnostic_location(diagnostic)), _diagnostic_text(diagnostic))
            for diagnostic in diagnostics
            if _severity(diagnostic) >= _ERROR
        ]

    def skipped_regions(self) -> dict[str, list[tuple[int, int]]]:
        """For each file that was read, the regions that were skipped every time that it was."""
        entered: list[int] = []
        _visit_inclusions(self._unit, _InclusionVisitor(lambda file, *_: entered.append(file)), None)
        edges: dict[str, list[tuple[int, int]]] = defaultdict(list)
        ranges = _skipped_ranges(self._unit)
        for index in range(ranges.contents.count):
            skipped = ranges.contents.ranges[index]
            start, end = self._place(_range_start(skipped)), self._place(_range_end(skipped))
            edges[start.file] += [(start.offset, 1), (end.offset, -1)]
        _dispose_ranges(ranges)
        return {
            file: _covered(edges[file], times) for file, times in Counter(map(_file_name, entered)).items()
        }

    def _place(self, location: _Location) -> Place:
        _file_location(location, byref(self._file), None, None, byref(self._offset))
        file = self._file.value
        if file not in self._names:
            self._names[file] = _file_name(file)
        return Place(self._names[file], self._offset.value)


def _covered(edges: list[tuple[int, int]], times: int) -> list[tuple[int, int]]:
    regions, depth, start = [], 0, 0
    for offset, step in sorted(edges):
        depth += step
        if depth == times and step > 0:
            start = offset
        elif depth == times - 1 and step < 0:
            regions.append((start, offset))
    return regions
