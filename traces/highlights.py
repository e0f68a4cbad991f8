from turns.core.contracts.base import Record, Span


class HighlightedText(Record):
    """Text with highlighted spans. Offsets count code points."""

    text: str
    spans: tuple[Span, ...] = ()

    def pieces(self) -> list[tuple[str, bool]]:
        """Split the text into (piece, is_highlighted) pairs. Overlapping spans are merged."""
        joined: list[list[int]] = []
        for start, end in sorted(self.spans):
            if joined and start <= joined[-1][1]:
                joined[-1][1] = max(joined[-1][1], end)
            else:
                joined.append([start, end])
        pieces, done = [], 0
        for start, end in joined:
            pieces += [(self.text[done:start], False), (self.text[start:end], True)]
            done = end
        return [piece for piece in [*pieces, (self.text[done:], False)] if piece[0]]
