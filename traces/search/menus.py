"""The choices that the Turns page offers for each filter."""

from dataclasses import dataclass
from datetime import timedelta

from traces.search.filters import Filter
from traces.search.tag_names import KINDS, VALUES, label_of
from traces.tags import TagKind
from traces.totals.queries import latest_day, sums_by_kind
from turns.store.models import PlaybookVersion

ALWAYS_SHOWN = (TagKind.OUTCOME, TagKind.REASON, TagKind.CHECK, TagKind.TOOL, TagKind.PLAYBOOK, TagKind.MODEL)
RECENT = timedelta(days=30)


@dataclass(frozen=True)
class Menu:
    name: str
    label: str
    options: list[tuple[str, str]]
    selected: str


def menus_for(filters: Filter) -> list[Menu]:
    """The default menus, plus one for each other filter set by a link from the overview."""
    last = latest_day()
    if last and filters.until:
        last = min(last, filters.until.date())
    seen = sums_by_kind(last - RECENT, last) if last else {}
    versions = PlaybookVersion.objects.order_by("name", "-number").values_list("id", "name", "number")
    menus = []
    for kind, label in KINDS.items():
        value = filters.tags.get(kind, "")
        if kind not in ALWAYS_SHOWN and not value:
            continue
        if kind is TagKind.PLAYBOOK:
            options = {version: f"{name} v{number}" for version, name, number in versions}
        else:
            options = {name: label_of(kind, name) for name in VALUES.get(kind) or sorted(seen.get(kind, ()))}
        if value:
            options.setdefault(value, value)
        menus.append(Menu(kind, str(label), list(options.items()), value))
    return menus
