"""The playbook that a command's FILE argument names."""

from pathlib import Path

from django.core.management.base import CommandError

from console.demo.examples import EXAMPLE, example_source
from turns.core.lint import check_playbook
from turns.core.playbook.document import MAX_CHARACTERS, decode, oversized, plain_text
from turns.core.playbook.errors import PlaybookError
from turns.core.playbook.model import Playbook

_MAX_BYTES = 4 * (MAX_CHARACTERS + 1)


def read_source(file: str) -> str:
    try:
        if file.startswith(EXAMPLE):
            return example_source(file.removeprefix(EXAMPLE))
        with Path(file).open("rb") as stream:
            content = stream.read(_MAX_BYTES + 1)
    except LookupError as error:
        raise CommandError(error) from None
    except OSError as error:
        raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
    if len(content) > _MAX_BYTES:
        raise oversized(file)
    return plain_text(decode(content, file))


def checked_playbook(file: str) -> Playbook:
    try:
        return check_playbook(read_source(file), file)
    except PlaybookError as error:
        raise CommandError(f"The playbook has mistakes.\n{error}") from None
