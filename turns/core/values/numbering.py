"""Choices as numbered lines, for text that must stand without buttons."""

from collections.abc import Iterable, Sequence

from turns.core.contracts.choices import Button


def numbered(labels: Iterable[str]) -> str:
    return "\n".join(f"{number}. {label}" for number, label in enumerate(labels, 1))


def without_listed_choices(text: str, choices: Sequence[Button]) -> str:
    """For a channel with buttons: the text without the list at its end that they repeat."""
    return text.removesuffix(_listing(choices[: count_listed(text, choices)]))


def count_listed(text: str, choices: Sequence[Button]) -> int:
    """How many of the choices the text numbers. Only those can be typed as a number."""
    return next((n for n in range(len(choices), 0, -1) if text.endswith(_listing(choices[:n]))), 0)


def _listing(choices: Sequence[Button]) -> str:
    return "\n" + numbered(choice.label for choice in choices) if choices else ""
