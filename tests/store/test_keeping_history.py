import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from tests.conftest import lift_guard
from tests.runner.steps import refund
from turns.store.guard import GUARDED
from turns.store.models.history import History
from turns.store.prompts import keep_prompt


@pytest.fixture
def history(world):
    keep_prompt("fingerprint", "text")
    refund(world).say("yes")


def execute(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.rowcount


def test_every_history_table_is_guarded():
    assert {model for model in apps.get_models() if issubclass(model, History)} <= set(GUARDED)


def test_the_database_refuses_to_update_or_delete_history(history):
    for model in GUARDED:
        table, column = model._meta.db_table, model._meta.pk.column
        for statement in (f"UPDATE {table} SET {column} = {column}", f"DELETE FROM {table}"):
            with pytest.raises(IntegrityError, match="history is never edited"):
                execute(statement)


def test_migrating_puts_the_guard_back(transactional_db, history):
    lift_guard(connection)
    call_command("migrate", verbosity=0)
    with pytest.raises(IntegrityError, match="history is never edited"):
        execute("DELETE FROM turns_trace")


def edit(table, column, old="200.00", new="900.00"):
    return f"UPDATE turns_{table} SET {column} = replace({column}, '{old}', '{new}')"


EDITS = {
    edit("version", "events_json"): "version 1 is not what its events fold to",
    edit("version", "state_json"): "version 1 is not what its events fold to",
    edit("version", "events_json", "inform", "whisper"): "version 1 cannot be read",
    edit("closedrequest", "request_json"): "request r1 is not as version",
    edit("conversation", "state_json", "ada.park", "eve"): "the current state is not version",
    edit("message", "text"): "message 2 is not the draft that was validated",
    edit("message", "text", "yes", "no"): "message 3 is not what its input holds",
    edit("input", "payload_json", "$200", "$900"): "does not stand in its input",
    edit("evidencerecord", "evidence_json", '"yes"', '"no"'): "evidence 2.1 does not stand in its input",
    "DELETE FROM turns_version WHERE number = 2": "version 2 is missing",
    "DELETE FROM turns_input WHERE number = 3": "input 3 is missing",
    "DELETE FROM turns_message WHERE number = 4": "message 4 is missing",
}


def test_verify_history_catches_each_edit_made_with_the_guard_lifted(history, capsys):
    call_command("verify_history")
    assert "1 conversations and 5 versions match" in capsys.readouterr().out

    for statement, complaint in EDITS.items():
        with transaction.atomic():
            lift_guard(connection)
            execute(statement)
            with pytest.raises(CommandError, match="1 of 1 conversations"):
                call_command("verify_history")
            transaction.set_rollback(True)
        assert complaint in capsys.readouterr().err
