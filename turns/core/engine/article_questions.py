"""Find the part of a message that a help article might answer and the playbook does not."""

from dataclasses import dataclass
from itertools import groupby

from turns.core.contracts.articles import MAX_OFFERED
from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Signal, SignalKind, TopicScore, Understanding
from turns.core.contracts.inputs import CustomerMessage
from turns.core.engine.context import TurnContext
from turns.core.values.scan import pattern
from turns.core.values.stems import terms_of
from turns.core.values.text import clauses, fold, inside, overlap, sentences
from turns.core.values.utterances import FILLER, GREETING, is_question, is_substantial

MAX_QUESTION = 600  # characters that are searched for
_LIKELY_TOPIC = 0.35  # a classifier's score at which a task or answer is offered before any title

_OPENING = r"^(?:(?:and|but|so|also|ok|okay|hi|hello|just|now|then) )*"
_ASKS_TO_KNOW = pattern(
    r"\b(?:how|what|why|which|where|whats|whether|tell me|explain|wonder\w*|to know|question|info\w*)\b"
    r"|怎么|怎样|如何|什么|多少|多久|多长|几[天点个次年]|哪|请问|想(?:知道|了解|问|咨询)"
)
_UNMARKED_QUESTION = pattern(rf"{_OPENING}(?:is|are|does|do|can|could|will|would|should|am|any) \w+ \w")
_THEIRS = r"(?:my|our|me|us|this|that|it)\b"
# Words that open a clause and are no command.
_NO_COMMAND = (
    r"(?!(?:is|are|was|were|does|did|do|has|have|will|can|could|should|would|if|when|on|in|for|with|at|from|after"
    r"|any|and|but|so|about|i|we|my|the|a|lost|forgot|got|\w+ed|\w+ing)\b)"
)
_ASKS_TO_ACT = pattern(
    rf"{_OPENING}(?:please \w+|(?:can|could|would) (?:you|u) (?:please )?\w+ (?:\w+ )?{_THEIRS}"
    rf"|(?:can|could|would) (?:you|u) (?:\S+ ){{2,6}}(?:to|from|on|off) {_THEIRS}"
    r"|(?:i|we)(?: want| need| wish| would like|'d like) (?:to|you to|an?|my|our)\b|i wanna\b"
    rf"|{_NO_COMMAND}[a-z]+ (?:(?:\S+ ){{1,4}}(?:to|from|off) |(?:an?|the) (?:\S+ ){{1,3}}on )?{_THEIRS})"
    r"|[帮给替]我|^我想?要|^我想|^请|^麻烦|^把"
)
_MEANS_A_RECORD = pattern(
    r"\b(?:(?:what|how) about|ones?|it|them|that|this|those|these|my|last|latest|bought|ordered)\b"
    r"|那|这|我的|买的|呢"
)
_WHICH_RECORD = pattern(r"\b(?:(?:what|how) about|the (?:\w+ )?ones?)\b|[那这][个单件]|买的")
_REFERS_BACK = pattern(r"\b(?:it|them|that|this|those|these|ones?|me)\b|那|这|它|[帮给]我")
_MAY_BE_A_REQUEST = pattern(
    rf"\b(?:i|we|mine|ones?|them|those|these)\b|\b{_THEIRS}|^(?:can|could|would) (?:you|u)\b"
    r"|[那这它我]|^(?:可以|能)"
)
# "Can you help?" and "How long does it take?" ask about the request beside them.
_ABOUT_ANY_REQUEST = {
    *terms_of("what how when where why who so and or but if help assist possible ok okay alright able need"),
    *terms_of("else next now long take much many get go work happen sort out about know tell right way"),
    *terms_of("start proceed option step process"),
}
_CHINESE_ABOUT_ANY_REQUEST = pattern(
    r"可不可以|怎么[办弄做样]?|可以|需要|什么|多久|多少|请问|你们|[你您能行好不要吗呢么]"
)
_SMALL_TALK = (SignalKind.GREET, SignalKind.THANK)
_TOPICS = (SignalKind.START, SignalKind.QUESTION, SignalKind.PERSON, SignalKind.GRANT, SignalKind.REFUSE)


