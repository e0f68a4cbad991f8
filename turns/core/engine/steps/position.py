"""Where a request stands in its plan."""

from dataclasses import dataclass, field

from turns.core.contracts.actions import GateVerdict
from turns.core.contracts.state import Request
from turns.core.engine.names import Names
from turns.core.engine.needs import Finished, Need
from turns.core.playbook.steps import Step


@dataclass
class Position:
    names: Names
    index: int = 0
    need: Need = field(default_factory=Finished)
    verdicts: list[GateVerdict] = field(default_factory=list)
    confirmed: bool = False

    @property
    def request(self) -> Request:
        return self.names.request

    @property
    def gates(self) -> tuple[str, ...]:
        return tuple(
            result.code for verdict in self.verdicts for result in verdict.conditions if result.holds
        )


def applies(names: Names, step: Step) -> bool:
    return step.when is None or names.holds(step.when)
