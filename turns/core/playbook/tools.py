from collections.abc import Callable
from datetime import timedelta
from decimal import Decimal
from typing import Any, Literal, Self

from pydantic import model_validator

from turns.core.playbook.fields import Duration, Name, Names, Phrases, Section, Text
from turns.core.playbook.http import Http, check_description
from turns.core.playbook.shapes import Shape
from turns.core.reasons.lint import LintReason
from turns.core.reasons.playbook_format import FormatReason


class Parameter(Section):
    """What one argument of a tool may be."""

    type: Literal["text", "money", "number", "flag", "date"] = "text"
    optional: bool = False
    options: Phrases = ()
    min: Decimal | None = None
    max: Decimal | None = None
    about: Text | None = None  # for an outside agent
    entries: "dict[Name, Parameter]" = {}  # makes it a list of records with these fields
    fields: "dict[Name, Parameter]" = {}  # makes it one record
    many: bool = False  # makes it a list of values of its type

    @model_validator(mode="after")
    def _check_shape(self) -> Self:
        shapes = [key for key in ("entries", "fields", "many") if getattr(self, key)]
        of_values = self.model_fields_set & {"type", "options"} if self.entries or self.fields else ()
        if len(clashing := [*shapes, *sorted(of_values)]) > 1:
            raise ValueError(LintReason.KEYS_CLASH(first=clashing[0], second=clashing[1]))
        return self

    @property
    def entry(self) -> "Parameter | None":
        """What each entry may be, if it is a list."""
        if self.entries:
            return Parameter.model_construct(fields=self.entries)
        return self.model_copy(update={"many": False, "optional": False}) if self.many else None

    def converted(self, value: Any, convert: Callable[[Any, str], Any]) -> Any:
        """The value, with `convert(value, type)` applied to each plain value in it."""
        if self.entry and isinstance(value, list):
            return [self.entry.converted(each, convert) for each in value]
        if self.fields and isinstance(value, dict):
            own = self.fields
            return {
                name: own[name].converted(part, convert) if name in own else part
                for name, part in value.items()
            }
        return value if value is None else convert(value, self.type)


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
        types = {name: "text" if each.many else each.type for name, each in self.arguments.items()}
        optional = [name for name, parameter in self.arguments.items() if parameter.optional]
        write = self.effect == "write"
        if write and self.public:
            raise ValueError(FormatReason.PUBLIC_WRITE())
        check_description(self.http, types, optional, write=write, deduplicates=self.deduplicates)
        return self
