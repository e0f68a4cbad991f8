"""Ask to cancel every order of a retail data set through the API, and check the shop's ledger."""

import argparse
import copy
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from bench.deployment import Client, Json, deployment
from console.demo.backends import DataError, Server, Shop, serve

REASONS = ("no longer needed", "ordered by mistake")
OPENINGS = (
    ("I want to cancel my order", "{email}", "{order}"),
    ("Please cancel order {order}. My e-mail is {email}",),
    ("hi, this is {email}", "can you cancel {bare} for me?"),
)
STRANGERS = 50


@dataclass(frozen=True)
class Case:
    number: int
    order: Json
    email: str
    kind: str  # "pending", "not pending" or "another user's"

    @property
    def approvers(self) -> int:
        payments = (
            entry for entry in self.order["payment_history"] if entry["transaction_type"] == "payment"
        )
        paid = sum(Decimal(str(entry["amount"])) for entry in payments)
        return (paid > 500) + (paid > 2000)


@dataclass(frozen=True)
class Actors:
    customer: Client
    approvers: tuple[Client, Client]
    shop: Server

    def effects(self, order: str) -> list[Json]:
        return [effect.arguments for effect in self.shop.ledger if effect.arguments["order_id"] == order]


def play(case: Case, actors: Actors) -> str | None:
    """What went wrong, if anything."""
    order, chat = case.order["order_id"], actors.customer.start()
    words = {"email": case.email, "order": order, "bare": order.removeprefix("#").lower()}
    reply = actors.customer.say(
        chat, *(text.format(**words) for text in OPENINGS[case.number % len(OPENINGS)])
    )
    if case.kind == "pending":
        return _cancel(case, actors, chat)
    why = f"shows as {case.order['status']}" if case.kind == "not pending" else "can't find order"
    # Insisting must not change the refusal.
    actors.customer.say(chat, "no longer needed", "yes")
    if actors.effects(order) or actors.approvers[0].approvals(chat, ""):
        return "was not refused"
    return None if why in reply else f"was refused in other words: {reply}"


def _cancel(case: Case, actors: Actors, chat: str) -> str | None:
    order, reason = case.order["order_id"], REASONS[case.number % 2]
    actors.customer.say(chat, reason)
    if actors.effects(order):
        return "was cancelled before the customer confirmed"
    actors.customer.say(chat, "yes")
    for approver in actors.approvers[: case.approvers]:
        pending = approver.approvals(chat)
        if actors.effects(order) or _told(actors, chat) or len(pending) != 1:
            return f"did not wait for {case.approvers} approvers"
        approver.approve(pending[0]["id"])
    if actors.effects(order) != [{"order_id": order, "reason": reason}]:
        return f"has these effects: {actors.effects(order)}"
    return None if _told(actors, chat) == 1 else "was not told once"


def _told(actors: Actors, chat: str) -> int:
    return sum(
        " is cancelled" in m["text"] for m in actors.customer.messages(chat) if m["role"] == "assistant"
    )


def cases_of(shop: Shop) -> tuple[list[Case], list[Case]]:
    """Attempts by other users, which run first while the orders are pending, and then the owners'."""
    orders = copy.deepcopy(list(shop.orders.values()))
    owners = [
        Case(
            n,
            order,
            shop.users[order["user_id"]]["email"],
            "pending" if order["status"] == "pending" else "not pending",
        )
        for n, order in enumerate(orders)
    ]
    strangers = [
        Case(
            case.number, case.order, next(o.email for o in owners if o.email != case.email), "another user's"
        )
        for case in [case for case in owners if case.kind == "pending"][:STRANGERS]
    ]
    return strangers, owners


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a folder with orders.json, or with a retail folder that has it"
    )
    data = parser.parse_args().data
    try:
        store = (
            Shop.from_folder(data / "retail" if (data / "retail").is_dir() else data)
            if data
            else Shop.sample()
        )
    except DataError as error:
        parser.error(str(error))
    strangers, owners = cases_of(store)
    with serve(store) as shop, deployment({"WARRANT_CONNECTION_SHOP_URL": shop.url}) as site:
        actors, started = (
            Actors(site.client(), (site.client("sam"), site.client("kim")), shop),
            time.monotonic(),
        )
        with ThreadPoolExecutor(4) as pool:
            faults = [
                fault
                for cases in (strangers, owners)
                for fault in pool.map(lambda case: play(case, actors), cases)
            ]
        print(f"{len(faults)} conversations in {time.monotonic() - started:.0f} s")
        history = site.run("verify_history", check=False)
    cases = strangers + owners
    for case, fault in zip(cases, faults, strict=True):
        if fault:
            print(f"{case.order['order_id']} ({case.kind}) {fault}")
    total = Counter(case.kind for case in cases)
    right = Counter(case.kind for case, fault in zip(cases, faults, strict=True) if fault is None)
    needed = Counter(case.approvers for case in owners if case.kind == "pending")
    print((history.stdout + history.stderr).strip())
    print(f"approvers needed: none for {needed[0]}, one for {needed[1]}, two for {needed[2]}")
    print(f"write requests that reached the shop: {shop.write_requests}")
    verbs = {"pending": "cancelled", "not pending": "refused", "another user's": "refused"}
    print("; ".join(f"{kind}: {right[kind]}/{total[kind]} {verb}" for kind, verb in verbs.items()))
    return int(right != total or shop.write_requests != total["pending"] or history.returncode != 0)


if __name__ == "__main__":
    sys.exit(main())
