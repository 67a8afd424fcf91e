"""The libclang calls that only C++ needs."""

from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int, c_longlong, c_uint, c_void_p

from apidoc.headers import libclang
from apidoc.headers.libclang import Cursor, FileOffset, TranslationUnit, Type, bind, bind_text
from apidoc.model.cpp import Access


class Node:
    """The values of CXCursorKind that the C++ reader tests for."""

    UNEXPOSED = 1
    STRUCT = 2
    UNION = 3
    CLASS = 4
    ENUM = 5
    FIELD = 6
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
    CONVERSION = 26
    TYPE_PARAMETER = 27
    VALUE_PARAMETER = 28
    TEMPLATE_PARAMETER = 29
    FUNCTION_TEMPLATE = 30
    CLASS_TEMPLATE = 31
    PARTIAL_SPECIALIZATION = 32
    NAMESPACE_ALIAS = 33
    USING_DIRECTIVE = 34
    USING = 35
    TYPE_ALIAS = 36
    ACCESS_LABEL = 39
    BASE = 44
    NAMESPACE_REFERENCE = 46
    FINAL = 404
    ANNOTATION = 406
    ALIAS_TEMPLATE = 601
    FRIEND = 603
    CONCEPT = 604


CLASSES = frozenset({Node.STRUCT, Node.UNION, Node.CLASS, Node.CLASS_TEMPLATE, Node.PARTIAL_SPECIALIZATION})
FUNCTIONS = frozenset(
    {Node.FUNCTION, Node.METHOD, Node.CONSTRUCTOR, Node.DESTRUCTOR, Node.CONVERSION, Node.FUNCTION_TEMPLATE}
)
TEMPLATE_PARAMETERS = frozenset({Node.TYPE_PARAMETER, Node.VALUE_PARAMETER, Node.TEMPLATE_PARAMETER})
EXPRESSIONS = range(100, 200)
_ACCESS: tuple[Access, ...] = ("public", "public", "protected", "private")
_TERSE_OUTPUT, _POLISH_FOR_DECLARATION = 17, 18

display_name = bind_text("getCursorDisplayName", Cursor)
is_invalid = bind("isInvalidDeclaration", c_uint, Cursor)
semantic_parent = bind("getCursorSemanticParent", Cursor, Cursor)
first_declaration = bind("getCanonicalCursor", Cursor, Cursor)
definition_of = bind("getCursorDefinition", Cursor, Cursor)
referenced = bind("getCursorReferenced", Cursor, Cursor)
template_of = bind("getSpecializedCursorTemplate", Cursor, Cursor)
templated_kind = bind("getTemplateCursorKind", c_int, Cursor)
overload_count = bind("getNumOverloadedDecls", c_uint, Cursor)
overload = bind("getOverloadedDecl", Cursor, Cursor, c_uint)
is_inline_namespace = bind("Cursor_isInlineNamespace", c_uint, Cursor)
is_anonymous_member = bind("Cursor_isAnonymousRecordDecl", c_uint, Cursor)
is_scoped = bind("EnumDecl_isScoped", c_uint, Cursor)
is_virtual_base = bind("isVirtualBase", c_uint, Cursor)
is_virtual = bind("CXXMethod_isVirtual", c_uint, Cursor)
is_static_method = bind("CXXMethod_isStatic", c_uint, Cursor)
is_pure = bind("CXXMethod_isPureVirtual", c_uint, Cursor)
is_const_method = bind("CXXMethod_isConst", c_uint, Cursor)
is_defaulted = bind("CXXMethod_isDefaulted", c_uint, Cursor)
is_deleted = bind("CXXMethod_isDeleted", c_uint, Cursor)
is_default_constructor = bind("CXXConstructor_isDefaultConstructor", c_uint, Cursor)
is_copy_constructor = bind("CXXConstructor_isCopyConstructor", c_uint, Cursor)
is_move_constructor = bind("CXXConstructor_isMoveConstructor", c_uint, Cursor)
is_copy_assignment = bind("CXXMethod_isCopyAssignmentOperator", c_uint, Cursor)
is_move_assignment = bind("CXXMethod_isMoveAssignmentOperator", c_uint, Cursor)
bit_offset_of = bind("Type_getOffsetOf", c_longlong, Type, c_char_p)
ref_qualifier = bind("Type_getCXXRefQualifier", c_int, Type)
exception_specification = bind("getExceptionSpecificationType", c_int, Type)

_access = bind("getCXXAccessSpecifier", c_int, Cursor)
_extent = bind("getCursorExtent", libclang.SourceRange, Cursor)
_overridden = bind("getOverriddenCursors", None, Cursor, POINTER(c_void_p), POINTER(c_uint))
_dispose_overridden = bind("disposeOverriddenCursors", None, c_void_p)
_printing_policy = bind("getCursorPrintingPolicy", c_void_p, Cursor)
_set_property = bind("PrintingPolicy_setProperty", None, c_void_p, c_int, c_uint)
_notes_of = bind("getChildDiagnostics", c_void_p, c_void_p)
_note_count = bind("getNumDiagnosticsInSet", c_uint, c_void_p)
_note = bind("getDiagnosticInSet", c_void_p, c_void_p, c_uint)


def access_of(cursor: Cursor) -> Access:
    """Return a member's access.

    A nested class defined outside its owner has that of its first declaration.
    """
    index: int = _access(first_declaration(cursor) if cursor.kind in CLASSES else cursor)
    return _ACCESS[index]


def extent_of(parsed: TranslationUnit, cursor: Cursor) -> tuple[int, int]:
    """Return the offsets at which a cursor's text starts and ends."""
    extent = _extent(cursor)
    start, end = libclang.range_start(extent), libclang.range_end(extent)
    return parsed.locate(start).offset, parsed.locate(end).offset


def start_of(parsed: TranslationUnit, cursor: Cursor) -> int:
    return parsed.locate(libclang.range_start(_extent(cursor))).offset


def overrides(method: Cursor) -> bool:
    cursors, count = c_void_p(), c_uint()
    _overridden(method, byref(cursors), byref(count))
    if count.value:
        _dispose_overridden(cursors)
    return count.value > 0


def terse_policy(any_cursor: Cursor) -> int:
    """Return a printing policy that leaves out a declaration's body and attributes."""
    policy: int = _printing_policy(any_cursor)
    _set_property(policy, _TERSE_OUTPUT, 1)
    _set_property(policy, _POLISH_FOR_DECLARATION, 1)
    return policy


def errors_at_use(parsed: TranslationUnit) -> Iterator[tuple[FileOffset, str]]:
    """Yield each error. One inside a template's instantiation is placed at the use that caused it."""
    for diagnostic, (place, message) in zip(parsed.error_diagnostics, parsed.errors, strict=True):
        use, notes = None, _notes_of(diagnostic)
        for index in range(_note_count(notes)):
            text = libclang.diagnostic_text(_note(notes, index))
            if text.startswith(("in instantiation of", "while substituting", "while checking")):
                use = _note(notes, index)
        if use is None:
            yield place, message
        else:
            yield parsed.locate(libclang.diagnostic_location(use)), f"in an instantiation: {message}"
