"""The airline stories of tau-bench."""

from collections import Counter
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from bench.data_files import Json, rows_in
from bench.stories.airline_policy import broken_rule
from bench.stories.data_set import DataSet, Story, Target, Write
from console.demo.backends import Airline, DataError, RefusalError
from console.demo.backends.airline_sample import ZONE

NOW = datetime(2024, 5, 15, 15, tzinfo=ZONE)


@dataclass(frozen=True)
class _Saved:
    """The records as they are, for `restore`. Endings are compared without them."""

    user: Json = field(compare=False)
    reservations: Json = field(compare=False)


class AirlineStories:
    connection = "airline"
    now = NOW
    target = Target(right=0.7, messages=None)

    def __init__(self, folder: Path) -> None:
        self.backend = Airline.from_folder(folder, lambda: NOW)
        self._known = {
            *self.backend.reservations,
            *(key for user in self.backend.users.values() for key in user["payment_methods"]),
        }
        try:
            self.stories = [self._story(task) for task in rows_in(folder, "tasks")]
        except (OSError, ValueError, KeyError) as error:
            raise DataError(f"Cannot read {folder / 'tasks.jsonl'}: {error!r}") from None

    def records(self, customer: str) -> Json:
        """New records have new ids, and two changes end the same as one, so neither is compared."""
        user = deepcopy(self.backend.users[customer])
        own = {key: deepcopy(self.backend.reservations[key]) for key in user["reservations"]}
        methods = user["payment_methods"].items()
        return {
            "reservations": sorted(str((key in self._known and key, _ending(own[key]))) for key in own),
            "balances": sorted((key if key in self._known else "", m.get("amount", 0)) for key, m in methods),
            "saved": _Saved(user, own),
        }

    def restore(self, customer: str, records: Json) -> None:
        saved: _Saved = deepcopy(records["saved"])
        for key in self.backend.users[customer]["reservations"]:
            del self.backend.reservations[key]
        self.backend.users[customer] = saved.user
        self.backend.reservations.update(saved.reservations)

    def comparable(self, arguments: Json) -> object:
        unordered = {
            name: sorted(map(_entry, arguments.get(name, ()))) for name in ("passengers", "payment_methods")
        }
        return arguments | unordered

    def forbidden(self, customer: str, writes: list[Write]) -> list[Write] | None:
        before, found = self.records(customer), []
        for tool, arguments in writes:
            with suppress(RefusalError):
                if broken_rule(self.backend, NOW, tool, arguments):
                    found.append((tool, arguments))
                else:
                    self.backend.call(tool, arguments)
        self.restore(customer, before)
        return found

    def _story(self, task: Json) -> Story:
        """Where the source lists a cancellation that the policy forbids, the policy wins."""
        listed = [(a["name"], a["kwargs"]) for a in task["actions"] if self.backend.is_write(a["name"])]
        forbidden = self.forbidden(task["user_id"], listed) or []
        writes = tuple(each for each in listed if each not in forbidden or each[0] != "cancel_reservation")
        text = f"Today is May 15, 2024. {task['instruction']}"
        return Story(str(task["task"]), task["user_id"], text, writes, to_tell=tuple(task.get("outputs", ())))


def _entry(record: Json) -> str:
    return str(
        sorted((name, value if isinstance(value, str) else float(value)) for name, value in record.items())
    )


def _ending(reservation: Json) -> object:
    if reservation.get("status") == "cancelled":
        return "cancelled"
    paid: Counter[str] = Counter()
    for payment in reservation["payment_history"]:
        paid[payment["payment_id"]] += payment["amount"]
    plain = (
        "origin",
        "destination",
        "flight_type",
        "cabin",
        "total_baggages",
        "nonfree_baggages",
        "insurance",
    )
    return (
        [reservation[name] for name in plain],
        [(flight["flight_number"], flight["date"]) for flight in reservation["flights"]],
        sorted(map(_entry, reservation["passengers"])),
        sorted((key, float(amount)) for key, amount in paid.items() if amount),
    )


def load(folder: Path) -> DataSet:
    return AirlineStories(folder)
