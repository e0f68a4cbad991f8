import json
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from console.demo.backends import Airline, DataError, RefusalError
from console.demo.backends.airline_sample import sample_data

NOW = datetime(2031, 3, 5, 20, tzinfo=UTC)
BOOKING = {
    "user_id": "ada_park_1001",
    "origin": "BOS",
    "destination": "DEN",
    "flight_type": "one_way",
    "cabin": "economy",
    "flights": [{"flight_number": "HAT401", "date": "2031-03-20"}],
    "passengers": [{"first_name": "Ada", "last_name": "Park", "dob": "1988-02-17"}],
    "total_baggages": 3,
    "nonfree_baggages": 1,
    "insurance": "yes",
}


@pytest.fixture
def airline():
    return Airline.sample(lambda: NOW)


def paying(**amounts):
    return BOOKING | {
        "payment_methods": [{"payment_id": key, "amount": each} for key, each in amounts.items()]
    }


def test_a_booking_takes_the_clocks_local_time_and_uses_up_a_certificate(airline):
    booked = airline.call("book_reservation", paying(certificate_1000004=240, gift_card_1000002=50))

    methods = airline.users["ada_park_1001"]["payment_methods"]
    assert booked["created_at"] == "2031-03-05T15:00:00"
    assert "certificate_1000004" not in methods
    assert methods["gift_card_1000002"]["amount"] == 10


@pytest.mark.parametrize(
    "amounts", [{"credit_card_1000001": 289}, {"gift_card_1000002": 290}, {"credit_card_2000001": 290}]
)
def test_a_booking_that_is_not_paid_for_changes_nothing(airline, amounts):
    before = deepcopy((airline.users, airline.reservations))

    with pytest.raises(RefusalError):
        airline.call("book_reservation", paying(**amounts))

    assert (airline.users, airline.reservations) == before


def test_a_kept_flight_keeps_its_price(airline):
    airline.flights["HAT405"]["dates"]["2031-04-11"]["prices"]["economy"] = 999
    flights = [
        {"flight_number": "HAT402", "date": "2031-04-04"},
        {"flight_number": "HAT405", "date": "2031-04-11"},
    ]
    change = {"reservation_id": "PK4R7A", "cabin": "economy", "payment_id": "credit_card_1000001"}

    changed = airline.call("update_reservation_flights", change | {"flights": flights})

    assert changed["payment_history"][-1]["amount"] == -60


def test_it_enforces_no_policy(airline):
    assert airline.call("cancel_reservation", {"reservation_id": "BN6D3G"})["status"] == "cancelled"
    assert airline.call("book_reservation", paying(certificate_1000003=100, certificate_1000004=190))


def test_a_connection_leaves_after_the_first_flight_lands(airline):
    def connections(origin, destination):
        found = airline.search_onestop_flight(origin, destination, "2031-03-20")
        return [[flight["flight_number"] for flight in pair] for pair in found]

    assert connections("BOS", "DEN") == [["HAT403", "HAT404"]]
    assert connections("SEA", "ORD") == []


def test_it_loads_a_folder_and_names_a_bad_record(tmp_path):
    data = sample_data(NOW)

    def save():
        for name, records in data._asdict().items():
            (tmp_path / f"{name}.json").write_text(json.dumps(records))

    save()
    assert len(Airline.from_folder(tmp_path).list_reservations("ben_okafor_1002")) == 4
    data.reservations["PK4R7A"]["cabin"] = "first"
    save()
    with pytest.raises(DataError, match="PK4R7A: cabin"):
        Airline.from_folder(tmp_path)
