from datetime import timedelta
from decimal import Decimal
from typing import Literal, Self

from pydantic import model_validator

from turns.core.playbook.fields import Duration, Name, Names, Phrases, Section, Text
from turns.core.playbook.http import Http, check_description
from turns.core.playbook.shapes import Shape


class Parameter(Section):
    """What one argument of a tool may be."""

    type: Literal["text", "money", "number", "flag"] = "text"
    optional: bool = False
    options: Phrases = ()
    min: Decimal | None = None
    max: Decimal | None = None
    about: Text | None = None  # for an outside agent
    entries: "dict[Name, Parameter]" = {}  # makes it a list of records with these fields


class Tool(Section):
    connection: Name
    effect: Literal["read", "write"]
    about: Text | None = None  # for an outside agent
    public: bool = False  # a read that shows no customer's records, so it needs no identity
    arguments: dict[Name, Parameter] = {}
    returns: Shape = "any"  # the result's shape, by which expressions are checked at load
    does: Names = ()  # what its receipt may be said to prove, besides its own name
    deduplicates: bool = False
    remembers: Duration = timedelta(hours=24)  # how long the API remembers an idempotency key
    http: Http = Http()

    @property
    def can_be_looked_up(self) -> bool:
        return self.effect == "write" and (self.http.has_receipts or self.http.lookup is not None)

    @model_validator(mode="after")
    def _check_http(self) -> Self:
        types = {name: parameter.type for name, parameter in self.arguments.items()}
        optional = [name for name, parameter in self.arguments.items() if parameter.optional]
        write = self.effect == "write"
        if write and self.public:
            raise ValueError("only a tool that reads can be `public`")
        check_description(self.http, types, optional, write=write, deduplicates=self.deduplicates)
        return self
