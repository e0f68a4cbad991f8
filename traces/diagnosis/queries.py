"""Loads every input that contributed to one sentence, in a fixed number of queries."""

from dataclasses import dataclass
from functools import partial

from django.db.models import Min, Q

from traces.records import mentioning
from traces.why.queries import MessageRecords
from turns.core.contracts import events as e
from turns.core.contracts.evidence import Observation, Observed, input_number_of
from turns.core.contracts.inputs import AcceptedInput
from turns.core.contracts.state import State
from turns.core.contracts.trace import Stages
from turns.core.engine.context import MESSAGES_FOR_AGENTS, TurnContext
from turns.core.engine.merge import fold
from turns.core.playbook.model import Playbook
from turns.store.models import EvidenceRecord, Message, Trace, Version
from turns.store.playbooks import playbook_of
from turns.store.queries import closed_requests, customer_messages


class IncompleteRecordError(LookupError):
    """Some records that the sentence depends on are missing."""


@dataclass(frozen=True)
class ProcessedInput:
    """One input, with everything that was stored when it was processed."""

    trace: Trace
    arrival: AcceptedInput
    base: State
    events: tuple[e.Event, ...]
    observations: dict[str, Observation]

    @property
    def stages(self) -> Stages:
        return self.trace.stages

    @property
    def playbook(self) -> Playbook:
        return playbook_of(self.stages.playbook)

    def context(self, events: int) -> TurnContext:
        """The context that a stage saw after this many of the stored events."""
        newer = self.stages.newer_playbook
        return TurnContext(
            fold(self.base, self.events[:events]),
            self.playbook,
            self.observations,
            self.stages.planned_at or self.trace.created_at,
            self.arrival.number,
            self.stages.identity_check,
            search=self.stages.search,
            load_newer_playbook=lambda: playbook_of(newer) if newer else None,
            load_messages=partial(customer_messages, self.base, self.arrival.number, MESSAGES_FOR_AGENTS),
            load_closed=partial(closed_requests, self.base),
        )


class SentenceRecords(MessageRecords):
    def __init__(self, message: Message, index: int) -> None:
        super().__init__(message)
        self.sentence = message.sentences[index]
        if self.trace is None or self.trace.stages.spoken is None:
            raise IncompleteRecordError
        self.attempt = self.trace.stages.spoken[1]
        self.part_context = self.part_contexts[self.sentence.part]
        self.part = self.part_context.part
        numbers = self._relevant_inputs(self.trace.version or self.trace.base_version)
        self.fetch_inputs(numbers)
        self.fetch_traces(numbers)
        try:
            self.processed = self._processed_inputs([self.traces[number] for number in sorted(numbers)])
        except KeyError:
            raise IncompleteRecordError from None
        self.last = self.processed[-1]

    def observation(self, ref: str | None) -> Observation | None:
        return self.last.observations.get(ref or "")

    def _relevant_inputs(self, version: int) -> set[int]:
        """Exclude other requests and old small talk: a fault there did not cause this sentence."""
        scope, refs = self.part.scope, set(self.part_context.all_refs())
        numbers = {self.message.input, *self.part_context.gate_inputs}
        if scope:
            opened = Version.objects.filter(self._of_conversation, mentioning(scope)).aggregate(
                at=Min("number")
            )["at"]
            lifetime = range(opened or version, version + 1)
            self.fetch_versions(Q(number__gte=lifetime.start, number__lt=lifetime.stop))
            for row in self.versions.values():
                touched = {getattr(event, "scope", None) for event in row.events} - {None}
                # A message that changed no request may have been meant for this one, and misread.
                if row.input and row.number in lifetime and (scope in touched or not touched):
                    numbers.add(row.input)
        if scope and version in self.versions:
            state = self.versions[version].state
            refs |= {ref for slot in state.slots.values() for ref in slot.evidence}
            refs |= {permission.evidence for permission in state.permissions.values()}
        return (numbers | set(map(input_number_of, refs))) - {0}

    def _processed_inputs(self, traces: list[Trace]) -> list[ProcessedInput]:
        written = {trace.version or trace.base_version for trace in traces}
        self.fetch_versions(Q(number__in=written | {trace.base_version for trace in traces}))
        bases = [self.versions[trace.base_version].state for trace in traces]
        read = {x.evidence for base in bases for request in base.requests for x in request.readings.values()}
        rows = EvidenceRecord.objects.filter(self._of_conversation, Q(version__in=written) | Q(ref__in=read))
        self.evidence |= {row.ref: row for row in rows}
        observations = {
            ref: row.evidence.observation
            for ref, row in self.evidence.items()
            if isinstance(row.evidence, Observed)
        }
        if not read <= observations.keys():
            raise IncompleteRecordError
        return [
            ProcessedInput(
                trace,
                self.inputs[trace.input or 0].arrival,
                base,
                self.versions[trace.version].events if trace.version else (),
                observations,
            )
            for trace, base in zip(traces, bases, strict=True)
        ]
