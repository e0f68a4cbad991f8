"""Write the imported tools as YAML that a playbook can hold."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from io import StringIO

from ruamel.yaml import YAML

from turns.core.playbook.document import MAX_CHARACTERS, read_document
from turns.core.playbook.errors import PlaybookError
from turns.core.playbook.openapi.description import Description, DescriptionError, Json, listed, mapping
from turns.core.playbook.openapi.operations import (
    Operation,
    ToolBuilder,
    UnsupportedError,
    name_for,
    one_line,
    operations_in,
)
from turns.core.playbook.openapi.schemas import Schemas
from turns.core.reasons.playbook_format import FormatReason

_TOO_LARGE = (FormatReason.TOO_LONG, FormatReason.TOO_MANY_VALUES)
_TO_FINISH = """\
# To finish: delete the tools and optional arguments that no task needs, give amounts `type: money`, make a
# POST that only searches `effect: read`, and say in `http.success.when` what shows that a write happened.
"""


def tools_yaml(description: Description, connection: str | None = None, only: Sequence[str] = ()) -> str:
    """`only` has patterns, such as `/orders/*`, for an operation's id, path or tag, or its tool's name."""
    connection = connection or name_for(str(mapping(description.root.get("info")).get("title") or ""), "api")
    operations, schemas = _chosen(list(operations_in(description)), only), Schemas(description)
    tools, notes, size = [], [], 0
    for operation in operations:
        try:
            tools.append(
                _dump({operation.name: ToolBuilder(operation, description, schemas).build(connection)})
            )
        except UnsupportedError as error:
            notes.append(f"# Left out: {operation.title}: {one_line(error)}.\n")
            continue
        if (size := size + len(tools[-1])) > MAX_CHARACTERS:
            raise _too_many(operations)
    if not tools:
        raise DescriptionError(f"No operation can be a tool.\n{''.join(notes)}".strip())
    server = mapping(next(iter(listed(description.root.get("servers"))), None)).get("url") or "the API's URL"
    setting = f"# Set WARRANT_CONNECTION_{connection.upper()}_URL to {one_line(server)}\n"
    text = "".join((setting, _TO_FINISH, *notes, "tools:\n", *tools))
    try:
        read_document(text, "tools")
    except PlaybookError as error:
        is_too_large = getattr(error.mistakes[0].what, "template", None) in _TOO_LARGE
        raise (_too_many(operations) if is_too_large else DescriptionError(error.mistakes[0].what)) from None
    return text


def _chosen(operations: list[Operation], only: Sequence[str]) -> list[Operation]:
    if not operations:
        raise DescriptionError("The description has no operations under `paths`.")
    names: set[str] = set()
    for pattern in only:
        found = {
            each.name
            for each in operations
            if any(fnmatchcase(k.lower(), pattern.lower()) for k in each.keywords)
        }
        if not found:
            raise DescriptionError(f"No operation has the id, path or tag {pattern}.")
        names |= found
    return [each for each in operations if each.name in names or not only]


def _too_many(operations: list[Operation]) -> DescriptionError:
    example = operations[0].name
    return DescriptionError(
        f"{len(operations):,} operations are too much for one playbook. Choose some by id, path or tag, "
        f"as in --only {example} or --only '/orders/*'."
    )


def _dump(tool: Json) -> str:
    yaml, stream = YAML(typ="safe", pure=True), StringIO()
    yaml.default_flow_style = None  # the innermost lists and mappings go on one line
    yaml.width = 4000
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda data: True
    yaml.dump({"tools": tool}, stream)
    return stream.getvalue().removeprefix("tools:\n")
