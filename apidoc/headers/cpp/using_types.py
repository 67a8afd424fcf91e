"""Works around a fault of libclang 18 with types that a using-declaration brings in.

It makes a new node for each use of such a type, and first searches all the earlier ones. After `using
std::uint32_t;`, a header with 100,000 such parameters takes three times as long to parse. So clang is given a
typedef of the same name just before the declaration, which it then finds first. Only the standard integer
types are treated so, as they are surely types, and the only ones that are used so often.
"""

import re

DEFINITION = "-D__use(scope,name)=typedef scope::name name; using scope::name;"
_DECLARATION = re.compile(r"using(?<!\wusing) ([\w:]*(?:std|[A-Z_]{4})|)::(u?int\d+_t|size_t);")


def with_typedefs(code: str) -> str:
    """Return the code with each such declaration as a call of the macro. No name changes its offset."""
    return _DECLARATION.sub(r"__use(\1, \2)", code)


def is_added_typedef(written: str) -> bool:
    """Say whether a typedef is one of those, and so no declaration of the header's own."""
    return written.lstrip().startswith("using ")
