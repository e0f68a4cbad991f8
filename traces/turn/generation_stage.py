"""The stage in which a model wrote a step's output, and a judge read it."""

from django.utils.translation import gettext as _

from traces.descriptions import describe_reason
from traces.turn.report import Stage
from turns.core.contracts.actions import Generate
from turns.core.contracts.evidence import Generated
from turns.core.contracts.generation import Judged


def generation_stage(title: str, action: Generate, generated: Generated, judged: Judged | None) -> Stage:
    calls = tuple(call for each in generated.tries for call in each.calls)
    all_calls = (*calls, *(judged.judgement.calls if judged else ()))
    # With no model set, using the template is the expected behaviour.
    as_planned = generated.problem is None or (
        generated.problem == "NO_MODEL" and generated.output is not None
    )
    return Stage(
        name="generate",
        title=title,
        status="ran" if as_planned else "blocked",
        says=_outcome(generated, judged),
        microseconds=1000 * sum(call.milliseconds for call in all_calls),
        detail={
            "assignment": action.assignment,
            "written": [each for each in generated.tries if each.output],
            "problem": generated.problem,
            "template": generated.output if generated.problem else None,
            "calls": calls,
            "fallback": generated.generation.failure if generated.generation else None,
            "judged": (judged,) if judged else (),
        },
    )


def _outcome(generated: Generated, judged: Judged | None) -> str:
    if generated.problem:
        then = _("The step stopped.") if generated.output is None else _("The step used its template.")
        return f"{describe_reason(generated.problem)} {then}"
    if judged and judged.judgement.serves_goal is False:
        return _("The model's output was used. The judge objected, but may not block.")
    if generated.retried:
        return _("The validator vetoed the model's first output. The second was used.")
    return _("The model's output was used.")
