"""Cross-checks of merge and extraction."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.descriptions import describe_event, readable, show
from traces.diagnosis.comparison import compare
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import ProcessedInput, SentenceRecords
from traces.diagnosis.report import CheckOrQuestion, CrossCheck, Question, QuestionDetail
from traces.highlights import HighlightedText
from traces.state_diff import diff
from turns.core.contracts import events as e
from turns.core.contracts.extraction import Extraction, Signal, SignalKind, Understanding
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.trace import Result
from turns.core.engine import choices, input_events
from turns.core.engine.context import TurnContext
from turns.core.engine.merge import next_version
from turns.core.engine.message_events import events_for_message
from turns.core.grounding.evidence_check import check
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext
from turns.pipeline.ports import site_ports

# Missing one of these cannot make a sentence false.
_SMALL_TALK = (SignalKind.GREET, SignalKind.THANK)


def check_merge(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    for processed in records.processed:
        # A message is not read while a person is in control or the assistant is paused.
        unread = isinstance(processed.arrival.payload, CustomerMessage) and not processed.stages.understanding
        paused = any(getattr(event, "reason", "") == "ASSISTANT_PAUSED" for event in processed.events)
        if processed.trace.result == Result.COMMITTED and not (unread or paused):
            title = _("Turn the checked input into events again")
            stored = processed.events[_events_before_input(processed) : processed.stages.intake_events]
            yield compare(Layer.MERGE, title, processed, stored, _apply_input(processed), describe_event)
    # A write's start is a version of its own, without an input.
    latest = records.last.trace.version or records.last.trace.base_version
    for version in records.in_order():
        if version.number <= latest and (before := records.versions.get(version.number - 1)):
            title, folded = (
                _("Rebuild the state from the stored events"),
                next_version(before.state, version.events)[0],
            )
            if folded == version.state:
                yield CrossCheck(Layer.MERGE, title, "agrees")
                continue
            lines = diff(version.state, folded)
            yield CrossCheck(
                Layer.MERGE,
                title,
                "differs",
                _("Version %(number)d does not match its events.") % {"number": version.number},
                tuple(f"{line.label}: {line.before or '—'}" for line in lines),
                tuple(f"{line.label}: {line.after or '—'}" for line in lines),
                version.turn,
            )


def check_extraction(records: SentenceRecords) -> Iterator[CheckOrQuestion]:
    for processed in reversed(records.processed):
        message, stages = processed.arrival.payload, processed.stages
        if not (isinstance(message, CustomerMessage) and stages.extraction and stages.understanding):
            continue
        if stages.extraction.method == choices.METHOD:
            continue  # no reader ran
        stored, title = stages.understanding, _("Rerun grounding on the stored candidates")
        recomputed = _understand(processed, message.text, stages.extraction)
        yield compare(Layer.EXTRACTION, title, processed, stored.signals, recomputed.signals, _describe)
        yield from _compare_with_default_reader(processed, message.text, stored)
        yield Question(
            f"extraction-{processed.arrival.number}",
            Layer.EXTRACTION,
            _("Is this what the customer meant by this message, and all that matters in it?"),
            tuple(map(_question_detail, stored.signals))
            or (QuestionDetail(_("Nothing was understood."), "nothing", None),),
            HighlightedText(text=message.text, spans=tuple(words.span for words in stored.evidence)),
        )


def _events_before_input(processed: ProcessedInput) -> int:
    """The number of events from a deadline or a new playbook that precede the input's own."""
    expired = len(input_events.expire_approvals(processed.base, processed.arrival))
    return expired + sum(isinstance(event, e.AdoptPlaybook) for event in processed.events)


def _context_on_arrival(processed: ProcessedInput) -> TurnContext:
    return processed.context(_events_before_input(processed))


def _apply_input(processed: ProcessedInput) -> list[e.Event]:
    payload, understanding = processed.arrival.payload, processed.stages.understanding
    if not isinstance(payload, CustomerMessage):
        return input_events.events_for_input(_context_on_arrival(processed), payload).events
    assert understanding
    context = _context_on_arrival(processed)
    marked = [e.MarkRead(message=first, input=context.input) for first in context.state.unread[:1]]
    return [*events_for_message(context, understanding, payload).events, *marked]


