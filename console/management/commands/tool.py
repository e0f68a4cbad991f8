import json
import os
from argparse import ArgumentParser
from contextlib import closing, suppress
from typing import Any, cast

from django.core.management.base import CommandError

from console.playbooks.files import checked_playbook, loaded_version
from turns.adapters.tools import HttpTools
from turns.adapters.tools.errors import NotSentError
from turns.core.contracts.base import Value
from turns.core.contracts.statuses import AttemptStatus
from turns.core.engine.arguments import check_argument
from turns.core.playbook.errors import did_you_mean, quoted
from turns.core.playbook.tools import Parameter, Tool
from turns.core.values.storable import UNSTORABLE
from turns.management.base import WarrantCommand

_FLAGS = {"true": True, "false": False}


class Command(WarrantCommand):
    help = "Try a playbook's tool: run a read, or print a write without sending it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        action = parser.add_subparsers(dest="action", required=True).add_parser("try", help=self.help)
        action.add_argument("playbook", metavar="PLAYBOOK", help="a YAML file, or a loaded playbook's name")
        action.add_argument("name", metavar="TOOL")
        action.add_argument(
            "pairs", metavar="name=value", nargs="*", default=[], help="arguments; lists and records in JSON"
        )

    def handle(self, *args: str, playbook: str, name: str, pairs: list[str], **options: Any) -> None:
        try:
            version = loaded_version(playbook)
            declared = (version.playbook if version else checked_playbook(playbook)).tools
            if name not in declared:
                raise CommandError(
                    f"There is no tool {quoted(name)}. {did_you_mean(name, declared, 'Check its name.')}"
                )
            self._try(name, declared[name], _arguments(declared[name], pairs))
        except (NotSentError, OSError, ValueError) as error:
            raise CommandError(error) from None

    def _try(self, name: str, tool: Tool, arguments: dict[str, Value]) -> None:
        with closing(HttpTools(os.environ)) as tools:
            if tool.effect == "write":
                self.stdout.write(tools.preview(name, tool, arguments, "example-key"))
                return
            observation = tools.call(name, tool, arguments)
        self.stdout.write(observation.model_dump_json(indent=2))
        if observation.status != AttemptStatus.SUCCESS:
            raise SystemExit(1)


def _arguments(tool: Tool, pairs: list[str]) -> dict[str, Value]:
    given: dict[str, Value] = {}
    for pair in pairs:
        name, equals, text = pair.partition("=")
        if not equals or UNSTORABLE.search(pair):
            raise CommandError(f"Write {quoted(pair)} as name=value, in UTF-8.")
        if name not in tool.arguments:
            hint = did_you_mean(name, tool.arguments, "Leave it out.")
            raise CommandError(f"The tool has no argument {quoted(name)}. {hint}")
        if name in given:
            raise CommandError(f"{name} is given twice.")
        given[name] = _value(name, tool.arguments[name], text)
    return {
        name: check_argument(name, parameter, given.get(name)) for name, parameter in tool.arguments.items()
    }


def _value(name: str, parameter: Parameter, text: str) -> Value:
    value: Value = text
    if parameter.entry or parameter.fields:
        try:
            # Numbers stay text, as in a plain argument, so that no amount is rounded.
            value = json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
        except ValueError:
            raise CommandError(f"""Write {name} in JSON, such as '["a", "b"]' or '{{"a": 1}}'.""") from None
    elif parameter.type == "text" and text.startswith(("[", "{")):
        with suppress(ValueError):  # an argument of no stated shape may be a list or a record
            value = json.loads(text)
    return cast(Value, parameter.converted(value, _flag_or_same))


def _flag_or_same(value: Value, kind: str) -> Value:
    return _FLAGS.get(value.lower(), value) if kind == "flag" and isinstance(value, str) else value
