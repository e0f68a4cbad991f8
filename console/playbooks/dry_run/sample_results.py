"""Suggests a tool result for the tester to edit in a dry run."""

import re
from contextlib import suppress
from typing import Any

from traces.cases import kept_sources, parse_case
from turns.core.contracts.base import Value
from turns.core.playbook.errors import PlaybookError
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Call, tool_of

_BLANK = "EXAMPLE"
# Matches a field of NAME, then optionally a loop over it with its variable, or a compared string.
_USE = (
    r"(?<![\w.])NAME((?:\.\w+\b(?!\())+)"
    r"(?:\.(?:all|exists|exists_one|filter|map)\((\w+),| == [\"']([^\"']*))?"
)


def suggested_result(tool: str, arguments: dict[str, Value], playbook: Playbook, source: str) -> Value:
    result = _from_a_case(tool, playbook) or _outline(tool, playbook, source)
    if isinstance(result, dict):
        # A record usually contains the arguments that it was looked up by.
        return {name: arguments.get(name, value) for name, value in result.items()}
    return result


def _from_a_case(tool: str, playbook: Playbook) -> Value:
    """Saved cases have complete results, with placeholders for personal values."""
    for file, source in kept_sources(playbook.name).items():
        if tool not in source:
            continue
        with suppress(PlaybookError):
            case = parse_case(source, file).case
            for lookup in (*case.lookups, *(each for step in case.steps for each in step.lookups)):
                if lookup.tool == tool and lookup.status == "success":
                    return lookup.result
    return None


def _outline(tool: str, playbook: Playbook, source: str) -> dict[str, Any]:
    """The fields that the playbook's text reads from the result."""
    names = {
        step.result
        for plan in playbook.plans.values()
        for step in plan
        if isinstance(step, Call) and tool_of(step) == tool
    }
    outline: dict[str, Any] = {}
    for name in sorted(filter(None, names)):
        for line in source.split("\n"):
            _add_uses(outline, name, line)
    return outline


def _add_uses(outline: dict[str, Any], name: str, line: str) -> None:
    for use in re.finditer(_USE.replace("NAME", name), line):
        *parents, field = use[1].split(".")[1:]
        holder = outline
        for parent in parents:
            if not isinstance(holder.get(parent), dict):
                holder[parent] = {}
            holder = holder[parent]
        if use[2]:
            if not isinstance(holder.get(field), list):
                holder[field] = [{}]
            _add_uses(holder[field][0], use[2], line[use.end() :])
        elif holder.get(field, _BLANK) == _BLANK:
            holder[field] = use[3] or _BLANK
