"""Run the compared systems on one kind of database, a conversation each in shuffled order."""

import gc
import os
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from random import Random
from statistics import median
from uuid import uuid4

import psycopg
from django.apps import apps
from django.db import connection
from django.db.models import Model

from bench.customers import Channel
from bench.measurements import cpu_seconds, process_tree
from bench.turn import peers
from bench.turn.results import BARE, EXIT, PLAIN, SYNC, TOOLS, Growth, Results, Sample
from bench.turn.scripts import WITH_TOOLS, WITHOUT_TOOLS
from turns.adapters import encoder
from turns.core.contracts.inputs import CustomerMessage
from turns.pipeline.article_search import StoredArticles
from turns.store.models import AttemptRecord, Conversation, Message, Trace
from turns.store.models.conversation import OfConversation

TURNS = len(WITHOUT_TOOLS)
WARM_UP = 3
LATE = 500
GROWTH_ROUNDS = 9

Play = Callable[[], object]  # ten turns of one conversation, set up and ready to be timed


def _channel_with_encoder() -> Channel:
    """With the learned reader and the search for articles, as a deployment without a model has them."""
    encoder.download(os.environ)
    loaded = encoder.load(os.environ)
    return Channel(encoder=loaded, articles=StoredArticles(loaded))


@dataclass
class Comparison:
    places: dict[str, str]  # a file or a URL for each system
    server: int | None  # the id of PostgreSQL's first process
    channel: Channel = field(default_factory=_channel_with_encoder)
    rng: Random = field(default_factory=lambda: Random(1))

    def run(self, rounds: int) -> Results:
        ready: dict[str, Callable[[], Play]] = {
            PLAIN: self._without_tools,
            TOOLS: self._with_tools,
            SYNC: partial(_peer, peers.langgraph(self.places[SYNC], "sync")),
            EXIT: partial(_peer, peers.langgraph(self.places[EXIT], "exit")),
            BARE: partial(_peer, peers.bare_sql(self.places[BARE])),
        }
        samples: dict[str, list[Sample]] = {name: [] for name in ready}
        for number in range(WARM_UP + rounds):
            if number == WARM_UP:
                # As `warrant serve` does once it has loaded. It applies to every system compared.
                gc.freeze()
                gc.set_threshold(5000)
            for name in self.rng.sample(list(ready), len(ready)):
                before, calls = _allocated(self.places[name]), self.channel.tools.calls
                seconds = self._cpu_of(ready[name]())
                samples[name].append(
                    Sample(seconds / TURNS, (_allocated(self.places[name]) - before) / TURNS)
                )
                assert (self.channel.tools.calls > calls) == (name == TOOLS)
        _check_work_was_done(WARM_UP + rounds)
        return Results({name: each[WARM_UP:] for name, each in samples.items()}, self._growth())

    def _without_tools(self) -> Play:
        conversation, customer = self.channel.start(), self.channel.tools.new_customer(self.rng)
        messages = [CustomerMessage(text=text.format(order=customer.order)) for text in WITHOUT_TOOLS]
        return lambda: [self.channel.submit(conversation, message) for message in messages]

    def _with_tools(self, conversation: str = "", email: str = "") -> Play:
        conversation = conversation or self.channel.start()
        customer = self.channel.tools.new_customer(self.rng, email)
        texts = [text.format(email=customer.email, order=customer.order) for text in WITH_TOOLS]
        return lambda: self.channel.say(conversation, *texts)

    def _growth(self) -> Growth:
        """Alternately time ten turns of a conversation that has had 500, and of one that has had 10."""
        old, email = self.channel.start(), "regular@example.com"
        for _ in range(LATE // TURNS):
            self._with_tools(old, email)()
        early: list[Sample] = []
        late: list[Sample] = []
        for _ in range(GROWTH_ROUNDS):
            young = self.channel.start()
            self._with_tools(young, email)()
            for conversation, samples in ((young, early), (old, late)):
                before = _bytes_of(conversation)
                seconds = self._cpu_of(self._with_tools(conversation, email))
                samples.append(Sample(seconds / TURNS, (_bytes_of(conversation) - before) / TURNS))
        assert not AttemptRecord.objects.exclude(status="success").exists()
        return Growth(
            cpu=median(b.cpu / a.cpu for a, b in zip(early, late, strict=True)),
            stored=sum(sample.stored for sample in late) / sum(sample.stored for sample in early),
        )

    def _cpu_of(self, play: Play) -> float:
        """Of every thread here, and of the database's processes."""
        pids = process_tree(self.server) if self.server else []
        theirs, ours = cpu_seconds(pids), time.process_time()
        play()
        ours = time.process_time() - ours
        return ours + sum(seconds - theirs[pid] for pid, seconds in cpu_seconds(theirs).items())


def _peer(turn: peers.Turn) -> Play:
    conversation = uuid4().hex
    return lambda: [turn(conversation) for _ in range(TURNS)]


def _check_work_was_done(rounds: int) -> None:
    assert Message.objects.filter(role=Message.Role.ASSISTANT).count() == 2 * rounds * TURNS
    assert AttemptRecord.objects.filter(status="success").count() == rounds
    assert not Trace.objects.exclude(result__in=("committed", "write_started")).exists()


def _allocated(place: str) -> int:
    """The bytes that tables and indexes take, without the write-ahead log."""
    if peers.is_url(place):
        with psycopg.connect(place) as server:
            sizes = server.execute("SELECT pg_total_relation_size(relid) FROM pg_stat_user_tables")
            return sum(size for (size,) in sizes)
    with closing(sqlite3.connect(place)) as file:
        used = "SELECT (page_count - freelist_count) * page_size"
        return int(
            file.execute(
                f"{used} FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
            ).fetchone()[0]
        )


def _bytes_of(conversation: str) -> int:
    """The values in its rows, as stored. Whole pages are too coarse a measure for ten turns."""
    owners: dict[type[Model], str] = {
        model: "conversation_id" for model in apps.get_models() if issubclass(model, OfConversation)
    }
    owners[Conversation] = "id"
    total = 0
    with connection.cursor() as cursor:
        for model, column in owners.items():
            cursor.execute(f"SELECT * FROM {model._meta.db_table} WHERE {column} = %s", [conversation])
            values = (value for row in cursor.fetchall() for value in row)
            total += sum(len(value) if isinstance(value, str | bytes) else 8 for value in values)
    return total
