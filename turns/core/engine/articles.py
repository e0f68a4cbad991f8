"""Answer from the help articles: what to search for, and the reply part that a search leads to."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from turns.core.contracts.articles import ArticleQuery, ArticleSearch
from turns.core.contracts.choices import Choice
from turns.core.contracts.evidence import Evidence, Retrieved, Words, evidence_id
from turns.core.contracts.extraction import Extraction, Signal, SignalKind, TopicScore, Understanding
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.messages import RecentMessage
from turns.core.contracts.replies import Fact, FactSource, Part
from turns.core.contracts.state import Question
from turns.core.engine.article_questions import find_question, separate_questions
from turns.core.engine.article_titles import reply_to_titles
from turns.core.engine.choices import LISTED, listing, signals_of
from turns.core.engine.context import TurnContext
from turns.core.engine.parts import phrase
from turns.core.playbook.model import Playbook
from turns.core.playbook.slot_values import show_value
from turns.core.values.numbering import numbered

QUOTED, OFFERED, NOT_FOUND = "ARTICLE_QUOTED", "ARTICLES_OFFERED", "NO_ARTICLE"
DECLINED = "ARTICLES_DECLINED"
MAX_CONTEXT = 4
_MAX_CONTEXT_LENGTH = 200
# The playbook comes first: an article's chance of being right must exceed a topic's score by this much.
_LEAD_OVER_PLAYBOOK = 0.35
_MAX_CHANCE = 0.9
_SCORE_OF_A_VALUE = 0.45  # asked what they need, people often ask whether it is on offer


@dataclass(frozen=True)
class ArticleAnswer:
    parts: tuple[Part, ...]  # several only if each quotes
    evidence: tuple[Evidence, ...]
    understanding: Understanding  # without what was only part of the question


def article_query(
    context: TurnContext,
    extraction: Extraction,
    understanding: Understanding,
    message: CustomerMessage,
    load_recent: Callable[[], Sequence[RecentMessage]],
) -> ArticleQuery | None:
    if context.state.agent:
        return None  # questions are the agent's to answer
    if reply := reply_to_titles(context.state.asked, understanding, message.text):
        is_title = reply.kind == SignalKind.ARTICLE
        return ArticleQuery(text=str(reply.value), article=reply.subject) if is_title else None
    if chosen := _chosen_title(context, understanding):
        return ArticleQuery(text=str(chosen.value), article=chosen.subject)
    if (question := find_question(context, understanding, message)) is None:
        return None
    rival = max((_score_of(topic, extraction) for topic in question.topics), default=0)
    rival = max(rival, _SCORE_OF_A_VALUE * question.may_be_a_value)
    if (least := round(rival + _LEAD_OVER_PLAYBOOK, 2)) > _MAX_CHANCE:
        return None
    earlier = [each.text for each in reversed(load_recent()) if each.role == "customer"]
    start, end = question.span
    beside = (message.text[:start] + message.text[end:]).strip()
    established = filter(None, [beside, ", ".join(_named_things(context)), *earlier])
    texts = tuple(text[:_MAX_CONTEXT_LENGTH] for text in established)
    text = question.text_in(message)
    return ArticleQuery(
        text=text, questions=separate_questions(text), context=texts[:MAX_CONTEXT], least_chance=least
    )


def article_answer(
    context: TurnContext, understanding: Understanding, message: CustomerMessage, count: int
) -> ArticleAnswer | None:
    """`count` is how many pieces of evidence the input has so far."""
    words: list[Words] = []
    if not context.state.agent and (
        reply := reply_to_titles(context.state.asked, understanding, message.text)
    ):
        said = evidence_id(context.input, count := count + 1)
        words = [Words(id=said, quote=message.text, span=(0, len(message.text)))]
        understanding = understanding.replace(signals=signals_of(reply, said), unresolved=(), candidates=())
    if (found := context.search) is None:
        no = _about_titles(context, understanding, SignalKind.DENY)
        declined = no and phrase(context.playbook, "declined", reason=DECLINED, evidence=(no.evidence,))
        return ArticleAnswer((declined,), tuple(words), understanding) if declined else None
    if chosen := _chosen_title(context, understanding):
        asked = chosen.evidence
    else:
        question = find_question(context, understanding, message)
        if question is None or (found.verdict != "quote" and question.needs_sure_answer):
            return None
        if found.verdict == "nothing" and not question.is_question:
            return None
        asked = evidence_id(context.input, count := count + 1)
        words = [Words(id=asked, quote=question.text_in(message), span=question.span)]
        unresolved = understanding.unresolved if context.state.requests or not question.is_alone else ()
        understanding = understanding.replace(
            signals=question.signals, unresolved=unresolved, candidates=question.topics
        )
    retrieved = [
        Retrieved(id=evidence_id(context.input, number), passage=passage)
        for number, passage in enumerate(found.found, count + 1)
    ]
    groups = [[each] for each in retrieved] if found.verdict == "quote" else [retrieved]
    parts = tuple(_part(context.playbook, found, each).replace(evidence=(asked,)) for each in groups)
    return ArticleAnswer(parts, (*words, *retrieved), understanding)


def mentioning_a_person(playbook: Playbook, part: Part, question: Question | None) -> Part:
    """Before another question, a person is not offered with a second one: a yes could mean either."""
    if part.reason != NOT_FOUND or question is None or question.kind == "offer":
        return part
    return phrase(playbook, "no_article_in_request", reason=NOT_FOUND, evidence=part.evidence)


def article_fact(key: str, text: str, evidence: str) -> Fact:
    return Fact(key=key, value=None, display=text, source=FactSource.ARTICLE, evidence=(evidence,))


def _score_of(topic: TopicScore, extraction: Extraction) -> float:
    if topic.score or extraction.method == "case":
        return topic.score  # a case states what the search found, and so that there was one
    scored = extraction.classification.topics if extraction.classification else ()
    # Nothing is scored if a model read the message, or if it is one of the playbook's examples.
    return (
        next((each.score for each in scored if (each.kind, each.name) == (topic.kind, topic.name)), 0)
        if scored
        else 1
    )


def _chosen_title(context: TurnContext, understanding: Understanding) -> Signal | None:
    """A yes to a single title chooses it."""
    asked = context.state.asked
    if (
        asked
        and len(asked.choices) == 1
        and (yes := _about_titles(context, understanding, SignalKind.AFFIRM))
    ):
        return yes.replace(subject=asked.choices[0].subject, value=asked.choices[0].value)
    return next((signal for signal in understanding.signals if signal.kind is SignalKind.ARTICLE), None)


def _about_titles(context: TurnContext, understanding: Understanding, kind: SignalKind) -> Signal | None:
    asked = context.state.asked
    signals = [signal for signal in understanding.signals if signal.kind is not SignalKind.THANK]
    is_about_titles = asked is not None and (asked.kind, asked.subject) == ("offer", OFFERED)
    return signals[0] if is_about_titles and [each.kind for each in signals] == [kind] else None


def _named_things(context: TurnContext) -> Iterator[str]:
    """Values that may name a product."""
    state, playbook = context.state, context.playbook
    for slots in (*(request.slots for request in reversed(state.requests)), state.recent, state.slots):
        for name, held in slots.items():
            slot = playbook.slots.get(name)
            if slot and held.value and not slot.personal and slot.type in ("choice", "pick", "text", "place"):
                yield show_value(slot, held.value, playbook)


def _part(playbook: Playbook, found: ArticleSearch, retrieved: list[Retrieved]) -> Part:
    if not retrieved:
        return phrase(playbook, "no_article")
    if found.verdict == "quote":
        passage, ref = retrieved[0].passage, retrieved[0].id
        facts = article_fact("title", passage.title, ref), article_fact("passage", passage.text, ref)
        return phrase(playbook, "article_quoted", *facts, sources=(passage.source,))
    choices = [
        Choice(label=p.title, kind=SignalKind.ARTICLE, subject=p.article, value=found.query.text)
        for p in found.passages
    ]
    titles = [choice.label for choice in choices]
    evidence = tuple(each.id for each in retrieved)
    listed = Fact(
        key=LISTED, value=[*titles], display=numbered(titles), source=FactSource.ARTICLE, evidence=evidence
    )
    return listing(phrase(playbook, "articles_offered"), choices, listed)
