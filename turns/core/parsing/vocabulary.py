"""A playbook's phrases as patterns and terms, compiled once for each playbook."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from turns.core.playbook.derived import once_for_a_playbook
from turns.core.playbook.model import Playbook
from turns.core.playbook.record_ids import without_id_ending
from turns.core.playbook.slots import Slot
from turns.core.playbook.steps import Change
from turns.core.values.scan import pattern
from turns.core.values.spelling import Speller
from turns.core.values.stems import stem, terms_of
from turns.core.values.text import fold

_NAME_LABEL = re.compile(r"(?:name|location|destination|place|venue|名称|名字|姓名|地点|目的地|出发地)$")
_WISH_AND_VERB = re.compile("(想|要|打算)(.+)")
_GENERAL_WORDS = ("please", "thanks", "confirm", "correct", "actually", "human", "agent", "representative")


@dataclass(frozen=True, slots=True)
class Example:
    subject: str
    terms: tuple[str, ...]
    text: str


def any_phrase(phrases: Iterable[str]) -> str:
    """A pattern for any of these, as whole words, with or without apostrophes and plurals."""
    ordered = sorted({fold(phrase) for phrase in phrases}, key=lambda phrase: (-len(phrase), phrase))
    choices = (
        (r"\b" if phrase[0].isascii() and phrase[0].isalnum() else "")
        + re.escape(phrase).replace("'", "'?")
        + ("s?(?![a-z])" if phrase[-1].isascii() and phrase[-1].isalpha() else "")
        for phrase in ordered
    )
    return f"(?:{'|'.join(choices) or '(?!)'})"


def _split_cues(cues: Iterable[str]) -> Iterator[str]:
    """Chinese says who a thing is for between the wish and its verb: 要给仓库买 holds the cue 要买."""
    for match in filter(None, map(_WISH_AND_VERB.fullmatch, cues)):
        yield rf"{match[1]}(?=[给为帮替][^,.。]{{1,12}}{re.escape(match[2])})"


class SlotWords:
    def __init__(self, slot: Slot) -> None:
        names = (slot.label, *slot.words)
        self.name = pattern(any_phrase(names))
        self.is_proper_name = slot.type == "place" or bool(_NAME_LABEL.search(fold(slot.label)))
        self.cue = pattern("|".join((any_phrase(slot.cues), *_split_cues(slot.cues))))
        self.shorthand = pattern(any_phrase(slot.shorthand.phrases if slot.shorthand else ()))
        self.terms = frozenset(term for name in names for term in terms_of(name))
        # An id stands for the thing that it numbers: "where is B123" asks where the booking is.
        self.id_noun = terms_of(without_id_ending(slot.label)) if slot.type == "id" else ()
        self.options = tuple(
            Example(key, terms_of(phrase) or (stem(fold(phrase)),), fold(phrase))
            for key, phrases in slot.options.items()
            for phrase in (key, *phrases)
        )


class Vocabulary:
    def __init__(self, playbook: Playbook) -> None:
        self.slots = {name: SlotWords(slot) for name, slot in playbook.slots.items()}
        self.permissions = {
            name: pattern(any_phrase((permission.label, *permission.words)))
            for name, permission in playbook.permissions.items()
        }
        self.tasks = _examples(
            {name: (*task.examples, task.label) for name, task in playbook.offered_tasks.items()}
        )
        self.answers = _examples({name: answer.examples for name, answer in playbook.answers.items()})
        self.task_terms = {
            name: frozenset(term for each in self.tasks if each.subject == name for term in each.terms)
            for name in playbook.tasks
        }
        self.id_nouns = frozenset(term for words in self.slots.values() for term in words.id_noun)
        self.writes = {
            task: {step.write for step in steps if isinstance(step, Change)}
            for task, steps in playbook.plans.items()
        }
        self.does = {
            task: {effect for tool in tools if tool in playbook.tools for effect in playbook.tools[tool].does}
            for task, tools in self.writes.items()
        }
        examples = (*self.tasks, *self.answers, *(o for words in self.slots.values() for o in words.options))
        labels = (slot.label for slot in playbook.slots.values())
        self.speller = Speller((*(example.text for example in examples), *labels, *_GENERAL_WORDS))
        self.terms = frozenset(term for example in examples for term in example.terms).union(
            *(words.terms for words in self.slots.values())
        )
        self.han_terms = frozenset(t for example in examples for t in example.terms if t[0] > "\u2fff")

    def is_part_of(self, task: str, other: str) -> bool:
        """Whether the other task's writes have all the effects of this one's, as a cancellation refunds."""
        writes = self.writes.get(task)
        return bool(writes and task != other and writes <= self.does.get(other, set()))


def _examples(phrases: dict[str, tuple[str, ...]]) -> tuple[Example, ...]:
    examples = (
        Example(name, terms_of(text), fold(text)) for name, texts in phrases.items() for text in texts
    )
    return tuple(example for example in examples if example.terms)


@once_for_a_playbook
def vocabulary_of(playbook: Playbook) -> Vocabulary:
    return Vocabulary(playbook)
