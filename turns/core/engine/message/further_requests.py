"""No request in a message is dropped in silence: each is opened, or the reply says that it was not."""

from turns.core.contracts.extraction import Signal, SignalKind, Understanding
from turns.core.contracts.replies import Part
from turns.core.engine.descriptions import record_picks
from turns.core.engine.message.draft import MessageDraft
from turns.core.engine.parts import phrase, task_fact
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.playbook.model import Playbook
from turns.core.values.reports import Clause
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import fold, overlap
from turns.core.values.utterances import is_question

MAX_CLAUSES = 20
_ON_TOP = pattern(r"\b(?:also|too|as well|plus|extra|another|on top)\b|另外|额外|再|还")
_JOINS = pattern(r"\b(?:and|also|plus)\b|另外|顺便|还|再")
_REFERS_BACK = pattern(r"\b(?:it|its|ones?|them|they|that|this|those|these)\b|[这那它]")
_WANTS_A_THING = pattern(r"\b(?:(?:want|like|need)(?! to)|prefer|take|get|have|comes?)\b|[要有]")
_ONLY_A_THING = pattern(r"my [a-z-]+(?: (?!is\b|too\b)[a-z]+)?(?: too| as well| please)?\W*")
_NAMES_A_THING = pattern(r"(?:the|my) [^?]*$")
_KIND_OF_THING = pattern(
    r"\b(?:my|the) (?!same|whole|entire|full|last|latest|recent|first|current)([a-z]+) (?=([a-z]+))"
)
# Words that ask for help with what the rest of the message says.
_GENERAL = frozenset(
    terms_of(
        "help assist possible able need want like know tell let check look make get go ahead sure also"
        " just now soon quick quickly asap thanks hello hi ok okay yes no not right how what why so if"
        " next step process procedure proceed information option work"
        " else anything 帮忙 帮 可以 能 麻烦 怎么 怎么办 办 处理 尽快 好 行"
    )
)


def with_repeats_joined(understanding: Understanding, playbook: Playbook, text: str) -> Understanding:
    """ "Return the lamp. Also return the desk" is read like "return the lamp and the desk"."""
    evidence = {words.id: words for words in understanding.evidence}
    kept: list[Signal] = []
    for signal in understanding.signals:
        if kept and all(s.kind is SignalKind.DESCRIBE and s.subject is None for s in (kept[-1], signal)):
            first, second = evidence[kept[-1].evidence], evidence[signal.evidence]
            span = (first.span[0], max(first.span[1], second.span[1]))
            evidence[first.id] = first.replace(span=span, quote=text[slice(*span)])
            kept[-1] = kept[-1].replace(value=f"{kept[-1].value} {signal.value}")
        elif not _repeats(playbook, signal, kept, understanding.signals):
            kept.append(signal)
    return understanding.replace(signals=tuple(kept), evidence=tuple(evidence.values()))


def _repeats(playbook: Playbook, signal: Signal, before: list[Signal], signals: tuple[Signal, ...]) -> bool:
    starts = [each for each in before if each.kind is SignalKind.START]
    slots = (playbook.slots[each.subject or ""] for each in signals if each.kind is SignalKind.INFORM)
    is_same = signal.kind is SignalKind.START and any(each.subject == signal.subject for each in starts[-1:])
    return is_same and all(slot.scope == "conversation" for slot in slots)


def open_or_explain(message: MessageDraft) -> list[Part]:
    """Adjusts the signals. Returns what the reply must say about the requests that will not be opened."""
    is_for_a_person = any(request.approver_question for request in message.before.requests)
    if is_for_a_person or message.is_reread or message.find(SignalKind.PERSON):
        return []
    _open_for_another_record(message)
    missed = _missed(message)
    return [*_own_amounts(message), *missed]


def _open_for_another_record(message: MessageDraft) -> None:
    """ "Cancel the bicycle order" is not the open cancellation, if no lookup of that one shows a bicycle."""
    start, vocabulary = message.find(SignalKind.START), vocabulary_of(message.playbook)
    corrects = message.find(SignalKind.AMEND, SignalKind.DENY, SignalKind.WITHDRAW, SignalKind.ANOTHER)
    if start is None or corrects or any(_is_id(message, signal) for signal in message.signals):
        return
    same = [request for request in message.before.requests if request.task == start.subject]
    ids = record_picks(message.playbook, start.subject or "").values()
    if not (same and ids and all(name in request.slots for request in same for name in ids)):
        return
    seen = message.context.observations
    shown = [str(seen[each.evidence].result) for request in same for each in request.readings.values()]
    for match in _KIND_OF_THING.finditer(message.clause_of(start).text):
        word = stem(match[1])
        is_new = word not in vocabulary.terms and word not in terms_of(" ".join(shown))
        if shown and is_new and stem(match[2]) in vocabulary.id_nouns:
            message.signals += (Signal(kind=SignalKind.ANOTHER, evidence=start.evidence),)
            return


