"""The built-in name `shared`: what a conversation's other requests, open or completed, have worked out."""

from contextlib import suppress

from turns.core.contracts import events as e
from turns.core.contracts.replies import FactSource
from turns.core.contracts.state import Request, Shared
from turns.core.contracts.statuses import Lifecycle
from turns.core.engine.context import TurnContext
from turns.core.engine.names import ResolvedValue
from turns.core.engine.plan import locate
from turns.core.engine.steps.position import Position, applies
from turns.core.playbook.expressions import ExpressionError


class SharedValues:
    """Reads nothing until an expression names it."""

    def __init__(self, context: TurnContext, reader: Request) -> None:
        self.context, self.reader = context, reader
        self.was_read = False

    def __call__(self) -> ResolvedValue:
        self.was_read = True
        context = self.context
        going_on = (each for each in context.state.requests if each is not self.reader and not each.stop)
        found = [
            *((each, each.shared) for each in context.load_closed() if not is_undone(context, each)),
            *((each, _shared_by(locate(context, each))) for each in going_on),
        ]
        entries = [
            {**shared.values, "task": request.task, "done": request.lifecycle is Lifecycle.COMPLETED}
            for request, shared in found
            if shared
        ]
        evidence = dict.fromkeys(item for _, shared in found if shared for item in shared.evidence)
        return ResolvedValue(entries, FactSource.CANDIDATE_STATE, evidence=tuple(evidence))


def is_undone(context: TurnContext, request: Request) -> bool:
    """Whether the outcome of its write has since been contradicted or compensated."""
    state = context.state
    return request.attempt is not None and request.attempt.key in (*state.disproved, *state.repaired)


def with_shared_values(position: Position, event: e.Event) -> e.Event:
    """A closed request has no lookups, so its completion stores what it shares."""
    if isinstance(event, e.Close) and event.lifecycle is Lifecycle.COMPLETED:
        return event.replace(shared=_shared_by(position))
    return event


def _shared_by(position: Position) -> Shared | None:
    names, found = position.names, {}
    for step in names.playbook.plans[position.request.task][: position.index + 1]:
        for name, source in step.shares.items():
            with suppress(ExpressionError):  # it has no value
                if applies(names, step) and (known := names.evaluate(source)).value is not None:
                    found[name] = known
    evidence = dict.fromkeys(item for known in found.values() for item in known.evidence)
    values = {name: known.for_cel for name, known in found.items()}
    return Shared(values=values, evidence=tuple(evidence)) if found else None
