"""Why a call has no answer. Messages are stored, so they hold no host and no credential."""


class NotSentError(Exception):
    """No byte of the request left."""


class UnavailableError(NotSentError):
    """The same request may well go out later."""

    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class UnaddressableError(NotSentError):
    """No record can have this value in its path."""


class NoAnswerError(Exception):
    """The request may have arrived."""
