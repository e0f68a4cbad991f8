"""The example playbooks and their cases, read as package data so that they are found in a wheel too."""

from importlib.resources import files
from pathlib import Path

EXAMPLES = ("retail", "leads", "airline")
EXAMPLE = "example:"  # names one on the command line


def example_source(name: str) -> str:
    return files("console.demo").joinpath("playbooks", f"{_known(name)}.yaml").read_text("utf-8")


def example_cases(name: str) -> dict[str, str]:
    """By file name."""
    found = sorted(
        files("console.demo").joinpath("cases", _known(name)).iterdir(), key=lambda file: file.name
    )
    return {f"{EXAMPLE}{name}/{file.name}": file.read_text("utf-8") for file in found}


def example_articles(name: str) -> Path:
    """The folder, which only some examples have."""
    return Path(__file__).parent / "articles" / _known(name)


def _known(name: str) -> str:
    if name not in EXAMPLES:
        raise LookupError(f"There is no example called {name!r}. Choose from {', '.join(EXAMPLES)}.")
    return name
