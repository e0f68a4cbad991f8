"""Cross-checks of merge and extraction."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from traces.descriptions import describe_event, readable, show
from traces.diagnosis.comparison import compare
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import Case, Worked
from traces.diagnosis.report import CrossCheck, Finding, Point, Question
from traces.highlights import HighlightedText
from traces.state_diff import diff
from turns.core.contracts import events as e
from turns.core.contracts.extraction import Extraction, Signal, SignalKind, Understanding
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.trace import Result
from turns.core.engine import input_events
from turns.core.engine.context import TurnContext
from turns.core.engine.merge import next_version
from turns.core.engine.message_events import hear
from turns.core.grounding.evidence_check import check
from turns.core.readers.interface import ReaderContext
from turns.core.readers.rule_reader import read_by_rules

# Missing one of these cannot make a sentence false.
_SMALL_TALK = (SignalKind.GREET, SignalKind.THANK)


def check_merge(case: Case) -> Iterator[Finding]:
    for worked in case.worked:
        # A message is not read while a person is in control or the assistant is paused.
        unread = isinstance(worked.arrival.payload, CustomerMessage) and not worked.stages.understanding
        if worked.trace.result == Result.COMMITTED and not unread:
            title = _("Turn the checked input into events again")
            stored = worked.events[_before_the_input(worked) : worked.stages.intake_events]
            yield compare(Layer.MERGE, title, worked, stored, _apply_input(worked), describe_event)
    # A write's start is a version of its own, without an input.
    latest = case.last.trace.version or case.last.trace.base_version
    for version in case.in_order():
        if version.number <= latest and (before := case.versions.get(version.number - 1)):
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


def check_extraction(case: Case) -> Iterator[Finding]:
    for worked in reversed(case.worked):
        message, stages = worked.arrival.payload, worked.stages
        if not (isinstance(message, CustomerMessage) and stages.extraction and stages.understanding):
            continue
        stored, title = stages.understanding, _("Rerun the evidence check on the stored candidates")
        again = _understand(worked, message.text, stages.extraction)
        yield compare(Layer.EXTRACTION, title, worked, stored.signals, again.signals, _describe)
        yield from _second_reader(worked, message.text, stored)
        yield Question(
            f"extraction-{worked.arrival.number}",
            Layer.EXTRACTION,
            _("Is this what the customer meant by this message, and all that matters in it?"),
            tuple(map(_point, stored.signals)) or (Point(_("Nothing was understood."), "nothing", None),),
            HighlightedText(text=message.text, spans=tuple(words.span for words in stored.evidence)),
        )


def _before_the_input(worked: Worked) -> int:
    """The number of events from a deadline or a new playbook that precede the input's own."""
    expired = len(input_events.expire_approvals(worked.base, worked.arrival))
    return expired + sum(isinstance(event, e.AdoptPlaybook) for event in worked.events)


def _on_arrival(worked: Worked) -> TurnContext:
    return worked.context(_before_the_input(worked))


def _apply_input(worked: Worked) -> list[e.Event]:
    payload, understanding = worked.arrival.payload, worked.stages.understanding
    if not isinstance(payload, CustomerMessage):
        return input_events.take_in(_on_arrival(worked), payload).events
    assert understanding
    return hear(_on_arrival(worked), understanding, payload).events


def _understand(worked: Worked, text: str, extraction: Extraction | None = None) -> Understanding:
    context = _on_arrival(worked)
    given = ReaderContext(text, context.state, context.playbook, context.today)
    return check(extraction or read_by_rules(given), given.message, given.baseline, context.input)


def _second_reader(worked: Worked, text: str, stored: Understanding) -> Iterator[Finding]:
    """A model may read better than the rules, so a person decides where the two differ."""
    title, second = _("Read the message again with the rules"), _understand(worked, text)
    extra, missed = _only_in(stored, second), _only_in(second, stored)
    if not extra and not missed:
        if worked.stages.extraction and worked.stages.extraction.method == "rules":
            says = _("The rules also made the original reading, so this is not an independent check.")
            yield CrossCheck(Layer.EXTRACTION, title, "agrees", says)
        else:
            yield CrossCheck(Layer.EXTRACTION, title, "agrees")
        return
    sides = tuple(map(_describe, extra)), tuple(map(_describe, missed))
    yield CrossCheck(Layer.EXTRACTION, title, "doubt", "", *sides, worked.trace.turn)
    for reader, signals in ((stored, extra), (second, missed)):
        for signal in signals:
            span = next(words.span for words in reader.evidence if words.id == signal.evidence)
            asks = _("Did the customer mean this by these words?")
            if signal.kind is SignalKind.INFORM:
                asks = _("Did the customer mean “%(value)s” as the %(slot)s by these words?") % _fields(
                    signal
                )
            side = "stored" if reader is stored else "missed"
            yield Question(
                f"extraction-{worked.arrival.number}-{side}-{reader.signals.index(signal)}",
                Layer.EXTRACTION,
                asks,
                (_point(signal),),
                HighlightedText(text=text, spans=(span,)),
                faulty_if=reader is second,
                pressing=True,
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
        SignalKind.GREET: _("Says hello."),
        SignalKind.THANK: _("Says thanks or goodbye."),
    }.get(signal.kind, _("Describes what to pick: “%(value)s”."))
    return wording % _fields(signal)


def _point(signal: Signal) -> Point:
    return Point(_describe(signal), signal.subject or signal.kind, signal.value)
