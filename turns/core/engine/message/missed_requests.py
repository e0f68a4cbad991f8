"""Find the parts of a message that ask for something which no task or answer covers."""

from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.replies import Part
from turns.core.engine.descriptions import record_picks
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.playbook.model import Playbook
from turns.core.values.commands import (
    compound_object,
    has_new_object,
    is_command,
    is_plain_wish,
    is_verb_and_noun,
    pieces_of,
    verb_before_a_code,
    with_opening,
)
from turns.core.values.reports import Clause, clause_at
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import fold, overlap
from turns.core.values.utterances import is_question
from turns.core.values.withdrawal_words import calls_off

MAX_CLAUSES = 20

_JOINS = pattern(r"\b(?:and|also|plus)\b|另外|顺便|还|再")
_AND = pattern(",? and (?:also )?")
_REFERS_BACK = pattern(r"\b(?:it|its|ones?|them|they|that|this|those|these)\b|[这那它]")
_WANTS_A_THING = pattern(
    r"\b(?:(?:want|like|need)(?! to)|prefer|take|get|have|comes?|give|make|use|pick|choose|keep)\b|[要有]"
)
_ONLY_A_THING = pattern(r"my [a-z-]+(?: (?!is\b|too\b)[a-z]+)?(?: too| as well| please)?\W*")
_NAMES_A_THING = pattern(r"(?:the|my) [^?]*$")
_NO_NOUN = pattern(r"(?:[a-z]{2}ed|ly|request|back|away)$")
_GIVES_A_REASON = pattern(r"\W*(?:because|因为)")
# Words that ask for help with what the rest of the message says.
_GENERAL = frozenset(
    terms_of(
        "help assist possible able need want like know tell let check look make get go ahead sure also"
        " just now soon quick quickly asap thanks hello hi ok okay yes no not right how what why so if"
        " next step process procedure proceed information option work"
        " hurry today favor favour minute moment second confirm confirmation done best guid walk through"
        " really some here there provide give"
        " else anything 帮忙 帮 可以 能 麻烦 怎么 怎么办 办 处理 尽快 好 行 快 快点 快一点 谢谢 看看"
    )
)
_ACTED_ON = (
    SignalKind.START,
    SignalKind.QUESTION,
    SignalKind.INFORM,
    SignalKind.AFFIRM,
    SignalKind.WITHDRAW,
    SignalKind.PROGRESS,
)
_READ_WHOLE = (SignalKind.PROGRESS, SignalKind.WITHDRAW, SignalKind.GREET)


def explain_missed(message: MessageDraft) -> list[Part]:
    """What the reply must say about them. An id that only they name is dropped from the signals."""
    is_understood = message.find(*_ACTED_ON) or message.unresolved
    if message.from_articles or message.find(SignalKind.UNSUPPORTED) or not is_understood:
        return []
    if message.candidates and not message.before.requests:
        return []  # the reply asks which is meant
    clauses, is_id = _clauses(message), message.router.is_record_id
    missed = [
        clause
        for clause in clauses
        if _names_a_thing_after_its_task(message, clause)
        or (len(clauses) > 1 and _is_missed(message, clause))
    ]
    # In "cancel A and send an invoice for B", B is not to be cancelled.
    rest = [s for s in message.signals if not (is_id(s) and clause_at(clauses, message.span_of(s)) in missed)]
    if any(map(is_id, rest)):
        of_another = [clause_at(clauses, message.span_of(s)) for s in message.signals if s not in rest]
        words = {word for clause in of_another for word in clause.text.split()}
        words -= {word for clause in clauses if clause not in of_another for word in clause.text.split()}
        message.signals = tuple(_without_words(signal, words) for signal in rest)
    return [phrase(message.playbook, "part_missed")] if missed else []


def _without_words(signal: Signal, words: set[str]) -> Signal:
    """Take these words out of a description of the record."""
    if signal.kind is not SignalKind.DESCRIBE or signal.subject or not words:
        return signal
    return signal.replace(value=" ".join(each for each in str(signal.value).split() if each not in words))


def _clauses(message: MessageDraft) -> list[Clause]:
    return [piece for clause in message.clauses[:MAX_CLAUSES] for piece in pieces_of(clause)][:MAX_CLAUSES]


def _is_missed(message: MessageDraft, clause: Clause) -> bool:
    if _takes_back_a_value(message, clause):
        return False
    opened = with_opening(message.text, _clauses(message), clause)
    is_joined = _JOINS.search(opened)
    if is_joined and _is_another_object(message, clause):
        return True
    is_wish = is_plain_wish(clause.text) and not _GIVES_A_REASON.match(opened)
    is_outright = is_wish or is_command(clause.text) or _acts_on_another_record(message, clause)
    is_outright = is_outright or _is_a_second_command(message, clause)
    # After "and", any wish is one more request. By itself it may be the reason for the first.
    if not (is_outright or is_question(clause.text) or (is_joined and clause.is_wish)):
        return False
    is_new = is_outright and has_new_object(clause.text)
    if _is_read(message, clause) or (_REFERS_BACK.search(clause.text) and not is_new):
        return False
    if _may_name_an_option(message, clause):
        return False
    return _has_another_subject(message, clause, is_outright, is_new)


def _takes_back_a_value(message: MessageDraft, clause: Clause) -> bool:
    """The start of "forget the $10, $15 please", or of "forget the booking number, it's B123"."""
    slots = vocabulary_of(message.playbook).slots
    given = (slots[each.subject or ""] for each in message.signals if each.kind is SignalKind.INFORM)
    is_a_value = any(map(str.isdigit, clause.text)) or any(each.name.search(clause.text) for each in given)
    return is_a_value and calls_off(clause.text)


