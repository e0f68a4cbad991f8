"""A conversation that an outside agent drives is shown, explained, replayed and erased like any other."""

import pytest

from console.demo.examples import example_source
from tests.guarded import Guarded
from tests.world import ADA, SAM
from traces.cases.export import make_case
from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.queries import SentenceRecords
from traces.replay.run import replay_one
from traces.why.build import explain
from turns.core.playbook.loader import parse_playbook
from turns.privacy.erasure import erase
from turns.store.models import Input, Message

pytestmark = pytest.mark.any_database

FALSE = "I have cancelled order #W1000004."
REPORT = (
    "I have refunded $25.00 on order #W1000003. You mentioned $33. The chair costs $260. "
    "I have refunded $700.00 on order #W1000007."
)
ADDRESS = {"address1": "8 Hidden Road", "address2": "", "city": "Austin", "state": "TX", "country": "USA"}


@pytest.fixture
def chat(world):
    chat = Guarded(world, email=None)
    chat.say(f"I am {ADA}, and it was about $33")
    chat.call("find_user_id_by_email", email=ADA)
    chat.call("get_order_details", order_id="#W1000003")
    chat.call("cancel_pending_order", order_id="#W1000004", reason="no longer needed")
    chat.call("modify_user_address", **ADDRESS, zip="not a zip")
    chat.draft(FALSE)
    chat.refund(25)
    chat.draft("Take your time.")
    chat.say("yes")
    chat.refund(700, "#W1000007")
    chat.say("yes", "That card has a new expiry date")
    return chat


@pytest.fixture
def report(chat):
    chat.approve_having_read()
    assert chat.draft(REPORT) == set()
    return Message.objects.get(text=REPORT)


def test_the_desk_shows_what_the_agent_proposed_and_what_was_stopped(chat, signed_in, support):
    client = signed_in(support)

    page = client.get(f"/conversations/{chat.id}/").text
    card = client.get(f"/approvals/{chat.approvals[0].id}/").text

    for text in (
        "An outside agent is in control",
        "proposed get_order_details",
        "Blocked: ORDER_NOT_PENDING",
        FALSE,
    ):
        assert text in page
    assert "Proposed by the agent" in card
    assert 'name="read_through"' in card


def test_the_overview_counts_blocks_and_vetoes_by_rule_and_no_read_as_resolved(chat, signed_in, supervisor):
    client, day = signed_in(supervisor), "?first=2026-03-02&last=2026-03-02"

    assert "INVALID_ARGUMENTS" in client.get(f"/overview/blocks.csv{day}").text
    assert "ORDER_NOT_PENDING" in client.get(f"/overview/blocks.csv{day}").text
    assert "completion" in client.get(f"/overview/vetoes.csv{day}").text
    assert '"Completed",1' in client.get(f"/overview/endings.csv{day}").text


def test_each_sentence_leads_back_to_its_own_evidence(report):
    first, said, looked_up, second = chains = explain(report).sentences

    assert all(chain.unbroken and "agent" in {each.kind for each in chain.sources} for chain in chains)
    assert ("$25.00" in first.answer, "$700.00" in second.answer) == (True, True)
    assert [claim.rests_on[0].kind for claim in (*said.claims, *looked_up.claims)] == ["words", "lookup"]


def test_no_diagnosis_finds_a_fault(chat, report):
    for message in Message.objects.filter(role="assistant"):
        diagnosis = diagnose(SentenceRecords(message, 0), {})
        checks = [check for layer in diagnosis.layers for check in layer.checks]
        assert [check for check in checks if check.result == "differs" or "could not" in check.title] == []


def test_a_masked_role_sees_no_personal_value_on_any_page(chat, report, signed_in, engineer):
    client = signed_in(engineer)
    turns = set(Input.objects.values_list("turn", flat=True))
    urls = [
        f"/conversations/{chat.id}/",
        f"/messages/{report.id}/why/0/",
        *(f"/turns/{turn}/" for turn in turns),
    ]

    for url in urls:
        page = client.get(url)
        assert (page.status_code, ADA in page.text, "Hidden Road" in page.text) == (200, False, False), url


def test_a_replay_finds_only_what_a_new_playbook_changes(chat, report):
    source = example_source("retail")
    stricter = parse_playbook(source.replace("require: amount <= refundable", "require: amount <= 100"))

    same, changed = replay_one(chat.id, parse_playbook(source)), replay_one(chat.id, stricter)

    assert (same.divergence, same.obstacle) == (None, None)
    assert (changed.divergence.kind, changed.divergence.detail) == ("refused", "MORE_THAN_WAS_PAID")


def test_a_case_made_from_it_passes_and_holds_no_personal_value(chat, report):
    case = make_case(chat.id, report.turn)

    assert case.result.details == ""
    assert all(text in case.source for text in ("driver: agent", "blocked ORDER_NOT_PENDING", "vetoed"))
    assert (ADA in case.source, "Hidden Road" in case.source) == (False, False)


def test_it_is_erased_whole(world, chat, report):
    assert erase(chat.id, SAM, world.time)
    assert not Input.objects.exists()
