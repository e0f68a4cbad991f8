from time import perf_counter


class Stopwatch:
    """Times stages for the trace. Its only effect on behaviour is the model timeout."""

    def __init__(self) -> None:
        self._started = self._lap = perf_counter()

    def lap(self) -> int:
        """Microseconds since the last lap."""
        before, self._lap = self._lap, perf_counter()
        return round((self._lap - before) * 1_000_000)

    @property
    def seconds(self) -> float:
        return perf_counter() - self._started
