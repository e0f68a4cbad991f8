"""On SQLite, or on the PostgreSQL at TEST_DATABASE_URL."""

import stat
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from console.site.backups import postgresql, sqlite
from console.site.backups.errors import BackupError
from tests.console.production.messages import LARGE_REFUND, SMALL_REFUND, post, told


@pytest.mark.processes
def test_what_was_done_after_the_backup_is_not_done_again(deploy, shop, gate, tmp_path):
    site, backup, cut = deploy(), tmp_path / "backup", tmp_path / "cut"
    customer, support = site.client(), site.client("sam")
    sending, reviewing = customer.start(), customer.start()
    customer.say(reviewing, LARGE_REFUND, "yes")
    customer.say(sending, SMALL_REFUND)
    gate.shut()
    post(customer, sending, "yes")
    assert gate.reached.wait(60)

    site.run("backup", str(backup))
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    gate.open()
    [approval] = support.approvals(reviewing)
    support.approve(approval["id"])
    later = customer.start()
    assert len(shop.ledger) == 2

    def refusal(*arguments):
        result = site.run("restore", *map(str, arguments), check=False)
        assert result.returncode == 1
        return result.stderr

    assert "Warrant is running" in refusal(backup, "--replace")
    site.servers[site.url].terminate()
    site.servers[site.url].wait(60)
    cut.write_bytes(backup.read_bytes()[:-3000])
    assert "nothing was changed" in refusal(cut, "--replace")
    assert "holds conversations (3)" in refusal(backup)

    printed = site.run("restore", str(backup), "--replace").stdout
    assert "now count as unknown: 1" in printed
    support = site.client("sam", site.serve())

    assert support.request("GET", f"conversations/{later}/").status_code == 404
    told(support, sending, "I have refunded $40.00")
    assert support.get(f"conversations/{reviewing}/")["control_mode"] == "person"
    again = support.request("POST", f"approvals/{approval['id']}/decision/", {"decision": "approve"})
    assert again.status_code == 409
    assert "restored from a backup" in site.run("writes", "status").stdout
    assert shop.write_requests == 2


def test_a_backup_never_replaces_a_file(db, tmp_path):
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", tmp_path / "notes")
    assert (tmp_path / "notes").read_text() == "mine"


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite is a file")
def test_the_database_is_not_restored_from_itself(db):
    with pytest.raises(BackupError, match="is the database itself"):
        sqlite.load(Path(connection.settings_dict["NAME"]), [], replace=True)


def test_a_backup_into_a_missing_folder_names_the_cause(db, tmp_path):
    with pytest.raises(CommandError, match="cannot be written: No such file or directory"):
        call_command("backup", tmp_path / "missing" / "backup")


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "No such file"), (b"", "was not made by"), (b"id,name", "was not made by")]
)
def test_a_file_that_is_no_backup_is_refused(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "file").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        call_command("restore", tmp_path / "file")


def test_a_newer_clients_settings_are_not_sent_to_an_older_server(tmp_path):
    preamble = b"--\n\n\\restrict abc\nSET transaction_timeout = 0;\nSET row_security = off;\n"
    rows = b"COPY notes (text) FROM stdin;\nSET transaction_timeout = 0;\n\\.\n"
    (script := tmp_path / "restore.sql").write_bytes(preamble + rows)
    with script.open("r+b") as file:
        postgresql.comment_out_unknown_settings(file, {"row_security"})
    assert script.read_bytes() == preamble.replace(b"SET transaction", b"--T transaction") + rows
