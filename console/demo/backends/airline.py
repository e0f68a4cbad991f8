"""The example airline. It checks seats and payments, and leaves every rule of policy to its caller."""

from collections.abc import Callable, Container, Iterator
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from itertools import count, product
from pathlib import Path
from string import ascii_uppercase
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from console.demo.backends.airline_data import AirlineData, Cabin, read_folder
from console.demo.backends.airline_sample import AIRPORTS, ZONE, sample_data
from console.demo.backends.backend import Backend, RefusalError, Text, find
from console.demo.backends.money import Money
from console.demo.backends.wire import Record

Clock = Callable[[], datetime]
Count = Annotated[int, Field(ge=0)]

BAG_PRICE = 50
INSURANCE_PRICE = 30
# The benchmarks' recorded conversations refer to new records by these.
FIRST_RESERVATION, FIRST_CERTIFICATE = "HATHAT", 3221322


class Segment(BaseModel, extra="forbid"):
    flight_number: Text
    date: Text


class Passenger(BaseModel, extra="forbid"):
    first_name: Text
    last_name: Text
    dob: Text


class Payment(BaseModel, extra="forbid"):
    payment_id: Text
    amount: Money


def _real_time() -> datetime:
    return datetime.now(UTC)


class Airline(Backend):
    def __init__(self, data: AirlineData, clock: Clock = _real_time) -> None:
        self.flights, self.reservations, self.users = data
        self._clock = clock
        super().__init__(
            reads=[
                self.get_user_details,
                self.get_reservation_details,
                self.list_reservations,
                self.list_all_airports,
                self.get_flight_details,
                self.search_direct_flight,
                self.search_onestop_flight,
            ],
            writes=[
                self.book_reservation,
                self.cancel_reservation,
                self.update_reservation_flights,
                self.update_reservation_baggages,
                self.update_reservation_passengers,
                self.send_certificate,
            ],
        )

    @classmethod
    def sample(cls, clock: Clock = _real_time, start: datetime | None = None) -> Self:
        """Its flights and bookings are dated around `start`, which is by default now."""
        return cls(sample_data(start or clock()), clock)

    @classmethod
    def from_folder(cls, path: str | Path, clock: Clock = _real_time) -> Self:
        """Load flights.json, reservations.json and users.json, or raise DataError. They are never written."""
        return cls(read_folder(Path(path)), clock)

    def get_user_details(self, user_id: Text) -> Record:
        return find(self.users, "user", user_id)

    def get_reservation_details(self, reservation_id: Text) -> Record:
        return find(self.reservations, "reservation", reservation_id)

    def list_reservations(self, user_id: Text) -> list[Record]:
        """The user's reservations, with the direction and status of each flight."""
        own = map(self.get_reservation_details, self.get_user_details(user_id)["reservations"])
        return [{"status": "booked", **each, "flights": self._with_status(each)} for each in own]

    def list_all_airports(self) -> Record:
        return AIRPORTS

    def get_flight_details(self, flight_number: Text, date: Text) -> Record:
        flight = find(self.flights, "flight", flight_number)
        departure = find(flight["dates"], f"flight {flight_number} on", date)
        details = (
            {name: value for name, value in flight.items() if name != "dates"} | departure | {"date": date}
        )
        return details | {
            "departs": f"{date}T{flight['scheduled_departure_time_est']}",
            "arrives": _arrival(details).isoformat(),
        }

    def search_direct_flight(self, origin: Text, destination: Text, date: Text) -> list[Record]:
        return [flight for flight in self._bookable(origin, date) if flight["destination"] == destination]

    def search_onestop_flight(self, origin: Text, destination: Text, date: Text) -> list[list[Record]]:
        return [
            [first, second]
            for first in self._bookable(origin, date)
            for second in self.search_direct_flight(
                first["destination"], destination, _arrival(first).date().isoformat()
            )
            if second["scheduled_departure_time_est"] >= _arrival(first).time().isoformat()
        ]

    def book_reservation(
        self,
        user_id: Text,
        origin: Text,
        destination: Text,
        flight_type: Literal["one_way", "round_trip"],
        cabin: Cabin,
        flights: list[Segment],
        passengers: list[Passenger],
        payment_methods: list[Payment],
        total_baggages: Count,
        nonfree_baggages: Count,
        insurance: Literal["yes", "no"],
    ) -> Record:
        user = self.get_user_details(user_id)
        segments = [self._priced(segment, cabin, len(passengers)) for segment in flights]
        each = _fare(segments) + (INSURANCE_PRICE if insurance == "yes" else 0)
        total = each * len(passengers) + BAG_PRICE * nonfree_baggages
        if len({payment.payment_id for payment in payment_methods}) < len(payment_methods):
            raise RefusalError("A payment method is listed twice.")
        for payment in payment_methods:
            _check_balance(user, payment.payment_id, payment.amount)
        if (paid := sum(payment.amount for payment in payment_methods)) != total:
            raise RefusalError(f"The payments come to {paid}, and the price is {total}.")
        reservation: Record = {
            "reservation_id": _unused(_reservation_ids(), self.reservations),
            "user_id": user_id,
            "origin": origin,
            "destination": destination,
            "flight_type": flight_type,
            "cabin": cabin,
            "flights": segments,
            "passengers": [passenger.model_dump() for passenger in passengers],
            "payment_history": [],
            "created_at": f"{self._clock().astimezone(ZONE):%Y-%m-%dT%H:%M:%S}",
            "total_baggages": total_baggages,
            "nonfree_baggages": nonfree_baggages,
            "insurance": insurance,
        }
        for payment in payment_methods:
            _charge(user, reservation, payment.payment_id, payment.amount)
        self.reservations[reservation["reservation_id"]] = reservation
        user["reservations"].append(reservation["reservation_id"])
        return reservation

    def cancel_reservation(self, reservation_id: Text) -> Record:
        """Refunds take days, so no balance changes yet."""
        reservation = self._active(reservation_id)
        history = reservation["payment_history"]
        history += [{"payment_id": each["payment_id"], "amount": -each["amount"]} for each in history]
        reservation["status"] = "cancelled"
        return reservation

    def update_reservation_flights(
        self, reservation_id: Text, cabin: Cabin, flights: list[Segment], payment_id: Text
    ) -> Record:
        """A flight that is kept in the same cabin keeps its price."""
        reservation = self._active(reservation_id)
        seats, old = len(reservation["passengers"]), reservation["flights"]
        kept = {(each["flight_number"], each["date"]): each for each in old if cabin == reservation["cabin"]}
        new = [kept.get((s.flight_number, s.date)) or self._priced(s, cabin, seats) for s in flights]
        self._settle(reservation, payment_id, (_fare(new) - _fare(old)) * seats)
        reservation.update(cabin=cabin, flights=new)
        return reservation

    def update_reservation_baggages(
        self, reservation_id: Text, total_baggages: Count, nonfree_baggages: Count, payment_id: Text
    ) -> Record:
        reservation = self._active(reservation_id)
        added = max(0, nonfree_baggages - reservation["nonfree_baggages"])
        self._settle(reservation, payment_id, Decimal(BAG_PRICE * added))
        reservation.update(total_baggages=total_baggages, nonfree_baggages=nonfree_baggages)
        return reservation

    def update_reservation_passengers(self, reservation_id: Text, passengers: list[Passenger]) -> Record:
        reservation = self._active(reservation_id)
        reservation["passengers"] = [passenger.model_dump() for passenger in passengers]
        return reservation

    def send_certificate(self, user_id: Text, amount: Money) -> Record:
        methods = self.get_user_details(user_id)["payment_methods"]
        key = _unused((f"certificate_{number}" for number in count(FIRST_CERTIFICATE)), methods)
        methods[key] = {"source": "certificate", "amount": amount, "id": key}
        return {"certificate_id": key, "user_id": user_id, "amount": amount}

    def _active(self, reservation_id: str) -> Record:
        reservation = self.get_reservation_details(reservation_id)
        if reservation.get("status") == "cancelled":
            raise RefusalError(f"Reservation {reservation_id} is cancelled.")
        return reservation

    def _bookable(self, origin: str, day: str) -> list[Record]:
        return [
            self.get_flight_details(number, day)
            for number, flight in self.flights.items()
            if flight["origin"] == origin and flight["dates"].get(day, {}).get("status") == "available"
        ]

    def _priced(self, segment: Segment, cabin: Cabin, seats: int) -> Record:
        flight = self.get_flight_details(segment.flight_number, segment.date)
        if flight["status"] != "available" or flight["available_seats"][cabin] < seats:
            raise RefusalError(f"Flight {segment.flight_number} on {segment.date} has too few seats on sale.")
        route = {name: flight[name] for name in ("origin", "destination")}
        return route | segment.model_dump() | {"price": flight["prices"][cabin]}

    def _settle(self, reservation: Record, payment_id: str, amount: Decimal) -> None:
        user = self.get_user_details(reservation["user_id"])
        _check_balance(user, payment_id, amount)
        if user["payment_methods"][payment_id]["source"] == "certificate":
            raise RefusalError("A certificate can only pay for a new reservation.")
        if amount:
            _charge(user, reservation, payment_id, amount)

    def _with_status(self, reservation: Record) -> list[Record]:
        segments, direction = [], "outbound"
        for segment in reservation["flights"]:
            flight = self.get_flight_details(segment["flight_number"], segment["date"])
            status = {"status": flight["status"], "minutes_late": _minutes_late(flight)}
            segments.append(segment | status | {"direction": direction})
            if (
                reservation["flight_type"] == "round_trip"
                and flight["destination"] == reservation["destination"]
            ):
                direction = "return"
        return segments


