"""Holds what a step did against what it expects."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from traces.cases import layers
from traces.cases.model import Expectation, Layer, Words
from turns.core.contracts.base import Value
from turns.core.contracts.replies import Voice
from turns.core.playbook.errors import did_you_mean
from turns.core.playbook.slot_values import show_value
from turns.core.replies import templates
from turns.core.replies.message import compose
from turns.pipeline.dry_run.conversation import DryRun
from turns.store.commit import Commit

_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")

Mismatch = tuple[str, str]  # what was expected, and what happened


def same(expected: Value, got: Value) -> bool:
    """A case's scalars are text, and 45 is 45.00."""
    if isinstance(expected, dict) and isinstance(got, dict):
        return expected.keys() == got.keys() and includes(expected, got)
    if isinstance(expected, list) and isinstance(got, list):
        return len(expected) == len(got) and all(map(same, expected, got))
    if expected is None or got is None:
        return expected is got
    one, other = (each if isinstance(each, str) else json.dumps(each) for each in (expected, got))
    return (
        Decimal(one) == Decimal(other)
        if _NUMBER.fullmatch(one) and _NUMBER.fullmatch(other)
        else one == other
    )


def includes(expected: dict[str, Value], got: dict[str, Value]) -> bool:
    return all(same(value, got.get(name)) for name, value in expected.items())


def shown(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {shown(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(shown, value))}]"
    return value if isinstance(value, str) else json.dumps(value)


@dataclass(frozen=True)
class Checker:
    rehearsal: DryRun
    commits: Sequence[Commit]  # a wait can make several, or none
    model_words: bool

    def check(self, expect: Expectation) -> Iterator[tuple[Layer, Mismatch | None]]:
        """In the order of cause and effect."""
        if expect.understanding is not None:
            yield Layer.UNDERSTANDING, self._understanding(expect.understanding)
        if expect.state is not None:
            yield Layer.STATE, self._state(expect.state)
        if expect.decision is not None:
            made = [each for commit in self.commits for each in layers.decisions(commit)]
            yield Layer.DECISION, _in_order(expect.decision, made, _begins)
        if expect.execution is not None:
            sent = [each for commit in self.commits for each in layers.writes(commit)]
            yield Layer.EXECUTION, _in_order(expect.execution, sent, _is_call)
        if expect.wording is not None:
            yield Layer.WORDING, self._wording(expect.wording)

    def _understanding(self, expected: Sequence[Value]) -> Mismatch | None:
        got = layers.understanding(self.commits[0])
        left = list(got)
        for entry in expected:
            match = next((each for each in left if self._means(entry, each)), None)
            if match is None:
                return shown(expected), shown(got)
            left.remove(match)
        return (shown(expected), shown(got)) if left else None

    def _means(self, expected: Value, got: Value) -> bool:
        if isinstance(expected, dict) and isinstance(got, dict) and expected.keys() == got.keys():
            return all(self._is_value(name, expected[name], got[name]) for name in got)
        return expected == got

    def _is_value(self, name: str, expected: Value, got: Value) -> bool:
        """As stored, or as the customer reads it."""
        playbook = self.rehearsal.playbook
        if same(expected, got):
            return True
        is_given = name in playbook.slots and got not in (None, "declined")
        return is_given and expected == show_value(playbook.slots[name], got, playbook)

    def _state(self, expected: dict[str, Value]) -> Mismatch | None:
        playbook, requests = self.rehearsal.playbook, self.rehearsal.requests
        held, wrong = layers.values(self.rehearsal.state, requests), {}
        for key, value in expected.items():
            scope, _, name = key.rpartition(".")
            if name not in playbook.slots and name not in playbook.permissions:
                hint = did_you_mean(
                    name, [*playbook.slots, *playbook.permissions], "See the playbook's slots."
                )
                return shown({key: value}), f"no slot or permission of that name. {hint}"
            if scope and scope not in [request.scope for request in requests]:
                return shown({key: value}), f"no request {scope}"
            owners = [each.scope for each in requests if name in playbook.task_slots.get(each.task, ())]
            got = held.get(key if key in held or scope or not owners else f"{owners[-1]}.{name}")
            if not self._is_value(name, value, got):
                wrong[key] = got
        return (shown({key: expected[key] for key in wrong}), shown(wrong)) if wrong else None

    def _wording(self, words: Words) -> Mismatch | None:
        spoken = [commit for commit in self.commits if commit.text]
        said = " ".join(commit.text for commit in spoken)
        # A live model chooses its own words, which the validator has held to the same parts.
        texts = [_plain(said), *([_plain(" ".join(map(self._fixed, spoken)))] if self.model_words else [])]
        got = said or "no reply"
        if words.exactly is not None and _plain(words.exactly) not in texts:
            return words.exactly or "no reply", got
        if missing := [each for each in words.has if not any(_plain(each) in text for text in texts)]:
            return f"a reply that has {shown(missing)}", got
        if found := [each for each in words.lacks if _plain(each).casefold() in texts[0].casefold()]:
            return f"a reply that lacks {shown(found)}", got
        return None

    def _fixed(self, commit: Commit) -> str:
        language = self.rehearsal.playbook.language
        return compose(
            templates.render(tuple(layers.planned_parts(commit)), Voice(language=language)), language
        )[0]


def _plain(text: str) -> str:
    return " ".join(text.split())


def _in_order(
    expected: Sequence[Any], got: Sequence[Any], fits: Callable[[Any, Any], bool]
) -> Mismatch | None:
    return (
        None if len(expected) == len(got) and all(map(fits, expected, got)) else (shown(expected), shown(got))
    )


def _begins(expected: str, got: str) -> bool:
    return f"{got} ".startswith(f"{expected} ")


def _is_call(expected: dict[str, dict[str, Value]], got: dict[str, dict[str, Value]]) -> bool:
    return expected.keys() == got.keys() and all(includes(expected[tool], got[tool]) for tool in got)