@dataclass(frozen=True)
class ArticleQuestion:
    span: Span
    is_question: bool  # otherwise a statement, such as "my card was declined"
    is_alone: bool  # nothing else in the message needs a reply
    signals: tuple[Signal, ...]  # those that stand if it is answered
    needs_sure_answer: bool  # the words may mean something else, so only a quote is worth saying
    topics: tuple[TopicScore, ...] = ()  # of the playbook, which the words may mean
    may_be_a_value: bool = False

    def text_in(self, message: CustomerMessage) -> str:
        return message.text[slice(*self.span)]


def find_question(
    context: TurnContext, understanding: Understanding, message: CustomerMessage
) -> ArticleQuestion | None:
    if message.answered or message.code or message.choice is not None:
        return None
    return _unread_question(context, understanding, message) or _misread_question(
        context, understanding, message
    )


def separate_questions(text: str) -> tuple[str, ...]:
    """None unless there are several. "Does it expire?" belongs to the question before it."""
    texts = (text[slice(*span)] for span in sentences(text))
    own = tuple(each for each in texts if _has_its_own_subject(fold(each)))
    return own[:MAX_OFFERED] if len(own) > 1 else ()


def _unread_question(
    context: TurnContext, understanding: Understanding, message: CustomerMessage
) -> ArticleQuestion | None:
    folded, spans = fold(message.text), {words.id: words.span for words in understanding.evidence}
    acted_on = [signal for signal in understanding.signals if _is_acted_on(context, understanding, signal)]
    if all(_describes_record(context, signal) for signal in acted_on) and _is_general_question(folded):
        acted_on = []

    def is_used(clause: Span) -> bool:
        kinds = {signal.kind for signal in acted_on if overlap(clause, spans[signal.evidence])}
        # A reader offers any leftover words as a description of what to pick, even a question.
        text = folded[slice(*clause)]
        is_about_a_record = bool(context.state.requests and _WHICH_RECORD.search(text))
        return bool(kinds) and not (
            kinds == {SignalKind.DESCRIBE} and _asks_to_know(text) and not is_about_a_record
        )

    for is_taken, run in groupby(clauses(message.text), is_used):
        own = [span for span in run if FILLER.sub("", GREETING.sub("", folded[slice(*span)]))]
        if is_taken or not own:
            continue
        texts, span = [folded[slice(*each)] for each in own], (own[0][0], own[-1][1])
        span = max(span[0], span[1] - MAX_QUESTION), span[1]
        asks = any(map(_asks_to_know, texts))
        if not terms_of(folded[slice(*span)]) or not (asks or _is_problem(context, understanding, texts)):
            continue
        standing = (
            signal
            for signal in understanding.signals
            if signal.kind is SignalKind.GREET
            or (signal in acted_on and not inside(spans[signal.evidence], span))
        )
        # A statement that resembles a task at all is more likely a request than a question.
        resembles = _has_likely_topic(understanding) or (bool(understanding.candidates) and not asks)
        may_describe = context.state.requests and any(overlap(span, spans[s.evidence]) for s in acted_on)
        # With topics to suggest, the reader has its own reply to these words.
        is_read = may_describe or understanding.candidates
        is_separate = not acted_on or (not is_read and any(map(_has_its_own_subject, texts)))
        likely = tuple(each for each in understanding.candidates if each.score >= _LIKELY_TOPIC)
        return ArticleQuestion(
            span,
            is_question=asks,
            is_alone=not acted_on and not resembles,
            signals=tuple(standing),
            needs_sure_answer=resembles or not is_separate,
            topics=likely,
        )
    return None


