"""Writes what a recorded commit did as the `expect` of a case's step."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from traces.cases import layers
from traces.cases.pseudonyms import Pseudonyms
from traces.replay.recording import RecordedCommit
from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Generated
from turns.core.contracts.replies import Draft, Fact, FactSource, Passage
from turns.core.engine.merge import next_version
from turns.core.playbook.slot_values import show_value
from turns.core.replies import templates
from turns.core.replies.message import compose

_WORD = re.compile(r"\w+")
_GAP = "\ufffc"


class ExpectationWriter:
    def __init__(self, pseudonyms: Pseudonyms, states_readings: bool) -> None:
        self.pseudonyms, self.states_readings = pseudonyms, states_readings
        self.generated: set[str] = set()  # ids of evidence
        self._forms: dict[str, str] = {}  # for each wording, a pattern that leaves its replaced words open

    def expect(self, record: RecordedCommit, drafts: list[list[str | None]]) -> dict[str, Any]:
        """Call this for each commit in order."""
        commit, expect = record.commit, dict[str, Any]()
        self.generated |= {item.id for item in commit.evidence if isinstance(item, Generated)}
        if commit.stages.understanding:
            understood = layers.understanding(commit)
            expect["understanding"] = [
                each if isinstance(each, str) else self._by_name(each, record) for each in understood
            ]
        if changes := self._changes(record):
            expect["state"] = changes
        expect["decision"] = layers.decisions(commit)
        intended = [event.attempt.write for event in commit.events if isinstance(event, e.CreateIntent)]
        if intended or any(isinstance(event, e.Confirm | e.CastVote) for event in commit.events):
            # A live model would not generate the same text again.
            expect["execution"] = [
                {
                    w.tool: {
                        n: self.pseudonyms.value(a.value)
                        for n, a in w.arguments.items()
                        if not self.generated & {*a.evidence}
                    }
                }
                for w in intended
            ]
        parts = layers.planned_parts(commit)
        is_generated = any(fact.source is FactSource.GENERATED for part in parts for fact in part.facts)
        # A stated reading has no topics to suggest.
        suggests = self.states_readings and commit.stages.extraction and commit.stages.extraction.candidates
        if commit.text and not (is_generated or suggests):
            drafted = (
                drafts[-1] if drafts and commit.stages.tries[-1].rung != "template" else [None] * len(parts)
            )
            expect["wording"] = wording = self._wording(record, drafted, lambda real, replaced: replaced)
            form = self._wording(record, drafted, _with_gaps)
            self._forms[wording] = r"\w+".join(map(re.escape, form.split(_GAP)))
        return expect

    def differs_only_in_replaced_words(self, expected: str, got: str) -> bool:
        """A fact such as "born May 9, 1974" is worded from data, and only a run words the replaced data."""
        return expected in self._forms and bool(re.fullmatch(self._forms[expected], got))

    def _changes(self, record: RecordedCommit) -> dict[str, Value]:
        base = record.commit.base
        state, closed = next_version(base, record.commit.events)
        before, after = layers.values(base, base.requests), layers.values(state, (*closed, *state.requests))
        changed = {key: after.get(key) for key in before | after if before.get(key) != after.get(key)}
        only = "r1." if state.opened == 1 else ""
        return self._by_name({key.removeprefix(only): value for key, value in changed.items()}, record)

    def _by_name(self, values: Any, record: RecordedCommit) -> dict[str, Value]:
        """Write structured values, such as an address or a pick, as the customer sees them."""
        written = {}
        for key, value in values.items():
            slot = record.playbook.slots.get(key.rpartition(".")[2])
            replaced = self.pseudonyms.value(value)
            is_structured = isinstance(value, dict | list)
            written[key] = show_value(slot, replaced, record.playbook) if slot and is_structured else replaced
        return written

    def _wording(
        self, record: RecordedCommit, drafted: Sequence[str | None], show: Callable[[str, str], str]
    ) -> str:
        def with_pseudonyms(fact: Fact) -> Fact:
            # The playbook's own text stays, even if it contains the business's phone number.
            is_own = fact.source in (FactSource.PLAYBOOK, FactSource.ARTICLE)
            display = fact.display if is_own else self.pseudonyms.text(fact.display, is_data=True)
            return fact.replace(display=show(fact.display, display))

        passages = (
            Passage(text=text)
            if text
            else templates.fill(part.phrasings[0], map(with_pseudonyms, part.facts))
            for part, text in zip(layers.planned_parts(record.commit), drafted, strict=True)
        )
        return compose(Draft(passages=tuple(passages)), record.playbook.language)[0]


def _with_gaps(real: str, replaced: str) -> str:
    words = set(_WORD.findall(real))
    return _WORD.sub(lambda word: word[0] if word[0] in words else _GAP, replaced)
