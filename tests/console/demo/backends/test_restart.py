import pytest

from console.demo.backends import Crm, DataError, Shop, serve
from tests.console.demo.backends.calls import CANCEL, REFUND, answer, get, post


@pytest.fixture
def journal(tmp_path):
    return tmp_path / "demo" / "shop.jsonl"


def refund_once(journal, key):
    with serve(Shop.sample(), journal=journal) as server:
        post(server, "issue_refund", REFUND, key)
        return [entry.key for entry in server.ledger]


def test_effects_and_receipts_survive_a_restart(journal):
    before, after = Shop.sample(), Shop.sample()
    calls = [
        ("issue_refund", REFUND | {"amount": 10.1}, "refund"),
        ("cancel_pending_order", CANCEL, "cancel"),
        ("cancel_pending_order", CANCEL, "refused"),
    ]
    with serve(before, journal=journal) as old:
        answers = [answer(post(old, *call)) for call in calls]
    with serve(after, journal=journal) as new:
        assert [answer(get(new, f"receipts/{key}")) for _, _, key in calls] == answers
        assert [answer(post(new, *call)) for call in calls] == answers
        assert after.orders == before.orders != Shop.sample().orders
        assert new.ledger == old.ledger
        assert post(new, "issue_refund", REFUND, "next").json()["refund_id"] != answers[0][1]["refund_id"]


def test_an_entry_cut_short_by_a_crash_is_dropped(journal):
    refund_once(journal, "a")
    journal.write_bytes(journal.read_bytes() + journal.read_bytes()[:40])
    assert refund_once(journal, "b") == ["a", "b"]
    assert refund_once(journal, "c") == ["a", "b", "c"]


@pytest.mark.parametrize("text", ["my notes", "my notes\n", "{}\n"])
def test_another_file_is_refused_as_a_journal_and_left_alone(tmp_path, text):
    notes = tmp_path / "notes"
    notes.write_text(text)
    with pytest.raises(DataError, match="line 1, is not a journal entry"):
        serve(Shop.sample(), journal=notes)
    assert notes.read_text() == text


def test_the_journal_of_another_back_end_is_refused(journal):
    refund_once(journal, "a")
    with pytest.raises(DataError, match="line 1, does not fit this data"):
        serve(Crm(), journal=journal)
