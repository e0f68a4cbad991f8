"""Writes what a recorded commit did as the `expect` of a case's step."""

from typing import Any

from traces.cases import layers
from traces.cases.pseudonyms import Pseudonyms
from traces.replay.recording import RecordedCommit
from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Generated
from turns.core.contracts.replies import Draft, FactSource, Part, Passage
from turns.core.engine.merge import next_version
from turns.core.playbook.slot_values import show_value
from turns.core.replies import templates
from turns.core.replies.message import compose


class ExpectationWriter:
    def __init__(self, pseudonyms: Pseudonyms) -> None:
        self.pseudonyms = pseudonyms
        self.generated: set[str] = set()  # ids of evidence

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
        if commit.text and not any(
            fact.source is FactSource.GENERATED for part in parts for fact in part.facts
        ):
            drafted = (
                drafts[-1] if drafts and commit.stages.tries[-1].rung != "template" else [None] * len(parts)
            )
            passages = (
                Passage(text=text) if text else self._fill(part)
                for part, text in zip(parts, drafted, strict=True)
            )
            expect["wording"] = compose(Draft(passages=tuple(passages)), record.playbook.language)[0]
        return expect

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

    def _fill(self, part: Part) -> Passage:
        """Leave the playbook's own text unchanged, even if it contains the business's phone number."""
        facts = (
            fact
            if fact.source in (FactSource.PLAYBOOK, FactSource.ARTICLE)
            else fact.replace(display=self.pseudonyms.text(fact.display))
            for fact in part.facts
        )
        return templates.fill(part.phrasings[0], facts)
