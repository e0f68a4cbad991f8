import re

# {name}, or {name.field} into a lookup's result or a structured value.
PLACEHOLDER = re.compile(r"\{([a-z][a-z0-9_]*(?:\.[A-Za-z0-9_]+)*)\}")


def placeholders(*templates: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for template in templates for name in PLACEHOLDER.findall(template)))
