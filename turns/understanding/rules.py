"""Understanding with no model. Each reader takes its words from the message and leaves the rest."""

from datetime import date

from turns.contracts.extraction import (
    Doubt,
    EventCandidate,
    Extraction,
    QuoteCandidate,
    SignalKind,
    Unresolved,
)
from turns.contracts.state import State
from turns.playbook.grammar import Playbook
from turns.understanding.choices import read_asked_choice, read_choices
from turns.understanding.free_text import read_failed_answer, read_free_text
from turns.understanding.full_names import read_full_names
from turns.understanding.message import TAKEN, Finding, Message
from turns.understanding.picks import read_cued_picks, read_early_words, read_picks
from turns.understanding.places import read_places
from turns.understanding.refusals import read_declines, read_permissions
from turns.understanding.remarks import read_change_of_mind, read_qualifiers, read_remarks, read_thanks
from turns.understanding.requests import read_questions, read_requests
from turns.understanding.rivals import settle_rivals
from turns.understanding.shorthand import read_shorthand
from turns.understanding.stance import is_yes_or_no, read_stance
from turns.understanding.typed_values import read_contacts, read_typed_values

# The surest readers go first, so that the "cancel" in an e-mail address is never a request.
_READERS = (
    read_contacts,
    read_cued_picks,
    read_picks,
    read_full_names,
    read_typed_values,
    read_permissions,
    read_asked_choice,
    read_remarks,
    read_questions,
    read_places,
    read_choices,
    read_declines,
    read_free_text,
    read_requests,
    settle_rivals,
    read_change_of_mind,
    read_shorthand,
    read_qualifiers,
    read_stance,
    read_thanks,
    read_failed_answer,
    read_early_words,
)
_ANSWERS = (SignalKind.AFFIRM, SignalKind.DENY, SignalKind.GRANT, SignalKind.REFUSE, SignalKind.DECLINE)
# The evidence check asks for the very reading that the rules have just proposed from.
_last_read: list[Message] = []


def read(text: str, state: State, playbook: Playbook, today: date) -> Message:
    for last in tuple(_last_read):
        if last.state is state and last.playbook is playbook and (last.text, last.today) == (text, today):
            return last
    message = Message(text, state, playbook, today)
    for reader in _READERS:
        reader(message)
    message.findings = _without_repeats(message)
    _last_read[:] = [message]
    return message


def extract(text: str, state: State, playbook: Playbook, today: date) -> Extraction:
    return proposals_in(read(text, state, playbook, today))


def proposals_in(message: Message) -> Extraction:
    quotes, unresolved = [], []
    events: list[EventCandidate] = []
    for finding in message.findings:
        quote = message.text[slice(*finding.span)]
        if isinstance(finding.kind, Doubt):
            unresolved.append(Unresolved(doubt=finding.kind, subject=finding.subject, quote=quote))
        else:
            name = f"q{len(events) + 1}"
            quotes.append(QuoteCandidate(id=name, text=quote))
            value = finding.value if finding.kind is SignalKind.INFORM else None
            events.append(EventCandidate(kind=finding.kind, quote=name, subject=finding.subject, value=value))
    return Extraction(quotes=tuple(quotes), events=tuple(events), unresolved=tuple(unresolved))


def settles_alone(message: Message) -> bool:
    """Whether the message is exactly the value or the yes or no just asked for, so no model is needed."""
    if message.state.asked is None or len(message.findings) != 1:
        return False
    finding = message.findings[0]
    if finding.kind in _ANSWERS:
        return is_yes_or_no(message.folded)
    if finding.kind is not SignalKind.INFORM or finding.subject != message.asked_slot:
        return False
    # Any words can pass for free text, and a model may well see more in them.
    free_text = message.playbook.slots[finding.subject or ""].type == "text"
    return not free_text and not message.rest.replace(TAKEN, "").strip(" \t\r\n.,!。")


def _without_repeats(message: Message) -> list[Finding]:
    """Saying a thing twice says it once, unless another task or another id came between."""
    kept: list[Finding] = []
    seen: set[tuple[object, ...]] = set()
    latest: dict[SignalKind | Doubt, tuple[object, ...]] = {}
    for finding in sorted(message.findings, key=lambda each: each.span[0]):
        key = (finding.kind, finding.subject, str(finding.value))
        is_id = finding.kind is SignalKind.INFORM and message.vocabulary.slots[finding.subject or ""].thing
        if is_id or finding.kind is SignalKind.START:
            if latest.get(finding.kind, key) != key:
                seen.clear()
            latest[finding.kind] = key
        if key not in seen:
            seen.add(key)
            kept.append(finding)
    return kept
