"""Tells advice that only names a replacement from advice that says more."""

import re
from functools import cache

from apidoc.headers.words import WORDS
from apidoc.model.symbols import unqualified

_MENTION = re.compile(r"""[`'"]*(?:\w*::)*([A-Za-z_]\w*)(?:\(\))?[`'"]*""", re.ASCII)
_REPLACEMENT = "\0"
_PUNCTUATION = re.compile(r"[\s.,;:!()。，；：-]*")


def only_names(advice: str, name: str, replacement: str) -> bool:
    """Return whether the advice says no more than that `name` is deprecated, and to use `replacement`."""
    marks = {unqualified(name): " ", unqualified(replacement): _REPLACEMENT}
    marked = _MENTION.sub(lambda word: marks.get(word[1], word[0]), advice)
    return bool(_PUNCTUATION.fullmatch(_notice().sub(" ", _pointer().sub(" ", marked))))


def _notice() -> re.Pattern[str]:
    return WORDS.pattern("deprecation_notice")


@cache
def _pointer() -> re.Pattern[str]:
    """Return the pattern of "use the function k_new". Arguments after the name would say more."""
    verb = f"{WORDS.any_of('advice')}|{WORDS.any_of('advice_opening')}"
    return re.compile(rf"(?:^|(?:in )?(?:{verb})(?:[\s:]|{_notice().pattern})*?){_REPLACEMENT}(?! *\()")
