"""Find tasks and answers by the playbook's classifier, in the words that no example phrase has matched."""

from itertools import islice

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import SignalKind, TopicScore
from turns.core.readers.learned.shipped import Act, Stance
from turns.core.readers.learned.topics import Topic
from turns.core.readers.rules.scan import MessageScan
from turns.core.readers.rules.stances import asks_or_reports, read_task, task_stance
from turns.core.values.scan import pattern
from turns.core.values.stems import STOP_WORDS
from turns.core.values.text import overlap

_MIN_LEAD = 0.1  # of the best topic over the next, to act without asking
_MIN_OFFERED = 0.05
STRICTER = 0.2  # added to the threshold beside another topic, or while a request is open
_MIN_FOR_POLICY = 0.6
_SURE_OF_A_REPORT = 0.9  # below this, the customer is asked whether the task was wanted
_MAX_PARTS = 12
_REMARKS = {Act.YES, Act.NO, Act.WAIT, Act.COURTESY}
INTENTS = (SignalKind.START, SignalKind.WITHDRAW, SignalKind.QUESTION, SignalKind.PROGRESS)
_DOES_NOT_WANT_TO = pattern(
    r"^(?:please )?(?:do not|don'?t)\b|(?:not|n'?t) (?:want|need|wish) to\b|别|不要|不用"
)


def read_paraphrases(message: MessageScan) -> None:
    """Score what no phrase has matched: as a whole, and part by part in case it holds several topics."""
    is_answering = bool(message.asked_slot or message.awaits_consent)
    used = [each.span for each in message.found(*INTENTS, SignalKind.PERSON, SignalKind.REFUSE)]
    used += message.unsupported + message.agreed
    values = [each.span for each in message.found(SignalKind.INFORM, SignalKind.DESCRIBE, SignalKind.DECLINE)]
    is_alone = not message.found(*INTENTS, SignalKind.PERSON)
    parts = []
    for part in message.parts[:_MAX_PARTS]:
        acts = {act for span, act in message.acts if overlap(span, part)}
        has_value = any(overlap(part, span) for span in values)
        is_answer = is_answering and (has_value or Act.OTHER not in acts)
        is_statement = (is_answering or not is_alone) and not message.asks_for_something(part)
        if not (acts <= _REMARKS or is_answer or is_statement or any(overlap(part, span) for span in used)):
            parts.append(part)
    if not (scores := message.topic_scores(message.topic_text(parts))):
        return
    is_report = any(stance is Stance.MENTIONS for _, stance, _ in message.mentioned)
    is_surely_a_report = is_report and message.labels.get(Stance.MENTIONS, 0) >= _SURE_OF_A_REPORT
    is_busy = is_answering or message.current_request is not None
    strict = message.classifier.threshold + STRICTER
    whole = winner(scores, strict - STRICTER * (is_alone and not is_busy and not is_report))
    asking = [part for part in parts if message.asks_for_something(part)]
    asking = asking if len(asking) > 1 or not whole else []
    apart = {winner(message.topic_scores(message.topic_text([p])), strict): [p] for p in asking[2::-1]}
    named = {topic: spans for topic, spans in apart.items() if topic}
    if values and not any(map(message.asks_for_something, parts)):
        # A statement that gives a value is no question, and leaves nothing to ask about.
        whole = whole if whole and whole.kind == "task" and scores[whole] >= strict else None
        scores = {}
    for topic, spans in ({whole: parts} if whole and len(named) < 2 else named).items():
        _read_paraphrase(message, topic, spans)
    if not message.found(*INTENTS, SignalKind.PERSON) and not is_surely_a_report:
        _offer_candidates(message, scores, message.classifier.threshold if is_busy else _MIN_OFFERED)


def winner(scores: dict[Topic, float], threshold: float) -> Topic | None:
    best, second, *_ = *scores.values(), 0, 0
    return next(iter(scores)) if best >= threshold and best - second >= _MIN_LEAD else None


def _read_paraphrase(message: MessageScan, topic: Topic, spans: list[Span]) -> None:
    whole, vocabulary = (spans[0][0], spans[-1][1]), message.vocabulary
    if topic.name == message.playbook.default_task and message.found(SignalKind.INFORM):
        return  # its values open it
    if topic.kind == "answer":
        message.add(SignalKind.QUESTION, whole, topic.name)
    elif not vocabulary.writes[topic.name]:
        message.add(SignalKind.START, whole, topic.name)
    elif not any(overlap(whole, part) for part, _, _ in message.mentioned):
        others = [span for span in spans if not asks_or_reports(message, topic.name, span)]
        if others != spans and not any(map(message.asks_for_something, others)):
            return
        # The first word that could be the task's name stands in for it.
        words = [w for w in message.words_in(whole) if w.text not in STOP_WORDS and message.is_free(w[:2])]
        terms = vocabulary.task_terms[topic.name] - vocabulary.id_nouns - {"not", "want", "get"}
        own = [word for word in words if word.stem in terms][:1]
        if own and (stance := task_stance(message, own)) not in (Stance.WANTS, Stance.UNABLE):
            read_task(message, topic.name, own, stance, "")
        elif own or not _DOES_NOT_WANT_TO.search(message.folded, *whole):
            message.add(SignalKind.START, whole, topic.name)


def _offer_candidates(message: MessageScan, scores: dict[Topic, float], least: float) -> None:
    for part, stance, name in message.mentioned[:1]:
        # However a question about a task's rules is put, the answer to it is that task's policy.
        policy = f"{name} policy" if name.isascii() else f"{name}政策"
        found = winner(message.topic_scores(policy), _MIN_FOR_POLICY)
        if stance is Stance.ASKS_RULES and found and found.kind == "answer":
            message.add(SignalKind.QUESTION, part, found.name)
            return
    goes_on = message.found(SignalKind.INFORM) and (message.current_request or message.playbook.default_task)
    if max(scores.values(), default=0) >= least and not message.unsupported and not goes_on:
        best = islice(scores.items(), 3)
        message.candidates = [TopicScore(kind=t.kind, name=t.name, score=s) for t, s in best if s > 0]