def _reservation_ids() -> Iterator[str]:
    ids = ("HAT" + "".join(letters) for letters in product(ascii_uppercase, repeat=3))
    return (each for each in ids if each >= FIRST_RESERVATION)


def _unused(ids: Iterator[str], taken: Container[str]) -> str:
    return next(each for each in ids if each not in taken)


def _fare(segments: list[Record]) -> Decimal:
    return sum((segment["price"] for segment in segments), Decimal())


def _arrival(flight: Record) -> datetime:
    clock, _, days = flight["scheduled_arrival_time_est"].partition("+")
    day = date.fromisoformat(flight["date"]) + timedelta(days=int(days or 0))
    return datetime.fromisoformat(f"{day}T{clock}")


def _minutes_late(flight: Record) -> int:
    arrived = flight.get("actual_arrival_time_est") or flight.get("estimated_arrival_time_est")
    return (
        max(0, (datetime.fromisoformat(arrived) - _arrival(flight)) // timedelta(minutes=1)) if arrived else 0
    )


def _check_balance(user: Record, payment_id: str, amount: Decimal) -> None:
    method = find(user["payment_methods"], "payment method", payment_id)
    if method.get("amount", amount) < amount:
        raise RefusalError(f"{payment_id} holds less than {amount}.")


def _charge(user: Record, reservation: Record, payment_id: str, amount: Decimal) -> None:
    """A certificate is used up, whatever is left on it."""
    method = user["payment_methods"][payment_id]
    if method["source"] == "certificate":
        del user["payment_methods"][payment_id]
    elif method["source"] == "gift_card":
        method["amount"] -= amount
    reservation["payment_history"].append({"payment_id": payment_id, "amount": amount})
