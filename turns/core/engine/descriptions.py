"""Keep the words of a message that only a later lookup can make sense of, whichever reader read it.

They become `describe` signals, which the picks match against their options once those are known.
"""

import re
from itertools import pairwise

from turns.core.contracts.base import Span
from turns.core.contracts.evidence import Words, evidence_id
from turns.core.contracts.extraction import Doubt, Signal, SignalKind, Understanding
from turns.core.contracts.state import UNKNOWN_SLOT
from turns.core.engine.context import TurnContext
from turns.core.engine.similar_tasks import takes_address, with_meant_tasks
from turns.core.parsing.vocabulary import vocabulary_of
from turns.core.picks import cues
from turns.core.picks.answers import MAX_ANSWER_LENGTH, names_an_unpicked_option
from turns.core.picks.destinations import destinations_in, without_destinations
from turns.core.picks.lexicon import words_of
from turns.core.picks.records import noun_of, refers_by_position, refers_to_another, refers_to_the_same
from turns.core.picks.relevance import may_describe_an_option
from turns.core.playbook.derived import once_for_a_playbook
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Collect
from turns.core.values.address_changes import changed_fields
from turns.core.values.negation import opens_with_exception
from turns.core.values.text import blanked, clauses, find_phrase, fold, narrow, overlap
from turns.core.values.utterances import is_question

_ANOTHER = re.compile(r"\b(?:an)?other\b|\bdifferent\b|\bsecond\b|另|别的|其他")
_NAMES_NONE = re.compile(rf"\b(?:both|all)\b|都|全部|{cues.ANY.pattern}")
_SMALL_TALK = "hi hello hey dear help am name code account whole entire something let's"
_KEPT_BY_A_CORRECTION = (SignalKind.PERSON, SignalKind.QUESTION, SignalKind.REFUSE)
_GIVEN = (SignalKind.INFORM, SignalKind.DESCRIBE)
_VALUES = (SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND, SignalKind.DESCRIBE)


def with_descriptions(context: TurnContext, understanding: Understanding, text: str) -> Understanding:
    current = context.state.current_request
    understanding = with_meant_tasks(context.playbook, understanding, text, current.task if current else None)
    describer = _Describer(context, understanding, text)
    describer.keep_address_changes()
    describer.keep_possible_options()
    describer.keep_words_of_requests()
    describer.drop_words_after_an_exception()
    describer.keep_answer_about_record()
    describer.keep_correction_of_record()
    describer.keep_words_of_additions()
    describer.keep_destination()
    describer.drop_yes_before_an_addition()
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
    if may_describe_an_option(words, playbook, task, _familiar_words(playbook)[task]):
        return True
    nouns = (noun_of(playbook.slots[filled]) for filled in record_picks(playbook, task).values())
    return any(refers_by_position(words, noun) for noun in nouns)


@once_for_a_playbook
def _familiar_words(playbook: Playbook) -> dict[str, frozenset[str]]:
    """For each task, small talk and the names of its slots."""
    familiar = {}
    for task, names in playbook.task_slots.items():
        slots = (playbook.slots[name] for name in names)
        phrases = (_SMALL_TALK, *(word for slot in slots for word in (slot.label, *slot.words)))
        familiar[task] = frozenset(words_of(" ".join(phrases)))
    return familiar


