"""How a layer gets what only the layers above it can build. `console/site/wiring.py` supplies each value."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass
class Wired(Generic[T]):
    """Call it for the value. The provider is a function, so a command builds only what it uses."""

    name: str
    provider: Callable[[], T] | None = None

    def __call__(self) -> T:
        if self.provider is None:
            raise RuntimeError(f"`{self.name}` is not wired yet. Call django.setup() first.")
        return self.provider()
