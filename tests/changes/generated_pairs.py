"""Random pairs of declarations, each with the C expressions by which gcc can tell its two sides apart.

In every text `@` stands for the prefix of the pair's names. The new side is the old one with a choice or two
made again, which often gives the same thing in other words.
"""

from dataclasses import dataclass, field, replace

PRELUDE = """
#include <stddef.h>
#include <stdint.h>
struct s_point { int x, y; }; struct s_size { int w, h; }; struct s_opaque;
enum s_mode { S_SLOW, S_FAST }; enum s_sign { S_DOWN = -1, S_UP };
typedef int s_int; typedef char *s_text; typedef const char s_letter; typedef struct s_point s_place;
typedef int s_pair[2];
"""
# Each row spells one type, or types that are easily taken for one.
BASES = [
    ["int", "signed", "int32_t", "s_int", "int_fast32_t", "wchar_t"],
    ["unsigned", "uint32_t", "enum s_mode", "enum s_sign"],
    ["long", "long long", "int64_t", "int_fast16_t", "ptrdiff_t", "intmax_t"],
    ["unsigned long", "size_t", "uint64_t", "unsigned long long"],
    ["char", "signed char", "int8_t", "uint8_t", "s_letter", "_Bool"],
    ["short", "int16_t", "int_least16_t", "unsigned short"],
    ["float", "double", "long double", "float _Complex"],
    ["struct s_point", "s_place", "struct s_size"],
    ["s_text", "char *", "void *", "struct s_opaque *"],
]
BIT_FIELD_TYPES = ["int", "unsigned", "uint32_t", "short", "unsigned short", "long"]
FIELD_NAMES = [
    *("pad", "pad_h", "pad_w", "padding", "pad_mode", "max", "count", "end", "major", "stride"),
    *("keypad", "reserved_bytes", "unused_count", "private_key", "reserved", "_pad"),
]
SPARE = {"reserved", "_pad"}
MEMBER_NAMES = [
    *("PAD", "MAX", "COUNT", "RESERVED", "END", "MAJOR", "MIN", "MEAN", "SET", "CUR", "BLOCK_SIZE"),
    *("RUN",),
]
NUMBERS = [
    *("2", "0x2", "(2)", "2u", "2L", "2.0", "2.0f", "3", "1 + 1", "(1 + 1)", "(1 << 1)", "1 << 1", "-2"),
    *("(-2)", "((long)2)", "sizeof(short)", "(0.0 / 0.0)", "0.0", "-0.0", "'a'", "97", "_@TWO"),
]
BODIES = [
    *("((a) + (b))", "(a) + (b)", "(a + b)", "(((a)) + (b))", "((a) * (b))", "(a * (b))"),
    *("((a) + (b) * _@TWO)", "((a) + (b) * 0x2)", "((a) + (b) * 3)"),
]
ATTRIBUTES = [
    *("", "", "", "__attribute__((packed))", "__attribute__((aligned(4)))"),
    *("__attribute__((aligned(32)))",),
]


@dataclass
class Side:
    text: str
    numbers: dict = field(default_factory=dict)
    """What must keep its value, as expressions."""
    types: dict = field(default_factory=dict)
    """What must keep its type, as expressions."""
    parameters: dict = field(default_factory=dict)
    """Likewise, but a pointee may gain qualifiers."""
    addresses: dict = field(default_factory=dict)
    """Likewise, but a pointee may lose qualifiers."""
    helpers: str = ""
    """Declarations that only gcc sees."""


@dataclass(frozen=True)
class Type:
    base: str
    layers: tuple = ()
    """From the base outwards: qualifiers, `*`, `[n]`, or the parameter types of a callback."""

    def declare(self, name):
        for layer in reversed(self.layers):
            if isinstance(layer, tuple):
                name = f"(*{name})({', '.join(parameter.declare('') for parameter in layer) or 'void'})"
            elif layer.startswith("["):
                name = f"({name}){layer}" if name.startswith(("*", "const", "volatile")) else name + layer
            else:
                name = f"{layer} {name}"
        return f"{self.base} {name}"


