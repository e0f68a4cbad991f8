"""The policy's rules are in the example's cases. These are the ways in which customers put things."""

import re
from pathlib import Path

import pytest

import turns
from tests.console.demo.airline.visits import ADA, BEN, AirlineVisit, airline

BOOKING = (f"Book a one way flight from Boston to Denver on March 20 in economy, I'm {ADA}", "HAT402 please")


def test_the_engine_knows_nothing_of_airlines():
    """Its general word lists have "flight" and "airport", beside "hotel" and "station"."""
    words = ["airline", "passenger", "baggage", "cabin", "economy", "itinerar", "nonstop", *airline().tools]
    pattern = re.compile("|".join(words), re.IGNORECASE)
    sources = (path for suffix in ("py", "yaml") for path in Path(turns.__file__).parent.rglob(f"*.{suffix}"))

    assert {str(path): found for path in sources if (found := pattern.findall(path.read_text("utf-8")))} == {}


def test_a_booking_in_everyday_words():
    chat = AirlineVisit()
    chat.say(*BOOKING, "Me and Kevin Smith, DOB 2001-04-12", "I don't have any baggage")
    chat.say(
        "I don't need any travel insurance",
        "the $250 certificate, and the rest on my card ending in 4242",
        "yes",
    )

    [(_, booked)] = chat.writes
    assert [each["first_name"] for each in booked["passengers"]] == ["Ada", "Kevin"]
    assert [each["amount"] for each in booked["payment_methods"]] == ["250.00", "110.00"]
    assert (booked["total_baggages"], booked["insurance"]) == ("0", "no")


@pytest.mark.parametrize(
    "texts", [["Cancel BNQXZJ please"], ["Cancel my flight", "I don't know", "the one to Chicago"]]
)
def test_a_reservation_is_found_by_an_id_of_letters_or_without_one(texts):
    chat = AirlineVisit()

    assert "can't cancel reservation BNQXZJ" in chat.say(BEN, *texts)


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("No! PK5T9C is the wrong one, I need that one... cancel PK3W6D", ["PK3W6D"]),
        ("No! PK5T9C is my trip to Denver, I need that one. Cancel PK3W6D", ["PK3W6D"]),
        ("No, I need PK5T9C! cancel PK3W6D", ["PK3W6D"]),
        ("No, keep PK5T9C. Cancel PK3W6D", ["PK3W6D"]),
        ("Cancel PK3W6D, PK5T9C stays", ["PK3W6D"]),
        ("No, cancel PK3W6D and PK5T9C", ["PK3W6D", "PK5T9C"]),
    ],
)
@pytest.mark.parametrize("first", ["PK5T9C", "PK5T9C and PK3W6D"])
def test_a_summary_does_not_return_for_the_reservation_that_the_customer_keeps(first, text, left):
    chat = AirlineVisit()
    chat.say(f"Cancel {first}. I'm {ADA}", "change of plan", text)

    assert sorted(each.slots["reservation_id"].value for each in chat.rehearsal.state.requests) == left
    assert chat.writes == []


def test_it_says_which_of_two_cancellations_it_turns_to():
    chat = AirlineVisit()
    reply = chat.say(f"Cancel PK5T9C and PK3W6D. I'm {ADA}", "change of plan", "Cancel PK3W6D first")

    assert "Now, about the cancellation (PK3W6D)." in reply


def test_words_that_describe_one_request_are_not_kept_for_a_later_one():
    chat = AirlineVisit()
    chat.say(f"Cancel PK8M2B, my basic economy trip from Boston to Denver on April 16. I'm {ADA}")

    assert (chat.reasons[0], chat.rehearsal.state.held) == ("NO_GROUND_TO_CANCEL", {})


def test_an_option_within_a_request_leaves_the_request_standing():
    assert "$75.00 higher" in AirlineVisit().say(f"Can I move PK8M2B up to economy? I'm {ADA}")


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("I want compensation for my cancelled flight", ["compensation"]),
        ("I'd like to move my outgoing flight in PK4R7A to a nonstop the next day", ["change_flights"]),
        ("Book a one way flight from Boston to Denver in economy", ["book_flight"]),
    ],
)
def test_a_plain_request_starts_its_own_task_and_no_other(text, tasks):
    chat = AirlineVisit()
    chat.say(text)

    assert [request.task for request in chat.rehearsal.requests] == tasks


def test_an_option_is_shown_in_words_and_not_by_its_code():
    reply = AirlineVisit().say("round trip, basic economy")
    assert "round trip as the trip type" in reply
    assert "_" not in reply
