from turns.core.contracts.extraction import Doubt


class UnsupportedError(Exception):
    """Why an event is rejected, and the doubt to put to the customer, if any."""

    def __init__(self, reason: str, why: str, doubt: Doubt | None = None) -> None:
        super().__init__(why)
        self.reason, self.why, self.doubt = reason, why, doubt
