"""Produce a generated step's output: the model's if it passes the checks, or else the template."""

from collections.abc import Callable, Iterator

from turns.core.contracts.actions import Generate
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import Generated
from turns.core.contracts.generation import Generation, Judged, JudgeRequest
from turns.core.engine.generated import reaches_a_tool
from turns.core.playbook.model import Playbook
from turns.core.validation.generated import validate_output
from turns.pipeline.ports import Ports

MAX_TRIES = 2


def generate(
    action: Generate, evidence: str, playbook: Playbook, ports: Ports, seconds_left: Callable[[], float]
) -> tuple[Generated, Judged | None]:
    generation_request, judged = action.assignment, None
    tries = tuple(_tries(action, playbook, ports, seconds_left))
    generation = tries[-1] if tries else None
    output = _own_fields(generation, action) if generation else None
    # A vetoed output is judged too: calibrating the judge needs bad outputs to label.
    if output and action.checks == "goal":
        judge_request = JudgeRequest(
            kind="step",
            goal=generation_request.goal,
            language=generation_request.language,
            material=generation_request.material,
            output=output,
        )
        judged = judge(judge_request, playbook, ports, seconds_left())
        judged = judged and judged.replace(scope=action.scope, step=action.step)
    problem = _problem(generation, judged)
    output = action.template if problem else output
    return Generated(
        id=evidence,
        name=action.name,
        output=output,
        problem=problem,
        generation=generation,
        retried=tries[:-1],
    ), judged


def _tries(
    action: Generate, playbook: Playbook, ports: Ports, seconds_left: Callable[[], float]
) -> Iterator[Generation]:
    """Validate text for a tool here, and retry on a veto. Text for a reply is validated with the reply."""
    if ports.generate is None:
        return
    is_for_a_tool = reaches_a_tool(playbook, action.step, action.name)
    today = playbook.date_at(ports.now())
    for _ in range(MAX_TRIES):
        generation = ports.generate(action.assignment, seconds_left())
        output, findings = _own_fields(generation, action), None
        if output and is_for_a_tool:
            findings = validate_output(output, action.assignment, today, playbook.currency)
        yield generation.replace(findings=findings)
        if not findings:
            return


def _own_fields(generation: Generation, action: Generate) -> dict[str, Value] | None:
    """Keep only the requested fields. A model may add others, such as a later step's output."""
    answer = generation.output
    return {name: answer[name] for name in action.assignment.fields} if answer else None


def judge(judge_request: JudgeRequest, playbook: Playbook, ports: Ports, seconds: float) -> Judged | None:
    if ports.judge is None:
        return None
    judgement = ports.judge(judge_request, seconds)
    binding = ports.repository.may_block(judgement.judge, playbook.name, playbook.judge.bar)
    return Judged(specimen=judge_request, judgement=judgement, binding=binding)


def _problem(generation: Generation | None, judged: Judged | None) -> str | None:
    if generation is None:
        return "NO_MODEL"
    if generation.output is None:
        return "OUTPUT_MALFORMED" if generation.broke_format else "MODEL_UNAVAILABLE"
    if generation.findings:
        return "OUTPUT_VETOED"
    if judged and judged.blocked:
        return "OFF_TOPIC" if judged.judgement.serves_goal is False else "JUDGE_UNAVAILABLE"
    return None
