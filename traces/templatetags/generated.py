"""How generated outputs and their material are written on a page."""

from django import template

from traces.descriptions import show
from turns.core.contracts.base import Value

register = template.Library()


@register.filter
def is_text(value: Value) -> bool:
    return isinstance(value, str)


@register.filter
def as_lines(value: Value) -> list[str]:
    match value:
        case None:
            return []
        case list():
            return [f"– {show(item)}" for item in value]
        case dict():
            return [f"{name}: {show(item)}" for name, item in value.items()]
    return [show(value)]


@register.filter
def in_a_line(output: dict[str, Value] | str) -> str:
    values = [output] if isinstance(output, str) else output.values()
    return " ".join(line for value in values for line in as_lines(value))
