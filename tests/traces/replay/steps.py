from functools import cache

from traces.replay import replay_one
from traces.replay.recording import read_recording
from traces.replay.run import play
from turns.core.playbook.loader import parse_playbook
from turns.store.models import Conversation

# Short, since each candidate is parsed anew.
REFUNDS = """\
format: 1
name: retail
language: en
slots:
  email: {type: email, label: e-mail address, scope: conversation, personal: true, ask: Which e-mail address?}
  order_id: {type: id, label: order number, pattern: "W[0-9]{7}", prefix: "#", ask: What is the order number?}
  amount: {type: money, label: amount, ask: How much?}
  day: {type: date, label: day of delivery, ask: When did it arrive?}
facts:
  paid: {type: money, value: "order.payment_history[0].amount"}
tools:
  find_user_id_by_email: {connection: shop, effect: read, arguments: {email: {}}}
  get_order_details: {connection: shop, effect: read, arguments: {order_id: {}}}
  issue_refund: {connection: shop, effect: write, arguments: {order_id: {}, amount: {type: money}}}
tasks:
  refund:
    label: refund
    examples: [I want a refund, refund]
    steps:
      - collect: [email, order_id, amount]
      - {read: find_user_id_by_email, as: customer, failure: "Sorry, I can't find an account for {email}."}
      - {read: get_order_details, as: order}
      - gate:
          TOO_MUCH: {require: amount <= paid, say: "Sorry, I can't refund that much."}
      - confirm: Shall I refund {amount} on order {order_id}?
      - write: issue_refund
        what: refund of {amount}
        resource: order {order_id}
        amount: amount
        approval:
          LARGE: {when: running_total > 500, why: It is large., expires: 4h}
        success: I have refunded {amount}.
"""


def edited(*replacements):
    source = REFUNDS
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    return source


@cache
def candidate(*replacements):
    return parse_playbook(edited(*replacements))


def assert_everything_replays_exactly():
    """Stricter than a replay's own comparison: every event, piece of evidence and word is the same."""
    kinds = set()
    for conversation in Conversation.objects.all():
        recording = read_recording(conversation.id)
        for step in play(recording, None):
            was, now = step.record.commit, step.replayed
            assert (now.events, now.evidence, now.text, now.result) == (
                was.events,
                was.evidence,
                was.text,
                was.result,
            )
            kinds |= {step.record.arrival.payload.kind, was.result, *(event.type for event in was.events)}
        first, *later = recording.versions.values()
        assert later or replay_one(conversation.id, first).divergence is None
    return kinds
