"""This module drops the text that Doxygen hides."""

import re
from collections.abc import Container

from apidoc.comments.literals import outside_literals

CONDITION = r"(?:[ \t]+(?P<condition>!?\w[\w-]*|!?\([^\n@\\]*\)))?"
_SWITCH = re.compile(
    rf"[@\\](?:(?P<tests>if|ifnot|elseif|cond)\b{CONDITION}|(?P<plain>else|endif|endcond|(?:end)?internal)\b)"
)
_LABEL = re.compile(r"\w[\w-]*")
_INNERMOST = re.compile(r"\(([^()]*)\)")
_DEEPEST = 20


def visible(text: str, enabled: Container[str] = ()) -> str:
    """Give the text without its hidden parts. `enabled` is a Doxyfile's ENABLED_SECTIONS."""
    kept = []
    position = 0
    # For each open command: whether its present branch is shown, and whether any has been.
    branches = [(True, True)]
    for switch in outside_literals(_SWITCH, text):
        if branches[-1][0]:
            kept.append(text[position : switch.start()])
        position = switch.end()
        name = switch["tests"] or switch["plain"]
        holds = is_enabled(switch["condition"], enabled)
        if name in ("if", "ifnot", "cond", "internal"):
            is_shown = branches[-1][0] and holds != (name == "ifnot")
            branches.append((is_shown, is_shown))
        elif len(branches) > 1:
            _, was_shown = branches.pop()
            if name in ("elseif", "else"):
                is_shown = branches[-1][0] and not was_shown and (holds or name == "else")
                branches.append((is_shown, was_shown or is_shown))
    return "".join(kept) + (text[position:] if branches[-1][0] else "")


def is_enabled(condition: str | None, enabled: Container[str]) -> bool:
    """Evaluate labels that are joined by `!`, `&&`, `||` and brackets."""
    formula = _LABEL.sub(lambda label: "1" if label[0] in enabled else "0", condition or "0")
    for _ in range(_DEEPEST):
        formula = _INNERMOST.sub(lambda inner: "1" if _holds(inner[1]) else "0", formula)
    return _holds(formula)


def _holds(formula: str) -> bool:
    alternatives = formula.replace(" ", "").replace("!!", "").split("||")
    return any(all(term in ("1", "!0") for term in terms.split("&&")) for terms in alternatives)
