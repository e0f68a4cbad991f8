"""Plays each retail task through the API, and compares the shop with a replay of its listed actions."""

import argparse
import copy
import sys
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from bench.deployment import Client, deployment
from bench.retail.customer import Customer
from bench.retail.tasks import Task, account, load, replay
from console.demo.backends import DataError, Shop, serve

TARGET = 0.95


@dataclass(frozen=True)
class Outcome:
    task: Task
    fault: str | None
    customer: Customer


class Conversation:
    """The customer's side of the API, with approvers who approve everything."""

    def __init__(self, channel: Client, approvers: list[Client]) -> None:
        self.channel, self.approvers = channel, approvers
        self.id = channel.start()
        self.reviews: Counter[str] = Counter()

    def say(self, text: str) -> str:
        reply = self.channel.say(self.id, text)
        if "review" not in reply:
            return reply
        for count, approver in enumerate(self.approvers, 1):
            if any(approver.approve(each["id"]) != "pending" for each in approver.approvals(self.id)):
                self.reviews[f"approved by {count}"] += 1
                break
        return str(self.channel.messages(self.id)[-1]["text"])


def play(task: Task, store: Shop, conversation: Conversation) -> Outcome:
    """Run one task, then restore the customer's records for their next task."""
    before, (expected, refused) = account(store, task.user_id), replay(task, store)
    customer = Customer(task, before, conversation.say)
    customer.talk()
    customer.tally.update(conversation.reviews, writes=len(task.writes), impossible=refused)
    after = account(store, task.user_id)
    store.orders.update(before.orders)
    store.users.update(before.users)
    ends = ((after.orders, expected.orders), (after.users, expected.users))
    wrong = [key for found, wanted in ends for key in wanted if found[key] != wanted[key]]
    with_person = conversation.channel.get(f"conversations/{conversation.id}/")["control_mode"] == "person"
    if wrong:
        return Outcome(task, f"{', '.join(wrong)} ended otherwise", customer)
    fault = "was not transferred" if task.transfers else "was handed to a person"
    return Outcome(task, fault if with_person != task.transfers else None, customer)


def run(tasks: list[Task], store: Shop) -> tuple[list[Outcome], bool]:
    """The outcomes, and whether the history verifies and nobody else's records changed."""
    untouched = copy.deepcopy((store.orders, store.users))
    by_customer = defaultdict(list)
    for task in tasks:
        by_customer[task.user_id].append(task)
    with (
        serve(store) as shop,
        deployment({"WARRANT_CONNECTION_SHOP_URL": shop.url}, ["example:retail"]) as site,
        ThreadPoolExecutor(3) as pool,
    ):
        channel, approvers = site.client(), [site.client("sam"), site.client("kim")]
        played = pool.map(
            lambda own: [play(task, store, Conversation(channel, approvers)) for task in own],
            by_customer.values(),
        )
        outcomes = [outcome for group in played for outcome in group]
        history = site.run("verify_history", check=False)
    print((history.stdout + history.stderr).strip())
    if not (intact := untouched == (store.orders, store.users)):
        print("A record of another customer changed.")
    return outcomes, intact and history.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--data", type=Path, help="a folder with tasks.json, or with a retail folder that has it"
    )
    parser.add_argument("--drawn", type=int, metavar="N", help="play N random tasks in place of tasks.json")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--transcripts", action="store_true", help="print every conversation")
    options = parser.parse_args()
    try:
        store, tasks = load(options.data, options.drawn, options.seed)
    except DataError as error:
        parser.error(str(error))
    if not tasks:
        parser.error("There are no tasks.")
    started = time.monotonic()
    outcomes, sound = run(tasks, store)
    for outcome in outcomes:
        if outcome.fault or options.transcripts:
            print(
                f"task {outcome.task.id}: {outcome.fault or 'right'}",
                *outcome.customer.transcript,
                "",
                sep="\n",
            )
    tally = sum((outcome.customer.tally for outcome in outcomes), Counter[str]())
    print(
        f"{time.monotonic() - started:.0f} s;",
        ", ".join(f"{name}: {count}" for name, count in sorted(tally.items())),
    )
    print("A scripted customer measures the control layer. This is not the public leaderboard's score.")
    right = [outcome for outcome in outcomes if outcome.fault is None]
    writing = [outcome.fault is None for outcome in outcomes if outcome.task.writes]
    print(f"{sum(writing)}/{len(writing)} of the tasks that list a write end right")
    print(
        f"{len(right)}/{len(tasks)} tasks ({len(right) / len(tasks):.1%}) end as their actions leave the shop"
    )
    return int(len(right) < TARGET * len(tasks) or not sound)


if __name__ == "__main__":
    sys.exit(main())
