"""C tokens, and a bounded macro expander for text that clang could not read or does not keep."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from apidoc import limits
from apidoc.errors import ApidocError

LITERAL = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.){1,8}'"""
TOKEN = re.compile(rf"\s*+([A-Za-z_]\w*|{LITERAL}|\.?\d(?:[eEpP][+-]|[\w.])*|\w+|##|::|\.\.\.|<<|>>|\S)")
_DEFINITION = re.compile(r"(\w+)(?:\(([^)]*)\))?(.*)", re.DOTALL)
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class Macro(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None
    """None for an object-like macro."""
    body: str


def tokens_of(text: str) -> list[str]:
    return TOKEN.findall(text.strip())


def parse_macro(definition: str) -> Macro | None:
    """Read what follows `#define`."""
    if not (parts := _DEFINITION.match(definition)):
        return None
    parameters = (
        None if parts[2] is None else tuple(parts[2].replace(",", " ").replace(" ...", " ... ").split())
    )
    return Macro(parts[1], parameters, parts[3].strip())


def closing(tokens: Sequence[str], opening: int) -> int | None:
    """The index of the bracket that closes the one at `opening`."""
    opener, closer, depth = tokens[opening], _CLOSERS[tokens[opening]], 0
    for index in range(opening, len(tokens)):
        depth += (tokens[index] == opener) - (tokens[index] == closer)
        if depth == 0:
            return index
    return None


class Expander:
    """Expands one piece of text. Past the limits on depth and tokens it raises ApidocError."""

    def __init__(self, macros: Mapping[str, Macro]) -> None:
        self._macros = macros
        self._budget = limits.MACRO_EXPANSION_TOKENS

    def expand(
        self, tokens: Sequence[str], active: frozenset[str] = frozenset(), depth: int = 0
    ) -> list[str]:
        self._budget -= len(tokens)
        if self._budget < 0 or depth > limits.NESTING:
            raise ApidocError(
                f"a macro expands to more than {limits.MACRO_EXPANSION_TOKENS:,} tokens or "
                f"{limits.NESTING} levels, which are the limits"
            )
        result: list[str] = []
        index = 0
        while index < len(tokens):
            result.append(tokens[index])
            index += 1
            hidden = active
            # What a macro expands to may end in another, whose arguments follow.
            while result and result[-1] not in hidden and (macro := self._macros.get(result[-1])):
                arguments: list[list[str]] = []
                if macro.parameters is not None:
                    opens = index < len(tokens) and tokens[index] == "("
                    if not opens or (end := closing(tokens, index)) is None:
                        break
                    arguments, index = list(_split_arguments(tokens[index + 1 : end])), end + 1
                result.pop()
                body = self._substitute(macro, arguments, active, depth)
                hidden |= {macro.name}
                expansion = self.expand(body, hidden, depth + 1)
                result += expansion
                last = self._macros.get(expansion[-1]) if expansion else None
                if last is None or last.parameters is None:
                    break
        return result

    def _substitute(
        self, macro: Macro, arguments: list[list[str]], active: frozenset[str], depth: int
    ) -> list[str]:
        values: dict[str, list[str]] = {}
        for index, name in enumerate(macro.parameters or ()):
            if name.endswith("..."):
                rest = [token for argument in arguments[index:] for token in (",", *argument)]
                values[name.removesuffix("...") or "__VA_ARGS__"] = rest[1:]
            else:
                values[name] = arguments[index] if index < len(arguments) else []
        body = tokens_of(macro.body)
        while "__VA_OPT__" in body[:-1] and body[(start := body.index("__VA_OPT__")) + 1] == "(":
            end = closing(body, start + 1) or len(body)
            body[start : end + 1] = body[start + 2 : end] if values.get("__VA_ARGS__") else []
        result: list[str] = []
        for before, token, after in zip(["", *body], body, [*body[1:], ""], strict=False):
            if token == "##" or (token == "#" and after in values):
                continue
            written = values.get(token, [token]) or [""]
            if before == "#" and token in values:
                result.append('"' + " ".join(written).replace("\\", "\\\\").replace('"', '\\"') + '"')
            elif before == "##" and result and result[-1] != ",":
                result[-1:] = [result[-1] + written[0], *written[1:]]
            elif token in values and after != "##":
                result += self.expand(written, active, depth + 1)
            else:
                result += written
            self._budget -= len(result[-1]) // 16 if result else 0  # pasting doubles a token's length
        return [token for token in result if token]


def _split_arguments(tokens: Sequence[str]) -> Iterator[list[str]]:
    argument: list[str] = []
    depth = 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if token == "," and depth == 0:
            yield argument
            argument = []
        else:
            argument.append(token)
    yield argument