def _acts_on_another_record(message: MessageDraft, clause: Clause) -> bool:
    """The end of "cancel B123, expedite B124", whose verb the playbook does not know."""
    ids = [message.span_of(each) for each in message.signals if message.router.is_record_id(each)]
    is_second = {overlap(span, clause.span) for span in ids} == {True, False}
    verb = {*terms_of(verb_before_a_code(clause.text))}
    return is_second and bool(verb - vocabulary_of(message.playbook).terms)


def _is_a_second_command(message: MessageDraft, clause: Clause) -> bool:
    """The end of "cancel B123 and waive fees". After an id, "and" continues no list of items."""
    ends = (message.span_of(each)[1] for each in message.signals if message.router.is_record_id(each))
    follows_an_id = any(_AND.fullmatch(fold(message.text), end, clause.span[0]) for end in ends)
    return follows_an_id and is_verb_and_noun(clause.text) and _GENERAL.isdisjoint(terms_of(clause.text))


def _names_a_thing_after_its_task(message: MessageDraft, clause: Clause) -> bool:
    """With a return asked for elsewhere, "send me a return label" asks for a label."""
    terms, vocabulary = terms_of(compound_object(clause.text)), vocabulary_of(message.playbook)
    if len(terms) < 2 or not (
        is_command(clause.text) or is_plain_wish(clause.text) or is_question(clause.text)
    ):
        return False
    inside = [signal for signal in message.signals if overlap(message.span_of(signal), clause.span)]
    if any(signal.kind is SignalKind.QUESTION for signal in inside) or _NO_NOUN.search(
        compound_object(clause.text)
    ):
        return False
    tasks = [s.subject or "" for s in message.signals if s.kind is SignalKind.START and s not in inside]
    tasks += [request.task for request in message.before.requests]
    is_known = terms[-1] in _GENERAL | vocabulary.terms | _option_terms(message.playbook)
    return not is_known and any(not vocabulary.task_terms[task].isdisjoint(terms[:-1]) for task in tasks)


def _is_read(message: MessageDraft, clause: Clause) -> bool:
    return any(
        signal.kind in _READ_WHOLE or (signal.subject and not message.router.is_record_id(signal))
        for signal in message.signals
        if overlap(message.span_of(signal), clause.span)
    )


def _tasks(message: MessageDraft) -> list[str]:
    started = (signal.subject or "" for signal in message.signals if signal.kind is SignalKind.START)
    return [*started, *(request.task for request in message.before.requests)]


def _may_name_an_option(message: MessageDraft, clause: Clause) -> bool:
    """Only a lookup can tell."""
    playbook = message.playbook
    slots = [playbook.slots[name] for task in _tasks(message) for name in playbook.task_slots[task]]
    if _WANTS_A_THING.search(clause.text) and any(slot.for_each for slot in slots):
        return True
    return bool(_NAMES_A_THING.match(clause.text)) and any(slot.many for slot in slots)


def _has_another_subject(message: MessageDraft, clause: Clause, is_outright: bool, is_new: bool) -> bool:
    playbook, vocabulary, tasks = message.playbook, vocabulary_of(message.playbook), _tasks(message)
    said, is_english = {*terms_of(clause.text)}, clause.text.isascii()
    terms = {term for term in said if term.isalpha()} - _GENERAL - vocabulary.id_nouns
    if len(terms) < (2 if is_english and not is_outright else 1):
        return False
    unknown = terms - vocabulary.terms - _option_terms(playbook)
    # In "change my phone number", a verb that the tasks use says nothing of what is asked for.
    verb = {*terms_of(clause.text.partition(" ")[0])} - unknown if is_english else set()
    own = [t for t in playbook.tasks if any(t == task or vocabulary.is_part_of(t, task) for task in tasks)]
    is_own = any((terms - verb if is_new else terms) & vocabulary.task_terms[task] for task in own)
    ids = [message.span_of(signal) for signal in message.signals if message.router.is_record_id(signal)]
    if any(overlap(span, clause.span) for span in ids):
        return message.find(SignalKind.START) is not None and not is_own
    if not is_own:
        return bool(unknown) and 2 * len(unknown) >= len(terms - verb)
    # With an id given, no other record is looked for: "cancel B123 and cancel my subscription".
    is_other = len(unknown) > 1 or bool(unknown and said & vocabulary.id_nouns)
    return is_other and " my " in clause.text and bool(ids)


def _is_another_object(message: MessageDraft, clause: Clause) -> bool:
    """The end of "change my address and my password", where nothing reads it and no lookup could."""
    playbook = message.playbook
    starts = [signal for signal in message.signals if signal.kind is SignalKind.START]
    if not (starts and _ONLY_A_THING.fullmatch(clause.text)):
        return False
    if any(signal.subject and overlap(message.span_of(signal), clause.span) for signal in message.signals):
        return False
    has_id = any(map(message.router.is_record_id, message.signals))
    return all(
        vocabulary_of(playbook).writes[task]
        and (has_id or not record_picks(playbook, task))
        and not any(playbook.slots[name].many for name in playbook.task_slots[task])
        for task in (start.subject or "" for start in starts)
    )


def _option_terms(playbook: Playbook) -> set[str]:
    called = (text for slot in playbook.slots.values() for alias in slot.called for text in alias.phrases)
    possible = (text for slot in playbook.slots.values() for text in slot.possible)
    return {*terms_of(" ".join((*called, *possible)))}