class _Describer:
    def __init__(self, context: TurnContext, understanding: Understanding, text: str) -> None:
        self.context, self.playbook, self.text = context, context.playbook, text
        self.signals = list(understanding.signals)
        self.evidence = list(understanding.evidence)
        self.unresolved = list(understanding.unresolved)
        self.current = context.state.current_request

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
                is_later = self.current and self.current.task == task and not self._is_open(name)
                is_read = any(signal.subject == name for signal in self.signals) or self._starts()
                if not is_read and (covered or (is_later and not is_question(self.text[slice(*clause)]))):
                    self.unresolved = [point for point in self.unresolved if point.doubt is not Doubt.INVALID]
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

    def drop_words_after_an_exception(self) -> None:
        """ "Apart from the desk, return everything" may leave the desk out or add it, so the pick asks."""
        folded = fold(self.text)
        openings = [start for start, end in clauses(self.text) if opens_with_exception(folded[start:end])]
        last_start = max((self._span(each)[0] for each in self._starts()), default=-1)
        if any(start < last_start for start in openings):
            self.signals = [each for each in self.signals if each.kind is not SignalKind.DESCRIBE]

    def keep_answer_about_record(self) -> None:
        """Asked for an id, a customer may say "the latest one" or "it's the one with the bicycle"."""
        asked, request = self.context.state.asked, self.current
        is_answer = all(signal.kind in (SignalKind.DECLINE, SignalKind.SHORTHAND) for signal in self.signals)
        if asked is None or request is None:
            return
        whole = (0, len(self.text))
        words = self.words(whole)
        for pick, filled in record_picks(self.playbook, request.task).items():
            is_read = any(each.subject in (pick, filled) and each.kind in _GIVEN for each in self.signals)
            noun = noun_of(self.playbook.slots[filled])
            is_relative = (
                _NAMES_NONE.search(words) or cues.price_cue(words) or refers_by_position(words, noun)
            )
            if asked.subject == pick and not is_read and is_relative:
                self.signals = [s for s in self.signals if s.kind is not SignalKind.DESCRIBE or s.subject]
                self.unresolved = [point for point in self.unresolved if point.subject != pick]
                self._add(0, whole, pick, words)
            elif asked.subject == filled and is_answer and self._may_describe(request.task, words):
                self.unresolved = [point for point in self.unresolved if point.subject != filled]
                self._add(len(self.signals), whole, None, words)

    def keep_correction_of_record(self) -> None:
        """ "No, I meant the other order" keeps the request, and looks for its record again."""
        request, kinds = self.current, {signal.kind for signal in self.signals}
        if request is None or request.confirmation or not kinds & {SignalKind.DENY, SignalKind.AMEND}:
            return
        whole = (0, len(self.text))
        words, is_own = self.words(whole), all(start.subject == request.task for start in self._starts())
        for pick, filled in record_picks(self.playbook, request.task).items():
            is_named = any(each.subject == filled and each.kind is SignalKind.INFORM for each in self.signals)
            is_held = request.slots.get(filled, UNKNOWN_SLOT).value is not None
            noun = noun_of(self.playbook.slots[filled])
            if is_own and is_held and not is_named and refers_to_another(without_destinations(words), noun):
                self.signals = [each for each in self.signals if each.kind in _KEPT_BY_A_CORRECTION]
                self._add(0, whole, pick, words)

    def keep_words_of_additions(self) -> None:
        """In "also the kettle, in blue", the colour is for options that are not looked up yet."""
        lists = {slot.for_each: name for name, slot in self.playbook.slots.items() if slot.for_each}
        edit = next((s for s in self.signals if s.kind is SignalKind.INFORM and s.subject in lists), None)
        if edit is None or self._starts():
            return
        kept = [each for each in self.signals if each.kind is SignalKind.DESCRIBE and not each.subject]
        if not kept or any(each.subject == lists[edit.subject or ""] for each in self.signals):
            self.signals = [each for each in self.signals if each not in kept]
            span = (self._span(edit)[0], len(self.text))
            self._add(len(self.signals), span, None, self.words(span))

    def keep_destination(self) -> None:
        """In place of an address, a customer may say "use the one on my other order"."""
        if self._starts() or not (self.current and takes_address(self.playbook, self.current.task)):
            return
        slots = self.playbook.slots
        about = {name for name, slot in slots.items() if slots[slot.fills or name].type == "address"}
        is_read = any(each.kind in _GIVEN and each.subject in about for each in self.signals)
        spans = destinations_in(folded := fold(self.text))
        if spans and not is_read:
            self.signals = [each for each in self.signals if each.subject not in about]
            self.unresolved = [point for point in self.unresolved if point.subject not in about]
            self._add(len(self.signals), spans[-1], None, folded[slice(*spans[-1])][:MAX_ANSWER_LENGTH])

    def drop_yes_before_an_addition(self) -> None:
        """After "yes, and also exchange the kettle", a write without the kettle could not be added to."""
        request, slots = self.current, self.playbook.task_slots
        if request is None:
            return
        alike = [start for start in self._starts() if slots[start.subject or ""] == slots[request.task]]
        held = {name: each.value for name, each in request.slots.items()}
        ids = [name for name in held if self.playbook.slots[name].type == "id"]
        given = (each for each in self.signals if each.kind is SignalKind.INFORM and each.subject in ids)
        if not alike or any(each.value != held[each.subject or ""] for each in given):
            return
        words = self.words((self._span(alike[0])[0], len(self.text)))
        for name in (name for name in request.menus if self.playbook.slots[name].many):
            if names_an_unpicked_option(request.menus[name][0], held.get(name), words):
                self.signals = [each for each in self.signals if each.kind is not SignalKind.AFFIRM]

    def assume_last_record(self) -> None:
        """ "What was the total?" is about the record under discussion. A write must say "that order"."""
        state = self.context.state
        is_another = any(s.kind is SignalKind.ANOTHER for s in self.signals) or _ANOTHER.search(
            fold(self.text)
        )
        for start in self._starts():
            task = start.subject or ""
            for filled in record_picks(self.playbook, task).values():
                is_same = refers_to_the_same(fold(self.text), noun_of(self.playbook.slots[filled]))
                if (
                    not is_same
                    and not self._adds_to_list(task)
                    and (is_another or vocabulary_of(self.playbook).writes[task])
                ):
                    continue
                is_named = any(signal.subject == filled for signal in self.signals)
                if not is_named and state.recent.get(filled, UNKNOWN_SLOT).value is not None:
                    assumed = Signal(kind=SignalKind.SHORTHAND, evidence=start.evidence, subject=filled)
                    self.signals.insert(self.signals.index(start) + 1, assumed)

    def _is_open(self, pick: str) -> bool:
        """Whether a reader has held the message against this pick. A question about a list shuts it out."""
        asked = self.context.state.asked
        slot = self.playbook.slots.get(asked.subject or "") if asked else None
        return bool(
            self.current and pick in self.current.menus and not (slot and (slot.many or slot.for_each))
        )

    def _adds_to_list(self, task: str) -> bool:
        """Whether a request of this task has its list so far, and is not confirmed yet."""
        request = self.current
        if request is None or request.task != task or request.confirmation or request.attempt:
            return False
        is_confirmed = any(signal.kind is SignalKind.AFFIRM for signal in self.signals)
        return not is_confirmed and any(self.playbook.slots[name].many for name in request.slots)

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
        is_separate = any(
            signal.kind in (SignalKind.WITHDRAW, SignalKind.ANOTHER)
            or (
                signal.kind is SignalKind.INFORM
                and self.playbook.slots[signal.subject or ""].type in ("id", "money")
                and overlap(self._span(signal), clause)
            )
            for signal in self.signals
        )
        is_covered = vocabulary_of(self.playbook).is_part_of(start.subject or "", task)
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
