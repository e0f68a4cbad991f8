"""Keep the words of a message that only a later lookup can make sense of, whichever reader read it.

They become `describe` signals, which the picks match against their options once those are known.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.contracts.evidence import Words, evidence_id
from turns.core.contracts.extraction import Signal, SignalKind, Understanding
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.engine.context import TurnContext
from turns.core.picks.answers import MAX_ANSWER_LENGTH
from turns.core.picks.records import noun_of, refers_by_position
from turns.core.picks.relevance import may_describe_an_option
from turns.core.playbook.address_changes import changed_fields
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Change, Collect
from turns.core.values.text import blanked, clauses, find_phrase, fold, narrow, overlap
from turns.core.values.utterances import is_question

_ANOTHER = re.compile(r"\b(?:an)?other\b|\bdifferent\b|\bsecond\b|另|别的|其他")
_SMALL_TALK = "hi hello hey dear help am name code account whole entire something let's"
_GIVEN = (SignalKind.INFORM, SignalKind.DESCRIBE)
_VALUES = (SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND, SignalKind.DESCRIBE)


def with_descriptions(context: TurnContext, understanding: Understanding, text: str) -> Understanding:
    describer = _Describer(context, understanding, text)
    describer.keep_address_changes()
    describer.keep_possible_options()
    describer.keep_words_of_requests()
    describer.keep_answer_about_record()
    describer.assume_last_record()
    return understanding.replace(
        signals=tuple(describer.signals),
        evidence=tuple(describer.evidence),
        unresolved=tuple(describer.unresolved),
    )


def unread_words(context: TurnContext, understanding: Understanding, text: str) -> str:
    return _Describer(context, understanding, text).words((0, len(text)))


def record_picks(playbook: Playbook, task: str) -> dict[str, str]:
    """The task's picks that fill an id, each with the slot that it fills."""
    fills = ((name, playbook.slots[name].fills) for name in playbook.task_slots[task])
    return {name: filled for name, filled in fills if filled and playbook.slots[filled].type == "id"}


def says_more(playbook: Playbook, task: str, words: str) -> bool:
    """Whether the words go beyond asking for the task and naming its slots."""
    nouns = [noun_of(playbook.slots[filled]) for filled in record_picks(playbook, task).values()]
    slots = (playbook.slots[name] for name in playbook.task_slots[task])
    familiar = " ".join((_SMALL_TALK, *(word for slot in slots for word in (slot.label, *slot.words))))
    return any(refers_by_position(words, noun) for noun in nouns) or may_describe_an_option(
        words, playbook.tasks[task], familiar
    )


