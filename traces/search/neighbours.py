"""Previous and next links for a turn that was opened from the search results."""

from dataclasses import dataclass

from django.http import QueryDict
from django.urls import reverse

from traces.models import Entry
from traces.search.filters import Filter, FilterForm
from traces.search.queries import Cursor, find


@dataclass(frozen=True)
class Neighbours:
    list_url: str
    previous_url: str
    next_url: str


def turn_url(entry: Entry, filters: Filter) -> str:
    # `via` distinguishes an unfiltered list from no list at all.
    return f"{reverse('traces:turn', args=[entry.turn])}?{filters.query(via='turns')}"


def neighbours_in_list(conversation_id: str, turn: str, parameters: QueryDict) -> Neighbours | None:
    """None if the turn was not opened from the list."""
    form = FilterForm(parameters)
    if parameters.get("via") != "turns" or not form.is_valid():
        return None
    entry = Entry.objects.filter(conversation_id=conversation_id, turn=turn).first()
    if entry is None:
        return None
    filters = form.to_filter()
    above, below = (
        next((turn_url(found, filters) for found in find(filters, 1, Cursor.of(entry), newer)), "")
        for newer in (True, False)
    )
    return Neighbours(filters.url(), above, below)
