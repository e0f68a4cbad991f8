"""The part of a playbook that bears on one text.

The validator compares a text with every name and label that it is given. Giving it the whole playbook for
each template would make the check quadratic.
"""

from collections.abc import Iterator
from typing import Any

from turns.core.contracts.validation import Topic
from turns.core.playbook.model import Playbook
from turns.core.playbook.slots import Permission, Slot
from turns.core.playbook.steps import tool_of
from turns.core.validation.clauses import normalise
from turns.core.validation.topics import common_topic_name
from turns.core.values.text import fold

_HEADING = ("format", "name", "language", "currency", "timezone", "region", "identity", "wording")
# Among topics with the same words the validator names the first, and one may be the topic that is asked for.
_SAME_WORDS = 2


def playbook_with(playbook: Playbook, **sections: Any) -> Playbook:
    """One with the same heading, and only these sections."""
    return Playbook.model_construct(**{key: getattr(playbook, key) for key in _HEADING}, **sections)


class Excerpts:
    def __init__(self, playbook: Playbook) -> None:
        self._playbook = playbook
        self._by_words: dict[str, list[str]] = {}
        topics: dict[str, Slot | Permission] = {**playbook.slots, **playbook.permissions}
        for name, topic in topics.items():
            words = {
                normalise(fold(word)) for word in (name.replace("_", " "), name, topic.label, *topic.words)
            }
            # A well-known topic, such as a phone number, is recognised by more than its own words.
            common = common_topic_name(Topic(name=name))
            for key in (*words, *([f"\0{common}"] if common else [])):
                if len(names := self._by_words.setdefault(key, [])) < _SAME_WORDS:
                    names.append(name)
        self._well_known = [
            name for key, names in self._by_words.items() if key[:1] == "\0" for name in names
        ]
        self._lengths = sorted(set(map(len, self._by_words)))

    def about(self, text: str, task: str | None, topics: tuple[str, ...]) -> Playbook:
        """With the task, these topics, and those that the text mentions."""
        playbook = self._playbook
        names = dict.fromkeys((*topics, *self._mentioned(normalise(fold(text))), *self._well_known))
        tools = [tool_of(step) for step in playbook.plans[task]] if task else []
        return playbook_with(
            playbook,
            slots={name: playbook.slots[name] for name in names if name in playbook.slots},
            permissions={name: playbook.permissions[name] for name in names if name in playbook.permissions},
            tools={name: playbook.tools[name] for name in tools if name in playbook.tools},
            routines=playbook.routines,
            tasks={task: playbook.tasks[task]} if task else {},
        )

    def _mentioned(self, text: str) -> Iterator[str]:
        for start in range(len(text)):
            if not (start and text[start - 1 : start + 1].isascii() and text[start - 1].isalnum()):
                for length in self._lengths:
                    yield from self._by_words.get(text[start : start + length], ())
