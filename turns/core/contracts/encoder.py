"""The sentence encoder, as the core sees it."""

from collections.abc import Hashable, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Encoder(Hashable, Protocol):
    @property
    def name(self) -> str:
        """The model and a digest of its files. Vectors can be compared only if this is the same."""

    def knows(self, text: str) -> bool:
        """Whether its vocabulary covers the text's script. If not, the text's vector means little."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row of length 1 for each text. A text's row does not depend on the other texts."""