class _Describer:
    def __init__(self, context: TurnContext, understanding: Understanding, text: str) -> None:
        self.context, self.playbook, self.text = context, context.playbook, text
        self.signals = list(understanding.signals)
        self.evidence = list(understanding.evidence)
        self.unresolved = list(understanding.unresolved)
        state = context.state
        asking = state.request(state.asked.scope) if state.asked else None
        self.current = asking or next(reversed(state.requests), None)

    def keep_address_changes(self) -> None:
        """ "Make it suite 641" changes an address that a lookup has."""
        steps = (step for task in self._tasks() for step in self.playbook.plans[task])
        name = next((name for step in steps if isinstance(step, Collect) for name in step.current), None)
        if name is None or any(s.kind is SignalKind.INFORM and s.subject == name for s in self.signals):
            return
        if spans := [span for span, _ in changed_fields(narrow(self.text)).values()]:
            # The new zip code is not the one that identifies the customer.
            self.signals = [
                signal
                for signal in self.signals
                if signal.kind not in _VALUES or not any(overlap(self._span(signal), s) for s in spans)
            ]
            self.unresolved = [point for point in self.unresolved if point.subject is None]
            whole = (0, len(self.text))
            self._add(len(self.signals), whole, name, narrow(self.text)[:MAX_ANSWER_LENGTH])

    def keep_possible_options(self) -> None:
        """ "I'd like the refund on a gift card" answers a pick of an exchange, and asks for no refund."""
        folded = fold(self.text)
        for task in self._tasks():
            for name in self.playbook.task_slots[task]:
                found = (
                    s for phrase in self.playbook.slots[name].possible for s in find_phrase(folded, phrase)
                )
                clause = next((c for span in found for c in clauses(self.text) if overlap(c, span)), None)
                if clause is None:
                    continue
                covered = [s for s in self._starts() if self._is_part_of(s, task, clause)]
                self.signals = [signal for signal in self.signals if signal not in covered]
                is_later = self.current and self.current.task == task and name not in self.current.menus
                is_read = any(signal.subject == name for signal in self.signals) or self._starts()
                if not is_read and (covered or (is_later and not is_question(self.text[slice(*clause)]))):
                    self._add(len(self.signals), clause, name, self.words(clause))

    def keep_words_of_requests(self) -> None:
        """The words from each request on, and then, for the first or for an "it", those that led up to it."""
        starts = self._starts()
        edges = [*(self._span(start)[0] for start in starts), len(self.text)]
        for count, (start, span) in enumerate(zip(starts, pairwise(edges), strict=True)):
            task, at = start.subject or "", self.signals.index(start) + 1
            if all(self.playbook.slots[name].type != "pick" for name in self.playbook.task_slots[task]):
                continue
            end = self.signals.index(starts[count + 1]) if start is not starts[-1] else len(self.signals)
            is_kept = any(s.kind is SignalKind.DESCRIBE and not s.subject for s in self.signals[at:end])
            spans = [] if is_kept else [span]
            refers_back = any(signal.kind is SignalKind.SHORTHAND for signal in self.signals[at:end])
            if (count == 0 or refers_back) and self._lacks_record(task):
                spans.append((0, span[0]))
            for each in reversed(spans):
                if says_more(self.playbook, task, words := self.words(each)):
                    self._add(end, each, None, words)

    def keep_answer_about_record(self) -> None:
        """Asked for an id, a customer may say "the latest one" or "it's the one with the bicycle"."""
        asked, request = self.context.state.asked, self.current
        is_answer = all(signal.kind in (SignalKind.DECLINE, SignalKind.SHORTHAND) for signal in self.signals)
        if asked is None or request is None or not is_answer:
            return
        whole = (0, len(self.text))
        words = self.words(whole)
        for pick, filled in record_picks(self.playbook, request.task).items():
            if asked.subject == pick and not self.signals and re.search(r"\b(?:both|all)\b|都|全部", words):
                self._add(0, whole, pick, words)
            elif asked.subject == filled and self._may_describe(request.task, words):
                self.unresolved = [point for point in self.unresolved if point.subject != filled]
                self._add(len(self.signals), whole, None, words)

    def assume_last_record(self) -> None:
        """ "What was the total?" is about the record under discussion. Only a lookup assumes so."""
        state = self.context.state
        if any(s.kind is SignalKind.ANOTHER for s in self.signals) or _ANOTHER.search(fold(self.text)):
            return
        for start in self._starts():
            task = start.subject or ""
            for filled in (
                () if any(_writes(self.playbook, task)) else record_picks(self.playbook, task).values()
            ):
                is_named = any(signal.subject == filled for signal in self.signals)
                if not is_named and state.recent.get(filled, UNKNOWN_SLOT).value is not None:
                    assumed = Signal(kind=SignalKind.SHORTHAND, evidence=start.evidence, subject=filled)
                    self.signals.insert(self.signals.index(start) + 1, assumed)

    def _may_describe(self, task: str, words: str) -> bool:
        """Not one word, and not digits, which are more likely a mistyped id."""
        is_phrase = " " in words or not words.isascii()
        return is_phrase and not re.search("[0-9]{4}", words) and says_more(self.playbook, task, words)

    def _starts(self) -> list[Signal]:
        return [signal for signal in self.signals if signal.kind is SignalKind.START]

    def _tasks(self) -> list[str]:
        return [
            *(start.subject or "" for start in self._starts()),
            *([self.current.task] if self.current else []),
        ]

    def _lacks_record(self, task: str) -> bool:
        given = {signal.subject for signal in self.signals if signal.kind is SignalKind.INFORM}
        return not given.issuperset(record_picks(self.playbook, task).values())

    def _is_part_of(self, start: Signal, task: str, clause: Span) -> bool:
        """Whether the task's own write has all the effects of the one that this clause seems to ask for."""
        own = {effect for tool in _writes(self.playbook, task) for effect in self.playbook.tools[tool].does}
        asked_for = set(_writes(self.playbook, start.subject or ""))
        is_separate = any(
            signal.kind in (SignalKind.WITHDRAW, SignalKind.ANOTHER)
            or (
                signal.kind is SignalKind.INFORM
                and self.playbook.slots[signal.subject or ""].type in ("id", "money")
                and overlap(self._span(signal), clause)
            )
            for signal in self.signals
        )
        is_covered = start.subject != task and bool(asked_for) and asked_for <= own
        return is_covered and overlap(self._span(start), clause) and not is_separate

    def _span(self, signal: Signal) -> Span:
        return next((words.span for words in self.evidence if words.id == signal.evidence), (0, 0))

    def words(self, span: Span) -> str:
        """Without the values that were read there, which describe no option and may be personal."""
        words = fold(self.text)
        for signal in self.signals:
            slot = self.playbook.slots.get(signal.subject or "") if signal.kind in _GIVEN else None
            if slot and (slot.type != "pick" or slot.fills):
                words = blanked(words, self._span(signal))
        return " ".join(words[slice(*span)].split())[:MAX_ANSWER_LENGTH]

    def _add(self, position: int, span: Span, slot: str | None, words: str) -> None:
        id = evidence_id(self.context.input, len(self.evidence) + 1)
        self.evidence.append(Words(id=id, quote=self.text[slice(*span)], span=span))
        self.signals.insert(
            position, Signal(kind=SignalKind.DESCRIBE, evidence=id, subject=slot, value=words)
        )


def _writes(playbook: Playbook, task: str) -> Iterator[str]:
    return (step.write for step in playbook.plans[task] if isinstance(step, Change))
