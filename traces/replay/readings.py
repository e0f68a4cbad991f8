"""Finds the recorded messages that another playbook would read differently.

A replay stops at a conversation's first difference. This reads every message in its recorded state.
"""

from collections.abc import Iterator

from traces.replay.recording import RecordedCommit, Recording
from traces.replay.results import ChangedReading
from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.inputs import CustomerMessage
from turns.core.engine.choices import METHOD as BY_CHOICE
from turns.core.grounding.evidence_check import check
from turns.core.playbook.model import Playbook
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext
from turns.pipeline.ports import site_ports


def changed_readings(recording: Recording, active: Playbook, candidate: Playbook) -> Iterator[ChangedReading]:
    """By the default reader under both, so that a difference comes from the playbook alone."""
    if _wording(active) == _wording(candidate):
        return
    for record in recording.records:
        message = record.arrival.payload if record.arrival else None
        extraction = record.commit.stages.extraction
        if not isinstance(message, CustomerMessage) or extraction is None or extraction.method == BY_CHOICE:
            continue
        before, after = (_signals(message.text, record, playbook) for playbook in (active, candidate))
        if _meaning(before) != _meaning(after):
            yield ChangedReading(
                conversation=recording.first.conversation,
                turn=record.commit.turn,
                before=_labels(before, active),
                after=_labels(after, candidate),
            )


def _wording(playbook: Playbook) -> object:
    """What a reader takes from a playbook."""
    tasks = {name: task.examples for name, task in playbook.tasks.items()}
    answers = {name: answer.examples for name, answer in playbook.answers.items()}
    return tasks, answers, playbook.slots, playbook.permissions


def _signals(text: str, record: RecordedCommit, playbook: Playbook) -> tuple[Signal, ...]:
    context = ReaderContext(
        text, record.commit.base, playbook, playbook.date_at(record.now), encoder=site_ports().encoder
    )
    return check(read_without_model(context), context.message).signals


def _meaning(signals: tuple[Signal, ...]) -> set[tuple[str, str | None, str]]:
    return {(each.kind, each.subject, str(each.value)) for each in signals}


def _labels(signals: tuple[Signal, ...], playbook: Playbook) -> tuple[str, ...]:
    """Without values, which may be personal."""
    return tuple(dict.fromkeys(_label(signal, playbook) for signal in signals))


def _label(signal: Signal, playbook: Playbook) -> str:
    name = signal.subject or ""
    if signal.kind is SignalKind.START:
        return playbook.tasks[name].label
    if signal.kind is SignalKind.QUESTION:
        return playbook.answers[name].label or next(iter(playbook.answers[name].examples), name)
    if signal.kind is SignalKind.INFORM:
        return playbook.slots[name].label
    return f"{signal.kind} {name}".strip()
