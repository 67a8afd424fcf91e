"""Registers declarations in Sphinx's C and C++ domains, by running the domains' own directives.

That makes them targets of `:c:func:` and its like, and entries of the index, search and intersphinx.
"""

import re
from collections.abc import Callable
from functools import cache
from typing import Any

from docutils import nodes
from docutils.statemachine import StringList
from sphinx import addnodes
from sphinx.directives import ObjectDescription
from sphinx.util import logging

from apidoc.model.symbols import FUNCTION_KINDS
from apidoc.sphinx.domain import ApidocDomain
from apidoc.sphinx.reference.entries import Declared, DomainName
from apidoc.sphinx.reference.signatures import SplitDeclaration, list_items, split_declaration
from apidoc.sphinx.writer import Writer

logger = logging.getLogger(__name__)

_OBJECT_TYPES = {"variable": "var", "typedef": "type", "namespace": "type", "method": "function"}
"""The domains' names for a kind, where they differ."""
_UNKNOWN_TO_SPHINX = re.compile(r"\b(?:__[a-z_]+__(?!\s*\()|_*restrict|_Noreturn|_Nonnull|_Nullable)\b")
_PLAIN_FUNCTION = re.compile(r"(?P<head>[\w *&:]++)\((?P<parameters>\w[\w *&:,]*+)\)")

ContentMaker = Callable[[], list[nodes.Node]]


class _Described(ObjectDescription[Any]):
    """A mixin for a domain's directive, which captures its warnings and supplies its content."""

    make_content: ContentMaker
    also_in: str | None = None
    """The page that has described the object already."""

    def handle_signature(self, sig: str, signode: addnodes.desc_signature) -> Any:
        with logging.suppress_logging() as complaints:
            parsed = super().handle_signature(sig, signode)
        for message in (record.getMessage() for record in complaints.buffer):
            # In every language, the complaint about a duplicate gives its place and quotes the directive.
            if f":: {sig}" in message and (place := re.search(r"([\w./-]+):\d+", message, re.ASCII)):
                self.also_in = place[1]
        return parsed

    def parse_definition(self, parser: Any) -> Any:
        """Parse a declaration, caching each parameter: Sphinx's parser is slow, and parameters repeat."""
        parse = super().parse_definition  # type: ignore[misc]
        plain = _PLAIN_FUNCTION.fullmatch(parser.definition) if self.objtype == "function" else None
        if plain is None:
            return parse(parser)

        def parsed(text: str) -> Any:
            return parse(type(parser)(text, location=parser.location, config=self.config))

        known = ApidocDomain.of(self.env).parsed_parameters
        declaration = parsed(f"{plain['head']}()")
        for text in plain["parameters"].split(", "):
            if (self.domain, text) not in known:
                known[self.domain, text] = parsed(f"void f({text})").function_params
            declaration.function_params.extend(known[self.domain, text])
        parser.read_rest()
        return declaration

    def describe_signature(self, *arguments: Any) -> None:
        """Do nothing, since the caller draws the signature."""

    def transform_content(self, content_node: addnodes.desc_content) -> None:
        """Add the content, now that Sphinx has made the declaration the scope of names and references."""
        if self.names:
            content_node += self.make_content()


@cache
def _directive_class(domain_directive: type) -> type[_Described]:
    return type("Described", (_Described, domain_directive), {})


def object_type(declared: Declared) -> str:
    return _OBJECT_TYPES.get(declared.kind, declared.kind)


def declare(
    writer: Writer, declared: Declared, domain: DomainName, make_content: ContentMaker, as_breathe: bool
) -> tuple[addnodes.index, addnodes.desc] | None:
    """Register a declaration, and return its index node and a description with an empty signature.

    Return None if the domain accepts no spelling of it.
    """
    # As objects of their own, C parameters would each be a result of a search for their function.
    spellings = _spellings(declared, domain, keeps_parameters=as_breathe or domain == "cpp")
    for spelling in spellings:
        directive = _directive(writer, declared, domain, spelling)
        directive.make_content = make_content
        if declared.kind in ("member", "enumerator") and not as_breathe:
            directive.options["no-contents-entry"] = None
        index, description = directive.run()
        if not directive.names:
            continue
        if directive.also_in and spelling == spellings[0] and declared.kind != "namespace":
            option = ":no-link:" if as_breathe else ":no-index:"
            logger.warning(
                f"%s is also described in %s. Give one of the two {option}.",
                *(declared.name, directive.also_in),
                type="duplicate_declaration",
                subtype=domain,
                location=directive.get_location(),
            )
        assert isinstance(index, addnodes.index) and isinstance(description, addnodes.desc)
        return index, description
    return None


def _directive(writer: Writer, declared: Declared, domain: DomainName, spelling: str) -> _Described:
    name, outer = object_type(declared), writer.directive
    if domain == "cpp" and re.match(r"enum (?:class|struct)\b", declared.declaration):
        name = "enum-class"
    elif re.search(r"> concept \w", declared.declaration):
        name = "concept"
    domain_directive: type = writer.env.get_domain(domain).directives[name]
    place = (outer.lineno, outer.content_offset, "", outer.state, outer.state_machine)
    return _directive_class(domain_directive)(
        f"{domain}:{name}", [spelling.strip()], {}, StringList(), *place
    )


def _spellings(declared: Declared, domain: str, keeps_parameters: bool) -> list[str]:
    """Return spellings for the domain's directive to try, from the whole declaration to the barest."""
    parts = split_declaration(declared.declaration, declared.own_name, declared.kind) or SplitDeclaration(
        "", "", declared.own_name, ""
    )
    name = declared.qualifier + parts.name
    name = name.replace(".", "::") if domain == "cpp" and "..." not in name else name.replace("::", ".")
    before = re.sub(r"\b(?:typedef|using|extern)\b", "", parts.before)
    whole = _UNKNOWN_TO_SPHINX.sub("", f"{parts.template} {before}{name}{parts.after}")
    if declared.kind in FUNCTION_KINDS:
        types = [*declared.parameter_types, *(["..."] if parts.after.endswith(", ...)") else [])]
        constness = " const" if re.search(r"\) const\b[^()]*\Z", parts.after) else ""
        unnamed = f"{parts.template} {before}{name}({', '.join(types)}){constness}"
        return [*([whole] if keeps_parameters else []), _UNKNOWN_TO_SPHINX.sub("", unnamed), f"void {name}()"]
    if declared.kind in ("variable", "member") and "concept" not in before.split():
        return [whole, f"{parts.template} void {name}"]
    if declared.kind == "macro" and keeps_parameters and parts.after.startswith("("):
        return [name + parts.after[: list_items(parts.after, 0)[1]], name]
    arguments = parts.after[: list_items(parts.after, 0)[1]] if parts.after.startswith("<") else ""
    return [f"{parts.template} {name}{arguments}", name]
