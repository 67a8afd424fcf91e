"""Writes the code that a caller of a C++ function or class may have, one use to a line.

A line ends with a constant, and is compiled by `headers.cpp.trials`, which declares `__type`, `__plain` and
`__make`. Arguments have the types that an overload declares, in each value category. A template is tried with
`int` for its types and 1 for its values.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from apidoc.changes.index import facts_of, short_name
from apidoc.model.symbols import Symbol
from apidoc.model.types import CType, Field, Param

_ACCEPTED = "constexpr int accepted = 1;"
_CATEGORIES = ("__plain<{}> &", "const __plain<{}> &", "__plain<{}>")
_QUALIFIERS = ("const", "volatile", "&", "&&")
_OPERATOR = re.compile(r"operator(\W+)")


class CallerLine(NamedTuple):
    """A line of a caller's code, and what a report calls it."""

    code: str
    what: str = "call-fails"
    """The fact that its failure is. Without one, a failure only keeps a break from being doubted."""
    shown: str = ""


def sample_arguments(template: Sequence[Param]) -> list[str]:
    return ["int" if each.ctype and each.ctype.name.startswith("class") else "1" for each in template]


class Subject(NamedTuple):
    """A class as callers name it, with the arguments of the templates that it is or is in."""

    type: str
    arguments: tuple[tuple[str, ...], ...] = ()


class Callers:
    """Writes the uses of one function. A member is used through `subject`, which may inherit it."""

    def __init__(self, function: Symbol, subject: Subject | None) -> None:
        self._function, self._facts, self._subject = function, facts_of(function), subject
        self._own = sample_arguments(self._facts.template or ())
        self._arguments = [*(subject.arguments if subject else ()), self._own]
        self._name = short_name(function)
        assert function.ctype and function.params is not None
        self._params, (result, *taken) = function.params, function.ctype.parts
        self._result, *self._types = map(self._with_samples, [spelt(result), *map(_passed, taken)])
        self._is_constructor = subject is not None and is_constructor(function)

    def premise(self) -> str:
        """Return a line that only names the types. Where it fails, the other lines prove nothing."""
        types = [*self._types, *([self._subject.type] if self._subject else [])]
        return "".join(f"using T{n} = {each}; " for n, each in enumerate(types)) + _ACCEPTED

    def calls(self, doubtful: Sequence[int]) -> Iterator[CallerLine]:
        """Yield the calls, with each number of arguments and in each value category.

        The arguments at the `doubtful` places also change their category one at a time.
        """
        required = sum(each.default is None for each in self._params)
        for count in range(len(self._types), required - 1, -1):
            types = self._types[:count]
            shown = f"{self._name}({', '.join(each.type for each in self._params[:count])})"
            for category, alone in product(("{}", *_CATEGORIES), (None, *doubtful)):
                forms = (category if alone in (None, place) else "{}" for place in range(count))
                values = [f"__make<{form.format(each)}>()" for form, each in zip(forms, types, strict=True)]
                yield from (CallerLine(code, shown=shown) for code in self._calls(values))
        if "variadic" in self._facts.specifiers:
            values = [f"__make<{each}>()" for each in (*self._types, "int")]
            yield from (
                CallerLine(code, shown=self._name + self._function.signature) for code in self._calls(values)
            )

    def result(self) -> Iterator[CallerLine]:
        """Yield a line that fails if a call has another type than it had."""
        if self._result != "void" and self._facts.access == "public":
            for call in self._expressions([f"__make<{each}>()" for each in self._types]):
                yield CallerLine(_holds(f"__is_same(decltype({call}), {self._result})"), "")

    def override(self) -> Iterator[CallerLine]:
        if self._subject and "virtual" in self._facts.specifiers and self._name[0] != "~":
            code = f"struct S : {self._subject.type} {{ {self.overrider()} override; }}; {_ACCEPTED}"
            yield CallerLine(code, "override-fails", self._name + self._function.signature)

    def overrider(self) -> str:
        words = [word for word in (*_QUALIFIERS, "noexcept") if word in self._facts.specifiers]
        return f"__type<{self._result}> {self._name}({', '.join(self._types)}) {' '.join(words)}"

    def _with_samples(self, canonical: str) -> str:
        def argument(found: re.Match[str]) -> str:
            depth, index = int(found[1]), int(found[2])
            return "".join("".join(level[index : index + 1]) for level in self._arguments[depth : depth + 1])

        text = re.sub(r"type-parameter-(\d+)-(\d+)", argument, canonical).replace("...", "")
        if self._subject and self._subject.arguments:  # inside a template, its name stands for the instance
            own = re.escape((self._function.parent or "").rpartition("::")[2])
            text = re.sub(rf"(?<![\w:])(?:\w+::)*{own}\b(?!<)", self._subject.type, text)
        return text

    def _calls(self, values: list[str]) -> Iterator[str]:
        listed = ", ".join(values)
        if self._subject and self._is_constructor:
            own = self._subject.type
            yield _compiles(f"::new __type<{own}>({listed})")
            yield _compiles(f"__make<void (&)(const {own} &)>()({{{listed}}})")
            if len(values) == 1:
                yield _compiles(f"__make<void (&)({own})>()({listed})")
            yield f"using B = {own}; struct S : B {{ constexpr S() : B({listed}) {{}} }}; {_ACCEPTED}"
        elif self._subject and self._facts.access == "protected":
            use = f"auto use() {{ return sizeof(decltype((void)this->{self._callee()}({listed}), 0)); }}"
            yield f"struct S : {self._subject.type} {{ {use} }}; {_compiles('__make<S &>().use()')}"
        else:
            yield from map(_compiles, self._expressions(values))
            if self._subject and self._name.startswith("operator ") and not values:  # a conversion
                yield _compiles(f"__make<void (&)({self._result})>()(__make<{self._subject.type} &>())")

    def _callee(self) -> str:
        """Spell out the template arguments up to the last that can be neither deduced nor left out."""
        written = set(re.findall(r"\w+", " ".join(each.type for each in self._params)))
        needed = [
            index + 1
            for index, each in enumerate(self._facts.template or ())
            if each.default is None and each.name not in written
        ]
        name = self._name.replace(".", "::")
        return f"{name}<{', '.join(self._own[: needed[-1]])}>" if needed else name

    def _expressions(self, values: list[str]) -> Iterator[str]:
        listed, sign = ", ".join(values), _OPERATOR.fullmatch(self._name)
        if self._subject is None:
            scope = "" if self._facts.friend_of else f"{self._facts.scope}::"
            yield _operation(sign[1], values) if sign else f"{scope}{self._callee()}({listed})"
            return
        own = self._subject.type
        for receiver in (f"__make<{each}>()" for each in (f"{own} &", f"const {own} &", f"{own} &&")):
            if sign:
                yield _operation(sign[1], [receiver, *values])
            else:
                yield f"{receiver}.{self._callee()}({listed})"
        if "static" in self._facts.specifiers:
            yield f"__type<{own}>::{self._callee()}({listed})"


