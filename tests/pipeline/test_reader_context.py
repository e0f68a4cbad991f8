"""What a reader is given, and what the trace records of it."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from turns.core.readers.default_reader import read_without_model
from turns.core.readers.interface import RECENT_MESSAGES
from turns.pipeline.dry_run.conversation import DryRun
from turns.store import playbooks
from turns.store.models import Message

TEXTS = ("hello", "where is my order", "never mind", "hello again", "thanks")


def reader_of_history(seen):
    return lambda context, seconds: seen.append(context.recent) or read_without_model(context)


def test_a_reader_sees_the_last_messages_and_the_trace_refers_to_them(world):
    seen = []
    world.swap(read=reader_of_history(seen))
    chat = world.chat()
    chat.say(*TEXTS)

    earlier = list(Message.objects.filter(input__lt=len(TEXTS)).order_by("number"))[-RECENT_MESSAGES:]
    assert (seen[0], earlier[0].text) == ((), "where is my order")
    assert [(each.role, each.text) for each in seen[-1]] == [(row.role, row.text) for row in earlier]
    recorded = [each.model_dump() for each in chat.traces[-1].stages.recent_messages]
    assert recorded == [{"role": row.role, "input": row.input} for row in earlier]


def test_a_dry_run_gives_the_reader_the_same_messages(world):
    stored, in_memory = [], []
    world.swap(read=reader_of_history(stored))
    chat = world.chat()
    chat.say(*TEXTS)
    world.swap(read=reader_of_history(in_memory))
    dry_run = DryRun(playbooks.playbook_of(chat.state.playbook), world.ports)
    for text in TEXTS:
        dry_run.say(text)

    assert in_memory == stored


def test_the_rules_cause_no_query_for_earlier_messages(world):
    chat = world.chat()
    chat.say("hello")
    with CaptureQueriesContext(connection) as queries:
        chat.post("where is my order")
        world.wait(seconds=1)

    assert not [each for each in queries if 'FROM "turns_message"' in each["sql"]]
    assert [trace.stages.recent_messages for trace in chat.traces] == [(), ()]
