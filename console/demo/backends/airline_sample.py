"""The example airline's own timetable, customers and bookings, dated around a given moment."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from console.demo.backends.airline_data import AirlineData
from console.demo.backends.wire import Record

ZONE = ZoneInfo("America/New_York")
AIRPORTS = {
    "ATL": "Atlanta",
    "BOS": "Boston",
    "CLT": "Charlotte",
    "DEN": "Denver",
    "DFW": "Dallas",
    "DTW": "Detroit",
    "EWR": "Newark",
    "IAH": "Houston",
    "JFK": "New York",
    "LAS": "Las Vegas",
    "LAX": "Los Angeles",
    "LGA": "LaGuardia",
    "MCO": "Orlando",
    "MIA": "Miami",
    "MSP": "Minneapolis",
    "ORD": "Chicago",
    "PHL": "Philadelphia",
    "PHX": "Phoenix",
    "SEA": "Seattle",
    "SFO": "San Francisco",
}
_DAYS = range(-10, 181)
# Number: origin, destination, departure, arrival, and the economy fare.
_TIMETABLE = {
    "HAT401": ("BOS", "DEN", "08:00:00", "12:30:00", 210),
    "HAT402": ("BOS", "DEN", "17:00:00", "21:30:00", 180),
    "HAT403": ("BOS", "ORD", "07:00:00", "09:30:00", 70),
    "HAT404": ("ORD", "DEN", "11:00:00", "13:30:00", 80),
    "HAT405": ("DEN", "BOS", "14:00:00", "18:00:00", 200),
    "HAT406": ("DEN", "ORD", "09:00:00", "11:30:00", 90),
    "HAT407": ("ORD", "BOS", "13:00:00", "15:00:00", 70),
    "HAT408": ("DEN", "SEA", "22:30:00", "01:00:00+1", 120),
    "HAT409": ("SEA", "DEN", "10:00:00", "12:30:00", 110),
}
_DISRUPTED = {("HAT408", -4): "cancelled", ("HAT409", 0): "delayed"}
_ADA = {"first_name": "Ada", "last_name": "Park", "dob": "1988-02-17"}
_JUN = {"first_name": "Jun", "last_name": "Park", "dob": "2012-10-09"}
_BEN = {"first_name": "Ben", "last_name": "Okafor", "dob": "1975-07-30"}


def sample_data(start: datetime) -> AirlineData:
    now = start.astimezone(ZONE).replace(tzinfo=None, microsecond=0)
    data = AirlineData({number: _flight(number, now.date()) for number in _TIMETABLE}, {}, _users())

    def book(key: str, people: list[Record], cabin: str, *legs: tuple[str, int], **rest: object) -> None:
        user_id = "ada_park_1001" if _ADA in people else "ben_okafor_1002"
        flights = [_segment(number, now.date() + timedelta(days=days), cabin) for number, days in legs]
        is_round_trip = flights[0]["origin"] == flights[-1]["destination"]
        each = sum(flight["price"] for flight in flights) + (30 if rest.get("insurance") else 0)
        card = next(iter(data.users[user_id]["payment_methods"]))
        data.users[user_id]["reservations"].append(key)
        data.reservations[key] = {
            "reservation_id": key,
            "user_id": user_id,
            "origin": flights[0]["origin"],
            "destination": flights[0 if is_round_trip else -1]["destination"],
            "flight_type": "round_trip" if is_round_trip else "one_way",
            "cabin": cabin,
            "flights": flights,
            "passengers": [dict(person) for person in people],
            "payment_history": [{"payment_id": card, "amount": each * len(people)}],
            "created_at": (now - timedelta(days=12)).isoformat(),
            "total_baggages": 0,
            "nonfree_baggages": 0,
            "insurance": "no",
            **rest,
        }

    book("PK4R7A", [_ADA, _JUN], "economy", ("HAT401", 30), ("HAT405", 37), insurance="yes", total_baggages=1)
    book("PK8M2B", [_ADA], "basic_economy", ("HAT403", 45), ("HAT404", 45))
    book("PK5T9C", [_ADA], "business", ("HAT409", 60))
    book("PK3W6D", [_ADA, _JUN], "economy", ("HAT408", -4))
    book("PK7H1E", [_ADA], "economy", ("HAT409", 0))
    book("BN2K5F", [_BEN], "basic_economy", ("HAT402", 21), created_at=(now - timedelta(hours=2)).isoformat())
    book("BN6D3G", [_BEN], "economy", ("HAT401", -2), ("HAT405", 14))
    book("BN9S4H", [_BEN], "economy", ("HAT408", -4))
    book("BNQXZJ", [_BEN], "economy", ("HAT406", 40))
    return data


def _users() -> dict[str, Record]:
    def user(person: Record, membership: str, saved: list[Record], *methods: Record) -> Record:
        name = {field: person[field] for field in ("first_name", "last_name")}
        return {
            "name": name,
            "email": f"{'.'.join(name.values()).lower()}@example.com",
            "dob": person["dob"],
            "payment_methods": {method["id"]: method for method in methods},
            "saved_passengers": saved,
            "membership": membership,
            "reservations": [],
        }

    return {
        "ada_park_1001": user(
            _ADA,
            "silver",
            [_JUN],
            {"source": "credit_card", "brand": "visa", "last_four": "4242", "id": "credit_card_1000001"},
            {"source": "gift_card", "amount": 60, "id": "gift_card_1000002"},
            {"source": "certificate", "amount": 100, "id": "certificate_1000003"},
            {"source": "certificate", "amount": 250, "id": "certificate_1000004"},
        ),
        "ben_okafor_1002": user(
            _BEN,
            "regular",
            [],
            {
                "source": "credit_card",
                "brand": "mastercard",
                "last_four": "5100",
                "id": "credit_card_2000001",
            },
        ),
    }


def _prices(number: str) -> dict[str, int]:
    fare = _TIMETABLE[number][4]
    return {"basic_economy": fare // 2, "economy": fare, "business": fare * 3}


def _flight(number: str, today: date) -> Record:
    origin, destination, departs, arrives, _ = _TIMETABLE[number]
    dates: dict[str, Record] = {}
    for days in _DAYS:
        status = _DISRUPTED.get((number, days), "landed" if days < 0 else "available" if days else "on time")
        seats = {"basic_economy": 12, "economy": 9, "business": 2}
        on_sale = {"available_seats": seats, "prices": _prices(number)} if status == "available" else {}
        dates[(today + timedelta(days=days)).isoformat()] = {"status": status, **on_sale}
    return {
        "flight_number": number,
        "origin": origin,
        "destination": destination,
        "scheduled_departure_time_est": departs,
        "scheduled_arrival_time_est": arrives,
        "dates": dates,
    }


def _segment(number: str, day: date, cabin: str) -> Record:
    origin, destination, *_ = _TIMETABLE[number]
    route = {"origin": origin, "destination": destination}
    return route | {"flight_number": number, "date": day.isoformat(), "price": _prices(number)[cabin]}
