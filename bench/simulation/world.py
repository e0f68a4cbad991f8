"""What every part of one seed shares."""

from collections import Counter
from dataclasses import dataclass, field

from django.test import Client

from bench.simulation.checks import Judge
from bench.simulation.faults import Faults
from bench.simulation.record import Record
from bench.simulation.shop import Shop
from turns.core.contracts.inputs import Payload
from turns.pipeline.ports import Ports
from turns.pipeline.submit import submit
from turns.store.models import Input

PLAYBOOK = "simulation"

# It calls the site in this process. There is one, because building its middleware lists every static file.
web = Client(SERVER_NAME="localhost")


@dataclass(frozen=True)
class World:
    seed: int
    faults: Faults
    record: Record
    shop: Shop
    judge: Judge
    ports: Ports
    submitted: Counter[str] = field(default_factory=Counter)  # inputs, by conversation

    def submit(self, conversation: str, payload: Payload) -> Input:
        stored = submit(conversation, payload, self.ports)
        self.submitted[conversation] += 1
        return stored
