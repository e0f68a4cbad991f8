import pytest
from django.db import transaction
from django.template import Context, Template
from django.urls import reverse

from console.demo.examples import example_source
from tests.traces import scenarios
from tests.traces.scenarios import chain_of, marks, messages
from tests.world import ADA, SAM
from traces.highlights import HighlightedText
from traces.why.build import explain
from turns.core.contracts.inputs import OperatorReply, Settlement
from turns.core.replies import templates
from turns.store.models import ApprovalRecord, EvidenceRecord, Input, Message, Trace, Version

pytestmark = pytest.mark.any_database


@pytest.fixture
def why(signed_in, support):
    client = signed_in(support)
    return lambda message, index=0: client.get(reverse("traces:why", args=[message.id, index]))


def source(chain, kind):
    return next(each for each in chain.sources if each.kind == kind)


@pytest.mark.parametrize("scenario", scenarios.ALL)
def test_every_sentence_sent_has_an_unbroken_chain(world, why, scenario):
    replies = messages(scenario(world))
    assert replies
    for message in replies:
        chains = explain(message).sentences
        assert "".join(chain.text for chain in chains).replace(" ", "") == message.text.replace(" ", "")
        for chain in chains:
            assert [each.says for each in chain.sources if each.kind == "break"] == []
            assert chain.unbroken
            page = why(message, chain.index).text
            assert all(f'id="{to.anchor}"' in page for claim in chain.claims for to in claim.rests_on)


def test_a_success_leads_to_receipt_approval_confirmation_and_words(world, why):
    chat = scenarios.approved(world)
    message, chain = chain_of(chat, "is cancelled")
    assert "sam had approved it" in chain.answer
    assert source(chain, "receipt").key == chat.attempts[0].key
    assert source(chain, "receipt").observation.result["status"] == "cancelled"
    assert [(vote.by, vote.at) for vote in source(chain, "approval").votes] == [("sam", world.time)]
    assert source(chain, "confirmation").summary.text.startswith("Shall I cancel order #W1000001")
    backing = {claim.quote: [to.kind for to in claim.rests_on] for claim in chain.claims}
    assert backing["#W1000001"] == ["words"]
    assert backing["$640.00"] == ["lookup"]
    assert backing["Order #W1000001 is cancelled"] == ["receipt"]
    page = why(message, chain.index)
    for anchor in ("receipt", "approval", "confirmation", "words"):
        assert f'id="{anchor}" data-link="{anchor}"' in page.text
    assert "W1000001" in marks(page)
    assert marks(page)[0].startswith("Yes")


@pytest.mark.parametrize("scenario", [scenarios.approved, scenarios.outcome_after_hand_back])
def test_a_success_shows_the_gates_that_its_write_passed(world, scenario):
    _, chain = chain_of(scenario(world), "is cancelled")
    saw = {condition.code: condition.saw for gate in chain.action.gates for condition in gate.conditions}
    assert saw["ORDER_NOT_PENDING"] == {"order.status": "pending"}
    assert saw["OVER_500"] == {"paid": "640.00"}


@pytest.mark.parametrize("scenario", [scenarios.blocked, scenarios.interrupted])
def test_a_refusal_names_the_rule_and_what_it_saw(world, scenario):
    _, chain = chain_of(scenario(world), "can't cancel")
    assert "“order not pending” stopped the request: order status was “delivered”" in chain.answer


def test_a_persons_settlement_is_not_shown_as_the_shops_response(world):
    world.around = lambda request, proceed: (
        None if request.is_write or request.tool == "receipts" else proceed()
    )
    chat = scenarios.confirmed(world, "W1000002")
    world.wait(minutes=10)
    chat.act(Settlement(key=chat.attempts[0].key, happened=True, grounds="phoned the shop", by=SAM))
    _, chain = chain_of(chat, "is cancelled")
    assert "gave no answer, but sam found" in chain.answer
    assert source(chain, "receipt").grounds == "phoned the shop"


def test_what_no_check_could_judge_is_shown_as_unchecked(world, why):
    message, chain = chain_of(scenarios.blocked(world), "can't cancel")
    assert "Names and places" in [gap.what for gap in chain.unchecked]
    assert "What no check could judge" in why(message, chain.index).text


def test_it_says_whether_a_model_or_the_fixed_wording_gave_the_words(world):
    _, fixed = chain_of(scenarios.vetoed(world), "e-mail")
    assert (fixed.vetoed_drafts, source(fixed, "playbook").says) == (
        2,
        "The words are the fixed wording of retail v1.",
    )
    world.load(example_source("retail").replace("mode: fixed", "mode: chosen"))
    world.swap(render=lambda parts, voice, seconds: templates.render(parts, voice).replace(method="chosen"))
    chat = world.chat()
    chat.say("I want a refund")
    assert source(chain_of(chat, "e-mail")[1], "playbook").says.startswith("A model chose")