def a_type(random, arrays=True, depth=0):
    layers = random.choice([[], [], [], ["const"], ["volatile"]])
    for _ in range(random.choice([0, 0, 1, 1, 2])):
        layers += ["*", *random.choice([[], [], ["const"]])]
    if depth < 2 and random.random() < 0.15:
        layers.append(tuple(a_type(random, depth=depth + 1) for _ in range(random.randrange(3))))
    if arrays and random.random() < 0.2:
        layers.append(random.choice(["[2]", "[3]", "[1 + 1]"]))
    return Type(random.choice(random.choice(BASES)), tuple(layers))


def near_type(random, old, arrays=True):
    choice = random.random()
    callbacks = [index for index, layer in enumerate(old.layers) if isinstance(layer, tuple) and layer]
    if callbacks and choice < 0.5:
        layers = list(old.layers)
        first, *others = layers[callbacks[0]]
        layers[callbacks[0]] = (near_type(random, first), *others)
        return replace(old, layers=tuple(layers))
    if choice < 0.6:
        return replace(old, base=random.choice(next(row for row in BASES if old.base in row)))
    if choice < 0.85:
        is_qualified = old.layers[:1] in (("const",), ("volatile",))
        return replace(old, layers=old.layers[1:] if is_qualified else ("const", *old.layers))
    return a_type(random, arrays)


def edited(random, items, make, alter):
    """The list with an item altered, added, dropped or moved."""
    items, index, choice = list(items), random.randrange(len(items)), random.random()
    if choice < 0.55:
        items[index] = alter(items[index])
    elif choice < 0.75:
        items.insert(random.randrange(len(items) + 1), make())
    elif choice < 0.85 and len(items) > 1:
        del items[index]
    else:
        items.insert(random.randrange(len(items)), items.pop(index))
    return items


def objects(random):
    """A typedef or a variable."""
    storage = random.choice(["typedef", "extern"])

    def side(ctype, attribute):
        text = f"{storage} {ctype.declare('@v')} {attribute};"
        facts = {"types" if storage == "typedef" else "addresses": {"v": "(__typeof__(@v) *)0"}}
        return Side(text, {"alignment": "__alignof__(@v)"}, **facts)

    attributes = ["", "", "", *(ATTRIBUTES[-2:] if storage == "typedef" else [])]
    old, attribute = a_type(random), random.choice(attributes)
    if random.random() < 0.2:
        return side(old, attribute), side(old, random.choice(attributes))
    return side(old, attribute), side(near_type(random, old), attribute)


def functions(random):
    def side(result, parameters, ending):
        listed = ", ".join(parameter.declare("") for parameter in parameters)
        return Side(
            f"{result.declare(f'@f({listed}{ending})')};",
            {"count": str(len(parameters)), "variadic": str(len(ending))},
            {"result": "@result"},
            {index: f"((void)0, @p{index})" for index in range(len(parameters))},
            helpers=f"extern {result.declare('@result(void)')};"
            + "".join(f"extern {p.declare(f'@p{index}')};" for index, p in enumerate(parameters)),
        )

    result, parameters = a_type(random, arrays=False), [a_type(random) for _ in range(random.randint(1, 3))]
    old, choice = side(result, parameters, ""), random.random()
    if choice < 0.25:
        return old, side(near_type(random, result, arrays=False), parameters, "")
    parameters = edited(random, parameters, lambda: a_type(random), lambda p: near_type(random, p))
    return old, side(result, parameters, ", ..." if choice > 0.95 else "")


