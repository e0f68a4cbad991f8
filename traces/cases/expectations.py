"""Compares what a case's step did with what it expects."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from traces.cases import layers
from traces.cases.model import CaseLayer, Expectation, WordingExpectation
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


def values_equal(expected: Value, got: Value) -> bool:
    """Numbers are compared by value, because a case's scalars are text: 45 equals 45.00."""
    if isinstance(expected, dict) and isinstance(got, dict):
        return expected.keys() == got.keys() and includes(expected, got)
    if isinstance(expected, list) and isinstance(got, list):
        return len(expected) == len(got) and all(map(values_equal, expected, got))
    if expected is None or got is None:
        return expected is got
    one, other = (each if isinstance(each, str) else json.dumps(each) for each in (expected, got))
    return (
        Decimal(one) == Decimal(other)
        if _NUMBER.fullmatch(one) and _NUMBER.fullmatch(other)
        else one == other
    )


def includes(expected: dict[str, Value], got: dict[str, Value]) -> bool:
    return all(values_equal(value, got.get(name)) for name, value in expected.items())


def format_value(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {format_value(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(format_value, value))}]"
    return value if isinstance(value, str) else json.dumps(value)


@dataclass(frozen=True)
class ExpectationChecker:
    dry_run: DryRun
    commits: Sequence[Commit]  # a wait can make several, or none
    model_renders: bool

    def check(self, expect: Expectation) -> Iterator[tuple[CaseLayer, Mismatch | None]]:
        """Check the layers in pipeline order, so that the first mismatch is the cause."""
        if expect.understanding is not None:
            yield CaseLayer.UNDERSTANDING, self._understanding(expect.understanding)
        if expect.state is not None:
            yield CaseLayer.STATE, self._state(expect.state)
        if expect.decision is not None:
            decisions = [each for commit in self.commits for each in layers.decisions(commit)]
            yield CaseLayer.DECISION, _in_order(expect.decision, decisions, _starts_with)
        if expect.execution is not None:
            sent = [each for commit in self.commits for each in layers.writes(commit)]
            yield CaseLayer.EXECUTION, _in_order(expect.execution, sent, _call_matches)
        if expect.wording is not None:
            yield CaseLayer.WORDING, self._wording(expect.wording)

    def _understanding(self, expected: Sequence[Value]) -> Mismatch | None:
        got = layers.understanding(self.commits[0])
        unmatched = list(got)
        for entry in expected:
            match = next((each for each in unmatched if self._entry_matches(entry, each)), None)
            if match is None:
                return format_value(expected), format_value(got)
            unmatched.remove(match)
        return (format_value(expected), format_value(got)) if unmatched else None

    def _entry_matches(self, expected: Value, got: Value) -> bool:
        if isinstance(expected, dict) and isinstance(got, dict) and expected.keys() == got.keys():
            return all(self._is_value(name, expected[name], got[name]) for name in got)
        return expected == got

    def _is_value(self, name: str, expected: Value, got: Value) -> bool:
        """Accept either the stored value or the form shown to the customer."""
        playbook = self.dry_run.playbook
        if values_equal(expected, got):
            return True
        is_given = name in playbook.slots and got not in (None, "declined")
        return is_given and expected == show_value(playbook.slots[name], got, playbook)

    def _state(self, expected: dict[str, Value]) -> Mismatch | None:
        playbook, requests = self.dry_run.playbook, self.dry_run.requests
        actual, wrong = layers.values(self.dry_run.state, requests), {}
        for key, value in expected.items():
            scope, _, name = key.rpartition(".")
            if name not in playbook.slots and name not in playbook.permissions:
                hint = did_you_mean(
                    name, [*playbook.slots, *playbook.permissions], "See the playbook's slots."
                )
                return format_value({key: value}), f"no slot or permission of that name. {hint}"
            if scope and scope not in [request.scope for request in requests]:
                return format_value({key: value}), f"no request {scope}"
            owners = [each.scope for each in requests if name in playbook.task_slots.get(each.task, ())]
            got = actual.get(key if key in actual or scope or not owners else f"{owners[-1]}.{name}")
            if not self._is_value(name, value, got):
                wrong[key] = got
        return (format_value({key: expected[key] for key in wrong}), format_value(wrong)) if wrong else None

    def _wording(self, wanted: WordingExpectation) -> Mismatch | None:
        replies = [commit for commit in self.commits if commit.text]
        reply_text = " ".join(commit.text for commit in replies)
        # A live model varies its wording, so accept the template text too: the validator has already
        # checked the reply against the same parts.
        texts = [
            _normalize_spaces(reply_text),
            *([_normalize_spaces(" ".join(map(self._template_text, replies)))] if self.model_renders else []),
        ]
        got = reply_text or "no reply"
        if wanted.exactly is not None and _normalize_spaces(wanted.exactly) not in texts:
            return wanted.exactly or "no reply", got
        if missing := [
            each for each in wanted.has if not any(_normalize_spaces(each) in text for text in texts)
        ]:
            return f"a reply that has {format_value(missing)}", got
        if found := [
            each for each in wanted.lacks if _normalize_spaces(each).casefold() in texts[0].casefold()
        ]:
            return f"a reply that lacks {format_value(found)}", got
        return None

    def _template_text(self, commit: Commit) -> str:
        language = self.dry_run.playbook.language
        return compose(
            templates.render(tuple(layers.planned_parts(commit)), Voice(language=language)), language
        )[0]


def _normalize_spaces(text: str) -> str:
    return " ".join(text.split())


def _in_order(
    expected: Sequence[Any], got: Sequence[Any], matches: Callable[[Any, Any], bool]
) -> Mismatch | None:
    return (
        None
        if len(expected) == len(got) and all(map(matches, expected, got))
        else (format_value(expected), format_value(got))
    )


def _starts_with(expected: str, got: str) -> bool:
    return f"{got} ".startswith(f"{expected} ")


def _call_matches(expected: dict[str, dict[str, Value]], got: dict[str, dict[str, Value]]) -> bool:
    return expected.keys() == got.keys() and all(includes(expected[tool], got[tool]) for tool in got)
