import os
from contextlib import ExitStack, contextmanager
from datetime import timedelta

import psycopg
import pytest
from django.db import OperationalError, connection, transaction

from tests.console.production.messages import LARGE_REFUND, SMALL_REFUND
from turns.pipeline import write
from turns.pipeline.jobs import leases
from turns.pipeline.run import MAX_TRIES
from turns.store.models import Job


class Outage:
    """Fails the next `left` statements, once `after` more have passed."""

    after = left = 0

    def __call__(self, execute, sql, *rest):
        # Savepoints belong to the test's own transaction, which a real outage would not have around it.
        if self.left and "SAVEPOINT" not in sql:
            self.after -= 1
            if self.after < 0:
                self.left -= 1
                raise OperationalError("the server closed the connection")
        return execute(sql, *rest)


@contextmanager
def outages():
    with connection.execute_wrapper(outage := Outage()):
        yield outage


def test_a_writes_answer_is_kept_until_the_database_is_back(world):
    chat = world.chat()
    chat.say(SMALL_REFUND)

    with outages() as outage:

        def around(request, proceed):
            outage.left = 3 if request.is_write else 0
            return proceed()

        world.around = around
        reply = chat.say("yes")

    assert reply.startswith("I have refunded $40.00")
    assert chat.attempts[0].tries == 0


@pytest.mark.parametrize("statements_that_pass", [2, 3, 6])
def test_outages_never_park_an_input(world, statements_that_pass):
    chat = world.chat()
    chat.post("where is my order")

    for _ in range(MAX_TRIES + 2):
        job = Job.objects.get()
        with outages() as outage:
            outage.after, outage.left = statements_that_pass, 2
            world.run(job)
        assert (outage.left, Job.objects.get().tries) == (0, 0)
        world.time += timedelta(seconds=1)
    world.settle()

    assert "e-mail address" in chat.replies[-1]


def test_a_statement_that_the_database_always_refuses_is_no_outage(world):
    def exceed_a_limit(*arguments):
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SELECT " + ", ".join(["1"] * 2001))

    chat = world.chat()
    world.swap(read=exceed_a_limit)
    chat.post("where is my order")
    world.wait(seconds=10)

    assert (chat.state.control, chat.state.control_reason) == ("person", "INPUT_PARKED")
    assert "OperationalError" in chat.traces[-1].stages.error


def test_a_claim_interrupted_by_an_outage_is_not_counted_once_another_worker_has_the_job(world):
    world.chat().post("hello")
    first = leases.claim(Job.objects.get().key, world.time)
    second = leases.claim(first.key, world.time + leases.LEASE)

    leases.release_uncounted(first, world.time)

    assert leases.held(second).get().tries == 1


@pytest.mark.parametrize("opening", [SMALL_REFUND, LARGE_REFUND])
def test_a_write_that_cannot_be_started_is_withdrawn_and_goes_to_a_person(world, monkeypatch, opening):
    monkeypatch.setattr(write.resources, "take", lambda *arguments, **options: 1 / 0)
    chat = world.chat()
    chat.say(opening, "yes")
    if chat.approvals:
        chat.decide()

    world.wait(minutes=1)

    assert (chat.state.control, chat.state.control_reason) == ("person", "WRITE_NOT_STARTED")
    assert "A colleague will take over" in chat.replies[-1]
    assert any("ZeroDivisionError" in (trace.stages.error or "") for trace in chat.traces)
    assert not Job.objects.exists()
    assert world.shop.write_requests == 0


def test_a_write_whose_sending_and_lookups_keep_crashing_goes_to_a_person(world, monkeypatch):
    chat = world.chat()
    chat.say(SMALL_REFUND)
    read = world.tools.call
    monkeypatch.setattr(
        world.tools, "call", lambda name, tool, values, key=None: 1 / 0 if key else read(name, tool, values)
    )
    for method in ("resend", "look_up"):
        monkeypatch.setattr(world.tools, method, lambda *arguments: 1 / 0)

    chat.say("yes")
    world.wait(minutes=10)

    assert chat.attempts[0].needs_person
    assert "A colleague will look into it" in chat.replies[-1]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has a pool")
def test_a_pool_of_dead_connections_does_not_fail_the_next_query(transactional_db):
    connection.close()
    with ExitStack() as stack:
        pooled = [stack.enter_context(connection.pool.connection()) for _ in range(connection.pool.max_size)]
        backends = [each.info.backend_pid for each in pooled]
    with psycopg.connect(os.environ["TEST_DATABASE_URL"]) as outsider:
        outsider.execute("SELECT pg_terminate_backend(pid, 5000) FROM unnest(%s::int[]) AS pid", [backends])

    assert not Job.objects.exists()