def _understand(processed: ProcessedInput, text: str, extraction: Extraction | None = None) -> Understanding:
    context = _context_on_arrival(processed)
    given = ReaderContext(text, context.state, context.playbook, context.today, encoder=site_ports().encoder)
    return check(extraction or read_without_model(given), given.message, context.input)


def _compare_with_default_reader(
    processed: ProcessedInput, text: str, stored: Understanding
) -> Iterator[CheckOrQuestion]:
    """A model may read better than the default reader, so a person decides where the two differ."""
    title, second = _("Read the message again with the default reader"), _understand(processed, text)
    extra, missed = _only_in(stored, second), _only_in(second, stored)
    if not extra and not missed:
        if processed.stages.extraction and processed.stages.extraction.is_by_default_reader:
            note = _("That reader also made the original reading, so this is not an independent check.")
            yield CrossCheck(Layer.EXTRACTION, title, "agrees", note)
        else:
            yield CrossCheck(Layer.EXTRACTION, title, "agrees")
        return
    sides = tuple(map(_describe, extra)), tuple(map(_describe, missed))
    yield CrossCheck(Layer.EXTRACTION, title, "doubt", "", *sides, processed.trace.turn)
    for reader, signals in ((stored, extra), (second, missed)):
        for signal in signals:
            span = next(words.span for words in reader.evidence if words.id == signal.evidence)
            prompt = _("Did the customer mean this by these words?")
            if signal.kind is SignalKind.INFORM:
                prompt = _("Did the customer mean “%(value)s” as the %(slot)s by these words?") % _fields(
                    signal
                )
            side = "stored" if reader is stored else "missed"
            yield Question(
                f"extraction-{processed.arrival.number}-{side}-{reader.signals.index(signal)}",
                Layer.EXTRACTION,
                prompt,
                (_question_detail(signal),),
                HighlightedText(text=text, spans=(span,)),
                faulty_if=reader is second,
                ask_first=True,
            )


def _only_in(one: Understanding, other: Understanding) -> list[Signal]:
    known = [(signal.kind, signal.subject, signal.value) for signal in other.signals]
    return [x for x in one.signals if x.kind not in _SMALL_TALK and (x.kind, x.subject, x.value) not in known]


def _fields(signal: Signal) -> dict[str, str]:
    return {"slot": readable(signal.subject or ""), "value": show(signal.value)}


def _describe(signal: Signal) -> str:
    wording = {
        SignalKind.INFORM: _("Gives “%(value)s” as the %(slot)s."),
        SignalKind.DECLINE: _("Declines to give the %(slot)s."),
        SignalKind.SHORTHAND: _("Refers to the %(slot)s without stating it."),
        SignalKind.GRANT: _("Gives the permission “%(slot)s”."),
        SignalKind.REFUSE: _("Refuses the permission “%(slot)s”."),
        SignalKind.START: _("Asks for: %(slot)s."),
        SignalKind.WITHDRAW: _("Takes a request back."),
        SignalKind.AMEND: _("Replaces what was said before."),
        SignalKind.ANOTHER: _("Means one more request."),
        SignalKind.AFFIRM: _("Says yes."),
        SignalKind.DENY: _("Says no."),
        SignalKind.QUESTION: _("Asks about: %(slot)s."),
        SignalKind.PROGRESS: _("Asks for a status update."),
        SignalKind.PERSON: _("Asks for a person."),
        SignalKind.UNSUPPORTED: _("Asks for something that is not offered."),
        SignalKind.GREET: _("Says hello."),
        SignalKind.THANK: _("Says thanks or goodbye."),
    }.get(signal.kind, _("Describes what to pick."))
    return wording % _fields(signal)


def _question_detail(signal: Signal) -> QuestionDetail:
    return QuestionDetail(_describe(signal), signal.subject or signal.kind, signal.value)