def _misread_question(
    context: TurnContext, understanding: Understanding, message: CustomerMessage
) -> ArticleQuestion | None:
    """A general question that was read as one topic, or as the answer to a free-text slot."""
    folded = fold(message.text)
    own = [span for span in clauses(message.text) if FILLER.sub("", GREETING.sub("", folded[slice(*span)]))]
    if len(own) != 1 or not _asks_to_know(text := folded[slice(*own[0])]) or len(text) > MAX_QUESTION:
        return None
    topics = []
    for signal in understanding.signals:
        slot = context.playbook.slots.get(signal.subject or "")
        if (
            signal.kind is SignalKind.QUESTION
            and not context.playbook.answers[signal.subject or ""].hand_over
        ):
            topics.append(TopicScore(kind="answer", name=signal.subject or "", score=0))
        elif signal.kind is SignalKind.START and not _MAY_BE_A_REQUEST.search(text):
            topics.append(TopicScore(kind="task", name=signal.subject or "", score=0))
        elif not (
            signal.kind in _SMALL_TALK
            or (signal.kind is SignalKind.DESCRIBE and not slot and not context.state.requests)
            or (signal.kind is SignalKind.INFORM and slot and slot.type == "text" and not slot.personal)
        ):
            return None
    if len(topics) > 1 or not terms_of(text):
        return None
    greetings = tuple(signal for signal in understanding.signals if signal.kind is SignalKind.GREET)
    is_value = any(signal.kind is SignalKind.INFORM for signal in understanding.signals)
    return ArticleQuestion(
        own[0],
        is_question=True,
        is_alone=True,
        signals=greetings,
        needs_sure_answer=True,
        topics=tuple(topics),
        may_be_a_value=is_value,
    )


def _has_its_own_subject(clause: str) -> bool:
    own = {*terms_of(clause if clause.isascii() else _CHINESE_ABOUT_ANY_REQUEST.sub("", clause))}
    return _asks_to_know(clause) and not _REFERS_BACK.search(clause) and not own <= _ABOUT_ANY_REQUEST


def _is_acted_on(context: TurnContext, understanding: Understanding, signal: Signal) -> bool:
    """With no request open, the "$200" of "Why was I charged $200?" is part of the question, not a value."""
    state, playbook = context.state, context.playbook
    if signal.kind in _SMALL_TALK or signal.kind is SignalKind.UNSUPPORTED:
        return False
    starts = any(each.kind is SignalKind.START for each in understanding.signals)
    if signal.kind in _TOPICS or state.requests or starts or (playbook.default_task and not state.opened):
        return True
    if signal.kind is SignalKind.INFORM:
        slot = playbook.slots[signal.subject or ""]
        return slot.type == "id" or slot.personal or signal.subject in playbook.identity
    if signal.kind in (SignalKind.AFFIRM, SignalKind.DENY):
        return bool(state.asked and state.asked.choices)
    return signal.kind is SignalKind.PROGRESS and state.opened > 0


def _describes_record(context: TurnContext, signal: Signal) -> bool:
    """Asked which order is meant, a reader takes any words for a description of it."""
    slot = context.playbook.slots.get(signal.subject or "")
    return signal.kind is SignalKind.DESCRIBE and (slot is None or bool(slot.fills))


def _is_general_question(text: str) -> bool:
    """Unlike "the desk?" and "What about the latest one?", which say which record is meant."""
    texts = (text[slice(*span)] for span in clauses(text))
    own = (each for each in texts if FILLER.sub("", GREETING.sub("", each)))
    return not _MEANS_A_RECORD.search(text) and all(
        _ASKS_TO_KNOW.search(each) or _UNMARKED_QUESTION.match(each) or "吗" in each for each in own
    )


def _has_likely_topic(understanding: Understanding) -> bool:
    return any(each.score >= _LIKELY_TOPIC for each in understanding.candidates)


def _asks_to_know(clause: str) -> bool:
    if _ASKS_TO_KNOW.search(clause):
        return True
    return not _ASKS_TO_ACT.search(clause) and (is_question(clause) or bool(_UNMARKED_QUESTION.match(clause)))


def _is_problem(context: TurnContext, understanding: Understanding, texts: list[str]) -> bool:
    """A statement that nothing else explains. A request is none: an article would not carry it out."""
    return (
        not context.state.requests
        and not _has_likely_topic(understanding)
        and all(signal.kind in _SMALL_TALK for signal in understanding.signals)
        and any(map(is_substantial, texts))
        and not any(map(_ASKS_TO_ACT.search, texts))
    )
