"""The one function that writes a conversation's next version, and all that goes with it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from turns.core.contracts.articles import ArticleSource
from turns.core.contracts.base import digest
from turns.core.contracts.choices import Button
from turns.core.contracts.events import Event, SendDraft
from turns.core.contracts.evidence import Evidence
from turns.core.contracts.inputs import AgentDraft, OperatorReply
from turns.core.contracts.state import UNKNOWN_SLOT, State
from turns.core.contracts.trace import Result, Sentence, Stages
from turns.core.engine.merge import next_version
from turns.core.engine.personal import harmless_values, personal_values
from turns.core.engine.state_machine import is_halted
from turns.core.engine.untold import untold_scopes
from turns.store import codecs, hash_chain, outbox, statements
from turns.store.audit_log import audit_input
from turns.store.inputs import add_message
from turns.store.jobs import unschedule
from turns.store.locks import locked
from turns.store.models import (
    ClosedRequest,
    Conversation,
    EvidenceRecord,
    Input,
    Job,
    Message,
    Trace,
    Version,
)
from turns.store.playbooks import playbook_of
from turns.store.projections import Projection
from turns.wired import Wired

_COMMITTED_FIELDS = (
    *("version", "state_json", "control", "halted", "untold", "open_under", "customer", "account"),
    *(
        "worked",
        "message_count",
        "last_role",
        "outcome",
        "updated_at",
        "personal_json",
        "harmless_json",
        *hash_chain.HEAD,
    ),
)


class ConflictError(Exception):
    """The state changed, or the input was processed, while this commit was being prepared."""


@dataclass(frozen=True)
class Commit:
    base: State
    turn: str
    input: Input | None
    result: Result
    stages: Stages
    events: tuple[Event, ...] = ()
    evidence: tuple[Evidence, ...] = ()
    text: str = ""  # the assistant's message, if there is one
    sentences: tuple[Sentence, ...] = ()

    @property
    def choices(self) -> tuple[Button, ...]:
        """Those that the assistant's message offers."""
        question = self.stages.spoken[0].question if self.text and self.stages.spoken else None
        return question.buttons if question else ()

    @property
    def sources(self) -> tuple[ArticleSource, ...]:
        """The articles that the assistant's message quotes."""
        parts = self.stages.spoken[0].parts if self.text and self.stages.spoken else ()
        return tuple(dict.fromkeys(source for part in parts for source in part.sources))


@dataclass(frozen=True)
class TraceIndex:
    """The search index. The store updates it in the transaction that writes or erases the traces."""

    add: Callable[[Conversation, Trace, Commit], None]  # it may change `outcome`, which the commit saves
    remove_conversation: Callable[[str], None]


trace_index: Wired[TraceIndex] = Wired("trace_index")


def commit(conversation: Conversation, change: Commit, now: datetime) -> list[str]:
    """Call it inside `locked`. Returns the jobs to wake once the transaction has ended."""
    if change.input and change.input.number != conversation.worked + 1:
        raise ConflictError(f"input {change.input.number} was used up by another worker")
    if change.base.version != conversation.version:
        raise ConflictError(f"planned on version {change.base.version}, but it is now {conversation.version}")
    state, due = _write_version(conversation, change, now) if change.events else (change.base, [])
    evidence = (
        EvidenceRecord(ref=item.id, version=conversation.version, evidence_json=codecs.EVIDENCE.encode(item))
        for item in change.evidence
    )
    hash_chain.append(conversation, *evidence)
    _write_trace(conversation, change, conversation.version if change.events else None, now)
    messages = _write_messages(conversation, change, change.input, now) if change.input else []
    due += outbox.post(state, change.turn, change.events, messages, now)
    if change.input:
        audit_input(change.input, change.result, change.stages.refusal)
        conversation.worked = change.input.number
        if conversation.worked == conversation.accepted:
            unschedule(Job.Kind.WORK, conversation.id)
    conversation.updated_at = now
    statements.update(conversation, *_COMMITTED_FIELDS)
    return due


def record_failed_attempt(change: Commit, now: datetime) -> None:
    """Store the trace of an attempt that crashed or hit a conflict. It changes nothing else."""
    stages = change.stages.replace(lost_events=change.events, lost_evidence=change.evidence)
    with locked(change.base.conversation) as conversation:
        _write_trace(
            conversation, Commit(change.base, change.turn, change.input, change.result, stages), None, now
        )
        statements.update(conversation, "personal_json", "harmless_json", *hash_chain.HEAD)


