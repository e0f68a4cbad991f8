"""CPU to check playbooks of growing size and to fit their classifiers. Is it linear?"""

import argparse
import gc
import os
import sys
import time
from dataclasses import dataclass
from itertools import islice, product
from random import Random

from bench.measurements import print_table, print_verdict
from turns.adapters import encoder
from turns.core.contracts.encoder import Encoder
from turns.core.lint import check_playbook
from turns.core.lint.examples import example_warnings
from turns.core.readers.learned.topics import classifier_of

WARM_UP = 4
SIZES = (32, 65, 130, 170)  # the last is close to the longest file that the format allows
MAX_GROWTH = 1.25  # of the CPU a task, from the smallest size to any other

_KINDS = """
    garden kitchen office winter summer travel family student marine wedding camera piano bicycle library
    museum harbour forest river theatre tennis pottery bakery
"""
_THINGS = """
    pass permit lesson rental voucher licence workshop locker tour bundle lease badge course parcel hamper
    warranty inspection repair portrait sample
"""
_HEADING = """\
format: 1
name: large
language: en
identity: [email]
slots:
  email: {type: email, label: e-mail address, scope: conversation, personal: true, ask: What is your e-mail?}
"""
_SLOT = """\
  NAME_id: {type: id, label: THING number, pattern: "CODE-[0-9]{4}", ask: What is the THING number?}
"""
_TOOLS = """\
  get_NAME: {connection: shop, effect: read, arguments: {NAME_id: {}}}
  cancel_NAME: {connection: shop, effect: write, arguments: {NAME_id: {}}}
"""
_TASK = """\
  end_NAME:
    label: cancellation of a THING
    examples: [cancel my THING, I no longer need the THING, please call off our THING, stop that THING,
      can I get out of a THING, we bought this THING by mistake]
    steps:
      - collect: [email, NAME_id]
      - {read: get_NAME, as: record}
      - gate: {NOT_THEIRS: {require: record.email == email, say: "Sorry, I couldn't find that THING."}}
      - confirm: Shall I cancel THING {NAME_id}?
      - write: cancel_NAME
        what: cancellation of {NAME_id}
        resource: THING {NAME_id}
        success: Your THING {NAME_id} is cancelled.
"""


@dataclass(frozen=True)
class Cost:
    tasks: int
    check: float
    fit: float

    @property
    def per_task(self) -> float:
        return (self.check + self.fit) / self.tasks


def source_of(things: list[str]) -> str:
    """A playbook in which each thing has a task, a slot, two tools and six examples."""

    def each(template: str) -> str:
        return "".join(
            template.replace("THING", thing).replace("NAME", thing.replace(" ", "_")).replace("CODE", f"K{n}")
            for n, thing in enumerate(things)
        )

    return f"{_HEADING}{each(_SLOT)}tools:\n{each(_TOOLS)}tasks:\n{each(_TASK)}"


def measure(things: list[str], loaded: Encoder | None) -> Cost:
    source, started = source_of(things), time.process_time()
    playbook = check_playbook(source, "large.yaml")
    warnings = list(example_warnings(playbook))
    checked = time.process_time()
    classifier = classifier_of(playbook, loaded)
    assert not warnings
    assert (len(classifier.topics), classifier.encoder) == (len(things), loaded)
    return Cost(len(things), checked - started, time.process_time() - checked)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", help="not used")
    parser.parse_args()
    gc.set_threshold(20_000)  # as the `warrant` command does
    encoder.download(os.environ)
    loaded = encoder.load(os.environ)
    things = list(map(" ".join, product(_KINDS.split(), _THINGS.split())))
    # No two playbooks share a task, so that none gains from what was kept for another.
    unused = iter(Random(1).sample(things, len(things)))
    _, *costs = (measure(list(islice(unused, size)), loaded) for size in (WARM_UP, *SIZES))
    print_table(
        ("Tasks", "Check, s", "Fit, s", "Both, ms a task"),
        (
            (each.tasks, f"{each.check:.2f}", f"{each.fit:.2f}", f"{each.per_task * 1e3:.1f}")
            for each in costs
        ),
    )
    growth = max(each.per_task for each in costs[1:]) / costs[0].per_task
    return print_verdict(
        f"a task costs at worst {growth:.2f} × as much as among {SIZES[0]} (target {MAX_GROWTH})",
        growth <= MAX_GROWTH,
    )


if __name__ == "__main__":
    sys.exit(main())