def test_a_chain_reads_the_same_after_a_decision_and_a_new_playbook(world):
    chat = scenarios.confirmed(world)
    before = [explain(message) for message in messages(chat)]
    chat.decide()
    world.load(example_source("retail").replace("Shall I cancel", "May I cancel"))
    chat.say("cancel W1000002")
    assert [explain(message) for message in messages(chat)][: len(before)] == before


def test_a_correction_adds_a_note_and_changes_nothing_else(world, why):
    chat = scenarios.lead(world)
    message, before = chain_of(chat, "上海")
    chat.correct("organization_region", "北京")
    after, other = explain(message).sentences[before.index :]
    assert after.replace(corrected_since=()) == before
    assert other.corrected_since == ()
    assert "lee has corrected the organization region to “北京”: misheard" in why(message, before.index).text
    _, chain = chain_of(chat, "北京")
    assert (source(chain, "correction").by, source(chain, "correction").grounds) == ("lee", "misheard")


LOSSES = {
    "receipt": lambda chain: EvidenceRecord.objects.filter(ref__in=source(chain, "receipt").evidence),
    "vote": lambda chain: EvidenceRecord.objects.filter(ref__in=source(chain, "approval").evidence),
    "yes": lambda chain: EvidenceRecord.objects.filter(ref__in=source(chain, "confirmation").evidence),
    "summary": lambda chain: Message.objects.filter(id=source(chain, "confirmation").summary.message),
    "approval": lambda chain: ApprovalRecord.objects.all(),
    "words": lambda chain: Input.objects.filter(number=1),
    "gates": lambda chain: Trace.objects.filter(input=5),
    "intent": lambda chain: Version.objects.filter(input=5),
    "trace": lambda chain: Trace.objects.filter(version=chain.state_version),
    "version": lambda chain: Version.objects.filter(number=chain.state_version),
}


@pytest.mark.parametrize("lost", LOSSES)
def test_a_missing_record_is_shown_as_a_missing_link(world, why, signed_in, engineer, lost):
    message, chain = chain_of(scenarios.approved(world), "is cancelled")
    assert 'data-link="break"' not in why(message, chain.index).text
    with transaction.atomic():
        scenarios.lose(LOSSES[lost](chain))
        assert not explain(message).sentences[chain.index].unbroken
        assert 'data-link="break"' in why(message, chain.index).text
        assert signed_in(engineer).get(reverse("traces:turn", args=[message.turn])).status_code == 200
        transaction.set_rollback(True)


def test_a_message_that_is_not_the_validated_draft_is_a_break(world):
    message, chain = chain_of(scenarios.approved(world), "is cancelled")
    message.text = message.text.replace("640", "940")
    assert not explain(message).sentences[chain.index].unbroken


def test_highlights_land_on_the_words_after_emoji_and_in_chinese(world, why):
    message, chain = chain_of(scenarios.lead(world), "上海")
    words = {each.words.text[0]: each.words for each in chain.sources if each.kind == "words"}
    assert "上海" in "".join(text for text, lit in words["👨"].pieces() if lit)
    quotes = {to.quote for claim in chain.claims for to in claim.rests_on}
    assert len(quotes) == 3
    assert all(any(quote in mark for mark in marks(why(message, chain.index))) for quote in quotes)
    assert {claim.quote for claim in chain.claims} >= {"上海", "abc_12345"}


def test_overlapping_highlights_join_and_lose_no_text():
    pieces = HighlightedText(text="a😀bcd", spans=((2, 4), (1, 3), (2, 3))).pieces()
    assert pieces == [("a", False), ("😀bc", True), ("d", False)]


def test_markup_in_a_message_stays_text(world, why, signed_in, support):
    chat = world.chat("leads")
    chat.say("需求是<script>alert(1)</script>", "<script>我们单位在上海", "13800138000")
    message, chain = chain_of(chat, "上海")
    assert "<script>" in message.text
    turns = [signed_in(support).get(reverse("traces:turn", args=[turn])) for turn in scenarios.turns_of(chat)]
    for page in (why(message, chain.index), *turns):
        assert "<script>" not in page.text
        assert "&lt;script&gt;" in page.text


def test_each_sentence_links_to_its_own_page_without_a_query(world, django_assert_num_queries):
    chat = world.chat()
    chat.say("Hello\n  <b>there</b>")
    template = Template("{% load traces %}{% linked_sentences message %}")
    (asked,), (reply,) = messages(chat, "customer"), messages(chat)
    with django_assert_num_queries(0):
        assert template.render(Context({"message": asked})) == "Hello\n  &lt;b&gt;there&lt;/b&gt;"
        html = template.render(Context({"message": reply}))
    assert html.count("<a ") == len(reply.sentences) > 1
    assert reverse("traces:why", args=[reply.id, 1]) in html


def test_a_persons_message_has_no_chain(world, why):
    chat = world.chat()
    chat.say(ADA)
    chat.take_over()
    chat.act(OperatorReply(text="It is refunded.", by=SAM))
    assert "The customer wrote this" in why(messages(chat, "customer")[0]).text
    assert "sam wrote this by hand" in why(messages(chat, "operator")[0]).text
    assert why(messages(chat)[0], 99).status_code == 404
