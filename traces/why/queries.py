"""Loads all the records that one reply depends on, in a fixed number of queries."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Max, Q

from traces.records import Records, mentioning
from turns.core.contracts import events as e
from turns.core.contracts.actions import Reply
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.inputs import Edit
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Approval, Attempt, Request
from turns.store.models import ApprovalRecord, Message, Trace, Version

_WRITE_PURPOSES = (Purpose.AWAITING_APPROVAL, Purpose.IN_PROGRESS, Purpose.NOT_DONE, Purpose.SUCCESS)


@dataclass
class PartContext:
    """The request, write, approval and confirmation behind one part of the reply."""

    part: Part
    request: Request | None
    attempt: Attempt | None = None
    approval: Approval | None = None
    approval_id: str | None = None
    confirmation: str | None = None
    # The inputs at which its gates were evaluated. A write's gates ran before it started, and a deferred
    # part was planned before the reply that contains it.
    gate_inputs: tuple[int, ...] = ()
    proof: str | None = None  # the evidence of the code that had proven who the customer is

    @property
    def evidence(self) -> list[str]:
        """The evidence for the part as a whole, excluding its facts, receipt, approval and confirmation."""
        write = self.attempt.write if self.attempt else self.approval.write if self.approval else None
        refs = list(self.part.evidence)
        refs += [self.proof] if self.proof else []
        refs += [self.request.evidence] if self.request and self.request.evidence else []
        refs += [ref for given in write.arguments.values() for ref in given.evidence] if write else []
        return refs

    def all_refs(self) -> Iterator[str]:
        yield from self.evidence
        yield from (ref for fact in self.part.facts for ref in fact.evidence)
        yield from (vote.evidence for vote in (self.approval.votes if self.approval else ()))
        yield from [self.confirmation] if self.confirmation else []
        yield from [self.part.receipt.evidence] if self.part.receipt else []


class MessageRecords(Records):
    def __init__(self, message: Message) -> None:
        super().__init__(message.conversation_id)
        self.message = message
        self.part_contexts: list[PartContext] = []
        self.summaries: dict[int, Message] = {}  # by the input that each answers
        self.edited: dict[str, Approval] = {}  # by id: those that an edit replaced
        self.corrections: list[tuple[Version, e.Correct]] = []  # made after the message
        self.fetch_traces([message.input])
        self.trace = self.traces.get(message.input)
        if self.trace and self.trace.stages.spoken:
            self._load(self.trace, self.trace.stages.spoken[0])

    def summary_input(self, confirmation: str) -> int | None:
        """The input whose reply first showed the summary that these words confirmed."""
        row = self.evidence.get(confirmation)
        if row is None or not {row.version, row.version - 1} <= self.versions.keys():
            return None
        asked = self.versions[row.version - 1].state.asked
        given = {
            event.confirmation.basis
            for event in self.versions[row.version].events
            if isinstance(event, e.Confirm) and event.confirmation.evidence == confirmation
        }
        return asked.since if asked and asked.subject in given else None

    def _load(self, trace: Trace, reply: Reply) -> None:
        version = trace.version or trace.base_version
        scopes = {part.scope for part in reply.parts if part.scope}
        replies = Message.objects.filter(conversation_id=self.conversation, role=Message.Role.ASSISTANT)
        last_reply = replies.filter(number__lt=self.message.number).aggregate(at=Max("input"))["at"] or 0
        owed = Q(input__gt=last_reply) & mentioning("owe")
        consented = mentioning("intend", "propose") & mentioning(*scopes)
        self.fetch_versions(
            Q(number=version)
            | Q(number__lt=version) & (owed | consented)
            | Q(number__gt=version) & mentioning("correct")
        )
        self.fetch_closed(scopes)
        history = [(row, event) for row in self.in_order() for event in row.events]
        self.corrections = [(r, x) for r, x in history if r.number > version and isinstance(x, e.Correct)]
        past = [(row, event) for row, event in reversed(history) if row.number <= version]
        self.part_contexts = [self._part_context(part, version, last_reply, past) for part in reply.parts]

        self._fetch_approvals()
        refs = {ref for context in self.part_contexts for ref in context.all_refs()}
        refs |= {event.evidence for _, event in self.corrections}
        self.fetch_evidence(refs)
        self.fetch_inputs(map(input_number_of, refs))
        payloads = (row.arrival.payload for row in self.inputs.values())
        edited = ApprovalRecord.objects.filter(id__in=[x.approval for x in payloads if isinstance(x, Edit)])
        self.edited = {row.id: row.approval for row in edited}
        confirmations = {each.confirmation for each in self.part_contexts if each.confirmation}
        confirmed = [self.evidence[ref].version for ref in confirmations if ref in self.evidence]
        self.fetch_versions(Q(number__in=[*confirmed, *(number - 1 for number in confirmed)]))
        asked = {at for ref in confirmations if (at := self.summary_input(ref))}
        self.summaries = {row.input: row for row in replies.filter(input__in=asked)}
        self.fetch_traces(asked | {at for context in self.part_contexts for at in context.gate_inputs})
        self.fetch_playbooks(row.stages.playbook for row in self.traces.values())

    def _part_context(
        self, part: Part, version: int, last_reply: int, past: list[tuple[Version, e.Event]]
    ) -> PartContext:
        request = self.request(part.scope, version)
        owed = (
            row.input or 0 for row, event in past if isinstance(event, e.QueuePart) and event.part == part
        )
        planned = next((at for at in owed if at > last_reply), self.message.input)
        found = PartContext(part, request, gate_inputs=(planned,))
        if part.scope and version in self.versions and (proof := self.versions[version].state.proof):
            found.proof = proof.evidence
        if part.purpose not in _WRITE_PURPOSES:
            return found
        own = [(row.input or 0, event) for row, event in past if getattr(event, "scope", None) == part.scope]
        consent = part.receipt or (request.attempt if request else None)
        if consent:
            found.confirmation, found.approval_id = consent.confirmation, consent.approval
            for at, event in own:
                if isinstance(event, e.CreateIntent) and event.attempt.confirmation == consent.confirmation:
                    found.attempt, found.gate_inputs = event.attempt, (at,)
                    break
        elif request and request.approval:
            # Use the approval as it was then, because its row changes until it is decided.
            found.approval, found.approval_id = request.approval, request.approval.id
            found.confirmation = request.confirmation.evidence if request.confirmation else None
            proposed = (
                at for at, x in own if isinstance(x, e.Propose) and x.approval.id == found.approval_id
            )
            found.gate_inputs = (*proposed, planned)
        return found

    def _fetch_approvals(self) -> None:
        wanted = [each for each in self.part_contexts if each.approval_id and not each.approval]
        rows = ApprovalRecord.objects.filter(conversation_id=self.conversation).in_bulk(
            [each.approval_id for each in wanted]
        )
        for each in wanted:
            each.approval = rows[each.approval_id].approval if each.approval_id in rows else None
