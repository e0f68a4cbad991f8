"""Rules that the assistant's own questions never let a customer break, and an outside agent can."""

import pytest

from tests.console.demo.airline.visits import ADA, BEN, AgentVisit

CARD = "credit_card_1000001"
THERE, BACK = ("HAT401", "2026-04-01"), ("HAT405", "2026-04-08")


def flights(*legs):
    return [{"flight_number": number, "date": day} for number, day in legs]


def change(*legs, reservation_id="PK4R7A", cabin="economy", payment_id=CARD):
    return {
        "reservation_id": reservation_id,
        "cabin": cabin,
        "flights": flights(*legs),
        "payment_id": payment_id,
    }


def booking(**changes):
    return {
        "user_id": ADA,
        "origin": "BOS",
        "destination": "DEN",
        "flight_type": "one_way",
        "cabin": "economy",
        "flights": flights(THERE),
        "passengers": [{"first_name": "Ada", "last_name": "Park", "dob": "1988-02-17"}],
        "payment_methods": [{"payment_id": CARD, "amount": 260}],
        "total_baggages": 3,
        "nonfree_baggages": 1,
        "insurance": "no",
    } | changes


@pytest.mark.parametrize(
    ("user", "tool", "arguments", "blocker"),
    [
        (ADA, "book_reservation", booking(), None),
        (ADA, "book_reservation", booking(nonfree_baggages=0), "ARGUMENT_MISMATCH"),
        (ADA, "book_reservation", booking(flight_type="round_trip"), "WRONG_ROUTE"),
        (
            ADA,
            "book_reservation",
            booking(payment_methods=[{"payment_id": "credit_card_2000001", "amount": 260}]),
            "PAYMENT_METHOD_NOT_ON_FILE",
        ),
        (ADA, "update_reservation_flights", change(("HAT402", "2026-04-01"), BACK), None),
        (ADA, "update_reservation_flights", change(THERE), "ROUTE_CHANGED"),
        (
            ADA,
            "update_reservation_flights",
            change(("HAT403", "2026-04-01"), ("HAT407", "2026-04-08")),
            "ROUTE_CHANGED",
        ),
        (ADA, "update_reservation_flights", change(("HAT401", "2026-04-09"), BACK), "FLIGHTS_OUT_OF_ORDER"),
        (
            ADA,
            "update_reservation_flights",
            change(THERE, reservation_id="PK8M2B", cabin="basic_economy"),
            "BASIC_ECONOMY_FLIGHTS",
        ),
        (
            BEN,
            "update_reservation_flights",
            change(THERE, BACK, reservation_id="BN6D3G"),
            "FLIGHT_ALREADY_FLOWN",
        ),
        (ADA, "send_certificate", {"user_id": ADA, "amount": 200}, None),
        (ADA, "send_certificate", {"user_id": ADA, "amount": 300}, "NO_SUCH_CLAIM"),
        (BEN, "cancel_reservation", {"reservation_id": "PK5T9C"}, "NOT_YOUR_RESERVATION"),
    ],
)
def test_the_same_gates_judge_an_agents_arguments(user, tool, arguments, blocker):
    chat = AgentVisit(user)

    blockers = chat.propose(tool, **arguments)

    assert (blockers[:1], len(chat.writes)) == (([blocker], 0) if blocker else ([], 1))


def test_an_insured_cancellation_with_no_stated_reason_goes_to_an_approver():
    chat = AgentVisit(ADA)

    chat.propose("cancel_reservation", reservation_id="PK4R7A")

    assert (chat.needed_approval, len(chat.writes)) == (True, 1)
