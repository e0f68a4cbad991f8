"""Read what a message says about a task that it names: that it is wanted, refused or only mentioned."""

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind
from turns.core.parsing.message import Word
from turns.core.readers.learned.ngrams import tokens
from turns.core.readers.learned.shipped import Stance, stance_of
from turns.core.readers.rules.scan import MessageScan
from turns.core.values.scan import pattern
from turns.core.values.stems import stem, terms_of
from turns.core.values.utterances import is_question

_WANTING = (Stance.WANTS, Stance.UNABLE, Stance.REFUSES)
# Fixed, because a stop must not depend on how the classifier was last fitted.
_CALLS_OFF = pattern(r"\bnever ?mind(?: about)? (?:the|my|that|this) $")
_ONLY_ASKS = pattern(
    r"\W*(?:(?:and|but|so) )?(?:which of (?:my|our)\b"
    r"|why (?!not\b|(?:can'?t|cannot|won'?t|don'?t|am|can) (?:i|you|we)\b))"
)
_REPORTS = pattern(
    r"\W*(?:i|we)(?:'ve| have| had)? (?:(?:just|recently|already) )?([a-z]+ed|bought) (?!to\b)"
)


def read_task(message: MessageScan, task: str, own: list[Word], stance: Stance, example: str) -> None:
    # A quote that took in the id would put the request after its own value.
    span, writes = (own[0].start, own[-1].end), message.vocabulary.writes[task]
    may_start = writes and stance not in (Stance.REFUSES, Stance.AWAITS)
    if message.folded.strip(" .!?。") == example.strip(" .!?。"):
        stance = Stance.WANTS
    elif may_start and (told := asks_or_reports(message, task, message.part(span[0]))):
        stance, example = stance if stance is Stance.MENTIONS else told, ""
    if stance is Stance.REFUSES and "not" not in terms_of(example):
        if writes or any(request.task == task for request in message.state.requests):
            message.add(SignalKind.WITHDRAW, span, task)
        for word in message.words_in((max(message.part(span[0])[0], span[0] - 14), span[0])):
            message.take(word[:2])
    # An example that is itself a question or a report asks for the task in just that way.
    elif not writes or stance in _WANTING or is_question(example) or example.endswith("ed"):
        message.add(SignalKind.START, span, task)
    elif stance is Stance.AWAITS and message.state.opened:
        message.add(SignalKind.PROGRESS, span)
    else:
        message.mentioned.append((message.part(span[0]), stance, own[0].text))
    for word in own:
        message.take(word[:2])


def task_stance(message: MessageScan, own: list[Word]) -> Stance:
    (start, end), part = (own[0].start, own[-1].end), message.part(own[0].start)
    ending = next((each for each in ("ed", "ing") if any(word.text.endswith(each) for word in own)), "")
    is_plural = own[0].text == f"{own[0].text.rstrip('s')}s" and own[0].stem != own[0].text
    ending = ending or "s" * is_plural
    before = message.masked((max(part[0], start - 80), start))
    last = next((span[1] for span, _ in message.acts if span[1] >= end), end)
    after = message.masked((end, min(last, end + 80)))
    nouns = message.vocabulary.id_nouns
    words = ("0" if stem(word) in nouns else word for word in tokens(f"{before} § {ending} {after}"))
    stance, score = stance_of(" ".join(words))
    message.note(stance, score)
    is_negated = stance not in (Stance.UNABLE, Stance.AWAITS) and message.negates((start, end), by_no=True)
    is_called_off = _CALLS_OFF.search(message.folded, part[0], start)
    return Stance.REFUSES if is_negated or is_called_off else stance


def asks_or_reports(message: MessageScan, task: str, part: Span) -> Stance | None:
    """ "Why is a booking final?" and "I booked a room" ask for no booking, whatever the classifiers say."""
    if _ONLY_ASKS.match(message.folded, *part):
        return Stance.ASKS_RULES
    if not (report := _REPORTS.match(message.folded, *part)) or message.asks_for_something(part):
        return None
    verbs = {stem(each.split()[0].lower()) for each in message.playbook.tasks[task].examples}
    return Stance.MENTIONS if stem(report[1].replace("bought", "buy")) in verbs else None
