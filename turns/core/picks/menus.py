"""Build a menu from options, and number it for the customer."""

from collections.abc import Sequence

from turns.core.contracts.base import digest
from turns.core.contracts.menus import Menu, Option
from turns.core.playbook.slots import Slot
from turns.core.values.numbering import numbered

MAX_LISTED = 25
MAX_DETAILED = 4


def build_menu(slot: Slot, options: list[Option], entry: Option | None) -> Menu:
    options = options if slot.many else _without_repeats(options)
    return Menu(options=tuple(options), listed=on_offer(options), entry=entry)


def on_offer(options: Sequence[Option]) -> tuple[int, ...]:
    return tuple(index for index, option in enumerate(options) if option.on_offer)[:MAX_LISTED]


def listed_labels(menu: Menu) -> list[str]:
    is_narrowed = menu.is_narrowed and len(menu.listed) <= MAX_DETAILED
    options = (menu.options[option] for option in menu.listed)
    return [f"{o.label}: {o.detail}" if is_narrowed and o.detail else o.label for o in options]


def numbered_list(menu: Menu) -> str:
    is_truncated = len(menu.listed) == MAX_LISTED < sum(option.on_offer for option in menu.options)
    return numbered(listed_labels(menu)) + ("\n…" if is_truncated else "")


def _without_repeats(options: list[Option]) -> list[Option]:
    """Where only one can be picked, two with the same id are one option with the names of both."""
    kept: dict[str, Option] = {}
    for option in options:
        first = kept.setdefault(digest(option.id), option)
        kept[digest(option.id)] = first.replace(
            called=tuple(dict.fromkeys((*first.called, *option.called))),
            detail=", ".join(filter(None, dict.fromkeys((first.detail, option.detail)))),
        )
    return list(kept.values())
