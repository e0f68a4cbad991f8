"""Gets a generated step its output: from the model if that holds up, else from the step's template."""

from collections.abc import Callable

from turns.contracts.actions import Generate
from turns.contracts.evidence import Generated
from turns.contracts.generation import Generation, Judged, Specimen
from turns.playbook.grammar import Playbook
from turns.runner.ports import Ports


def generate(
    action: Generate, evidence: str, playbook: Playbook, ports: Ports, seconds_left: Callable[[], float]
) -> tuple[Generated, Judged | None]:
    assignment, judged = action.assignment, None
    generation = ports.generate(assignment, seconds_left()) if ports.generate else None
    answer = generation.output if generation else None
    # Whatever else a model volunteers, such as a later step's output, is no part of this step.
    output = {name: answer[name] for name in assignment.fields} if answer else None
    if output and action.checks == "goal":
        specimen = Specimen(
            kind="step",
            goal=assignment.goal,
            language=assignment.language,
            material=assignment.material,
            output=output,
        )
        judged = judge(specimen, playbook, ports, seconds_left())
        judged = judged and judged.replace(scope=action.scope, step=action.step)
    problem = _problem(generation, judged)
    output = action.template if problem else output
    return Generated(
        id=evidence, name=action.name, output=output, problem=problem, generation=generation
    ), judged


def judge(specimen: Specimen, playbook: Playbook, ports: Ports, seconds: float) -> Judged | None:
    if ports.judge is None:
        return None
    judgement = ports.judge(specimen, seconds)
    binding = ports.books.may_block(judgement.judge, playbook.name, playbook.judge.bar)
    return Judged(specimen=specimen, judgement=judgement, binding=binding)


def _problem(generation: Generation | None, judged: Judged | None) -> str | None:
    if generation is None:
        return "NO_MODEL"
    if generation.output is None:
        return "OUTPUT_MALFORMED" if generation.broke_format else "MODEL_UNAVAILABLE"
    if judged and judged.blocked:
        return "OFF_TOPIC" if judged.judgement.serves_goal is False else "JUDGE_UNAVAILABLE"
    return None
