"""The playbook or OpenAPI description that a command's FILE argument names."""

from pathlib import Path

from django.core.management.base import CommandError

from console.demo.examples import EXAMPLE, example_source
from turns.core.lint import check_playbook
from turns.core.playbook.document import MAX_CHARACTERS, decode, oversized, plain_text
from turns.core.playbook.errors import PlaybookError, quoted
from turns.core.playbook.model import Playbook
from turns.core.playbook.openapi.description import MAX_BYTES, Description, DescriptionError
from turns.core.playbook.openapi.output import tools_yaml
from turns.store.models import PlaybookVersion
from turns.store.playbooks import active

_MAX_PLAYBOOK_BYTES = 4 * (MAX_CHARACTERS + 1)


def read_source(file: str) -> str:
    try:
        if file.startswith(EXAMPLE):
            return example_source(file.removeprefix(EXAMPLE))
        with Path(file).open("rb") as stream:
            content = stream.read(_MAX_PLAYBOOK_BYTES + 1)
    except LookupError as error:
        raise CommandError(error) from None
    except OSError as error:
        raise CommandError(f"{file} cannot be read: {error.strerror}.") from None
    if len(content) > _MAX_PLAYBOOK_BYTES:
        raise oversized(file)
    return plain_text(decode(content, file))


def loaded_version(name: str) -> PlaybookVersion | None:
    """The active version that a bare name stands for. None if it names a file or an example."""
    path = Path(name)
    if path.is_file() or name.startswith(EXAMPLE) or path.suffix or path.name != name:
        return None
    try:
        return active(name)
    except LookupError:
        raise CommandError(f"{quoted(name)} is neither a file nor a loaded playbook.") from None


def checked_playbook(file: str) -> Playbook:
    try:
        return check_playbook(read_source(file), file)
    except PlaybookError as error:
        raise CommandError(f"The playbook has mistakes.\n{error}") from None


def imported_tools(file: str, connection: str | None, only: list[str]) -> str:
    first = Path(file)

    def read(name: str) -> bytes:
        path = first.parent / name
        try:
            # A description from elsewhere must not be able to copy this machine's files into the output.
            if name != first.name and not path.resolve().is_relative_to(first.parent.resolve()):
                raise DescriptionError(f"A $ref leads to {name}, outside the folder of {first.name}.")
            with path.open("rb") as stream:
                return stream.read(MAX_BYTES + 1)
        except OSError as error:
            raise DescriptionError(f"{path} cannot be read: {error.strerror}.") from None

    try:
        return tools_yaml(Description(first.name, read), connection, only)
    except ValueError as error:
        raise CommandError(error) from None
