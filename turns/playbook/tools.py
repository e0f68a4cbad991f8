from datetime import timedelta
from decimal import Decimal
from typing import Literal

from turns.playbook.fields import Duration, Name, Names, Phrases, Section
from turns.playbook.http import Http


class Parameter(Section):
    """What one argument of a tool may be."""

    type: Literal["text", "money", "number", "flag"] = "text"
    optional: bool = False
    options: Phrases = ()
    min: Decimal | None = None
    max: Decimal | None = None


class Tool(Section):
    connection: Name
    effect: Literal["read", "write"]
    arguments: dict[Name, Parameter] = {}
    does: Names = ()  # what its receipt may be said to prove, besides its own name
    deduplicates: bool = False
    remembers: Duration = timedelta(hours=24)  # how long the other side knows a key
    http: Http = Http()
