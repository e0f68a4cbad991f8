"""Run passes of the engine, and the reads and generated steps between them, until it replies or waits."""

from turns.core.contracts import events as e
from turns.core.contracts.actions import Action, Generate, Read, ReadResourceState, Reply, Violation, Wait
from turns.core.contracts.base import digest
from turns.core.contracts.evidence import Observation, Observed, evidence_id
from turns.core.contracts.state import ObservationRef, Output
from turns.core.contracts.statuses import AttemptStatus
from turns.core.contracts.trace import Pass
from turns.core.engine import invariants
from turns.core.playbook.steps import Lookup
from turns.core.reasons.tools import ToolReason
from turns.pipeline.generate import generate
from turns.pipeline.input_run import InputRun

# Room for five requests to make their lookups, some for each entry of a list, and again before a write.
MAX_PASSES = 250


def run_passes(run: InputRun) -> Reply | Wait:
    for _ in range(MAX_PASSES):
        result = run.ports.decide(run.context)
        first = len(run.events)
        run.events += result.events
        run.context = result.context
        record = Pass(
            events=(first, len(run.events)),
            verdicts=tuple(result.verdicts),
            faults=tuple(result.faults),
            violations=result.violations,
            action=result.action,
        )
        try:
            if result.violations or result.action is None:
                raise invariants.InvariantError(result.violations)
            if isinstance(result.action, Generate):
                record = _generate(run, result.action, record)
            else:
                record = record.replace(observed=_execute(run, result.action))
        finally:
            run.trace_pass(record)
        if isinstance(result.action, Reply | Wait):
            return result.action
    spent = Violation(invariant="a_turn_ends", point="action", why=f"{MAX_PASSES} passes")
    raise invariants.InvariantError((spent,))


def _execute(run: InputRun, action: Action) -> str | None:
    """Run a read now. Writes and approvals take effect only through the commit."""
    playbook, request = run.context.playbook, run.context.state.request(action.scope)
    if isinstance(action, Read) and request:
        observation = _read(run, action)
        observed = Observed(id=_next_evidence_id(run), observation=observation)
        reading = ObservationRef(
            evidence=observed.id, arguments=digest(action.arguments), status=observation.status
        )
        run.add([e.Observe(scope=request.scope, step=action.step, reading=reading)], [observed])
        return observed.id
    if isinstance(action, ReadResourceState) and request:
        steps = list(enumerate(playbook.plans[request.task]))[request.floor :]
        stale = tuple(index for index, step in steps if isinstance(step, Lookup) and step.reread)
        look = run.repository.resource_state(action.resource, run.stored.number)
        look = look.replace(
            cautious=run.repository.is_approval_forced(action.tool), newer_playbook=run.newer_version()
        )
        run.add([e.RecordResourceState(scope=request.scope, look=look, stale=stale)])
    return None


def _generate(run: InputRun, action: Generate, record: Pass) -> Pass:
    run.repository.release()
    playbook, evidence = run.context.playbook, _next_evidence_id(run)
    made, judged = generate(action, evidence, playbook, run.ports, run.seconds_left)
    material = digest(action.assignment.material)
    output = Output(evidence=evidence, material=material, values=made.output, problem=made.problem)
    run.add([e.RecordOutput(scope=action.scope, step=action.step, output=output)], [made])
    return record.replace(observed=evidence, judged=judged)


def _read(run: InputRun, read: Read) -> Observation:
    if run.repository.is_switched_off(read.tool):
        status, why = AttemptStatus.UNKNOWN, ToolReason.PAUSED()
        return Observation(tool=read.tool, arguments=read.arguments, status=status, error=why)
    run.repository.release()
    return run.ports.tools.call(read.tool, run.context.playbook.tools[read.tool], read.arguments)


def _next_evidence_id(run: InputRun) -> str:
    counts = (int(item.id.partition(".")[2]) for item in run.evidence)
    return evidence_id(run.stored.number, max(counts, default=0) + 1)
