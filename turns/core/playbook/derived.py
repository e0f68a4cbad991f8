"""Values that are costly to work out from a playbook, and are kept for as long as it is."""

import weakref
from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from turns.core.playbook.model import Playbook

Derived = TypeVar("Derived")


def once_for_a_playbook(derive: Callable[[Playbook], Derived]) -> Callable[[Playbook], Derived]:
    kept: dict[int, Derived] = {}  # by identity, since a playbook cannot be hashed

    @wraps(derive)
    def derived(playbook: Playbook) -> Derived:
        if id(playbook) not in kept:
            kept[id(playbook)] = derive(playbook)
            weakref.finalize(playbook, kept.pop, id(playbook), None)
        return kept[id(playbook)]

    return derived
