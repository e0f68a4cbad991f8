"""Call the model with retries under one deadline, and record each attempt."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from time import monotonic, sleep, time
from typing import TYPE_CHECKING, Any, Generic

from turns.adapters.llm.circuit_breaker import CircuitBreaker
from turns.adapters.llm.dialect import Dialect
from turns.adapters.llm.output import UnusableOutputError, read_answer, truncate_for_trace
from turns.adapters.llm.prompt import Answer, Prompt
from turns.adapters.llm.response import DeadlineError, NoResponseError, Response
from turns.adapters.llm.settings import Settings
from turns.adapters.retry_after import seconds_to_wait
from turns.core.contracts.model_calls import ModelCall
from turns.core.reasons.models import ModelReason
from turns.core.values.storable import storable_text

if TYPE_CHECKING:
    from openai.types.chat.completion_create_params import CompletionCreateParamsBase

logger = logging.getLogger(__name__)

Post = Callable[["CompletionCreateParamsBase", float], Response]

ATTEMPTS = 3
FIRST_RETRY_DELAY = 0.25
# A customer is better served by the default reader now than by the model after a longer wait.
MAX_RETRY_DELAY = 5.0

_ADVICE = {
    401: ModelReason.CHECK_KEY(),
    402: ModelReason.CHECK_BALANCE(),
    403: ModelReason.CHECK_MODEL_ACCESS(),
    404: ModelReason.CHECK_MODEL_NAME(),
    429: ModelReason.NO_QUOTA(),
}


class ErrorKind(Enum):
    OUTPUT = auto()  # the model answered, badly
    REQUEST = auto()  # the server refused this request as it was written
    TRANSIENT = auto()  # the server may do better in a moment
    PERMANENT = auto()  # only an operator can fix it
    TIMEOUT = auto()


@dataclass(frozen=True)
class Attempt(Generic[Answer]):
    answer: Answer | None = None
    error_kind: ErrorKind | None = None
    error: str | None = None
    raw: str = ""
    response: Response | None = None


@dataclass(frozen=True)
class ModelResult(Generic[Answer]):
    """An answer, or why there is none."""

    answer: Answer | None = None
    calls: tuple[ModelCall, ...] = ()
    failure: str | None = None
    broke_format: bool = False  # the last attempt got an answer, but not in the prompt's shape


class ModelClient:
    def __init__(
        self,
        settings: Settings,
        post: Post,
        store_prompt: Callable[[str, str], object],
    ) -> None:
        self._settings = settings
        self._post = post
        self._store_prompt = store_prompt
        # By prompt, because a server may refuse one schema and take the others.
        self._dialects: dict[str, Dialect] = {}
        self._breaker = CircuitBreaker()

    @property
    def model(self) -> str:
        return self._settings.model

    def ask(self, prompt: Prompt[Answer], question: str, seconds: float) -> ModelResult[Answer]:
        ends_at = monotonic() + seconds
        if seconds <= 0:
            return ModelResult(failure=ModelReason.NO_TIME_LEFT())
        if refusal := self._breaker.open_reason(seconds):
            return ModelResult(failure=refusal)
        self._store_prompt(prompt.fingerprint, prompt.text)
        last, calls = self._attempts(prompt, storable_text(question), ends_at)
        self._update_breaker(last, seconds)
        if last.error:
            logger.warning("The model gave no usable %s: %s.", prompt.name, last.error)
        return ModelResult(last.answer, calls, last.error, last.error_kind is ErrorKind.OUTPUT)

    def _attempts(
        self, prompt: Prompt[Answer], question: str, ends_at: float
    ) -> tuple[Attempt[Answer], tuple[ModelCall, ...]]:
        dialect = self._dialects.get(prompt.fingerprint, Dialect())
        reminder, is_guess, failures = "", False, 0
        calls: list[ModelCall] = []
        while True:
            started = monotonic()
            request = dialect.request(self._settings, prompt, question + reminder)
            attempt = self._attempt(request, prompt.shape, max(ends_at - started, 0))
            calls.append(self._record(prompt, attempt, monotonic() - started))
            # A change is kept only if the server asked for it and it worked: a 400 can have any cause.
            if attempt.error_kind in (None, ErrorKind.OUTPUT) and not is_guess:
                self._dialects[prompt.fingerprint] = dialect
            delay, refusal = 0.0, attempt.response.body if attempt.response else ""
            match attempt.error_kind:
                case ErrorKind.OUTPUT:
                    failures += 1
                    # At temperature 0 the same question would get the same answer.
                    reminder = f"\n\nTry again, with the JSON object alone. Last time {attempt.error}."
                case ErrorKind.REQUEST if other := dialect.after_refusal(refusal):
                    dialect = other
                case ErrorKind.REQUEST if other := dialect.without_schema():
                    dialect, is_guess = other, True
                case ErrorKind.TRANSIENT:
                    failures += 1
                    asked = attempt.response and seconds_to_wait(attempt.response.retry_after, time())
                    delay = max(FIRST_RETRY_DELAY * failures, asked or 0)
                case _:
                    break
            if failures == ATTEMPTS or delay > MAX_RETRY_DELAY or monotonic() + delay >= ends_at:
                break
            sleep(delay)
        return attempt, tuple(calls)

    def _attempt(
        self, request: "CompletionCreateParamsBase", shape: type[Answer], seconds: float
    ) -> Attempt[Answer]:
        try:
            response = self._post(request, seconds)
        except DeadlineError as error:
            return Attempt(error_kind=ErrorKind.TIMEOUT, error=str(error))
        except NoResponseError as error:
            return Attempt(error_kind=ErrorKind.TRANSIENT, error=str(error))
        return _parse_answer(response, shape) if 200 <= response.status < 300 else _http_error(response)

    def _record(self, prompt: Prompt[Answer], attempt: Attempt[Answer], seconds: float) -> ModelCall:
        completion = attempt.response.completion if attempt.response else None
        usage = completion.usage if completion else None
        return ModelCall(
            model=self._settings.model,
            prompt=prompt.fingerprint,
            raw=truncate_for_trace(attempt.raw),
            error=attempt.error,
            input_tokens=token_count(usage, "prompt_tokens"),
            output_tokens=token_count(usage, "completion_tokens"),
            milliseconds=round(seconds * 1000),
        )

    def _update_breaker(self, last: Attempt[Answer], seconds: float) -> None:
        if last.error_kind in (None, ErrorKind.OUTPUT, ErrorKind.REQUEST):
            self._breaker.record_success()
        # Missing the short remainder of a deadline says nothing about the server.
        elif last.error_kind is not ErrorKind.TIMEOUT or seconds >= self._settings.deadline / 2:
            self._breaker.record_failure(last.error or "")


def _http_error(response: Response) -> Attempt[Any]:
    status = response.status
    if status in (400, 413, 422):
        error_kind = ErrorKind.REQUEST
    elif status in (408, 409, 429) or status >= 500:
        error_kind = ErrorKind.TRANSIENT
    else:
        error_kind = ErrorKind.PERMANENT
    error = ModelReason.HTTP_STATUS(status=status)
    if status in _ADVICE:
        error = ModelReason.HTTP_STATUS_WITH_ADVICE(status=status, why=_ADVICE[status])
    return Attempt(error_kind=error_kind, error=error, raw=response.body, response=response)


def _parse_answer(response: Response, shape: type[Answer]) -> Attempt[Answer]:
    if response.completion is None:
        error = ModelReason.NOT_A_COMPLETION()
        return Attempt(error_kind=ErrorKind.TRANSIENT, error=error, raw=response.body)
    choice = response.completion.choices[0]
    raw = choice.message.refusal or choice.message.content or ""
    try:
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise UnusableOutputError(ModelReason.REFUSED())
        if choice.finish_reason == "length":
            raise UnusableOutputError(ModelReason.CUT_SHORT())
        return Attempt(read_answer(raw, shape), raw=raw, response=response)
    except UnusableOutputError as error:
        return Attempt(error_kind=ErrorKind.OUTPUT, error=str(error), raw=raw, response=response)


def token_count(usage: object, field: str) -> int | None:
    """The SDK does not validate usage, and a malformed count must not lose a good answer."""
    count = getattr(usage, field, None)
    return count if isinstance(count, int) and 0 <= count < 2**31 else None
