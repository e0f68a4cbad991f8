"""The example playbooks at the points where customers answer, and a notation for what was understood."""

from datetime import date

from tests import ROOT
from turns.core.contracts.state import Question, Request, SlotState, State
from turns.core.contracts.statuses import SlotStatus
from turns.core.grounding.evidence_check import check
from turns.core.playbook.loader import parse_playbook
from turns.core.playbook.slot_values import show_value
from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import ReaderContext

TODAY = date(2026, 3, 2)
EXAMPLES = ROOT / "console" / "demo" / "playbooks"
RETAIL = parse_playbook((EXAMPLES / "retail.yaml").read_text(encoding="utf-8"))
LEADS = parse_playbook((EXAMPLES / "leads.yaml").read_text(encoding="utf-8"))
OPENING = State(conversation="c")


def during(task, asked, **values):
    """A state with one open request, after asking for a slot, for "confirm", or for nothing."""
    slots = {name: SlotState(status=SlotStatus.VALID, value=value) for name, value in values.items()}
    question = Question(kind="confirm" if asked == "confirm" else "slot", since=1, scope="r1", subject=asked)
    request = Request(scope="r1", task=task, steps=(), slots=slots)
    return State(conversation="c", requests=(request,), opened=1, asked=question if asked else None)


def notation(understanding, playbook):
    """Leftover words that are kept for a later pick are shown only if nothing else was read."""
    signals = [each for each in understanding.signals if (each.kind, each.subject) != ("describe", None)]
    said = [
        f"{signal.subject}={show_value(playbook.slots[signal.subject], signal.value, playbook)}"
        if signal.kind == "inform"
        else ":".join(filter(None, (signal.kind, signal.subject)))
        for signal in signals or understanding.signals
    ]
    doubts = [
        ":".join(filter(None, (f"?{point.doubt}", point.subject))) for point in understanding.unresolved
    ]
    return " | ".join(said + doubts)


def ground(extraction, context, input_number=1):
    return check(extraction, context.message, input_number)


def without_model(text, state, playbook):
    context = ReaderContext(text, state, playbook, TODAY)
    return ground(read_without_model(context), context)


def understood(text, state, playbook):
    understanding = without_model(text, state, playbook)
    assert not understanding.rejections
    return notation(understanding, playbook)


def rows(*tables):
    """Each line of a table is `message -> what is understood`."""
    return [
        (state, text.strip(), expected.strip())
        for state, table in tables
        for text, _, expected in (line.rpartition("->") for line in table.strip().splitlines())
    ]
