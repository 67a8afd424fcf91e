"""Draws pairs of small C++ libraries, each with callers of the old one. `@` in a caller is a fresh name."""

from dataclasses import dataclass, field, replace
from itertools import product

PRELUDE = (
    "struct V { int n; }; struct M { M(); M(M &&); }; extern V v; extern const V cv; extern M m; "
    "extern const M cm; extern char *text; extern int i; extern double d; extern const char *ctext;\n"
)
ARGUMENTS = {
    "int": ["1", "i"],
    "double": ["1.5", "d"],
    "char *": ["+text", "text"],
    "const char *": ["+ctext", "ctext"],
    "V": ["V{}", "v", "cv"],
    "const V &": ["V{}", "v", "cv"],
    "V &": ["v"],
    "V &&": ["V{}"],
    "M": ["M{}"],
    "const M &": ["M{}", "m", "cm"],
}
TYPES = list(ARGUMENTS)
RECEIVERS = ["c", "static_cast<const C &>(c)", "static_cast<C &&>(c)"]


@dataclass
class Pair:
    old: str
    new: str
    callers: list[list[str]]
    """For each declaration of OLD, its uses. Where none of them compiles, OLD is no library to judge by."""
    others: list[str] = field(default_factory=list)
    """Uses that OLD may or may not allow."""


@dataclass(frozen=True)
class Function:
    name: str
    types: tuple[str, ...]
    defaults: int = 0
    access: str = "public"
    specifier: str = ""
    qualifier: str = ""
    ending: str = ";"
    in_base: bool = False

    def parameters(self, with_defaults=True):
        first = len(self.types) - self.defaults if with_defaults else len(self.types)
        return ", ".join(t + f" = {ARGUMENTS[t][0]}" * (n >= first) for n, t in enumerate(self.types))

    def free(self):
        return f"{'inline ' * (self.ending != ';')}void {self.name}({self.parameters()}){self.ending}"

    def member(self):
        if self.name == "C":
            return f"{self.access}: {'explicit ' * bool(self.specifier)}C({self.parameters()}){self.ending}"
        qualifier = "" if self.specifier == "static" else self.qualifier
        head = f"{self.access}: {self.specifier} void {self.name}"
        return f"{head}({self.parameters()}) {qualifier}{self.ending}"

    def arguments(self):
        for count in range(max(len(self.types) - self.defaults, 0), len(self.types) + 1):
            yield from map(", ".join, product(*(ARGUMENTS[kind] for kind in self.types[:count])))

    def calls(self, callee):
        return [f"void @() {{ {callee}({given}); }}" for given in self.arguments()]

    def member_uses(self):
        for given in self.arguments():
            if self.name == "C":
                yield from (f"void @() {{ new C({given}); }}", f"C @() {{ return {{{given}}}; }}")
                yield from [f"C @() {{ return {given}; }}"] * bool(given and "," not in given)
                yield f"struct @ : C {{ @() : C({given}) {{}} }};"
            else:
                call = f"{self.name}({given});"
                yield f"struct @ : C {{ void use() {{ {call} }} }};"
                yield from (f"void @(C &c) {{ {this}.{call} }}" for this in RECEIVERS)
                yield from [f"void @() {{ C::{call} }}"] * (self.specifier == "static")
        if self.specifier == "virtual" and self.name != "C":
            yield f"struct @ : C {{ {self.overrider()} override; }};"

    def overrider(self):
        return f"void {self.name}({self.parameters(False)}) {self.qualifier}"


def draw_function(draw, names):
    types = tuple(draw.choices(TYPES, k=draw.randrange(3)))
    return Function(
        draw.choice(names),
        types,
        draw.randint(0, len(types)),
        specifier=draw.choice(["", "", "static", "virtual"]),
        qualifier=draw.choice(["", "", "", "const", "const", "&", "const &", "&&"]),
        ending=draw.choice([";", " {}"]),
    )


