"""This module serves the callers that do not use apidoc.comments yet."""

from typing import NamedTuple

from apidoc import comments
from apidoc.comments import tree
from apidoc.comments.inline import parse_inline


def brief_of(text: str, name: str = "") -> str:
    return comments.parse_doc(text).brief(name)


def deprecation_of(text: str) -> str | None:
    return comments.parse_doc(text).deprecation


def plain_text(text: str) -> str:
    return tree.plain_text(parse_inline(text))


class _Named(NamedTuple):
    """This is a parameter's text."""

    name: str
    text: str


class _Parts(NamedTuple):
    """These are the parts that coverage asks for."""

    brief: str
    returns: str
    params: list[_Named]


def parse_doc(text: str) -> _Parts:
    doc = comments.parse_doc(text)
    returns = "".join(section.source for section in doc.of_kind("return", "retval"))
    return _Parts(doc.brief(), returns, [_Named(name, s.text) for name, s in doc.parameters.items()])
