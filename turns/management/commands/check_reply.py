import json
import sys
from itertools import count
from typing import Any

from django.core.management.base import CommandError

from turns.core.validation.reply_line import MAX_LINE_BYTES, MalformedLineError, judge, read_line
from turns.management.base import WarrantCommand


class Command(WarrantCommand):
    help = (
        "Run the validator on JSON Lines, from standard input to standard output. Each line has text and "
        "language, and optionally today, facts, action, succeeded and declined. "
        "A veto exits 0; a malformed line exits 2."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        for number in count(1):
            raw = sys.stdin.buffer.readline(MAX_LINE_BYTES + 1)
            if not raw:
                return
            try:
                line = _decode(raw)
                if line.strip():
                    _write_line(json.dumps(judge(read_line(line)), ensure_ascii=False))
            except MalformedLineError as error:
                raise CommandError(f"line {number}: {error}", returncode=2) from error
            except BrokenPipeError:
                sys.exit(0)  # the reader, such as `head`, has all that it wants


def _decode(raw: bytes) -> str:
    if len(raw) > MAX_LINE_BYTES:
        raise MalformedLineError(f"longer than the limit of {MAX_LINE_BYTES:,} bytes")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise MalformedLineError("not UTF-8; save the input as UTF-8") from error


def _write_line(verdict: str) -> None:
    # Bytes, so that the output is UTF-8 in any locale; flushed, so that a caller can work line by line.
    sys.stdout.buffer.write(verdict.encode(errors="backslashreplace") + b"\n")
    sys.stdout.buffer.flush()
