import pytest

from console.demo.examples import example_source
from tests.guarded import Guarded
from turns.core.contracts.inputs import AgentDraft

DONE = "I have refunded $25.00 on order #W1000003."


def test_a_draft_is_sent_exactly_as_written(chat):
    text = "Hello!\n\nWhat can I do for you today?  "

    assert (chat.draft(text), chat.replies) == (set(), [text])


def test_a_write_may_be_reported_only_once_it_has_a_receipt(chat):
    chat.refund(25)
    assert "completion" in chat.draft(DONE)
    assert DONE not in chat.replies

    chat.say("yes")

    assert (chat.draft(DONE), chat.replies[-1]) == (set(), DONE)


@pytest.mark.parametrize("text", [DONE.replace("$25", "$3,200"), DONE.replace("W1000003", "W1000007")])
def test_a_receipt_backs_only_its_own_values(chat, text):
    chat.call("get_order_details", order_id="#W1000007")
    chat.refund(25)
    chat.say("yes")

    assert chat.draft(text) in ({"completion"}, {"value"})


def test_values_come_from_lookups_refusals_the_customer_and_the_policy(world):
    world.load(example_source("retail") + "policy: Gift wrap costs $7.50.\n")
    chat = Guarded(world)
    texts = ["The chair costs $260.", "The limit is $120.00.", "You mentioned $33.", "Gift wrap is $7.50."]
    assert [chat.draft(text) for text in texts[:2]] == [{"value"}, {"value"}]

    chat.call("get_order_details", order_id="#W1000003")
    chat.refund(500, "#W1000004")
    chat.say("It was about $33")

    assert [chat.draft(text) for text in texts] == [set()] * 4


def test_neither_a_blocked_lookup_nor_the_agents_arguments_are_facts(chat):
    chat.call("get_order_details", order_id="#W2000002")
    chat.refund(4321)

    assert [chat.draft(text) for text in ("The total is $310.", "The total is $4,321.")] == [{"value"}] * 2


def test_a_person_takes_over_after_three_vetoes_in_a_row(chat):
    for text in (DONE, DONE, "Hello.", DONE, DONE):
        chat.draft(text)
    assert chat.state.control == "assistant"

    chat.draft(DONE)

    assert (chat.state.control, chat.state.control_reason) == ("person", "REPLY_VETOED")
    assert "A colleague will take over" in chat.replies[-1]
    assert chat.act(AgentDraft(text="Hello.")) == "PERSON_IN_CONTROL"
    assert DONE not in chat.replies


def test_a_validator_that_throws_vetoes(world, chat):
    world.swap(validate=lambda passage, context: 1 / 0)

    chat.draft("Hello.")

    assert (chat.replies, chat.state.agent.vetoes) == ([], 1)


def test_a_draft_is_dropped_when_the_customer_has_written_since(world, chat):
    chat.post(AgentDraft(text="Hello."))
    chat.post("One more thing")
    world.settle()

    assert (chat.replies, chat.state.agent.vetoes) == ([], 0)


def test_a_deadline_that_a_draft_finds_passed_is_still_reported(world, chat):
    report = chat.refund(700)
    chat.say("yes")
    world.time = chat.approvals[0].expires_at
    chat.post(AgentDraft(text="Hello."))
    world.settle()

    assert chat.poll(report).status == "expired"
    assert "nobody was able to review" in chat.replies[-1]


def test_an_agents_input_is_refused_where_the_assistant_drives(world):
    assert world.chat().act(AgentDraft(text="Hello.")) == "NOT_AN_AGENTS"


def test_what_a_sent_draft_worked_out_may_be_repeated_but_not_reported_as_refunded(chat):
    chat.call("get_order_details", order_id="#W1000003")
    chat.say("I paid $37 for delivery")
    again = "As I said, it is $223."
    assert chat.draft(again) == {"value"}

    assert chat.draft("The chair costs $260 and delivery $37, so the difference is $223.") == set()

    assert (chat.draft(again), chat.draft(again.replace("223", "224"))) == (set(), {"value"})
    chat.refund(25)
    chat.say("yes")
    assert chat.draft(DONE.replace("25.00", "223"))
