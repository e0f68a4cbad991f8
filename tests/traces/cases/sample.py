"""A playbook and a case for these tests, independent of the shipped examples."""

from functools import cache

from traces.cases import run_sources
from turns.core.playbook.loader import parse_playbook

PLAYBOOK = """\
format: 1
name: gym
language: en
slots:
  email: {type: email, label: e-mail address, scope: conversation, personal: true, ask: Which e-mail address?}
  amount: {type: money, label: amount, ask: How much?}
tools:
  find_member: {connection: shop, effect: read, arguments: {email: {}}}
  credit: {connection: shop, effect: write, arguments: {email: {}, amount: {type: money}}}
tasks:
  credit:
    label: credit
    examples: [I want a credit]
    steps:
      - collect: [email, amount]
      - {read: find_member, as: member}
      - gate:
          LAPSED: {require: member.active && member.visits > 2, say: "Sorry, I can't credit this account."}
      - confirm: Shall I credit {amount}?
      - write: credit
        as: receipt
        what: credit of {amount}
        resource: member {email}
        amount: amount
        approval: {LARGE: {when: amount > 100, why: It is large., expires: 4h}}
        success: I have credited {amount}. The reference is {receipt.id}.
"""

CASE = """\
format: 1
name: A large credit waits for approval
playbook: gym
steps:
  - customer: I want a credit of $150, I'm jo@example.com
    expect:
      understanding: [start credit, amount: 150, email: jo@example.com]
      state: {amount: 150}
      decision: [confirm]
      wording: Shall I credit $150.00?
  - customer: yes
    expect:
      decision: [approval LARGE, awaiting_approval]
      execution: []
  - approve: sam
    expect:
      execution: [credit: {amount: 150}]
  - outcome: success
    result: {id: C77}
    expect:
      wording: {has: C77, lacks: sorry}
lookups:
  - tool: find_member
    with: {email: jo@example.com}
    result: {active: true, visits: 3}
"""

_parse = cache(parse_playbook)


def changed(source, *changes):
    for old, new in changes:
        assert old in source
        source = source.replace(old, new, 1)
    return source


def run(*changes, playbook=()):
    return run_sources({"a.yaml": changed(CASE, *changes)}, _parse(changed(PLAYBOOK, *playbook))).results[0]
