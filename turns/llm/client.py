"""Asks a model one question: a few attempts, one deadline, and a record of each."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from time import monotonic, sleep, time
from typing import Any, Generic

from turns.contracts.model_calls import ModelCall
from turns.llm.breaker import Breaker
from turns.llm.output import UnusableOutputError, for_the_record, read_answer, storable
from turns.llm.prompt import Answer, Prompt
from turns.llm.settings import Settings
from turns.llm.wire import Completion, Dialect, NoResponseError, OutOfTimeError, Response, Usage

logger = logging.getLogger(__name__)

ATTEMPTS = 3
FIRST_PAUSE = 0.25
# A customer is better served by the rules now than by the model after a longer wait.
LONGEST_PAUSE = 5.0

_ADVICE = {
    401: "check OPENAI_API_KEY",
    402: "check the account's balance",
    403: "check that OPENAI_API_KEY may use this model",
    404: "check WARRANT_MODEL and OPENAI_BASE_URL",
    429: "too many requests, or no quota left",
}


class Trouble(Enum):
    OUTPUT = auto()  # the model answered, badly
    REQUEST = auto()  # the server refused this request as it was written
    PASSING = auto()  # the server may do better in a moment
    LASTING = auto()  # only an operator can mend it
    TIME = auto()


@dataclass(frozen=True)
class Attempt(Generic[Answer]):
    answer: Answer | None = None
    trouble: Trouble | None = None
    error: str | None = None
    raw: str = ""
    usage: Usage | None = None
    response: Response | None = None


@dataclass(frozen=True)
class Outcome(Generic[Answer]):
    """An answer, or why there is none."""

    answer: Answer | None = None
    calls: tuple[ModelCall, ...] = ()
    failure: str | None = None
    broke_format: bool = False  # the last attempt got an answer, but not in the prompt's shape


class ModelClient:
    def __init__(
        self,
        settings: Settings,
        post: Callable[[dict[str, Any], float], Response],
        keep_prompt: Callable[[str, str], object],
    ) -> None:
        self._settings = settings
        self._post = post
        self._keep_prompt = keep_prompt
        self._dialect = Dialect()
        self._breaker = Breaker()

    @property
    def model(self) -> str:
        return self._settings.model

    def ask(self, prompt: Prompt[Answer], question: str, seconds: float) -> Outcome[Answer]:
        ends_at = monotonic() + seconds
        if seconds <= 0:
            return Outcome(failure="no time was left before the deadline")
        if refusal := self._breaker.refusal(seconds):
            return Outcome(failure=refusal)
        self._keep_prompt(prompt.fingerprint, prompt.text)
        last, calls = self._attempts(prompt, storable(question), ends_at)
        self._note_health(last, seconds)
        if last.error:
            logger.warning("The model gave no usable %s: %s.", prompt.name, last.error)
        return Outcome(last.answer, calls, last.error, last.trouble is Trouble.OUTPUT)

    def _attempts(
        self, prompt: Prompt[Answer], question: str, ends_at: float
    ) -> tuple[Attempt[Answer], tuple[ModelCall, ...]]:
        dialect, reminder = self._dialect, ""
        calls: list[ModelCall] = []
        while True:
            started = monotonic()
            request = dialect.request(prompt, question + reminder)
            attempt = self._attempt(request, prompt.shape, max(ends_at - started, 0))
            calls.append(self._record(prompt, attempt, monotonic() - started))
            pause = 0.0
            match attempt.trouble:
                case None:
                    # Only a change that worked is remembered: a message that is too long is a 400 too.
                    self._dialect = dialect
                    break
                case Trouble.OUTPUT:
                    self._dialect = dialect
                    # At temperature 0 the same question would get the same answer.
                    reminder = f"\n\nTry again, with the JSON object alone. Last time {attempt.error}."
                case Trouble.REQUEST if attempt.response and (other := dialect.after(attempt.response)):
                    dialect = other
                case Trouble.PASSING:
                    pause = max(FIRST_PAUSE * len(calls), _retry_after(attempt.response))
                case _:
                    break
            if len(calls) == ATTEMPTS or pause > LONGEST_PAUSE or monotonic() + pause >= ends_at:
                break
            sleep(pause)
        return attempt, tuple(calls)

    def _attempt(self, request: dict[str, Any], shape: type[Answer], seconds: float) -> Attempt[Answer]:
        try:
            response = self._post(request, seconds)
        except OutOfTimeError as error:
            return Attempt(trouble=Trouble.TIME, error=str(error))
        except NoResponseError as error:
            return Attempt(trouble=Trouble.PASSING, error=str(error))
        return _read(response, shape) if 200 <= response.status < 300 else _refused(response)

    def _record(self, prompt: Prompt[Answer], attempt: Attempt[Answer], seconds: float) -> ModelCall:
        usage = attempt.usage or Usage()
        return ModelCall(
            model=self._settings.model,
            prompt=prompt.fingerprint,
            raw=for_the_record(attempt.raw),
            error=attempt.error,
            input_tokens=usage.prompt_tokens,
            output_tokens=usage.completion_tokens,
            milliseconds=round(seconds * 1000),
        )

    def _note_health(self, last: Attempt[Answer], seconds: float) -> None:
        if last.trouble in (None, Trouble.OUTPUT, Trouble.REQUEST):
            self._breaker.answered()
        # Missing the last scrap of a deadline says nothing about the server.
        elif last.trouble is not Trouble.TIME or seconds >= self._settings.deadline / 2:
            self._breaker.failed(last.error or "")


def _refused(response: Response) -> Attempt[Any]:
    status = response.status
    if status in (400, 413, 422):
        trouble = Trouble.REQUEST
    elif status in (408, 409, 429) or status >= 500:
        trouble = Trouble.PASSING
    else:
        trouble = Trouble.LASTING
    error = f"the server answered {status}" + (f" ({_ADVICE[status]})" if status in _ADVICE else "")
    return Attempt(trouble=trouble, error=error, raw=response.body, response=response)


def _read(response: Response, shape: type[Answer]) -> Attempt[Answer]:
    try:
        completion = Completion.model_validate(json.loads(response.body))
    except (ValueError, RecursionError):
        error = "the server's response was not a chat completion"
        return Attempt(trouble=Trouble.PASSING, error=error, raw=response.body)
    choice = completion.choices[0]
    raw = choice.message.refusal or choice.message.content or ""
    try:
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise UnusableOutputError("the model refused to answer")
        if choice.finish_reason == "length":
            raise UnusableOutputError("the answer was cut short")
        return Attempt(read_answer(raw, shape), raw=raw, usage=completion.usage)
    except UnusableOutputError as error:
        return Attempt(trouble=Trouble.OUTPUT, error=str(error), raw=raw, usage=completion.usage)


def _retry_after(response: Response | None) -> float:
    if response is None:
        return 0
    if response.retry_after.replace(".", "", 1).isdecimal():
        return float(response.retry_after)
    try:
        return parsedate_to_datetime(response.retry_after).timestamp() - time()
    except (ValueError, OverflowError):
        return 0
