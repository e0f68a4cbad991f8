"""Counts, which no busy machine can change. `make bench-turn` has the times."""

from django.db import OperationalError, connection

from turns.pipeline.jobs import leases
from turns.store.models import Job

MOST_STATEMENTS = 20


def statements_of(world, chat, text):
    ran = []

    def count(execute, sql, *rest):
        ran.extend([] if "SAVEPOINT" in sql else [sql])
        return execute(sql, *rest)

    with connection.execute_wrapper(count):
        chat.post(text)
        world.run(Job(key=f"work:{chat.id}"))
    return ran


def test_a_late_turn_runs_the_same_few_statements_as_an_early_one(world):
    chat = world.chat()
    chat.say("hello")
    early = statements_of(world, chat, "How long do refunds take?")
    chat.say(*["I want to cancel my order", "never mind"] * 5)

    assert statements_of(world, chat, "How long do refunds take?") == early
    assert len(early) <= MOST_STATEMENTS
    assert "5 to 7 business days" in chat.replies[-1]


def test_a_claim_whose_answer_was_lost_is_held_and_counted_once(world):
    world.chat().post("hello")
    key, losses = Job.objects.get().key, [OperationalError("the server closed the connection")]

    def lose_the_answer(execute, *statement):
        answer = execute(*statement)
        if losses:
            raise losses.pop()
        return answer

    with connection.execute_wrapper(lose_the_answer):
        job = leases.claim(key, world.time)

    assert (job.tries, leases.held(job).get().tries) == (1, 1)
    assert leases.claim(key, world.time) is None