def edited(draw, functions, names, is_member):
    """Return the functions after one edit, and those of the new ones that nobody may call."""
    index, other = draw.randrange(len(functions)), draw_function(draw, names)
    one = functions[index]
    deleted = replace(other, name=one.name, ending=" = delete;", specifier="")
    edits = [
        [],
        [one, other],
        [one, replace(other, name=one.name)],
        [one, deleted],
        [replace(one, types=other.types, defaults=other.defaults)],
        [replace(one, types=(*one.types[:-1], draw.choice(TYPES)))],
        [replace(one, types=(*one.types, "int"), defaults=one.defaults + 1)],
        [replace(one, defaults=draw.randint(0, len(one.types)))],
        [replace(one, ending=" = delete;")],
    ]
    if is_member:
        edits += [
            [replace(one, access=draw.choice(["protected", "private"]))],
            [replace(one, specifier=other.specifier)],
            [replace(one, qualifier=other.qualifier)],
            [replace(one, qualifier="const &"), replace(one, qualifier="&&")],
            [replace(one, in_base=one.name != "C" and not one.in_base)],
        ]
    edit = draw.choice(edits)
    return [*functions[:index], *edit, *functions[index + 1 :]], [deleted] * (deleted in edit)


def divides_compilers(members):
    """Clang and g++ differ on a call that suits both `f() const` and `f(int = 1) const &`."""
    return any(
        a.name == b.name
        and ("&" in a.qualifier) != ("&" in b.qualifier)
        and {*a.arguments()} & {*b.arguments()}
        for a, b in product(members, members)
    )


def classes(draw):
    old = [draw_function(draw, "ffgC") for _ in range(draw.randint(1, 3))]
    old = [replace(each, in_base=each.name != "C" and draw.random() < 0.3) for each in old]
    extras = [
        "",
        "",
        "int a;",
        "long a;",
        "public: ~C() {}",
        "public: C(const C &) = delete;",
        "public: C(C &&);",
    ]
    new, traps = edited(draw, old, "ffgC", is_member=True)
    if divides_compilers(old) or divides_compilers(new):
        return classes(draw)
    before = after = draw.choice(extras)
    if draw.random() < 0.1:
        new, traps, after = old, [], draw.choice(extras)
    is_hidden = draw.random() < 0.4

    def header(members, extra):
        base, own = ("".join(m.member() for m in members if m.in_base == side) for side in (True, False))
        first = f"struct B {{ {base} }};"
        first = f"namespace detail {{ {first} }}" if is_hidden else first
        return f"{first} class C : public {'detail::' * is_hidden}B {{ {extra} {own} }};"

    uses = [*WHOLE, *(use for each in traps for use in each.member_uses())]
    if not is_hidden:
        uses += (
            use.replace("C", "B") for each in (*old, *traps) if each.in_base for use in each.member_uses()
        )
    return Pair(header(old, before), header(new, after), [list(each.member_uses()) for each in old], uses)


WHOLE = [
    "C @(const C &c) { return c; }",
    "C @(C &c) { return static_cast<C &&>(c); }",
    "void @(C &a, const C &b) { a = b; }",
    "void @(C &a, C &b) { a = static_cast<C &&>(b); }",
    "void @() { C c; }",
]


def functions(draw):
    """Overloads that callers reach directly, through `using`, or through a function object."""
    old = [draw_function(draw, "f") for _ in range(draw.randint(1, 2))]
    new, traps = edited(draw, old, "f", is_member=False)
    way = draw.choice(["direct", "direct", "using", "directive", "object", "result"])

    def header(overloads):
        if way in ("direct", "using", "directive"):
            text = " ".join(each.free() for each in overloads)
            if way == "directive":
                return f"namespace detail {{ {text} }} using namespace detail;"
            return f"namespace detail {{ {text} }} using detail::f;" if way == "using" and text else text
        members = (replace(each, name="operator()", specifier="", qualifier="const") for each in overloads)
        reached = "inline constexpr detail::F f{};" if way == "object" else "detail::F make();"
        return (
            f"namespace detail {{ struct F {{ {''.join(each.member() for each in members)} }}; }} {reached}"
        )

    callee = "make()" if way == "result" else "f"
    others = [use for each in traps for use in each.calls(callee)]
    return Pair(header(old), header(new), [each.calls(callee) for each in old], others)


def inherited_constructors(draw):
    old = [draw_function(draw, "C") for _ in range(draw.randint(1, 2))]
    old = [replace(each, types=each.types or ("int",), defaults=0) for each in old]
    new, traps = edited(draw, old, "C", is_member=False)
    after = "using B::B;"
    if draw.random() < 0.3:
        new, traps, after = old, [], draw.choice(["C();", "", "".join(each.member() for each in old)])

    def header(members, own):
        base = "".join(each.member().replace("C(", "B(") for each in members)
        return f"namespace detail {{ struct B {{ {base} }}; }} struct C : detail::B {{ {own} }};"

    others = [*WHOLE, *(use for each in traps for use in each.member_uses())]
    return Pair(header(old, "using B::B;"), header(new, after), [list(e.member_uses()) for e in old], others)