def can_be_called(symbol: Symbol) -> bool:
    """Say whether its type is known, which that of a macro or an unreadable function is not."""
    return symbol.params is not None and symbol.ctype is not None


def is_constructor(function: Symbol) -> bool:
    return f"::{function.parent}".endswith(f"::{short_name(function)}")


def class_uses(own: str, pure: Sequence[Callers]) -> Iterator[CallerLine]:
    """Yield what callers do with any class. `pure` has the functions that a subclass must define."""
    overriders = "".join(dict.fromkeys(f"{each.overrider()}; " for each in pure))
    yield CallerLine(f"struct S : {own} {{ {overriders}}}; {_holds('!__is_abstract(S)')}", "subclass-fails")
    yield CallerLine(_compiles(f"::new __type<{own}>"), "no-default")
    yield CallerLine(_compiles(f"::new __type<{own}>(__make<const {own} &>())"), "no-copy")
    yield CallerLine(_compiles(f"::new __type<{own}>(__make<{own} &&>())"), "no-move")
    yield CallerLine(_compiles(f"__make<{own} &>() = __make<const {own} &>()"), "no-copy-assign")
    yield CallerLine(_compiles(f"__make<{own} &>() = __make<{own} &&>()"), "no-move-assign")
    yield CallerLine(f"using C = {own}; {_compiles('__make<C &>().~C()')}", "no-destructor")


def initializer(own: str, bases: int, fields: Sequence[Field]) -> Iterator[CallerLine]:
    """Yield the lists that give an aggregate its first fields, by position and by name."""
    values = ["{}" if each.ctype.kind == "array" else f"__make<{spelt(each.ctype)}>()" for each in fields]
    named = [f".{each.name} = {value}" for each, value in zip(fields, values, strict=True)]
    for how, listed in (("", ["{}"] * bases + values), (":by-name", named[:1])) if fields else ():
        yield CallerLine(_compiles(f"::new __type<{own}>{{{', '.join(listed)}}}"), "initializer-fails" + how)


def field_use(own: str, field: Field) -> CallerLine:
    """Return a line that fails if a field is gone, or has another type."""
    code = _holds(f"__is_same(decltype(__make<{own} &>().{field.name}), {spelt(field.ctype)})")
    return CallerLine(code, "use-fails", field.name)


def alias_use(own: str, alias: Symbol) -> CallerLine:
    """Return a line that fails if a member alias is gone, or stands for another type."""
    assert alias.ctype
    name = short_name(alias)
    return CallerLine(_holds(f"__is_same({own}::{name}, {spelt(alias.ctype)})"), "use-fails", name)


def spelt(ctype: CType) -> str:
    """Return a type with every alias resolved, in a form that `*`, `&` or a name may follow."""
    if ctype.kind == "typedef" and ctype.parts:  # one that was read as C has only its name
        return spelt(ctype.parts[0])
    first, *rest = [*map(spelt, ctype.parts)] or [""]
    text = {
        "pointer": f"{first} *",
        "reference": f"{first} {ctype.name}",
        "array": f"__type<{first}[{ctype.name}]>",
        "function": f"__type<{first}({', '.join(filter(None, [*rest, ctype.name]))}) {ctype.abi}>",
    }.get(ctype.kind, "bool" if ctype.name == "_Bool" else ctype.name)
    return text + " const" * ctype.const + " volatile" * ctype.volatile


def _passed(ctype: CType) -> str:
    target = ctype.parts[0] if ctype.kind == "typedef" and ctype.parts else ctype
    is_by_value = target.kind in ("array", "function", "typedef") or target.const
    return f"__decay({spelt(target)})" if is_by_value else spelt(target)


def _operation(sign: str, operands: list[str]) -> str:
    first, *rest = operands or [""]
    if sign in ("()", "[]"):
        return f"{first}{sign[0]}{', '.join(rest)}{sign[1]}"
    if sign == "->":
        return f"{first}.operator->()"
    if not rest:
        return f"{sign}{first}"
    return f"{first}{sign}" if sign in ("++", "--") else f"({first} {sign} {rest[0]})"


def _compiles(expression: str) -> str:
    return f"constexpr int accepted = sizeof(decltype((void)({expression}), 0));"


def _holds(condition: str) -> str:
    return f"constexpr int accepted = sizeof(char[{condition} ? 1 : -1]);"
