from html import unescape

import pytest
from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from console.demo.backends.wire import failure
from console.demo.drills.run import play_demo_drills
from tests.traces import scenarios
from tests.world import ADA
from traces.diagnosis.flag_list import verdict_counts
from traces.diagnosis.flags import raise_flag
from traces.diagnosis.models import Answer, Drill, Flag, Lookup, Note
from turns.store.models import EvidenceRecord, Version


def flagged(chat, words):
    message, chain = scenarios.chain_of(chat, words)
    return raise_flag(message, chain.index, "sam")


def at(name, flag):
    return reverse(f"traces:{name}", args=[flag.id])


@pytest.fixture
def flag(world):
    return flagged(scenarios.confirmed(world, "W1000002"), "is cancelled")


@pytest.fixture
def staff(signed_in, engineer):
    return signed_in(engineer)


def test_support_flags_a_sentence_and_a_second_flag_adds_its_note(world, signed_in, support, support2):
    message, chain = scenarios.chain_of(scenarios.blocked(world), "can't cancel")
    url = reverse("traces:flag", args=[message.id, chain.index])
    assert url in signed_in(support).get(reverse("traces:why", args=[message.id, chain.index])).text

    signed_in(support).post(url, {"note": "<b>It is pending</b>"})
    page = signed_in(support2).post(url, {"note": "我也这么看"}, follow=True).text

    assert Flag.objects.count() == 1
    assert "&lt;b&gt;It is pending&lt;/b&gt;" in page
    assert "我也这么看" in page
    assert "Record the verdict" not in page


def test_a_note_that_is_too_long_is_refused_and_kept_in_the_form(flag, staff):
    page = staff.post(reverse("traces:flag", args=[flag.message_id, 0]), {"note": "x" * 2001})

    assert page.status_code == 400
    assert "x" * 2001 in page.text
    assert staff.post(reverse("traces:flag", args=[flag.message_id, 99])).status_code == 404


def test_only_engineers_and_supervisors_diagnose(flag, signed_in, support, supervisor, admin):
    for name in ("answer", "look_up", "verdict"):
        assert signed_in(support).post(at(name, flag), {"verdict": "none"}).status_code == 403
        assert signed_in(supervisor).post(at(name, flag), {"verdict": "none"}).status_code == 302
    assert signed_in(admin).get(at("diagnosis", flag)).status_code == 403


def test_one_plain_question_names_the_layer_and_the_verdict_is_counted_as_a_drill(transactional_db, staff):
    play_demo_drills()
    flag = Flag.objects.latest("id")
    page = staff.get(at("diagnosis", flag))
    assert f"Did the customer mean “{ADA}” as the email by these words?" in unescape(page.text)
    assert scenarios.marks(page) == [ADA]

    given = {"question": page.context["diagnosis"].question.key, "answer": "yes"}
    assert "Proposed layer: Extraction (state)" in staff.post(at("answer", flag), given, follow=True).text
    staff.post(at("verdict", flag), {"verdict": "extraction", "defect": "rule"})

    assert Note.objects.values_list("by", "defect", "proposed").latest("id") == (
        "engineer",
        "rule",
        "extraction",
    )
    assert [(x.verdict, x.real, x.drills) for x in verdict_counts() if x.real or x.drills] == [
        ("extraction", 0, 1)
    ]
    assert list(staff.get(reverse("traces:flags")).context["page"])[-1] == flag


def test_an_answer_to_a_question_that_is_not_open_is_not_kept(flag, staff):
    page = staff.post(at("answer", flag), {"question": "gate", "answer": "no"}, follow=True)

    assert "your answer was not kept" in page.text
    assert not Answer.objects.exists()


def test_answers_can_be_cleared(flag, staff):
    blamed = staff.post(at("answer", flag), {"question": "policy", "answer": "no"}, follow=True)
    cleared = staff.post(at("answer", flag), {"answer": "restart"}, follow=True)

    assert [page.context["diagnosis"].layer for page in (blamed, cleared)] == ["policy", None]


def test_a_verdict_on_a_layer_says_what_is_at_fault_and_a_revision_counts_once(flag, staff):
    refused = staff.post(at("verdict", flag), {"verdict": "gate", "note": "my reasoning"})
    assert refused.status_code == 400
    assert "my reasoning" in refused.text

    staff.post(at("verdict", flag), {"verdict": "gate", "defect": "configuration", "note": "first thought"})
    page = staff.post(at("verdict", flag), {"verdict": "none"}, follow=True)
    assert "first thought" in page.text
    assert [(x.verdict, x.real, x.drills) for x in verdict_counts() if x.real or x.drills] == [("none", 1, 0)]