def private_bases(draw):
    old = [replace(draw_function(draw, "f"), specifier="", qualifier="const")]
    new, traps = edited(draw, old, "f", is_member=False)

    def header(members):
        base = "".join(replace(each, specifier="", qualifier="const").member() for each in members)
        return (
            f"namespace detail {{ struct B {{ {base} }}; }} struct C : private detail::B {{ using B::f; }};"
        )

    others = [use for each in traps for use in each.member_uses()]
    return Pair(header(old), header(new), [list(old[0].member_uses())], others)


def interfaces(draw):
    def pure(name):
        access = draw.choice(["public", "protected", "private"])
        return replace(
            draw_function(draw, name), specifier="virtual", ending=" = 0;", access=access, defaults=0
        )

    old = [pure("f")]
    new = draw.choice(
        [
            [replace(old[0], types=pure("f").types)],
            [replace(old[0], qualifier=pure("f").qualifier)],
            [replace(old[0], ending=";")],
            [*old, pure("g")],
            [*old, replace(pure("g"), ending=";")],
            [],
        ]
    )
    texts = (
        f"struct C {{ virtual ~C(); {''.join(each.member() for each in side)} }};" for side in (old, new)
    )
    subclass = f"struct @ : C {{ {old[0].overrider()} override; }}; @ made_@;"
    return Pair(*texts, [[subclass]], list(old[0].member_uses()))


def aggregates(draw):
    types = draw.choices(["int", "double", "V", "char *"], k=draw.randint(1, 3))
    fields = " ".join(f"{kind} f{n};" for n, kind in enumerate(types))
    values = [ARGUMENTS[kind][0] for kind in types]
    added = draw.choice(
        [
            *("C();", "C() = default;", "virtual void g();", "private: int p;", "int more;", "void g();"),
            *("static int s;", "~C();", f"C({', '.join(types)});", "const int more = 0;", "M more;"),
        ]
    )
    lists = [", ".join(values), f".f0 = {values[0]}"]
    callers = [f"void @() {{ C c{{{each}}}; }}" for each in lists]
    return Pair(f"struct C {{ {fields} }};", f"struct C {{ {fields} {added} }};", [callers], WHOLE)


def evaluation(draw):
    old, new = (
        f"{draw.choice(['inline', 'constexpr', 'consteval'])} int f(int a) {{ return a; }}" for _ in "ab"
    )
    return Pair(old, new, [["int @(int x) { return f(x); }", "constexpr int @ = f(1);"]])


def refactorings(draw):
    sign, kind = draw.choice(["+", "-", "==", "<", "<<"]), draw.choice(["int", "double"])
    other = draw.choice([kind, kind, "char *"])
    right = draw.choice(["const C &", "const C &", "C &", "V"])
    member = f"struct C {{ bool operator{sign}(const C &) const {{ return 1; }} }};"
    free = f"bool operator{sign}(const C &, {right}) {{ return 1; }}"
    operation = [f"bool @(const C &a) {{ return a {sign} a; }}"]
    plain = f"struct C {{ {kind} n; {kind} *data(); void set({kind}); }};"
    generic = "template <class T> struct Basic { T n; T *data(); void set(T); };"
    uses = [f"{kind} *@(C c) {{ c.set(c.n); return c.data(); }}"]
    call = ["void @() { f(D{1}); }"]
    versions = (
        f"inline namespace v{draw.randint(1, 2)} {{ struct D {{ int a; }}; }} void f(D);" for _ in "ab"
    )
    return draw.choice(
        [
            Pair(member, f"struct C {{}}; inline {free}", [operation]),
            Pair(member, f"struct C {{ friend {free} }};", [operation]),
            Pair(f"struct C {{}}; inline {free.replace(right + ')', 'const C &)')}", member, [operation]),
            Pair(plain, f"{generic} using C = Basic<{other}>;", [uses]),
            Pair(plain, f"namespace detail {{ {generic} }} struct C : detail::Basic<{other}> {{}};", [uses]),
            Pair(*versions, [call]),
        ]
    )


KINDS = [
    *[classes] * 5,
    *[functions] * 4,
    inherited_constructors,
    private_bases,
    interfaces,
    aggregates,
    refactorings,
]


def draw_pair(draw):
    return (evaluation if draw.random() < 0.02 else draw.choice(KINDS))(draw)
