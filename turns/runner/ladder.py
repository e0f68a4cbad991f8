"""The veto ladder: render; render once more; use the fixed template. Every rung is validated."""

from collections.abc import Callable, Iterator
from typing import Literal

from turns.contracts.actions import Reply
from turns.contracts.speech import Draft, Part, Passage, Voice
from turns.contracts.trace import Try
from turns.contracts.validation import Validation
from turns.engine.allowance import allowance_for
from turns.engine.situation import Situation
from turns.runner.ports import Ports
from turns.runner.stopwatch import Stopwatch
from turns.wording import templates
from turns.wording.approved import departures

_RUNGS: tuple[Literal["first", "again", "template"], ...] = ("first", "again", "template")


def climb(
    reply: Reply, of_pass: int, situation: Situation, ports: Ports, seconds_left: Callable[[], float]
) -> Iterator[Try]:
    """Yields each try, and stops after the first that passes."""
    style = situation.playbook.wording
    voice = Voice(language=situation.playbook.language, tone=style.tone, courtesies=style.courtesies)
    # Asking the templates twice would only give the same words again.
    for rung in _RUNGS[-1:] if ports.render is templates.render else _RUNGS:
        render = templates.render if rung == "template" else ports.render
        watch, attempt = Stopwatch(), Try(rung=rung, of_pass=of_pass)
        try:
            draft = render(reply.parts, voice, seconds_left())
            attempt = attempt.replace(draft=draft, render_microseconds=watch.lap())
            validations = _validate(reply, draft, voice, situation, ports)
            attempt = attempt.replace(validations=validations, validate_microseconds=watch.lap())
        except Exception as error:
            attempt = attempt.replace(error=f"{type(error).__name__}: {error}")
        yield attempt
        if attempt.passed:
            return


def _validate(
    reply: Reply, draft: Draft, voice: Voice, situation: Situation, ports: Ports
) -> tuple[Validation, ...]:
    def judge(part: Part, passage: Passage) -> Validation:
        verdict = ports.validate(
            passage, allowance_for(part, situation.state, situation.playbook, situation.today)
        )
        return verdict.replace(findings=verdict.findings + departures(part, passage, voice))

    return tuple(judge(part, passage) for part, passage in zip(reply.parts, draft.passages, strict=True))