def records(random):
    names = random.sample(FIELD_NAMES, len(FIELD_NAMES))

    def a_field():
        name = names.pop()
        if random.random() < 0.2 and name not in ("pad", "padding"):
            return name, Type(random.choice(BIT_FIELD_TYPES)), random.choice([1, 3, 9, 16])
        ctype = a_type(random, arrays=name not in ("pad", "padding"))  # `char pad[3]` is padding indeed
        return name, ctype, None

    def altered(member):
        name, ctype, width = member
        if random.random() < 0.2 and name not in SPARE:
            return next(n for n in names if n not in ("pad", "padding")), ctype, width
        if width:
            return name, Type(random.choice(BIT_FIELD_TYPES)), random.choice([width, width, 5])
        return name, near_type(random, ctype, arrays=name not in ("pad", "padding")), None

    def side(keyword, members, attribute, nesting, pragma):
        body = " ".join(
            f"{ctype.declare(name)}{f' : {width}' if width else ''};" for name, ctype, width in members
        )
        inner = f"{keyword} {attribute} {'@inner' if nesting == 'named' else ''} {{ {body} }}"
        text, path = {
            "none": (f"{keyword} {attribute} @s {{ {body} }};", ""),
            "anonymous": (f"struct @s {{ {inner}; }};", ""),
            "unnamed": (f"struct @s {{ char first; {inner} in; char after; }};", "in."),
            "named": (f"{inner}; struct @s {{ char first; {keyword} @inner in; char after; }};", "in."),
        }[nesting]
        record = f"{keyword if nesting == 'none' else 'struct'} @s"
        made = Side(f"#pragma pack({pragma})\n{text}\n#pragma pack()")
        made.numbers = {"size": f"sizeof({record})", "alignment": f"_Alignof({record})"}
        if path:
            made.numbers |= {name: f"offsetof({record}, {name})" for name in ("in", "after")}
        if nesting == "named":
            made.numbers["inner alignment"] = f"_Alignof({keyword} @inner)"
        for name, _, width in members:
            if name in SPARE:
                continue
            made.numbers[name] = f"{'BITS' if width else 'offsetof'}({record}, {path}{name})"
            if not width:
                made.addresses[name] = f"&(({record} *)0)->{path}{name}"
        return made

    keyword = random.choice(["struct", "struct", "struct", "union"])
    members = [a_field() for _ in range(random.randint(1, 4))]
    attribute, pragma = random.choice(ATTRIBUTES), random.choice(["", "", "", "2"])
    nesting = random.choice(["none", "none", "anonymous", "unnamed", "named"])
    old, choice = side(keyword, members, attribute, nesting, pragma), random.random()
    if choice < 0.15:
        attribute, pragma = random.choice(ATTRIBUTES), random.choice(["", "1", "2", "16"])
    elif choice < 0.3 and keyword == "struct":
        nesting = {"none": "anonymous", "anonymous": "none", "unnamed": "named"}.get(nesting, nesting)
    else:
        members = edited(random, members, a_field, altered)
    return old, side(keyword, members, attribute, nesting, pragma)


def enums(random):
    names = random.sample(MEMBER_NAMES, len(MEMBER_NAMES))
    closing = random.choice([[], [("NUM_OPS", "")]])

    def a_value():
        return random.choice(["", "", "", f"= {random.randrange(20, 9000)}", "= 1L << 40"])

    def side(members):
        # A last member that may be a counter is for test_counters.py, so an ordinary one stands after it.
        members = [*members, ("OP_COPY", "= 9999")]
        body = ", ".join(f"@OP_{name} {value}" for name, value in members) + "".join(
            f", @{n}" for n, _ in closing
        )
        return Side(
            f"enum @op {{ {body} }};", {"size": "sizeof(enum @op)"} | {n: f"@OP_{n}" for n, _ in members}
        )

    old = [(names.pop(), a_value()) for _ in range(random.randint(1, 5))]
    return side(old), side(edited(random, old, lambda: (names.pop(), a_value()), lambda m: (m[0], a_value())))


def constants(random):
    name = random.choice(["@ROW_MAJOR", "@MAX", "@PAD_COUNT", "@END"])
    is_variable = random.random() < 0.2

    def side(number, two):
        private = f"#define _@TWO {two}\n"
        if is_variable:
            return Side(f"{private}static const double {name} = {number};", {"value": name})
        numbers = {"value": name, "scaled": f"7 * {name} + 5"}
        return Side(f"{private}#define {name} {number}", numbers, {"value": name})

    old = random.choice(NUMBERS)
    return side(old, 2), side(random.choice([old, *NUMBERS]), random.choice([2, 2, 5]))


def macros(random):
    def side(body, two, first):
        definition = f"#define _@TWO {two}\n#define @END({first}, b) {body.replace('a', first)}"
        return Side(definition, {use: use for use in ("7 * @END(1 | 6, 3 | 8)", "@END(2 + 3, 5) * 11")})

    old = random.choice(BODIES)
    return side(old, 2, "a"), side(
        random.choice([old, *BODIES]), random.choice([2, 2, 5]), random.choice("ax")
    )


KINDS = [objects, objects, functions, functions, records, records, records, enums, constants, macros]
