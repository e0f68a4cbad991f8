"""Render a reply with retries: twice by the model, then from the template. Each try is validated."""

from collections.abc import Callable, Iterator
from typing import Literal

from turns.core.contracts.actions import Reply
from turns.core.contracts.generation import Judged, JudgeRequest
from turns.core.contracts.replies import Draft, Part, Passage, Voice, WordingMode
from turns.core.contracts.trace import RenderAttempt
from turns.core.contracts.validation import Validation
from turns.core.engine.context import TurnContext
from turns.core.engine.validation_context import validation_context_for
from turns.core.replies import templates
from turns.core.replies.approved import departures
from turns.pipeline.generate import judge
from turns.pipeline.ports import Ports
from turns.pipeline.stopwatch import Stopwatch

_ATTEMPTS: tuple[Literal["first", "again", "template"], ...] = ("first", "again", "template")


def render_attempts(
    reply: Reply, of_pass: int, context: TurnContext, ports: Ports, seconds_left: Callable[[], float]
) -> Iterator[RenderAttempt]:
    """Yield each attempt, and stop after the first that passes."""
    style = context.playbook.wording
    voice = Voice(language=context.playbook.language, tone=style.tone, courtesies=style.courtesies)
    # Asking the templates twice would only give the same words again.
    for rung in _ATTEMPTS[-1:] if ports.render is templates.render else _ATTEMPTS:
        render = templates.render if rung == "template" else ports.render
        if rung != "template":
            ports.repository.release()
        watch, attempt = Stopwatch(), RenderAttempt(rung=rung, of_pass=of_pass)
        try:
            with ports.tracer.stage("render"):
                draft = render(reply.parts, voice, seconds_left())
            attempt = attempt.replace(draft=draft, render_microseconds=watch.lap())
            validations = _validate(reply, draft, voice, context, ports)
            attempt = attempt.replace(validations=validations, validate_microseconds=watch.lap())
            if attempt.passed and draft.method == WordingMode.FREE and context.playbook.judge.replies:
                attempt = attempt.replace(judged=tuple(_judged(reply, draft, context, ports, seconds_left)))
        except Exception as error:
            attempt = attempt.replace(error=f"{type(error).__name__}: {error}")
        yield attempt
        if attempt.passed:
            return


def _validate(
    reply: Reply, draft: Draft, voice: Voice, context: TurnContext, ports: Ports
) -> tuple[Validation, ...]:
    def check(part: Part, passage: Passage) -> Validation:
        verdict = ports.validate(
            passage, validation_context_for(part, context.state, context.playbook, context.today)
        )
        return verdict.replace(findings=verdict.findings + departures(part, passage, voice))

    return tuple(check(part, passage) for part, passage in zip(reply.parts, draft.passages, strict=True))


def _judged(
    reply: Reply, draft: Draft, context: TurnContext, ports: Ports, seconds_left: Callable[[], float]
) -> Iterator[Judged]:
    """The goal of a freely written passage is to say what its template says."""
    for part, passage in zip(reply.parts, draft.passages, strict=True):
        plain = templates.fill(part.phrasings[0], part.facts).text
        if part.mode is not WordingMode.FREE or passage.text == plain:
            continue
        judge_request = JudgeRequest(
            kind="reply",
            goal="Say to the customer what the approved wording says, in any words, and nothing more.",
            language=context.playbook.language,
            material={"approved_wording": plain},
            output=passage.text,
        )
        if judged := judge(judge_request, context.playbook, ports, seconds_left()):
            yield judged.replace(scope=part.scope)
