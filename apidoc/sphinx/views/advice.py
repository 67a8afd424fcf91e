"""Finds what to use in place of a symbol, as of any release."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from apidoc.model.changes import Event, Step
from apidoc.model.symbols import SymbolId
from apidoc.sphinx.context import Context
from apidoc.sphinx.views.parts import Span, Spans
from apidoc.upgrade.steps import advised_steps, final_replacement, useful_advice


class Advice:
    """The steps of the history by symbol, and the releases that had each symbol."""

    def __init__(self, context: Context) -> None:
        history = context.library.required_history
        self.position = {release: number for number, release in enumerate(history.releases)}
        self.present = {life.id: self._presence(life.events) for life in history.symbols}
        self.steps: dict[SymbolId, list[Step]] = defaultdict(list)
        for step in advised_steps(context.library.workspace, history):
            self.steps[step.id].append(step)
        # A member of a hidden base, or an overload that only a twin has, has steps and no history.
        for identity in self.steps.keys() - self.present.keys():
            steps = self.steps[identity]
            self.present[identity] = self._presence(steps, at_first=steps[0].change != "added")
        self._going = [step for steps in self.steps.values() for step in steps if step.change != "added"]
        self._by_name: dict[str, list[SymbolId]] = defaultdict(list)
        for life in history.symbols:
            self._by_name[life.name].append(life.id)
        self._as_of = cache(self._names_as_of)

    def _presence(self, events: Iterable[Event | Step], at_first: bool = False) -> list[bool]:
        present = [at_first] * len(self.position)
        for event in events:
            if event.change in ("added", "removed"):
                start = self.position[event.release]
                present[start:] = [event.change == "added"] * (len(present) - start)
        return present

    def for_symbol(self, symbol: SymbolId, release: int) -> Spans:
        """Return the replacement that the release has, or else whatever advice still holds there."""
        steps = [step for step in self.steps.get(symbol, ()) if self.position[step.release] <= release]
        if not steps:
            return ()
        successors, staying, gone = self._as_of(release)
        name = steps[-1].name
        if replacement := final_replacement(name, successors, staying):
            is_name = replacement in self._by_name
            return (
                Span(replacement, "instead", ("symbol", replacement))
                if is_name
                else Span(replacement, "note"),
            )
        texts = (useful_advice(step.advice, name, gone) for step in reversed(steps))
        return next(((Span(text, "note"),) for text in texts if text), ())

    def _names_as_of(self, release: int) -> tuple[dict[str, str], set[str], set[str]]:
        def is_gone(name: str) -> bool:
            return name in self._by_name and not any(self.present[id][release] for id in self._by_name[name])

        steps = [step for step in self._going if self.position[step.release] <= release]
        successors = {step.name: step.replacement for step in steps if step.replacement}
        staying = {name for name in successors.values() if not is_gone(name)}
        return successors, staying, {step.name for step in steps if is_gone(step.name)}
