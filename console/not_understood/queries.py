"""Finds the messages that were not understood, through the search index's tags."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.db.models import F

from console.not_understood.examples import example_key, example_sources
from console.not_understood.similarity import similar_groups
from traces.index.outcomes import NOT_UNDERSTOOD_REASONS
from traces.models import Entry
from traces.search.queries import Cursor, find_any_tag
from traces.tags import TagKind, tag
from turns.store.models import Message

PAGE = 200


@dataclass(frozen=True)
class Phrasing:
    """One wording, however many customers used it."""

    message: Message  # the newest
    text: str
    count: int
    example_in: str | None  # "draft" or "active", once it has been added


@dataclass(frozen=True)
class Group:
    playbook: str
    phrasings: list[Phrasing]

    @property
    def count(self) -> int:
        return sum(each.count for each in self.phrasings)

    @property
    def newest(self) -> datetime:
        return max(each.message.created_at for each in self.phrasings)


def find_turns(since: datetime, start: Cursor | None) -> tuple[list[Entry], Cursor | None]:
    """A page of turns, newest first, and where the next one starts."""
    tags = [tag(TagKind.REASON, reason) for reason in NOT_UNDERSTOOD_REASONS]
    entries = find_any_tag(tags, since, PAGE + 1, start)
    return entries[:PAGE], Cursor.of(entries[PAGE - 1]) if len(entries) > PAGE else None


def groups_of(entries: list[Entry]) -> list[Group]:
    """Largest first. Texts are compared as this user sees them, so a group reveals nothing masked."""
    rows = Message.objects.filter(turn__in=[entry.turn for entry in entries], role=Message.Role.CUSTOMER)
    by_playbook: defaultdict[str, list[Message]] = defaultdict(list)
    for message in list(rows.annotate(playbook=F("conversation__playbook")).order_by("-created_at")):
        by_playbook[message.playbook].append(message)
    groups = [group for name, messages in by_playbook.items() for group in _groups(name, messages)]
    return sorted(groups, key=lambda group: (group.count, group.newest), reverse=True)


def _groups(playbook: str, messages: list[Message]) -> Iterator[Group]:
    alike: defaultdict[str, list[tuple[Message, str]]] = defaultdict(list)
    for message in messages:
        if text := message.text.strip():
            alike[example_key(text)].append((message, text))
    sources = example_sources(playbook)
    phrasings = [Phrasing(*said[0], len(said), sources.get(key)) for key, said in alike.items()]
    phrasings.sort(key=lambda each: each.count, reverse=True)
    for positions in similar_groups([each.text for each in phrasings]):
        yield Group(playbook, [phrasings[position] for position in positions])
