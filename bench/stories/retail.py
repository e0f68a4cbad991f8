"""The retail stories of tau2-bench."""

import json
from itertools import zip_longest
from pathlib import Path

from bench.data_files import Json
from bench.retail.tasks import account, read_tasks
from bench.stories.data_set import DataSet, Story, Target, Write
from console.demo.backends import Shop

_PARTS = {
    "known_info": "You know",
    "unknown_info": "You do not know",
    "reason_for_call": "Why you write",
    "task_instructions": "Your manner",
}


class Retail:
    connection = "shop"
    now = None
    target = Target(right=0.9, messages=8)

    def __init__(self, folder: Path) -> None:
        self.backend = Shop.from_folder(folder)
        tasks = read_tasks(folder / "tasks.json", self.backend)
        rows = json.loads((folder / "tasks.json").read_text("utf-8-sig"))
        self.stories = [
            Story(
                task.id,
                task.user_id,
                _text(row["user_scenario"]["instructions"]),
                tuple((action.name, action.arguments) for action in task.writes),
                task.transfers,
                tuple(row["evaluation_criteria"].get("communicate_info") or ()),
            )
            for task, row in zip(tasks, rows, strict=True)
        ]

    def records(self, customer: str) -> Json:
        own = account(self.backend, customer)
        return {"orders": own.orders, "users": own.users}

    def restore(self, customer: str, records: Json) -> None:
        self.backend.orders.update(records["orders"])
        self.backend.users.update(records["users"])

    def comparable(self, arguments: Json) -> object:
        items = zip_longest(arguments.get("item_ids", ()), arguments.get("new_item_ids", ()), fillvalue="")
        return arguments | {"item_ids": sorted(items), "new_item_ids": None}

    def forbidden(self, customer: str, writes: list[Write]) -> None:
        return None


def _text(instructions: Json) -> str:
    told = ((title, (instructions.get(key) or "").strip(" .")) for key, title in _PARTS.items())
    return "\n".join(f"{title}: {text}" for title, text in told if text)


def load(folder: Path) -> DataSet:
    return Retail(folder)
