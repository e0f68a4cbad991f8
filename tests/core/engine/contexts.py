"""States built by hand from events, for testing the engine's parts with no database and no language."""

from datetime import UTC, datetime

from turns.core.contracts import events as e
from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Observation
from turns.core.contracts.state import Confirmation, ObservationRef, ResourceState, State
from turns.core.engine.context import TurnContext
from turns.core.engine.decide import decide
from turns.core.engine.merge import fold
from turns.core.playbook.loader import parse_playbook

NOW = datetime(2026, 3, 2, 15, tzinfo=UTC)
PLAYBOOK = parse_playbook("""
format: 1
name: payouts
language: en
slots:
  account: {type: id, label: account, pattern: "A[0-9]", ask: "Which account?", shorthand: {phrases: [it]}}
  amount: {type: money, label: amount, ask: "How much?", shorthand: {phrases: [all], means: record.balance}}
  phone: {type: phone, label: phone, scope: conversation, ask: "What is your phone?"}
permissions:
  call: {label: calls, ask: "May we call you?"}
tools:
  get_account: {connection: bank, effect: read, arguments: {account: {}}}
  pay:
    connection: bank
    effect: write
    deduplicates: true
    arguments: {account: {}, amount: {type: money, max: 5000}}
  leave_number: {connection: bank, effect: write, arguments: {phone: {}, call: {type: flag}}}
tasks:
  payout:
    label: payout
    examples: [pay me]
    steps:
      - collect: [account]
      - {read: get_account, as: record, ask_again: [account]}
      - collect: [amount]
      - gate:
          FROZEN: {require: '!record.frozen', say: "Sorry, I can't use that account."}
          TOO_MUCH: {require: amount <= record.balance, say: That is too much., ask_again: [amount]}
      - confirm: Shall I pay {amount} to {account}?
      - write: pay
        what: payout of {amount}
        resource: account {account}
        amount: amount
        approval:
          LARGE: {when: running_total > 500, why: Large.}
          HUGE: {when: running_total > 2000, why: Huge., approvers: 2}
        success: I have paid {amount}.
  callback:
    label: callback
    examples: [ring me]
    steps:
      - collect: [phone, call]
      - confirm: Shall I pass on {phone}?
      - {write: leave_number, what: callback, resource: "caller {conversation}", success: It is passed on.}
      - report: Your number shows as {phone}.
answers:
  hours: {examples: [when are you open], say: We are open on weekdays.}
""")
EMPTY = State(conversation="cnv_1")
OPEN = e.Open(scope="r1", task="payout", steps=6)


def inform(slot, value, scope="r1", evidence="1.1"):
    return e.Inform(scope=scope, slot=slot, value=value, evidence=(evidence,))


def observe(account="A1"):
    reading = ObservationRef(evidence="1.9", arguments=digest({"account": account}), status="success")
    return e.Observe(scope="r1", step=1, reading=reading)


def context(*events, **record):
    result = {"balance": 9000, "frozen": False, **record}
    read = Observation(tool="get_account", arguments={}, status="success", result=result)
    return TurnContext(fold(EMPTY, events), PLAYBOOK, {"1.9": read}, NOW, 2)


def filled(amount="200.00", **record):
    return context(OPEN, inform("account", "A1"), observe(), inform("amount", amount), **record)


def confirmed(amount="200.00", earlier="0"):
    """The customer has said yes, and the resource state has been read: `earlier` was paid on it before."""
    asking = decide(filled(amount))
    yes = e.Confirm(
        scope="r1", confirmation=Confirmation(basis=asking.action.question.subject, evidence="2.1")
    )
    looking = decide(asking.context.after([yes]))
    look = ResourceState(resource=looking.action.resource, revision=0, total=earlier, input=2)
    return looking.context.after([e.RecordResourceState(scope="r1", look=look)])


def request_of(context):
    return context.state.requests[0]
