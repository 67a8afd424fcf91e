"""This module enters declarations in Sphinx's C and C++ domains, by running the domains' own directives.

That makes them targets of `:c:func:` and its like, and entries of the index, search and intersphinx.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.directives import ObjectDescription
from sphinx.util import logging

from apidoc.sphinx.reference.entries import Declared, ReferenceEntry
from apidoc.sphinx.reference.signatures import SplitDeclaration, list_items, split_declaration
from apidoc.sphinx.writer import Writer

logger = logging.getLogger(__name__)

_OBJECT_TYPES = {"variable": "var", "typedef": "type", "namespace": "type", "method": "function"}
"""These are the domains' names for a kind, where they differ."""
_UNKNOWN_TO_SPHINX = re.compile(r"\b(?:__[a-z_]+__(?!\s*\()|_*restrict|_Noreturn|_Nonnull|_Nullable)\b")


class _Described(ObjectDescription[Any]):
    """This goes before a domain's directive. It offers each declaration in simpler and simpler spellings."""

    spellings: Iterator[tuple[Declared, list[str]]]
    make_content: Callable[[], list[nodes.Node]]

    def handle_signature(self, sig: str, signode: addnodes.desc_signature) -> Any:
        declared, spellings = next(self.spellings)
        for spelling in spellings:
            with suppress(ValueError):
                with logging.suppress_logging() as complaints:
                    parsed = super().handle_signature(spelling, signode)
                # Of the complaints about a declaration that parses, only that of a duplicate quotes it.
                duplicates = [record.args for record in complaints.buffer if spelling in (record.args or ())]
                if duplicates and spelling == spellings[0] and declared.kind != "namespace":
                    self._warn_of_duplicate(declared, duplicates[0])
                return parsed
        raise ValueError(sig)

    def _warn_of_duplicate(self, declared: Declared, details: Any) -> None:
        logger.warning(
            "%s is also described in %s. Give one of the two :no-index:, or with Breathe :no-link:.",
            declared.name,
            details[0],
            type="duplicate_declaration",
            subtype=self.domain,
            location=self.get_location(),
        )

    def describe_signature(self, *arguments: Any) -> None:
        """The caller draws it."""

    def transform_content(self, content_node: addnodes.desc_content) -> None:
        """Here Sphinx has made the declaration the scope of all that is declared or referred to."""
        content_node += self.make_content()


@cache
def _directive_class(domain_directive: type) -> type[_Described]:
    return type("Described", (_Described, domain_directive), {})


def object_type(declared: Declared) -> str:
    return _OBJECT_TYPES.get(declared.kind, declared.kind)


def declare(
    writer: Writer, entry: ReferenceEntry, make_content: Callable[[], list[nodes.Node]], as_breathe: bool
) -> tuple[addnodes.index, addnodes.desc]:
    """Give the entry's description, with an empty signature for each declaration."""
    first, outer = entry.declared[0], writer.directive
    name = object_type(first)
    if entry.domain == "cpp" and re.match(r"enum (?:class|struct)\b", first.declaration):
        name = "enum-class"
    domain_directive: type = writer.env.get_domain(entry.domain).directives[name]
    directive = _directive_class(domain_directive)(
        f"{entry.domain}:{name}",
        ["\n".join(declared.own_name for declared in entry.declared)],
        {} if as_breathe or first.kind not in ("member", "enumerator") else {"no-contents-entry": None},
        StringList(),
        *(outer.lineno, outer.content_offset, "", outer.state, outer.state_machine),
    )
    # As objects of their own, C parameters would each be a result of a search for their function.
    keeps_names = as_breathe or entry.domain == "cpp"
    directive.spellings = (
        (declared, _spellings(declared, entry.domain, keeps_names)) for declared in entry.declared
    )
    directive.make_content = make_content
    index, description = directive.run()
    assert isinstance(index, addnodes.index) and isinstance(description, addnodes.desc)
    return index, description


def _spellings(declared: Declared, domain: str, keeps_parameters: bool) -> list[str]:
    """Give the declaration as the domain's directive wants it, and then ever less of it."""
    parts = split_declaration(declared.declaration, declared.own_name, declared.kind) or SplitDeclaration(
        "", "", declared.own_name, ""
    )
    name = declared.qualifier + parts.name
    name = name.replace(".", "::") if domain == "cpp" and "..." not in name else name.replace("::", ".")
    before = re.sub(r"\b(?:typedef|using|extern)\b", "", parts.before)
    whole = _UNKNOWN_TO_SPHINX.sub("", f"{parts.template} {before}{name}{parts.after}")
    if declared.kind in ("function", "method"):
        fuller = [whole, f"{parts.template} void {name}{_without_defaults(parts.after)}"]
        return [*(fuller if keeps_parameters else []), f"void {name}()", "void unnamed()"]
    if declared.kind in ("variable", "member"):
        return [whole, f"void {name}"]
    if declared.kind == "macro" and keeps_parameters and parts.after.startswith("("):
        return [name + parts.after[: list_items(parts.after, 0)[1]], name]
    arguments = parts.after[: list_items(parts.after, 0)[1]] if parts.after.startswith("<") else ""
    return [f"{parts.template} {name}{arguments}", name]


def _without_defaults(after: str) -> str:
    parameters, end = list_items(after, 0) if after.startswith("(") else ([], 0)
    types = (_UNKNOWN_TO_SPHINX.sub("", parameter.partition("=")[0]) for parameter in parameters)
    return f"({', '.join(types)})" + (" const" if after[end:].lstrip().startswith("const") else "")
