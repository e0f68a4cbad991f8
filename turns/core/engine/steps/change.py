"""The write that a request leads to, and the gates and confirmation before it."""

from turns.core.contracts.base import digest
from turns.core.contracts.replies import Purpose
from turns.core.contracts.state import Argument, Write
from turns.core.engine.arguments import arguments_for
from turns.core.engine.choices import yes_and_no
from turns.core.engine.facts import snapshot, text_with
from turns.core.engine.gates import UNDECIDABLE, evaluate_gate
from turns.core.engine.names import Names
from turns.core.engine.needs import Blocked, Need, NeedsConfirmation, NeedsResourceState, StepError
from turns.core.engine.parts import request_part
from turns.core.engine.steps.position import Position, applies
from turns.core.playbook.built_in_names import EARLIER_WRITES
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.placeholders import PLACEHOLDER
from turns.core.playbook.steps import Change, Confirm, Gate
from turns.core.reasons.lint import LintReason


def pass_gate(position: Position, step: Gate) -> Need | None:
    if need := _lacks_resource_state(position, step):
        return need
    verdict = evaluate_gate(position.names, position.index, step)
    position.verdicts.append(verdict)
    if verdict.verdict == "PASS":
        return None
    if verdict.reason == UNDECIDABLE:
        return StepError(UNDECIDABLE, verdict.error)
    return Blocked(verdict.reason, step.gate[verdict.reason])


def _lacks_resource_state(position: Position, step: Gate) -> Need | None:
    """It is read again before the write, and the gate is then judged again."""
    names, look = position.names, position.request.look
    read = (name for condition in step.gate.values() for name in compile_expression(condition.require).names)
    if EARLIER_WRITES not in read or names.playbook.defines(EARLIER_WRITES):
        return None
    if (upcoming := next_write(position)) is None:
        raise ExpressionError(LintReason.EARLIER_WRITES_MISPLACED())
    resource = resource_of(names, upcoming[1])
    return None if look and look.resource == resource else NeedsResourceState(resource, upcoming[1].write)


def next_write(position: Position) -> tuple[int, Change] | None:
    names = position.names
    later = list(enumerate(names.playbook.plans[position.request.task]))[position.index :]
    return next(((i, s) for i, s in later if isinstance(s, Change) and applies(names, s)), None)


def resource_of(names: Names, step: Change) -> str:
    """Two playbooks that change the same thing through one connection share its lock."""
    values = {fact.key: str(fact.value) for fact in snapshot(names, step.resource)}
    connection = names.playbook.tools[step.write].connection
    return f"{connection}: {PLACEHOLDER.sub(lambda match: values[match[1]], step.resource)}"


def confirm(position: Position, step: Confirm) -> Need | None:
    names = position.names
    if (upcoming := next_write(position)) is None:
        return None
    write = write_for(names, *upcoming)
    question = request_part(names, Purpose.CONFIRM, "CONFIRMATION_NEEDED", step.confirm, gates=position.gates)
    question = question.replace(choices=yes_and_no(names.playbook))
    said = {fact.key: fact.value for fact in question.facts}
    basis = digest(position.index, said, write.step, write.values, write.amount)
    confirmation = position.request.confirmation
    position.confirmed = confirmation is not None and confirmation.basis == basis
    return None if position.confirmed else NeedsConfirmation(basis, question, write)


def write_for(names: Names, index: int, step: Change) -> Write:
    playbook = names.playbook
    arguments = arguments_for(names, step.write, step)
    facts = snapshot(names, step.what)
    roots = {root for known in arguments.values() for root in known.roots}
    return Write(
        step=index,
        tool=step.write,
        arguments={
            name: Argument(value=known.value, evidence=known.evidence) for name, known in arguments.items()
        },
        resource=resource_of(names, step),
        what=text_with(step.what, facts),
        facts=facts,
        amount=names.evaluate(step.amount, "money").value if step.amount else None,
        uses=tuple(
            sorted(
                root
                for root in roots
                if root not in playbook.slots or playbook.slots[root].scope == "conversation"
            )
        ),
    )
