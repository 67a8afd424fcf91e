"""A caller that g++ accepts against OLD and refuses against NEW must be reported as a source break.

A change of size must be reported as a binary break. APIDOC_PAIRS sets the number of pairs.
"""

import os
import random
import re
import subprocess
from dataclasses import dataclass, replace

PAIRS = int(os.environ.get("APIDOC_PAIRS", "150"))
TYPES = ["int", "double", "char *", "const char *", "V", "const V &", "V &"]
ARGUMENTS = {
    "int": "1",
    "double": "1.5",
    "char *": "text",
    "const char *": '"a"',
    "V": "V{}",
    "const V &": "V{}",
    "V &": "v",
}
PRELUDE = "struct V { int n; }; extern V v; extern char *text;\n"


@dataclass(frozen=True)
class Member:
    name: str
    types: tuple[str, ...]
    defaults: int = 0
    access: str = "public"
    specifier: str = ""
    const: bool = False
    ending: str = ";"
    in_base: bool = False

    def parameters(self, with_defaults=True):
        first = len(self.types) - self.defaults if with_defaults else len(self.types)
        return ", ".join(
            kind + f" = {ARGUMENTS[kind]}" * (index >= first) for index, kind in enumerate(self.types)
        )

    def declaration(self):
        if self.name == "C":
            return f"{self.access}: {'explicit ' * bool(self.specifier)}C({self.parameters()}){self.ending}"
        const = " const" * (self.const and self.specifier != "static")
        return f"{self.access}: {self.specifier} void {self.name}({self.parameters()}){const}{self.ending}"

    def callers(self):
        for count in range(max(len(self.types) - self.defaults, 0), len(self.types) + 1):
            given = ", ".join(ARGUMENTS[kind] for kind in self.types[:count])
            if self.name == "C":
                yield from (f"void @() {{ (void)C({given}); }}", f"C @() {{ return {{{given}}}; }}")
            else:
                call = f"{self.name}({given});"
                yield from (f"void @({this}C &c) {{ c.{call} }}" for this in ("", "const "))
                yield from (f"void @() {{ C::{call} }}", f"struct @ : C {{ void use() {{ {call} }} }};")
        if self.name != "C":
            signature = f"{self.name}({self.parameters(False)}){' const' * self.const}"
            yield f"struct @ : C {{ void {signature} override; }};"


def draw_member(draw):
    types = tuple(draw.choices(TYPES, k=draw.randrange(3)))
    name = draw.choice("ffgC")
    specifier = draw.choice(["", "", "static", "virtual"])
    ending = draw.choice([";", " {}"])
    return Member(name, types, draw.randint(0, len(types)), "public", specifier, draw.random() < 0.3, ending)


def mutated(draw, members, extras):
    members, index, other = list(members), draw.randrange(len(members)), draw_member(draw)
    member = members[index]
    members[index : index + 1] = draw.choice(
        [
            [],
            [member, other],
            [member, replace(other, name=member.name)],
            [replace(member, types=other.types, defaults=other.defaults)],
            [replace(member, types=(*member.types, "int"), defaults=member.defaults + 1)],
            [replace(member, defaults=draw.randint(0, len(member.types)))],
            [replace(member, access=draw.choice(["protected", "private"]))],
            [replace(member, specifier=other.specifier)],
            [replace(member, const=not member.const)],
            [replace(member, ending=" = delete;")],
            [replace(member, in_base=member.name != "C" and not member.in_base)],
            [member],
        ]
    )
    return members, draw_extras(draw) if members[index : index + 1] == [member] else extras


def draw_extras(draw):
    choices = ["", "", "int a;", "long a;", "~C() {}", "public: C(const C &) = delete;", "public: C(C &&);"]
    return draw.choice(choices).replace("~", "public: ~")


def header(members, extras):
    base, own = ("".join(m.declaration() for m in members if m.in_base == side) for side in (True, False))
    return f"struct B {{ {base} }}; class C : public B {{ {extras} {own} }};"


def refused_lines(lines):
    command = ["g++", "-std=c++17", "-fsyntax-only", "-w", "-fno-diagnostics-show-caret", "-xc++", "-"]
    errors = subprocess.run(command, input=PRELUDE + "\n".join(lines), capture_output=True, text=True).stderr
    return {int(line) - 2 for line in re.findall(r"^<stdin>:(\d+):\d+: error", errors, re.MULTILINE)}


def test_every_break_that_gcc_sees_is_reported(changes):
    draw = random.Random(16)
    sides, callers = ([], []), []
    for number in range(PAIRS):
        members = [draw_member(draw) for _ in range(draw.randint(1, 3))]
        members = [replace(m, in_base=m.name != "C" and draw.random() < 0.2) for m in members]
        extras = draw_extras(draw)
        for side, parts in zip(sides, [(members, extras), mutated(draw, members, extras)], strict=True):
            side.append(f"namespace p{number} {{ {header(*parts)} }}")
        uses = ["C @(const C &c) { return c; }", "void @(C &a, const C &b) { a = b; }", "void @() { C c; }"]
        callers += [
            (number, use) for use in (*uses, *(use for member in members for use in member.callers()))
        ]
    lines = [
        f"namespace p{number} {{ {use.replace('@', f'u{n}')} }}" for n, (number, use) in enumerate(callers)
    ]
    before, after = (refused_lines([*side, *lines]) for side in sides)
    valid = [number for number in range(PAIRS) if number not in before | after]
    texts = [PRELUDE + "\n".join(side[number] for number in valid) for side in sides]
    found = changes(*texts)

    def reported(side):
        return {int(c.name[1:].partition(":")[0]) for c in found if side in c.breaks}

    broken = {callers[line - PAIRS][0]: callers[line - PAIRS][1] for line in after - before if line >= PAIRS}
    missed = [
        (*(side[n] for side in sides), broken[n])
        for n in valid
        if n in broken and n not in reported("source")
    ]
    assert len(broken) > PAIRS / 5
    assert missed == [], "\n".join(map(str, missed))

    both = " ".join(sides[0][n].replace("namespace p", "namespace old") + sides[1][n] for n in valid)
    tests = [f"static_assert(sizeof(old{n}::C) == sizeof(p{n}::C));" for n in valid]
    resized = {valid[line - 1] for line in refused_lines([both, *tests])}
    assert resized
    assert [(sides[0][n], sides[1][n]) for n in resized - reported("binary")] == []