def _write_version(conversation: Conversation, change: Commit, now: datetime) -> tuple[State, list[str]]:
    # Folded here from the very events that are stored, so the two cannot differ.
    state, closed = next_version(change.base, change.events)
    conversation.version = state.version
    conversation.state_json = codecs.STATE.encode(state)
    conversation.control = state.control
    conversation.halted = any(map(is_halted, state.requests))
    conversation.open_under = state.playbook if state.requests else ""
    if not (untold := untold_scopes(state)):
        conversation.untold = ""
    elif untold - untold_scopes(change.base) or untold & {each.scope for each in closed}:
        conversation.untold = change.turn
    conversation.customer = _customer(state)
    conversation.account = digest(conversation.playbook, state.customer.result) if state.customer else ""
    version = Version(
        number=state.version,
        turn=change.turn,
        input=change.input.number if change.input else None,
        events_json=codecs.EVENTS.encode(change.events),
        state_json=conversation.state_json,
        created_at=now,
    )
    ended = (
        ClosedRequest(scope=each.scope, version=state.version, request_json=codecs.REQUEST.encode(each))
        for each in closed
    )
    hash_chain.append(conversation, version, *ended)
    return state, Projection(state, change.turn, now).follow(change.events)


def _customer(state: State) -> str:
    playbook = playbook_of(state.playbook)
    # Many people share a name, and whatever is listed after one only narrows it down.
    distinctive = takewhile(lambda name: playbook.slots[name].type != "name", playbook.identity)
    known = ((name, state.slots.get(name, UNKNOWN_SLOT).value) for name in distinctive)
    return next((digest(name, value) for name, value in known if value is not None), "")


def _write_trace(conversation: Conversation, change: Commit, version: int | None, now: datetime) -> None:
    stages = change.stages
    reasons = [step.action.reason for step in stages.passes if step.action]
    trace = Trace(
        turn=change.turn,
        input=change.input.number if change.input else None,
        result=change.result,
        reason=stages.refusal.code if stages.refusal else reasons[-1] if reasons else "",
        base_version=change.base.version,
        version=version,
        stages_json=codecs.STAGES.encode(stages),
        created_at=now,
    )
    hash_chain.append(conversation, trace)
    _record_personal_values(conversation, change)
    trace_index().add(conversation, trace, change)


def _record_personal_values(conversation: Conversation, change: Commit) -> None:
    playbook, stages = playbook_of(change.stages.playbook), change.stages
    # Being unreadable may be why an input was not committed.
    payload = change.input.arrival.payload if change.input and change.result is Result.COMMITTED else None
    events, evidence = (*change.events, *stages.lost_events), (*change.evidence, *stages.lost_evidence)
    if found := personal_values(playbook, payload, stages, events, evidence):
        conversation.personal_json = json.dumps(sorted({*json.loads(conversation.personal_json), *found}))
    if found := harmless_values(playbook, stages, events, evidence):
        conversation.harmless_json = json.dumps(sorted({*json.loads(conversation.harmless_json), *found}))


def _write_messages(conversation: Conversation, change: Commit, cause: Input, now: datetime) -> list[Message]:
    written = []
    # A parked input is not read here: being unreadable may be why it was parked.
    applied = change.result is Result.COMMITTED and change.stages.refusal is None
    if applied and isinstance(payload := cause.arrival.payload, OperatorReply):
        role = Message.Role.OPERATOR
        written.append(add_message(conversation, cause, role, payload.text, now, author=payload.by.name))
    if change.text:
        columns = {
            "sentences_json": codecs.SENTENCES.encode(change.sentences),
            "choices_json": codecs.CHOICES.encode(change.choices),
            "sources_json": codecs.SOURCES.encode(change.sources),
        }
        if isinstance(change.events[-1], SendDraft) and isinstance(
            draft := cause.arrival.payload, AgentDraft
        ):
            columns["author"] = draft.agent
        written.append(add_message(conversation, cause, Message.Role.ASSISTANT, change.text, now, **columns))
    return written
