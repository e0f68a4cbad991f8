import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from tests import help_centre
from tests.conftest import lift_guard
from tests.pipeline.steps import refund
from tests.world import LEE
from turns.privacy.erasure import erase
from turns.store import verify
from turns.store.append_only import GUARDED
from turns.store.models.history import History
from turns.store.prompts import store_prompt


@pytest.fixture
def history(world):
    store_prompt("fingerprint", "text")
    help_centre.load(world)
    refund(world).say("yes")
    erase(world.chat().id, LEE, world.time)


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


def swap(table, column):
    """For a compressed column: put another well-formed value in its place."""
    return f"UPDATE turns_{table} SET {column} = (SELECT state_json FROM turns_version WHERE number = 1)"


EDITS = {
    edit("version", "events_json"): "(version 1) was changed",
    swap("version", "state_json"): "(version 0) was changed",
    swap("closedrequest", "request_json"): "(closed request r1) was changed",
    edit("conversation", "state_json", "ada.park", "eve"): "the current state is not version",
    edit("message", "text"): "(message 2) was changed",
    edit("message", "role", "customer", "operator"): "record 3 (message 1) was changed",
    edit("input", "payload_json", "$200", "$900"): "record 2 (input 1) was changed",
    swap("evidencerecord", "evidence_json"): "(evidence 1.1) was changed",
    swap("trace", "stages_json"): "was changed",
    "UPDATE turns_trace SET stages_json = substr(stages_json, 1, length(stages_json) - 1)": "was changed",
    "UPDATE turns_trace SET stages_json = 'not packed'": "was changed",
    edit("playbookversion", "source", "500", "5000"): "playbook retail, version 1: its text was changed",
    "UPDATE turns_input SET accepted_at = '2020-01-01 00:00:00'": "(input 1) was changed",
    "DELETE FROM turns_version WHERE number = 2": "is missing",
    "DELETE FROM turns_input WHERE number = 1": "record 2 is missing",
    "DELETE FROM turns_message WHERE number = 4": "is missing",
    "UPDATE turns_conversation SET seal = ''": "the head's seal was changed",
    "INSERT INTO turns_evidencerecord (conversation_id, link, seal, ref, version, evidence_json) "
    "SELECT id, 999, '', '9.9', 1, '{}' FROM turns_conversation": "(evidence 9.9) was inserted",
}


def test_verify_history_catches_each_edit_made_with_the_guard_lifted(history, capsys):
    call_command("verify_history")
    assert "1 conversations and 5 versions match" in capsys.readouterr().out

    for statement, complaint in EDITS.items():
        with transaction.atomic():
            lift_guard(connection)
            execute(statement)
            with pytest.raises(CommandError, match="1 do not match"):
                call_command("verify_history")
            transaction.set_rollback(True)
        assert complaint in capsys.readouterr().err


def test_a_correctly_hashed_version_that_its_events_do_not_fold_to_is_caught(history, monkeypatch):
    monkeypatch.setattr(verify, "next_version", lambda state, events: (state.replace(version=1), []))
    with pytest.raises(CommandError, match="version 1 is not what its events fold to"):
        call_command("verify_history")
    monkeypatch.undo()
