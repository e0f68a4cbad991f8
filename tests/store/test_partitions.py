import pytest
from django.db import IntegrityError, connection, transaction

from tests import ROOT
from tests.pipeline.steps import refund
from tests.world import LEE
from turns.privacy.erasure import erase
from turns.store.append_only import install_guard
from turns.store.models import Trace

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="only PostgreSQL has partitions")


def test_a_partitioned_history_carries_on_guarded_and_erasable(world):
    chat, other = refund(world), world.chat()
    other.say("hello")
    with connection.cursor() as cursor:
        cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")  # as if the rows above had been committed
        cursor.execute((ROOT / "deploy" / "partition.sql").read_text())
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    install_guard(connection)
    assert "turns_trace_31" in [
        table.name for table in connection.introspection.get_table_list(connection.cursor())
    ]

    assert chat.say("yes").startswith("I have refunded")
    ids = list(Trace.objects.order_by("id").values_list("id", "conversation_id"))
    assert [owner for _, owner in ids] == [chat.id, other.id, chat.id, chat.id, chat.id]
    with pytest.raises(IntegrityError, match="history is never edited"), transaction.atomic():
        Trace.objects.update(reason="")
    assert erase(other.id, LEE, world.time)
    assert not other.traces
