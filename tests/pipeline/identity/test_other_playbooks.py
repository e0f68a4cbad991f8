"""Playbooks with identity slots and no lookup that `identifies`."""

from datetime import timedelta
from types import SimpleNamespace

import pytest

from console.demo.examples import EXAMPLES, example_source
from tests.console.playbooks.pages import url
from tests.core.playbook.tutorial import WORKSHOP
from tests.pipeline.identity.steps import ASKED, asked, last_code, recipients
from tests.world import ADA
from turns.core.contracts.evidence import Observation
from turns.core.lint.identity import proof_warnings
from turns.core.playbook.loader import parse_playbook

pytestmark = pytest.mark.any_database

BEN = "ben.okafor@example.com"
HEAD = """
format: 1
name: other
language: en
identity: [email, member]
slots:
  email: {type: email, label: e-mail address, scope: conversation, ask: "What is your e-mail address?"}
  member: {type: id, label: member number, pattern: "[a-z]+_[a-z]+_[0-9]+", case: keep,
    scope: conversation, ask: "Who are you?"}
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: "Which order?"}
tools:
  get_user_details: {connection: shop, effect: read, arguments: {user_id: {}}}
  get_order_details: {connection: shop, effect: read, arguments: {order_id: {}}}
tasks:
  status:
    label: lookup
    examples: [status]
    steps:
"""
BY_MEMBER = """
      - {read: get_user_details, with: {user_id: member}, as: user}
      - report: Your zip code shows as {user.address.zip}.
"""
BY_ORDER = """
      - collect: [order_id]
      - {read: get_order_details, as: order}
"""
REPORT = "      - report: Order {order_id} shows as {order.status}.\n"


@pytest.fixture
def ada(world):
    return world.store.find_user_id_by_email(ADA)["user_id"]


def test_a_member_number_is_proven_through_the_address_in_its_record(world, mailbox, ada):
    world.load(f"{HEAD}      - collect: [member]{BY_MEMBER}")
    chat = asked(world, f"status of {ada}", "other")
    assert recipients(mailbox) == [ADA]
    assert "94110" in chat.say(last_code(mailbox))


def test_ones_own_address_beside_anothers_member_number_gets_no_code(world, mailbox, ada):
    world.load(f"{HEAD}      - collect: [email, member]{BY_MEMBER}")
    asked(world, f"status of {ada}, I'm {BEN}", "other")
    assert mailbox.mails == []


def test_a_lookup_that_comes_before_any_identity_asks_for_one(world, mailbox):
    world.load(HEAD + BY_ORDER + REPORT)
    chat = world.chat("other")
    assert chat.say("status of W1000004") == "What is your e-mail address?"
    assert chat.say(ADA).endswith(ASKED)
    assert "shows as" in chat.say(last_code(mailbox))


def test_one_code_serves_two_requests(world, mailbox):
    world.load(HEAD + BY_ORDER + REPORT)
    chat = asked(world, f"status of W1000004 and W1000001, I'm {ADA}", "other")
    chat.say("hello")
    assert chat.say(last_code(mailbox)).count("shows as") == 2
    assert len(mailbox.mails) == 1


def test_a_gate_cannot_rest_on_an_identity_that_the_code_did_not_prove(world, mailbox, ada):
    gate = "      - gate: {NOT_THEIRS: {require: order.user_id == member, say: Sorry.}}\n"
    world.load(f"{HEAD}      - collect: [email, member]{BY_ORDER}{gate}{REPORT}")
    chat = asked(world, f"status of W1000004 for {ada}, I'm {BEN}", "other")
    assert "shows as" not in chat.say(last_code(mailbox))
    assert chat.state.control_reason == "IDENTITY_UNPROVABLE"


def test_a_person_takes_over_where_no_address_can_be_had(world, mailbox, ada, signed_in, supervisor):
    head = HEAD.replace(
        "{user_id: {}}}", "{user_id: {}}, http: {path: /get_user_details, keep: {address: answer.address}}}"
    )
    world.load(f"{head}      - collect: [member]{BY_MEMBER}")
    chat = world.chat("other")
    assert "A colleague will take over" in chat.say(f"status of {ada}")
    review = signed_in(supervisor).get(url("review", "v1", name="other"))
    assert "<code>get_user_details</code> keeps no e-mail address" in review.text


def test_a_task_that_looks_no_account_up_is_warned_of(world, mailbox, ada):
    source = f"{HEAD.replace('[email, member]', '[member]')}      - collect: [member]{BY_ORDER}{REPORT}"
    [warning] = proof_warnings(parse_playbook(source))
    assert "The task `status` finds no e-mail address" in warning
    world.load(source)
    assert "A colleague will take over" in world.chat("other").say(f"status of W1000004 for {ada}")


def test_a_playbook_that_can_send_codes_gets_no_warning():
    own = (WORKSHOP, HEAD + BY_ORDER + REPORT, f"{HEAD}      - collect: [member]{BY_MEMBER}")
    assert not any(proof_warnings(parse_playbook(each)) for each in (*own, *map(example_source, EXAMPLES)))


@pytest.mark.parametrize(("typed", "sent_to"), [(ADA, [ADA]), (BEN, [])])
def test_the_tutorial_sends_its_code_only_to_the_bookings_address(world, mailbox, typed, sent_to):
    def call(name, tool, arguments, key=None):
        booking = {"email": ADA, "status": "booked", "deposit": 120}
        return Observation(tool=name, arguments=arguments, status="success", result=booking)

    world.load(WORKSHOP)
    world.swap(tools=SimpleNamespace(call=call))
    chat = asked(world, f"Is my bike ready? B12345, {typed}", "workshop")
    assert recipients(mailbox) == sent_to
    assert ("shows as booked" in chat.say(last_code(mailbox) if sent_to else "123456")) == bool(sent_to)


def test_a_playbook_with_no_lookup_mails_no_outcome_to_a_typed_address(world, mailbox):
    source = example_source("leads").replace("[phone, wechat]\n", "[phone, wechat, email]\n", 1)
    source = source.replace(
        "slots:\n", "slots:\n  email: {type: email, label: 邮箱, scope: conversation, ask: 邮箱？}\n", 1
    )
    source = source.replace("[need, organization_region,", "[need, email, organization_region,")
    world.load(f"{source}email_outcomes: {{to: email, subject: 结果, permission: call}}\n")
    chat = world.chat("leads")
    chat.say("我们想采购一批实验室设备", ADA, "单位在杭州", "138 0013 8000")
    chat.post("确认")
    world.time += timedelta(minutes=5)
    world.wait(minutes=5)
    assert ("已提交" in chat.replies[-1], mailbox.mails) == (True, [])
