import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import connection

from console.models import Key
from console.site.backups.carry_over import read_carry_over
from tests.privacy.planted import planted_in
from tests.world import ADA, LEE
from traces.cases.export import make_case
from traces.models import KeptCase
from turns.privacy.erasure import erase
from turns.store import write_ahead_log
from turns.store.models import Conversation, Message, PlaybookVersion, Tombstone

on_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="reads SQLite's files")


def in_tables():
    """Every table but the playbooks', so that one added later is read too."""
    models = (model for model in apps.get_models() if model.__name__ != "PlaybookVersion")
    rows = {model.__name__: planted_in(str(list(model._base_manager.values()))) for model in models}
    return {name: found for name, found in rows.items() if found}


def files():
    database = Path(connection.settings_dict["NAME"])
    return "".join(
        file.read_bytes().decode(errors="ignore") for file in database.parent.glob(f"{database.name}*")
    )


@on_sqlite
def test_no_table_or_file_holds_a_planted_value(planted, world, signed_in, supervisor):
    client, moved = signed_in(supervisor), planted[2]
    reply = Message.objects.filter(conversation_id=moved.id, role="assistant").first()
    client.post(f"/messages/{reply.id}/why/0/flag/", {"note": "Zelda complained"})
    for name, turn, note in (("clean", moved.traces[0].turn, ""), ("edited", reply.turn, "# Zelda Quimby\n")):
        source = make_case(moved.id, turn).source.replace("name: ", f"name: {name} ", 1) + note
        kept = client.post(f"/turns/{turn}/case/", {"source": source, "action": "keep"})
        assert kept.status_code == 302, (kept.context["refusal"], source)
    assert {"KeptCase", "Note", "Entry", "Message"} <= set(in_tables())
    assert "Quimby" in files()

    assert all(erase(chat.id, LEE, world.time) for chat in planted)

    assert in_tables() == {}
    assert planted_in(files()) == planted_in(
        "".join(PlaybookVersion.objects.values_list("source", flat=True))
    )
    assert [case.name.split()[0] for case in KeptCase.objects.all()] == ["clean"]


@on_sqlite
def test_the_log_is_truncated_later_if_a_reader_is_in_the_way(transactional_db, world, monkeypatch):
    retries = []
    monkeypatch.setattr(write_ahead_log, "WAIT_SECONDS", 0)
    monkeypatch.setattr(threading.Timer, "start", lambda timer: retries.append(timer))
    chat = world.chat()
    chat.say("I am Ottoline Farthingale")
    with closing(sqlite3.connect(connection.settings_dict["NAME"], isolation_level=None)) as reader:
        reader.executescript("BEGIN; SELECT count(*) FROM turns_message")
        erase(chat.id, LEE, world.time)
        assert "Farthingale" in files()
    [retry] = retries
    retry.function(*retry.args)
    assert "Farthingale" not in files()


@on_sqlite
def test_a_restore_revives_no_erased_conversation_user_or_key(transactional_db, world, engineer):
    gone, pending, kept = world.chat(), world.chat(), world.chat()
    gone.say(f"Refund $5 on W1000003, {ADA}. I am Hortensia", "yes")
    pending.say(f"Refund $700 on W1000007, {ADA}", "yes")
    (_, users_secret), (channel, channels_secret) = Key.objects.issue("a", engineer), Key.objects.issue("b")
    with closing(sqlite3.connect(":memory:")) as backup:
        connection.connection.backup(backup)
        erase(gone.id, LEE, world.time)
        erase(pending.id, LEE, world.time)
        channel.revoke()
        engineer.is_active = False
        engineer.save()
        with read_carry_over() as carry_over:
            backup.backup(connection.connection)
            assert Conversation.objects.filter(id=gone.id).exists()
            carry_over.apply()

    assert set(Conversation.objects.values_list("id", flat=True)) == {pending.id, kept.id}
    assert (Key.objects.find(users_secret), Key.objects.find(channels_secret)) == (None, None)
    assert "Hortensia" not in files()
    call_command("verify_history")
    pending.decide()
    world.wait(days=400)
    assert set(Tombstone.objects.values_list("conversation", flat=True)) == {gone.id, pending.id}
