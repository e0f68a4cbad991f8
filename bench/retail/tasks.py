"""A task's customer and listed writes, and what replaying those writes leaves in the shop."""

import copy
import json
import random
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from bench.data_files import Json, folder_in
from console.demo.backends import DataError, RefusalError, Shop

DRAWN = 20  # tasks, when there is no data
TRANSFER = "transfer_to_human_agents"
WRITES = (
    "cancel_pending_order",
    "modify_pending_order_address",
    "modify_pending_order_payment",
    "modify_pending_order_items",
    "return_delivered_order_items",
    "exchange_delivered_order_items",
    "modify_user_address",
)


@dataclass(frozen=True)
class Action:
    name: str
    arguments: Json


@dataclass(frozen=True)
class Task:
    id: str
    user_id: str
    writes: tuple[Action, ...]
    transfers: bool = False


def load(data: Path | None, drawn: int | None = None, seed: int = 0) -> tuple[Shop, list[Task]]:
    """A data set's shop, or else the sample. The tasks are random if there is no data, or `drawn` is set."""
    folder = data and folder_in(data, "retail")
    shop = Shop.from_folder(folder) if folder else Shop.sample()
    if folder and not drawn:
        return shop, read_tasks(folder / "tasks.json", shop)
    return shop, drawn_tasks(shop, drawn or DRAWN, seed)


def read_tasks(path: Path, shop: Shop) -> list[Task]:
    try:
        return [_task(row, shop) for row in json.loads(path.read_text("utf-8-sig"))]
    except OSError as error:
        raise DataError(f"Cannot read {path}: {error.strerror}.") from None
    except (KeyError, TypeError, ValueError) as error:
        raise DataError(
            f"{path} is not a list of tasks with evaluation_criteria.actions: {error!r}."
        ) from None


def _task(row: Json, shop: Shop) -> Task:
    actions = [
        Action(each["name"], each["arguments"]) for each in row["evaluation_criteria"]["actions"] or ()
    ]
    writes = tuple(action for action in actions if action.name in WRITES)
    user_id = next(_customers([*writes, *actions], json.dumps(row.get("user_scenario")), shop), None)
    if user_id is None:
        raise ValueError(f"nothing in task {row['id']} names a user")
    return Task(str(row["id"]), user_id, writes, any(action.name == TRANSFER for action in actions))


def _customers(actions: list[Action], scenario: str, shop: Shop) -> Iterator[str]:
    """Whose records the actions touch. A task that lists none names its customer only in its scenario."""
    for action in actions:
        if action.arguments.get("user_id") in shop.users:
            yield action.arguments["user_id"]
        if order := shop.orders.get(action.arguments.get("order_id", "")):
            yield order["user_id"]
    told = f"{scenario} {[action.arguments for action in actions]}".casefold()
    words = set(re.findall(r"[a-z0-9]+", told))
    yield from (key for key, user in shop.users.items() if key in told or user["email"].casefold() in told)
    named = [
        key for key, user in shop.users.items() if {n.casefold() for n in user["name"].values()} <= words
    ]
    yield from sorted(named, key=lambda key: shop.users[key]["address"]["zip"] not in words)


def account(shop: Shop, user_id: str) -> Shop:
    """A copy of one customer's records, as a shop of its own."""
    orders = {key: order for key, order in shop.orders.items() if order["user_id"] == user_id}
    return Shop(copy.deepcopy(orders), {user_id: copy.deepcopy(shop.users[user_id])}, shop.products)


def replay(task: Task, shop: Shop) -> tuple[Shop, int]:
    """The customer's records after the listed writes, and how many of those the shop refused."""
    own, refused = account(shop, task.user_id), 0
    for action in task.writes:
        try:
            getattr(own, action.name)(**action.arguments)
        except RefusalError:
            refused += 1
    return own, refused


def drawn_tasks(shop: Shop, count: int, seed: int) -> list[Task]:
    """Tasks of every kind of write in any order. Most are possible, and the rest break some rule."""
    rng = random.Random(seed)
    users = [user for user in shop.users.values() if user["orders"]]
    tasks = []
    for number in range(count):
        user = rng.choice(users)
        writes = tuple(_drawn(shop, user, rng) for _ in range(rng.randint(1, 4)))
        tasks.append(Task(f"drawn-{number}", user["user_id"], writes))
    return tasks


def _drawn(shop: Shop, user: Json, rng: random.Random) -> Action:
    orders = [shop.orders[key] for key in user["orders"]]
    order = rng.choice([each for each in orders if each["status"] in ("pending", "delivered")] or orders)
    fitting = [name for name in WRITES if order["status"] in name or name == "modify_user_address"]
    name = rng.choice(fitting if rng.random() < 0.9 else WRITES)
    items = rng.sample(order["items"], rng.randint(1, len(order["items"])))
    neighbours = [user, *orders, rng.choice(list(shop.users.values()))]
    arguments: Json = {"user_id": user["user_id"]} if "user" in name else {"order_id": order["order_id"]}
    if name.endswith("address"):
        return Action(name, arguments | rng.choice(neighbours)["address"])
    if name.startswith("cancel"):
        return Action(name, arguments | {"reason": rng.choice(("no longer needed", "ordered by mistake"))})
    arguments["payment_method_id"] = rng.choice(list(user["payment_methods"]))
    if name.endswith("items"):
        arguments["item_ids"] = [item["item_id"] for item in items]
    if name.endswith("items") and not name.startswith("return"):
        arguments["new_item_ids"] = [_variant(shop, item, rng) for item in items]
    return Action(name, arguments)


def _variant(shop: Shop, item: Json, rng: random.Random) -> str:
    variants = shop.products[item["product_id"]]["variants"]
    possible = [key for key, each in variants.items() if each["available"] and key != item["item_id"]]
    return str(rng.choice(possible if possible and rng.random() < 0.95 else list(variants)))
