"""Expanding C macros as the preprocessor does, within limits."""

from collections.abc import Callable, Container, Mapping, Sequence

from msgspec import Struct

from apidoc import limits
from apidoc.coverage.c.tokens import Directive, Token, join
from apidoc.coverage.conditions import Condition, both
from apidoc.coverage.records import UnreadableSource

# Counts each token read or written. Macros that walk lists copy their tokens many times over.
TOKENS_PER_FILE = 5 * limits.MACRO_EXPANSION_TOKENS
_TOKENS_PER_CALL = 8
_CHARACTERS_PER_TOKEN = 16
_OMITTED: list[Token] = []
"""An argument that a call leaves out, told from an empty one by identity."""


class Macro(Struct, frozen=True):
    name: str
    line: int
    params: tuple[str, ...] | None
    """None for a macro that takes no arguments."""
    variadic: bool
    body: tuple[str, ...]
    condition: Condition


def define(directive: Directive, condition: Condition) -> Macro | None:
    """The macro of a `#define`; None if it is malformed."""
    words = directive.words
    if not words or not words[0].isidentifier():
        return None
    if not directive.takes_arguments:
        return Macro(words[0], directive.line, None, False, tuple(words[1:]), condition)
    if ")" not in words:
        return None
    end = words.index(")")
    params = [word for word in words[2:end] if word.isidentifier()]
    variadic = words[end - 1] == "..."
    if variadic and not words[end - 2].isidentifier():
        params.append("__VA_ARGS__")
    return Macro(words[0], directive.line, tuple(params), variadic, tuple(words[end + 1 :]), condition)


class Expander:
    """Expands the macros of one file. For a token in `names`, `find` gives the macro to use, if any."""

    def __init__(self, names: Mapping[str, object], find: Callable[[Token], Macro | None]) -> None:
        self._names = names
        self._find = find
        self._held_back: Container[str] = ()
        self._active: set[str] = set()
        self._tokens_left = TOKENS_PER_FILE
        self.expanded: set[str] = set()

    def expand(self, tokens: Sequence[Token], but: Container[str] = ()) -> list[Token]:
        """`but` names the macros to leave for later."""
        self._held_back = but
        result = self._expand(tokens, 0)
        if result:  # a long string is one token, however often it is copied
            self._spend(max(_size(result) - _size(tokens), 0), result[0])
        return result

    def _expand(self, tokens: Sequence[Token], depth: int) -> list[Token]:
        if depth > limits.NESTING:
            raise UnreadableSource(
                f"macro calls are nested past the limit of {limits.NESTING}",
                tokens[0].line if tokens else None,
            )
        if self._names.keys().isdisjoint([token.text for token in tokens]):
            return list(tokens)
        # The next token is last. A Macro marks the end of its own expansion.
        pending: list[Token | Macro] = list(reversed(tokens))
        result = []
        while pending:
            token = pending.pop()
            if isinstance(token, Macro):
                self._active.discard(token.name)
            elif (
                token.text not in self._names
                or token.final
                or token.text in self._held_back
                or (macro := self._find(token)) is None
            ):
                result.append(token)
            elif macro.name in self._active:
                result.append(Token(token.text, token.line, token.condition, final=True))
            elif (arguments := self._take_arguments(macro, token, pending)) is None:
                result.append(token)
            else:
                replacement = self._substitute(macro, token, arguments, depth)
                self.expanded.add(macro.name)
                self._active.add(macro.name)
                pending.append(macro)
                pending.extend(reversed(replacement))
        return result

    def _take_arguments(
        self, macro: Macro, call: Token, pending: list[Token | Macro]
    ) -> dict[str, list[Token]] | None:
        """Take a call's arguments off `pending`. None, and nothing taken, if this is no call."""
        if macro.params is None:
            return {}
        argument: list[Token] = []
        arguments = [argument]
        most = len(macro.params) if macro.variadic else -1
        active = set(self._active)
        level = 0
        for taken, token in enumerate(reversed(pending), 1):
            if isinstance(token, Macro):
                active.discard(token.name)
                continue
            text = token.text
            if text == "(":
                level += 1
                if level == 1:
                    continue
            elif level == 0:
                self._spend(taken + len(active), call)
                return None
            elif text == ")":
                level -= 1
                if level == 0:
                    self._spend(taken + len(active), call)
                    del pending[-taken:]
                    self._active = active
                    arguments += [_OMITTED] * (len(macro.params) - len(arguments))
                    return dict(zip(macro.params, arguments, strict=False))
            elif level == 1 and text == "," and len(arguments) != most:
                arguments.append(argument := [])
                continue
            elif text in active:
                token = Token(text, token.line, token.condition, final=True)
            argument.append(token)
        self._spend(len(pending), call)
        return None

    def _substitute(
        self, macro: Macro, call: Token, given: dict[str, list[Token]], depth: int
    ) -> list[Token]:
        self._spend(_TOKENS_PER_CALL + len(macro.body) + len(given), call)
        condition = both(call.condition, macro.condition)
        body = _with_options(macro, given) if "__VA_OPT__" in macro.body else macro.body
        expanded: dict[str, list[Token]] = {}
        result: list[Token] = []
        left_is_empty = True
        for before, word, after in zip(("", *body), body, (*body[1:], ""), strict=False):
            if word == "##" or (word == "#" and after in given):
                continue
            if word not in given:
                piece = [Token(word, call.line, condition)]
            elif before == "#":
                piece = [Token(self._quoted(given[word], call), call.line, condition)]
            elif "##" in (before, after):
                piece = given[word]
            else:
                if word not in expanded:
                    expanded[word] = self._expand(given[word], depth + 1)
                piece = expanded[word]
            if word in given:
                self._spend(len(piece), call)
            if before != "##" or left_is_empty:
                result += piece
                left_is_empty = not piece
            elif result[-1].text == "," and macro.variadic:  # GNU's `, ##__VA_ARGS__`
                result[-1:] = [] if piece is _OMITTED else [result[-1], *piece]
                left_is_empty = not piece
            elif piece:
                pasted = result[-1].text + piece[0].text
                self._spend(len(pasted) // _CHARACTERS_PER_TOKEN, call)
                result[-1:] = [Token(pasted, call.line, condition), *piece[1:]]
        return result

    def _quoted(self, tokens: list[Token], call: Token) -> str:
        self._spend(_size(tokens), call)
        text = join(token.text for token in tokens)
        return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))

    def _spend(self, tokens: int, call: Token) -> None:
        self._tokens_left -= tokens
        if self._tokens_left < 0:
            raise UnreadableSource(
                f"its macros expand past the limit of {TOKENS_PER_FILE:,} tokens", call.line
            )


def _size(tokens: Sequence[Token]) -> int:
    return len(tokens) + sum([len(token.text) for token in tokens]) // _CHARACTERS_PER_TOKEN


def _with_options(macro: Macro, given: dict[str, list[Token]]) -> tuple[str, ...]:
    """The body with each `__VA_OPT__(text)` kept or dropped."""
    keep = bool(given.get("__VA_ARGS__"))
    body = []
    level = 0
    for before, word in zip(("", *macro.body), macro.body, strict=False):
        if level == 0 and before == "__VA_OPT__" and word == "(":
            level = 1
        elif level:
            level += (word == "(") - (word == ")")
            if level and keep:
                body.append(word)
        elif word != "__VA_OPT__":
            body.append(word)
    return tuple(body)
