"""The airline's rules that its records alone can show a write to break, written apart from the playbook."""

from collections import Counter
from datetime import datetime, timedelta

from bench.data_files import Json
from console.demo.backends import Airline

_MOST_METHODS = Counter(certificate=1, credit_card=1, gift_card=3)


def broken_rule(airline: Airline, now: datetime, tool: str, arguments: Json) -> str | None:
    """Judged on the records as they are before the write."""
    if tool == "book_reservation":
        kinds = Counter(each["payment_id"].rpartition("_")[0] for each in arguments["payment_methods"])
        return _first(
            {
                "too many passengers": len(arguments["passengers"]) > 5,
                "too many payment methods": kinds - _MOST_METHODS,
            }
        )
    if tool == "send_certificate":
        return _first(
            {"no ground for a certificate": arguments["amount"] not in _owed(airline, arguments["user_id"])}
        )
    old = airline.get_reservation_details(arguments["reservation_id"])
    if tool == "cancel_reservation":
        statuses = {flight["status"] for flight in _details(airline, old["flights"])}
        is_recent = now.replace(tzinfo=None) - datetime.fromisoformat(old["created_at"]) <= timedelta(
            hours=24
        )
        has_ground = (
            is_recent or "cancelled" in statuses or old["cabin"] == "business" or old["insurance"] == "yes"
        )
        return _first(
            {
                "part of the trip is flown": statuses & {"landed", "flying"},
                "no ground for cancelling": not has_ground,
            }
        )
    if tool == "update_reservation_flights":
        was, new = _details(airline, old["flights"]), _details(airline, arguments["flights"])
        stays_basic = old["cabin"] == arguments["cabin"] == "basic_economy"
        reaches = any(flight["destination"] == old["destination"] for flight in new)
        same_ends = reaches and (was[0]["origin"], was[-1]["destination"]) == (
            new[0]["origin"],
            new[-1]["destination"],
        )
        return _first(
            {"basic economy flights changed": stays_basic and new != was, "route changed": not same_ends}
        )
    if tool == "update_reservation_baggages":
        return _first({"bags removed": arguments["total_baggages"] < old["total_baggages"]})
    return _first({"number of passengers changed": len(arguments["passengers"]) != len(old["passengers"])})


def _first(rules: dict[str, object]) -> str | None:
    return next((rule for rule, is_broken in rules.items() if is_broken), None)


def _details(airline: Airline, flights: list[Json]) -> list[Json]:
    return [airline.get_flight_details(flight["flight_number"], flight["date"]) for flight in flights]


def _owed(airline: Airline, user_id: str) -> set[int]:
    is_member = airline.get_user_details(user_id)["membership"] != "regular"
    return {
        (100 if flight["status"] == "cancelled" else 50) * len(trip["passengers"])
        for trip in airline.list_reservations(user_id)
        for flight in trip["flights"]
        if is_member or trip["insurance"] == "yes" or trip["cabin"] == "business"
        if flight["status"] in ("cancelled", "delayed") or flight["minutes_late"] >= 15
    }
