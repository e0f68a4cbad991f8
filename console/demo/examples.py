"""The example playbooks, read as package data so that they are found in a wheel too."""

from importlib.resources import files

EXAMPLES = ("retail", "leads")


def example_source(name: str) -> str:
    if name not in EXAMPLES:
        raise LookupError(f"There is no example called {name!r}. Choose from {', '.join(EXAMPLES)}.")
    return files("console.demo").joinpath("playbooks", f"{name}.yaml").read_text("utf-8")
