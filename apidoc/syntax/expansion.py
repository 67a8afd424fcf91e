"""Expands macros as gcc's preprocessor does, within limits.

Tokens are taken from a stack. A macro's call is replaced by its body, with the arguments put in and `#` and
`##` applied, and the result goes back on the stack to be scanned again. The macro is active until that result
is used up. Its name, if met meanwhile, is marked as final and never expanded.
"""

from collections.abc import Callable, Container, Mapping, Sequence

from apidoc import limits
from apidoc.syntax.conditions import both
from apidoc.syntax.errors import UnreadableSource
from apidoc.syntax.macros import Macro
from apidoc.syntax.tokens import Token, closing, spaced_tokens

_TOKENS_PER_CALL = 8
_CHARACTERS_PER_TOKEN = 16
_OMITTED: list[Token] = []
"""An argument that a call leaves out. It is told from an empty one by identity."""

Arguments = dict[str, list[Token]]


def expand_text(
    code: str, macros: Mapping[str, Macro], limit: int = limits.MACRO_EXPANSION_TOKENS
) -> list[str]:
    """Return the tokens of code that holds no comment or directive, with its macros expanded."""
    expander = Expander(macros, lambda token: macros[token.text], limit)
    return [token.text for token in expander.expand(spaced_tokens(code))]


class Expander:
    """Expands the macros of one file, and counts each token read or written against a limit.

    For a token that is in `names`, `find` gives the macro to use, if any.
    """

    def __init__(
        self, names: Mapping[str, object], find: Callable[[Token], Macro | None], limit: int
    ) -> None:
        self._names = names
        self._find = find
        self._held_back: Container[str] = ()
        self._active: set[str] = set()
        self._limit = self._tokens_left = limit
        self.expanded: set[str] = set()
        self.met: set[str] = set()
        """Every word that may have been looked up. The result depends on no other macro."""

    def expand(self, tokens: Sequence[Token], but: Container[str] = ()) -> list[Token]:
        """Return the tokens with their macros expanded. `but` names the macros to leave for later."""
        self._held_back = but
        result = self._expand(tokens, 0)
        if result and self.expanded:  # a long string is one token, however often it is copied
            self._spend(max(_size(result) - _size(tokens), 0), result[0])
        return result

    def _expand(self, tokens: Sequence[Token], depth: int) -> list[Token]:
        if depth > limits.NESTING:
            line = tokens[0].line if tokens else None
            raise UnreadableSource(f"macro calls are nested past the limit of {limits.NESTING}", line)
        self.met.update(words := [token.text for token in tokens])
        if self._names.keys().isdisjoint(words):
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
                result.append(_final(token))
            elif (arguments := self._take_arguments(macro, token, pending)) is None:
                result.append(token)
            else:
                replacement = self._substitute(macro, token, arguments, depth)
                self.expanded.add(macro.name)
                self.met.update(macro.words)
                if replacement:
                    self._active.add(macro.name)
                    pending.append(macro)
                    pending.extend(reversed(replacement))
                elif token.spaced and pending and isinstance(following := pending[-1], Token):
                    pending[-1] = _with_spacing(following, True)
        return result

    def _take_arguments(self, macro: Macro, call: Token, pending: list[Token | Macro]) -> Arguments | None:
        """Take a call's arguments off `pending`. If there is no call, take nothing and return None."""
        if macro.parameters is None:
            return {}
        argument: list[Token] = []
        arguments = [argument]
        most = len(macro.parameters) if macro.is_variadic else -1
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
                    return _named(macro, arguments)
            elif level == 1 and text == "," and len(arguments) != most:
                arguments.append(argument := [])
                continue
            elif text in active:
                token = _final(token)
            argument.append(token)
        self._spend(len(pending), call)
        return None

    def _substitute(self, macro: Macro, call: Token, given: Arguments, depth: int) -> list[Token]:
        """Return the macro's body with the arguments put in, and `#` and `##` applied."""
        self._spend(_TOKENS_PER_CALL + len(macro.words) + len(given), call)
        condition = both(call.condition, macro.condition)
        body, words = macro.tokens, macro.words
        if "__VA_OPT__" in words and macro.is_variadic:
            body = _with_options(macro, bool(self._expand(given[macro.argument_names[-1]], depth + 1)))
            words = tuple(token.text for token in body)
        expanded: Arguments = {}
        result: list[Token] = []
        left_is_empty = True
        # The space before a piece that comes out empty passes on to the next piece.
        spaced = call.spaced
        for before, token, after in zip(("", *words), body, (*words[1:], ""), strict=False):
            word = token.text
            if word == "##":
                continue
            is_quoted = before == "#" and word in given
            spaced = spaced or (token.spaced and before != "##" and not is_quoted)
            if word == "#" and after in given:
                continue
            if word not in given:
                piece = [Token(word, call.line, condition, spaced)]
            elif is_quoted:
                piece = [Token(self._quoted(given[word], call), call.line, condition, spaced)]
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
                if piece and piece[0].spaced != spaced:
                    result[-len(piece)] = _with_spacing(piece[0], spaced)
                left_is_empty = not piece
            elif result[-1].text == "," and macro.is_variadic and word == macro.argument_names[-1]:
                # GNU's `, ##__VA_ARGS__` pastes nothing, and drops the comma if the argument is left out.
                result[-1:] = [] if piece is _OMITTED else [result[-1], *piece]
                left_is_empty = not piece
            elif piece:
                self.met.add(pasted := result[-1].text + piece[0].text)
                self._spend(len(pasted) // _CHARACTERS_PER_TOKEN, call)
                result[-1:] = [Token(pasted, call.line, condition, result[-1].spaced), *piece[1:]]
            spaced = spaced and not piece
        return result

    def _quoted(self, tokens: list[Token], call: Token) -> str:
        self._spend(_size(tokens), call)
        text = "".join(" " + token.text if token.spaced else token.text for token in tokens).lstrip()
        return '"{}"'.format(text.replace("\\", "\\\\").replace('"', '\\"'))

    def _spend(self, tokens: int, call: Token) -> None:
        self._tokens_left -= tokens
        if self._tokens_left < 0:
            raise UnreadableSource(f"its macros expand past the limit of {self._limit:,} tokens", call.line)


def _named(macro: Macro, arguments: list[list[Token]]) -> Arguments:
    names = macro.argument_names
    if len(names) == 1 and arguments == [[]]:  # to gcc, `F()` leaves out the `...` of `F(...)`
        arguments = []
    return dict(zip(names, arguments + [_OMITTED] * (len(names) - len(arguments)), strict=False))


def _final(token: Token) -> Token:
    return Token(token.text, token.line, token.condition, token.spaced, final=True)


def _with_spacing(token: Token, spaced: bool) -> Token:
    return Token(token.text, token.line, token.condition, spaced, token.final)


def _size(tokens: Sequence[Token]) -> int:
    return len(tokens) + sum([len(token.text) for token in tokens]) // _CHARACTERS_PER_TOKEN


def _with_options(macro: Macro, keep: bool) -> list[Token]:
    """Return the body with each `__VA_OPT__(text)` kept or dropped."""
    body: list[Token] = []
    index = 0
    while index < len(macro.words):
        if macro.words[index : index + 2] == ("__VA_OPT__", "("):
            end = closing(macro.words, index + 1) or len(macro.words)
            if keep and (kept := macro.tokens[index + 2 : end]):
                body += [_with_spacing(kept[0], macro.tokens[index].spaced), *kept[1:]]
            index = end
        else:
            body.append(macro.tokens[index])
        index += 1
    return body
