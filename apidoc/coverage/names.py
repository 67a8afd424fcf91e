"""From the spellings in sources to the names in reports: data types, backends and operators."""

import re
from collections.abc import Callable, Iterator
from fnmatch import translate
from functools import cache

from apidoc.config.coverage import Names
from apidoc.coverage.model import ANY, UNKNOWN

DTYPES: Names = {
    "float16": ("half", "__half", "fp16", "f16", "_Float16", "float16_t"),
    "bfloat16": ("bf16", "nv_bfloat16", "__nv_bfloat16", "__bf16", "bfloat16_t"),
    "float32": ("float", "fp32", "f32", "float32_t"),
    "float64": ("double", "fp64", "f64", "float64_t"),
    "complex32": ("complex_half", "complex<half>", "complex<float16>"),
    "complex64": ("complex_float", "complex<float>", "float _Complex", "cuComplex", "cuFloatComplex"),
    "complex128": ("complex_double", "complex<double>", "double _Complex", "cuDoubleComplex"),
    "int8": ("int8_t", "i8", "signed char"),
    "int16": ("int16_t", "i16", "short", "short int"),
    "int32": ("int32_t", "i32", "int"),
    "int64": ("int64_t", "i64", "long long", "long long int"),
    "uint8": ("uint8_t", "u8", "unsigned char"),
    "uint16": ("uint16_t", "u16", "unsigned short", "unsigned short int"),
    "uint32": ("uint32_t", "u32", "unsigned", "unsigned int"),
    "uint64": ("uint64_t", "u64", "unsigned long long", "unsigned long long int"),
    "bool": ("_Bool", "bool_"),
    # Their size depends on the platform. Listed so that no shorter spelling is found in them.
    UNKNOWN: ("long double", "long int", "unsigned long", "unsigned long int", "complex"),
}
BACKENDS: Names = {"CPU": (), "GPU": ()}

_WORD = re.compile(r"\w+|(?<=\w)<|>")
_STRING = re.compile(r'"([^"\\]*)"')
_AROUND_STRINGS = re.compile(r"(?:[\w:]++\(|[()+\s])*+")
_OPERATOR = re.compile(r"\w(?:[\w./: -]{0,198}\w)?")


class Vocabulary:
    """Finds the names of one axis in text, whatever their case. Later maps overrule earlier ones."""

    def __init__(self, *maps: Names) -> None:
        self._names: dict[tuple[str, ...], str] = {}
        for names in maps:
            for name, spellings in names.items():
                self._names |= {_words(spelling): name for spelling in spellings}
                if name not in (ANY, UNKNOWN):
                    self._names[_words(name)] = name
        self._lengths = sorted({len(words) for words in self._names if words}, reverse=True)
        self._found: dict[str, tuple[str, ...]] = {}

    def names_in(self, text: str) -> tuple[str, ...]:
        """Every name spelt in the text, but of a template's arguments only the first."""
        if text not in self._found:
            self._found[text] = tuple(dict.fromkeys(self._search(_words(text))))
        return self._found[text]

    def name_of(self, spelling: str) -> str:
        """The name for a spelling in the settings, which may also be a glob or a name of its own."""
        return spelling if "*" in spelling else self._names.get(_words(spelling), spelling)

    def _search(self, words: tuple[str, ...]) -> Iterator[str]:
        index = level = 0
        named_in_template = False
        while index < len(words):
            length = next((n for n in self._lengths if words[index : index + n] in self._names), 0)
            if length and not named_in_template:
                yield self._names[words[index : index + length]]
            if not length:
                level = max(level + (words[index] == "<") - (words[index] == ">"), 0)
            index += length or 1
            in_template = level > 0 or words[index : index + 1] == ("<",)
            named_in_template = in_template and (named_in_template or length > 0)


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(text.lower()))


@cache
def name_matcher(globs: tuple[str, ...]) -> Callable[[str], object]:
    return re.compile("|".join(map(translate, globs)) or "(?!)").match


def operator_in(text: str) -> str:
    """The operator that a name or a sum of strings spells; unknown for any other expression."""
    text = text.strip().strip("`'")
    if '"' in text:
        strings_only = _AROUND_STRINGS.fullmatch(_STRING.sub(" ", text))
        text = "".join(_STRING.findall(text)) if strings_only else ""
    return text if _OPERATOR.fullmatch(text) else UNKNOWN


def renamed(op: str, *maps: Names) -> list[str]:
    """The names that the last map to list this spelling gives it. What a `*` matches carries over."""
    for names in reversed(maps):
        found = [
            name.replace("*", middle)
            for name, spellings in names.items()
            for spelling in spellings
            if (middle := _wildcard_text(spelling, op)) is not None
        ]
        if found:
            return list(dict.fromkeys(found))
    return [op]


def _wildcard_text(spelling: str, op: str) -> str | None:
    start, star, end = spelling.partition("*")
    if not star:
        return "" if op == spelling else None
    fits = len(op) > len(start) + len(end) and op.startswith(start) and op.endswith(end)
    return op[len(start) : len(op) - len(end)] if fits else None
