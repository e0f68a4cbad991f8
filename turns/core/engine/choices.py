"""Build the choices of a question, and read a message that is exactly one of them."""

import re
from collections.abc import Sequence
from datetime import date

from turns.core.contracts.base import Value
from turns.core.contracts.choices import Choice
from turns.core.contracts.evidence import Words, evidence_id
from turns.core.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    Signal,
    SignalKind,
    Understanding,
    Unresolved,
)
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.menus import picks_in
from turns.core.contracts.replies import Fact, FactSource, Part, WordingMode
from turns.core.contracts.state import Question
from turns.core.engine.context import TurnContext
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import BadValue, parse_value, show_value
from turns.core.values.numbering import numbered
from turns.core.values.text import fold

METHOD = "choice"  # names this reading in the trace
LISTED = "listed_options"  # the fact that holds a reply's numbered list
MAX_OPTION_BUTTONS = 6  # a `choice` slot with more options is answered in words

_NUMBER = re.compile(r"[#(]?([0-9]{1,2})\)?")


def labelled(playbook: Playbook, phrase: str, kind: SignalKind, subject: str | None = None) -> Choice:
    return Choice(label=playbook.phrase(phrase)[0], kind=kind, subject=subject)


def capitalised(label: str) -> str:
    return label[0].upper() + label[1:]


def yes_and_no(playbook: Playbook) -> tuple[Choice, ...]:
    return (
        labelled(playbook, "choice_yes", SignalKind.AFFIRM),
        labelled(playbook, "choice_no", SignalKind.DENY),
    )


def choices_for(playbook: Playbook, name: str) -> tuple[Choice, ...]:
    """For the question that asks for this permission, or for this slot if it is no pick."""
    if name not in playbook.slots:
        return yes_and_no(playbook)
    options = playbook.slots[name].options
    if len(options) > MAX_OPTION_BUTTONS:
        return ()
    return tuple(
        Choice(
            label=capitalised(show_value(playbook.slots[name], value, playbook)),
            kind=SignalKind.INFORM,
            subject=name,
            value=value,
        )
        for value in options
    )


def listing(part: Part, choices: Sequence[Choice], listed: Fact | None = None) -> Part:
    """The part with these choices, numbered under its text."""
    labels = [choice.label for choice in choices]
    # A value's label may come from a lookup, and the playbook's words are never masked.
    has_values = any(choice.kind == SignalKind.INFORM for choice in choices)
    source = FactSource.COMMITTED_STATE if has_values else FactSource.PLAYBOOK
    listed = listed or Fact(key=LISTED, value=[*labels], display=numbered(labels), source=source)
    return part.replace(
        phrasings=tuple(f"{phrasing}\n{{{LISTED}}}" for phrasing in part.phrasings),
        facts=(*part.facts, listed),
        choices=tuple(choices),
        # A model that writes freely could renumber the list, or leave it out.
        mode=WordingMode.CHOSEN if part.mode is WordingMode.FREE else part.mode,
    )


def listed_count(part: Part) -> int:
    """How many of the part's choices its text numbers."""
    return next((len(f.value) for f in part.facts if f.key == LISTED and isinstance(f.value, list)), 0)


def chosen(asked: Question | None, message: CustomerMessage) -> Choice | None:
    """The open question's choice that was pressed, or whose number or label is the whole message."""
    if asked is None:
        return None
    if message.choice is not None:
        offered = zip(asked.buttons, asked.choices, strict=True)
        # The label differs only in a replay under another playbook, where the id may mean something else.
        return next((c for b, c in offered if (b.id, b.label) == (message.choice, message.text)), None)
    if asked.since > message.seen or message.code:
        return None
    typed = _plain(message.text)
    named = [choice for choice in asked.choices if _plain(choice.label) == typed]
    number = _NUMBER.fullmatch(typed)
    if number and 0 < int(number[1]) <= asked.listed:
        named.append(asked.choices[int(number[1]) - 1])
    return named[0] if named and all(choice == named[0] for choice in named) else None


def read_choice(context: TurnContext, message: CustomerMessage) -> tuple[Extraction, Understanding] | None:
    """None if the message needs a reader. A press on an earlier question's button means nothing.

    So does a message that has only attachments.
    """
    choice = chosen(context.state.asked, message)
    if choice is None:
        needs_reader = message.choice is None and message.text
        return None if needs_reader else (Extraction(method=METHOD), Understanding())
    words = Words(id=evidence_id(context.input, 1), quote=message.text, span=(0, len(message.text)))
    extraction = Extraction(
        quotes=(QuoteCandidate(id="q1", text=message.text),),
        events=(EventCandidate(kind=choice.kind, quote="q1", subject=choice.subject, value=choice.value),),
        method=METHOD,
    )
    try:
        subject, value = _slot_and_value(choice, context.playbook, context.today)
    except BadValue:
        return extraction, Understanding(
            unresolved=(Unresolved(doubt=Doubt.INVALID, subject=choice.subject),)
        )
    signals = signals_of(choice.replace(subject=subject, value=value), words.id)
    return extraction, Understanding(evidence=(words,), signals=signals)


def signals_of(choice: Choice, evidence: str) -> tuple[Signal, ...]:
    """A choice that starts a task may carry `values` and `words` from the message that led to it."""
    signal = Signal(kind=choice.kind, evidence=evidence, subject=choice.subject, value=choice.value)
    if signal.kind is not SignalKind.START or not isinstance(choice.value, dict):
        return (signal,)
    values, words = choice.value["values"], choice.value["words"]
    assert isinstance(values, dict)
    return (
        signal.replace(value=None),
        *(Signal(kind=SignalKind.INFORM, evidence=evidence, subject=n, value=v) for n, v in values.items()),
        *([Signal(kind=SignalKind.DESCRIBE, evidence=evidence, value=words)] if words else []),
    )


def _slot_and_value(choice: Choice, playbook: Playbook, today: date) -> tuple[str | None, Value]:
    filled = playbook.slots[choice.subject or ""].fills if choice.kind == SignalKind.INFORM else None
    if filled is None:
        return choice.subject, choice.value
    return filled, parse_value(playbook.slots[filled], picks_in(choice.value)[0]["id"], playbook, today)


def _plain(text: str) -> str:
    return " ".join(fold(text).split()).rstrip(".!。 ")
