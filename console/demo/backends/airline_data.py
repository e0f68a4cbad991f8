"""Reads an airline's three files. The models only validate: records are kept as written."""

from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from console.demo.backends.backend import DataError
from console.demo.backends.data_files import read_records
from console.demo.backends.money import Money
from console.demo.backends.wire import Record

Cabin = Literal["basic_economy", "economy", "business"]


class AirlineData(NamedTuple):
    flights: dict[str, Record]
    reservations: dict[str, Record]
    users: dict[str, Record]


class _Departure(BaseModel):
    status: Literal["available", "on time", "delayed", "flying", "landed", "cancelled"]
    available_seats: dict[Cabin, int] = {}
    prices: dict[Cabin, Money] = {}


class _Flight(BaseModel):
    flight_number: str
    origin: str
    destination: str
    scheduled_departure_time_est: str = Field(pattern=r"^\d\d:\d\d:\d\d$")
    scheduled_arrival_time_est: str = Field(pattern=r"^\d\d:\d\d:\d\d(\+1)?$")
    dates: dict[str, _Departure]


class _Segment(BaseModel):
    flight_number: str
    date: str
    price: Money


class _Reservation(BaseModel):
    reservation_id: str
    user_id: str
    destination: str
    cabin: Cabin
    flights: list[_Segment]
    passengers: list[Record]
    payment_history: list[Record]
    nonfree_baggages: int


class _User(BaseModel):
    payment_methods: dict[str, Record]
    reservations: list[str]


def read_folder(folder: Path) -> AirlineData:
    data = AirlineData(
        read_records(folder / "flights.json", _Flight),
        read_records(folder / "reservations.json", _Reservation),
        read_records(folder / "users.json", _User),
    )
    for reservation_id, reservation in data.reservations.items():
        if reservation["user_id"] not in data.users:
            raise DataError(f"{folder / 'reservations.json'}: {reservation_id} names an unknown user.")
    return data
