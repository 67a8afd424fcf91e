"""This module words what apidoc adds to release notes."""

from apidoc.changes.wording import Words
from apidoc.config import LeadIns
from apidoc.notes.commits import CommitNote
from apidoc.notes.lead_ins import grammar
from apidoc.render import escaping

_LINKS = {"markdown": "[{}]({})", "rst": "`{} <{}>`__", "text": "{}"}


class NotesWords(Words):
    """This words the headings, labels and commits that stand around the changes."""

    def label(self, group: str, *, quoted: bool = False) -> str:
        """A group's name above its functions. That of the operator "Add" must not read as a lead-in."""
        if not grammar(LeadIns()).lead_in(escaping.one_line(group)):
            return self.code(group) if quoted else self.text(group)
        return f"`{escaping.one_line(group)}`" if self.markup == "text" else self.code(group)

    def commit(self, note: CommitNote) -> str:
        text = self.prose(f"{note.scope}: {note.text}" if note.scope else note.text)
        link = _LINKS[self.markup].format(note.reference, note.url) if note.url else note.reference
        return f"{text} ({link})" if link else text