def _own_amounts(message: MessageDraft) -> list[Part]:
    """A cancellation refunds what was paid, so an amount beside it is another request only if it says so."""
    playbook, takes = message.playbook, message.router.takes
    starts = [signal for signal in message.signals if signal.kind is SignalKind.START]
    tasks = [*(start.subject for start in starts), *(request.task for request in message.before.requests)]
    values = [signal for signal in message.signals if signal.kind is SignalKind.INFORM]
    for amount in (each for each in values if playbook.slots[each.subject or ""].type == "money"):
        covered = (
            (task, start.subject or "")
            for start in starts
            for task in playbook.offered_tasks
            if takes(task, amount.subject) and vocabulary_of(playbook).is_part_of(task, start.subject or "")
        )
        if any(takes(task, amount.subject) for task in tasks) or not (found := next(covered, None)):
            continue
        task, covering = found
        message.signals = tuple(signal for signal in message.signals if signal is not amount)
        if not _ON_TOP.search(_with_opening(message, message.clause_of(amount))):
            return [phrase(playbook, "amount_included", task_fact(playbook, covering))]
        own = (each for each in values if takes(task, each.subject))
        message.signals += (Signal(kind=SignalKind.START, evidence=amount.evidence, subject=task), *own)
        break
    return []


def _missed(message: MessageDraft) -> list[Part]:
    acts = (SignalKind.START, SignalKind.QUESTION, SignalKind.INFORM, SignalKind.AFFIRM, SignalKind.WITHDRAW)
    is_understood = message.find(*acts) or message.unresolved
    if message.from_articles or message.find(SignalKind.UNSUPPORTED) or not is_understood:
        return []
    if message.candidates and not message.before.requests:
        return []  # the reply asks which is meant
    clauses = message.clauses[:MAX_CLAUSES]
    missed = [clause for clause in clauses if len(clauses) > 1 and _asks_for_something_else(message, clause)]
    # In "cancel A and send an invoice for B", B is not to be cancelled.
    rest = [s for s in message.signals if not (_is_id(message, s) and message.clause_of(s) in missed)]
    if any(_is_id(message, signal) for signal in rest):
        message.signals = tuple(rest)
    return [phrase(message.playbook, "part_missed")] if missed else []


def _asks_for_something_else(message: MessageDraft, clause: Clause) -> bool:
    is_joined = _JOINS.search(_with_opening(message, clause))
    if is_joined and _is_another_object(message, clause):
        return True
    if not ((is_joined and clause.asks_for(clause.span)) or is_question(clause.text)) or _REFERS_BACK.search(
        clause.text
    ):
        return False
    within = [signal for signal in message.signals if overlap(message.span_of(signal), clause.span)]
    if any(signal.subject and not _is_id(message, signal) for signal in within):
        return False
    if any(signal.kind in (SignalKind.PROGRESS, SignalKind.WITHDRAW, SignalKind.GREET) for signal in within):
        return False
    playbook, vocabulary = message.playbook, vocabulary_of(message.playbook)
    started = [signal.subject or "" for signal in message.signals if signal.kind is SignalKind.START]
    tasks = [*started, *(request.task for request in message.before.requests)]
    lists = [playbook.slots[name] for task in tasks for name in playbook.task_slots[task]]
    if _WANTS_A_THING.search(clause.text) and any(slot.for_each for slot in lists):
        return False  # only a lookup can tell whether it is an option
    if _NAMES_A_THING.match(clause.text) and any(slot.many for slot in lists):
        return False
    said = {*terms_of(clause.text)}
    terms = {term for term in said if term.isalpha()} - _GENERAL - vocabulary.id_nouns
    own = [t for t in playbook.tasks if any(t == task or vocabulary.is_part_of(t, task) for task in tasks)]
    is_own = any(terms & vocabulary.task_terms[task] for task in own)
    if len(terms) < 1 + clause.text.isascii():
        return False
    if any(_is_id(message, signal) for signal in within):
        return bool(started) and not is_own
    unknown = terms - vocabulary.terms - _option_terms(playbook)
    if not is_own:
        # In "and change my phone number", a verb that other tasks use says nothing of what is asked for.
        verb = {*terms_of(clause.text.partition(" ")[0])} - unknown if clause.text.isascii() else set()
        return bool(unknown) and 2 * len(unknown) >= len(terms - verb)
    # With an id given, no other record is looked for: "cancel B123 and cancel my subscription".
    is_other = len(unknown) > 1 or bool(unknown and said & vocabulary.id_nouns)
    return is_other and " my " in clause.text and any(_is_id(message, s) for s in message.signals)


def _is_another_object(message: MessageDraft, clause: Clause) -> bool:
    """The end of "change my address and my password", where nothing reads it and no lookup could."""
    playbook = message.playbook
    starts = [signal for signal in message.signals if signal.kind is SignalKind.START]
    if not (starts and _ONLY_A_THING.fullmatch(clause.text)):
        return False
    if any(signal.subject and overlap(message.span_of(signal), clause.span) for signal in message.signals):
        return False
    has_id = any(_is_id(message, signal) for signal in message.signals)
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


def _is_id(message: MessageDraft, signal: Signal) -> bool:
    slot = message.playbook.slots.get(signal.subject or "") if signal.kind is SignalKind.INFORM else None
    return slot is not None and (slot.type, slot.scope) == ("id", "request")


def _with_opening(message: MessageDraft, clause: Clause) -> str:
    start = max((each.span[1] for each in message.clauses if each.span < clause.span), default=0)
    return fold(message.text[start : clause.span[1]])
