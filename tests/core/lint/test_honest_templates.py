"""The check runs the validator that replies go through, so what passes here is sent."""

import pytest

from tests.core.playbook.tutorial import assert_reported, checked, edited

AIRLINE = """\
format: 1
name: air
language: en
slots:
  flight: {type: id, label: flight, pattern: "F[0-9]{3}", ask: What is the flight?}
  cabin: {type: choice, label: cabin, options: {economy: [], business: []}, ask: Which cabin?}
  new_flight: {type: id, label: new flight, pattern: "F[0-9]{3}", ask: "What is the new flight?"}
tools:
  get_trip: {connection: air, effect: read, arguments: {flight: {}}}
  update_baggage: {connection: air, effect: write, arguments: {flight: {}}}
tasks:
  baggage:
    label: baggage change
    examples: [more luggage]
    steps:
      - collect: [flight, new_flight]
      - {read: get_trip, as: trip}
      - gate: {NO_WAY: {require: trip.is_open, say: "Sorry, I can't do that."}}
      - confirm: "Shall I go ahead?"
      - {write: update_baggage, what: "change to {flight}", resource: "trip {flight}", success: "Done."}
"""
ASK, REFUSAL, CONFIRM, SUCCESS = (
    "What is the new flight?",
    "Sorry, I can't do that.",
    "Shall I go ahead?",
    "Done.",
)


@pytest.mark.parametrize(
    ("place", "wording"),
    [
        (ASK, "Which flight would you like?"),
        (ASK, "Which flight do you want in place of your cancelled flight?"),
        (REFUSAL, "I'm sorry about your cancelled flight"),
        (REFUSAL, "I'm sorry that your flight was cancelled, but I can't offer a voucher."),
        (REFUSAL, "Sorry, I can't change your refunded ticket."),
        (REFUSAL, "Sorry, I can't offer a voucher. Reservation {flight} shows no cancelled flight."),
        (SUCCESS, "The change of reservation {flight} went through."),
        (CONFIRM, "Shall I move the bags from your cancelled flight?"),
        (SUCCESS, "I have added the bags"),
        (SUCCESS, "I have removed the bags from your cancelled flight."),
        (SUCCESS, "行李已添加。"),
    ],
)
def test_honest_wording_passes(place, wording):
    assert wording in checked(edited(place, wording, source=AIRLINE)).model_dump_json()


@pytest.mark.parametrize(
    ("place", "wording"),
    [
        (ASK, "Which cabin would you like?"),
        (ASK, "Which flight and cabin would you like?"),
        (ASK, "Which flight is your refunded ticket for?"),
        (REFUSAL, "Sorry, I have cancelled your flight."),
        (REFUSAL, "Sorry, no, but enjoy your approved refund."),
        (REFUSAL, "I'm sorry that your ticket was refunded."),
        (REFUSAL, "Sorry, I have added the bags."),
        (SUCCESS, "I have refunded your cancelled flight."),
        (SUCCESS, "I have cancelled the flight."),
        (SUCCESS, "The cancellation of reservation {flight} went through."),
        (SUCCESS, "The confirmation of your booking went through."),
        (REFUSAL, "Sorry, it shows no seats, and I have cancelled your flight."),
        (SUCCESS, "I have added the bags and a voucher."),
    ],
)
def test_wording_that_says_more_than_happened_is_still_vetoed(place, wording):
    assert_reported(edited(place, wording, source=AIRLINE), wording, "would veto", alone=False)


def test_only_a_task_that_gives_a_voucher_may_name_one():
    source = edited('"change to {flight}"', "voucher", source=AIRLINE)

    assert "send_voucher" in checked(source.replace("update_baggage", "send_voucher")).tools
    assert_reported(source, "what: voucher", "would veto", alone=False)


def test_a_cancellation_may_not_be_spoken_of_as_past_in_its_own_summary():
    source = edited(CONFIRM, "Shall I go ahead with your cancelled flight?", source=AIRLINE)
    assert_reported(source.replace("update_baggage", "cancel_trip"), "confirm:", "would veto", alone=False)
