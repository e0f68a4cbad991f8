"""Why a call has no answer. Messages are stored, so they hold no host and no credential."""


class NotSentError(Exception):
    """No byte of the request left."""


class UnaddressableError(NotSentError):
    """No record can have this value in its path."""


class NoAnswerError(Exception):
    """The request may have arrived."""