def test_a_lookup_is_kept_with_the_diagnosis_and_changes_nothing_else(world, flag, staff):
    before = (Version.objects.count(), EvidenceRecord.objects.count(), world.shop.write_requests)
    staff.get(at("diagnosis", flag))
    assert not Lookup.objects.exists()

    page = staff.post(at("look_up", flag), follow=True)

    assert Lookup.objects.get().observation.status == "success"
    assert {x.result for each in page.context["diagnosis"].layers for x in each.checks} == {"agrees"}
    assert (Version.objects.count(), EvidenceRecord.objects.count(), world.shop.write_requests) == before


def test_an_incomplete_record_is_reported(flag, staff):
    with transaction.atomic():
        lookups = [row.id for row in EvidenceRecord.objects.all() if "get_order_details" in row.evidence_json]
        scenarios.lose(EvidenceRecord.objects.filter(id__in=lookups))
        assert "cannot be cross-checked" in staff.get(at("diagnosis", flag)).text
        transaction.set_rollback(True)


def test_a_note_is_masked_in_the_list_of_flags(world, staff):
    message, chain = scenarios.chain_of(scenarios.confirmed(world, "W1000002"), "is cancelled")
    raise_flag(message, chain.index, "sam", f"{ADA} wrote in about it")

    listed = staff.get(reverse("traces:flags")).text
    assert ("wrote in about it" in listed, ADA in listed) == (True, False)


def test_the_pages_run_as_many_queries_for_a_long_conversation_and_many_flags(world, staff):
    def queries(order, detours):
        chat = scenarios.cancelling(world, order)
        chat.say(*["how long do refunds take?"] * detours, "Yes please")
        flag, counts = flagged(chat, "is cancelled"), []
        for message in scenarios.messages(chat)[:detours]:
            raise_flag(message, 0, "sam", "a note")
        for url in (at("diagnosis", flag), reverse("traces:flags")):
            staff.get(url)
            with CaptureQueriesContext(connection) as captured:
                assert staff.get(url).status_code == 200
            counts.append(len(captured))
        return counts

    short = queries("W1000002", 1)
    world.store.orders["#W1000004"]["status"] = "pending"
    assert queries("W1000004", 12) == short


def test_the_faulty_layer_is_not_listed_twice(transactional_db, staff):
    play_demo_drills()
    Drill.objects.all().delete()  # so that they are masked like any other conversation

    page = staff.get(at("diagnosis", Flag.objects.earliest("id"))).text
    assert ("Proposed layer: Execution" in page, "went wrong as well" in page) == (True, False)
    masked = staff.get(at("diagnosis", Flag.objects.latest("id"))).text
    assert (ADA in masked, "Reveal personal values" in masked) == (False, True)


def test_a_reopened_flag_comes_first_with_its_new_report(flag, staff):
    staff.post(at("verdict", flag), {"verdict": "none"})
    newer = raise_flag(flag.message, 1 - flag.sentence, "sam")
    raise_flag(flag.message, flag.sentence, "lee", "wrong again")

    listed = staff.get(reverse("traces:flags")).context["page"]
    assert [(each, each.by, each.note) for each in listed] == [
        (flag, "lee", "wrong again"),
        (newer, "sam", ""),
    ]


def test_the_form_for_a_revision_starts_from_the_verdict(flag, staff):
    page = staff.post(at("verdict", flag), {"verdict": "gate", "defect": "configuration"}, follow=True)
    assert page.context["form"].initial == {"verdict": "gate", "defect": "configuration"}


def test_only_a_lookup_that_was_answered_bears_on_a_receipt(world, flag, staff):
    def after_lookup(response):
        world.around = lambda request, proceed: proceed() if response == "real" else response
        layers = staff.post(at("look_up", flag), follow=True).context["diagnosis"].layers
        return next(
            x.result for each in layers for x in each.checks if x.title == "Look up the receipt again"
        )

    responses = [None, "real", failure(503, "down"), failure(404, "no such key")]
    assert list(map(after_lookup, responses)) == ["unchecked", "agrees", "agrees", "doubt"]


def test_a_case_can_be_made_of_a_drill_whose_playbook_is_not_active(transactional_db, staff):
    play_demo_drills()
    for flag in Flag.objects.all():
        url = reverse("cases:make", args=[flag.message.turn])
        page = staff.get(url)
        assert (page.status_code, "Keep with the playbook" in page.text) == (200, False)
    posted = {"source": page.context["source"]}
    assert "attachment" in staff.post(url, posted | {"action": "download"})["Content-Disposition"]
    assert staff.post(url, posted | {"action": "keep"}).status_code == 400
