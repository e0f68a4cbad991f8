"""Choose between tasks that customers ask for in much the same words."""

import re

from turns.core.contracts.base import Span
from turns.core.contracts.extraction import Signal, SignalKind, Understanding
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.picks.destinations import destinations_in
from turns.core.picks.lexicon import words_of
from turns.core.picks.records import noun_of
from turns.core.playbook.model import Playbook
from turns.core.values.stems import STOP_WORDS
from turns.core.values.text import clauses, fold, inside, overlap

_NEXT_REQUEST = re.compile(r" (?:and|then|also|plus) ")
_OBJECT = re.compile(r"\w+ (?:the|my|that|this) (?:[\w']+ ){0,2}address")
_CONDITION = re.compile(
    r"(?<!check )(?<!see )(?<!know )(?<!me )(?<!wondering )(?<!ask )\bif (?:[\w']+ ){0,5}$"
)
_ONLY_DESCRIBES = re.compile(r"(?:different|(?:an)?other|wrong)\b")


def takes_address(playbook: Playbook, task: str) -> bool:
    return any(playbook.slots[name].type == "address" for name in playbook.task_slots[task])


def with_meant_tasks(
    playbook: Playbook, understanding: Understanding, text: str, current: str | None
) -> Understanding:
    signals = _with_address_tasks(playbook, understanding, fold(text), current)
    quotes = {words.id: fold(words.quote) for words in understanding.evidence}
    starts = [signal for signal in signals if signal.kind is SignalKind.START]
    # "Change the lamp to a different colour" asks for one thing, though its end could ask for an exchange.
    describing = [start for start in starts if _ONLY_DESCRIBES.match(quotes.get(start.evidence, ""))]
    asked_for = [playbook.task_slots[start.subject or ""] for start in starts if start not in describing]
    signals = [
        s for s in signals if s not in describing or playbook.task_slots[s.subject or ""] not in asked_for
    ]
    if current or len(starts) > 1:
        signals = [s for s in signals if not _is_in_a_condition(playbook, understanding, s, fold(text))]
    if tuple(signals) == understanding.signals:
        return understanding
    # The words of each request were cut at the old starts.
    return understanding.replace(
        signals=tuple(s for s in signals if s.kind is not SignalKind.DESCRIBE or s.subject)
    )


def _is_in_a_condition(playbook: Playbook, understanding: Understanding, signal: Signal, folded: str) -> bool:
    """ "The blue one if it is in stock" asks for no lookup."""
    if signal.kind is not SignalKind.START or vocabulary_of(playbook).writes[signal.subject or ""]:
        return False
    start = next((words.span[0] for words in understanding.evidence if words.id == signal.evidence), 0)
    return bool(_CONDITION.search(folded, 0, start))


def _with_address_tasks(
    playbook: Playbook, understanding: Understanding, folded: str, current: str | None
) -> list[Signal]:
    """ "Change my order to my default address" changes no item, and not the default address."""
    spans = {words.id: words.span for words in understanding.evidence}
    pointed = destinations_in(folded)
    given = [
        spans.get(signal.evidence, (0, 0))
        for signal in understanding.signals
        if signal.kind is SignalKind.INFORM and playbook.slots[signal.subject or ""].type == "address"
    ]
    is_moving = any(
        s.kind is SignalKind.START and s.subject in _address_tasks(playbook) for s in understanding.signals
    )
    signals: list[Signal] = []
    started: dict[str, Span] = {}  # the tasks that take an address
    for signal in understanding.signals:
        if signal.kind is not SignalKind.START:
            signals.append(signal)
            continue
        named, span = signal.subject or "", spans.get(signal.evidence, (0, 0))
        task, part = named, _part_from(folded, span)
        if takes_address(playbook, named):
            # Its own words may only say where something is to go.
            is_stray = any(_ends_at_head(folded, span, each) for each in pointed) and named != current
            task = (
                next(iter(_address_tasks(playbook)), named)
                if is_stray and not _records(playbook, named)
                else named
            )
        else:
            is_stray = any(inside(span, each) for each in pointed)
            is_about = _OBJECT.search(folded, *part) or any(
                overlap(part, each) for each in (*pointed, *given)
            )
            if is_about or (is_moving and _names_only_the_record(playbook, named, folded[slice(*part)])):
                task = _explaining(playbook, named, folded[slice(*part)]) or named
        is_open = bool(started or (current and takes_address(playbook, current)))
        is_repeated = task in started and (task != named or overlap(started[task], span))
        if not is_repeated and not (is_open and is_stray and any(inside(span, each) for each in pointed)):
            signals.append(signal.replace(subject=task))
            started |= {task: span if task == named else part} if takes_address(playbook, task) else {}
    return signals


def _ends_at_head(folded: str, start: Span, destination: Span) -> bool:
    """True of "to my default address", and not of the end of "use my old address as my default address"."""
    return overlap(start, destination) and folded.count("address", destination[0], start[1]) == 1


def _names_only_the_record(playbook: Playbook, task: str, words: str) -> bool:
    """ "Change my order" leaves it to the next sentence to say what."""
    nouns = (re.escape(noun_of(playbook.slots[name])) for name in _records(playbook, task))
    return any(re.fullmatch(rf"\w+ (?:\w+ ){{1,3}}{noun}\b[ #\w]{{0,10}}\W*", words) for noun in nouns)


def _part_from(folded: str, start: Span) -> Span:
    end = next((end for _, end in clauses(folded) if end >= start[1]), len(folded))
    cut = _NEXT_REQUEST.search(folded, start[0], end)
    return start[0], cut.start() if cut else end


def _records(playbook: Playbook, task: str) -> set[str]:
    slots = {name: playbook.slots[name] for name in playbook.task_slots[task]}
    return {name for name, slot in slots.items() if slot.type == "id" and slot.scope == "request"}


def _address_tasks(playbook: Playbook) -> list[str]:
    """Those that change the address of a record."""
    return [
        task for task in playbook.offered_tasks if takes_address(playbook, task) and _records(playbook, task)
    ]


def _explaining(playbook: Playbook, task: str, words: str) -> str | None:
    """The address task for the same record, if the words have its verb and none peculiar to this task."""
    said, own = set(words_of(words)), set(words_of(" ".join(playbook.tasks[task].examples)))
    for other in _address_tasks(playbook):
        examples = [words_of(each) for each in playbook.tasks[other].examples]
        verbs, peculiar = {each[0] for each in examples}, own.difference(*examples)
        is_same_record = _records(playbook, task) == _records(playbook, other)
        if is_same_record and (said & verbs) - STOP_WORDS and not (said & peculiar) - STOP_WORDS:
            return other
    return None
