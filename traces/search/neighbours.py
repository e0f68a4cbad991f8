"""Stepping from a turn to its neighbours in the list that it was opened from."""

from dataclasses import dataclass

from django.http import QueryDict
from django.urls import reverse

from traces.models import Entry
from traces.search.filters import Filter, FilterForm
from traces.search.queries import Place, find


@dataclass(frozen=True)
class Steps:
    list_url: str
    previous_url: str
    next_url: str


def turn_url(entry: Entry, chosen: Filter) -> str:
    # Without `via`, an unfiltered list could not be told from no list at all.
    return f"{reverse('traces:turn', args=[entry.turn])}?{chosen.query(via='turns')}"


def steps_from(conversation_id: str, turn: str, parameters: QueryDict) -> Steps | None:
    """None when the turn was not opened from the list, whose order they follow."""
    form = FilterForm(parameters)
    if parameters.get("via") != "turns" or not form.is_valid():
        return None
    entry = Entry.objects.filter(conversation_id=conversation_id, turn=turn).first()
    if entry is None:
        return None
    chosen = form.chosen()
    above, below = (
        next((turn_url(found, chosen) for found in find(chosen, 1, Place.of(entry), newer)), "")
        for newer in (True, False)
    )
    return Steps(chosen.url(), above, below)
