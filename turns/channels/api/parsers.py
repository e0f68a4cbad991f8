"""What the API accepts, more strictly than DRF's defaults."""

from collections.abc import Mapping
from decimal import Decimal
from typing import IO, Any

from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

MAX_WAIT = 60
MAX_DEPTH = 16
MAX_VALUES = 1000
_TOO_DEEP = f"The body is nested too deeply: the limit is {MAX_DEPTH} levels."


class JsonParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return _bounded(super().parse(stream, media_type, {"encoding": "utf-8-sig"}))
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None


def _bounded(body: Any) -> Any:
    """Before any serializer, which would check every item of a long list and only then its length."""
    level, count = [body], 0
    for _ in range(MAX_DEPTH):
        lists = [
            each.values() if isinstance(each, dict) else each
            for each in level
            if isinstance(each, dict | list)
        ]
        level = [value for values in lists for value in values]
        if (count := count + len(level)) > MAX_VALUES:
            raise ParseError(f"The body holds more than the limit of {MAX_VALUES:,} values.")
    if any(isinstance(each, dict | list) for each in level):
        raise ParseError(_TOO_DEEP)
    return body


class StringField(serializers.CharField):
    """Refuses a number where text is due, and keeps text exactly as it was sent."""

    default_error_messages = {
        "invalid": "This must be a string.",
        "blank": "This is empty.",
        "max_length": "This is longer than the limit of {max_length} characters.",
    }

    def __init__(self, **options: Any) -> None:
        super().__init__(trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return data


class WaitQuery(serializers.Serializer[Any]):
    wait = serializers.DecimalField(
        max_digits=None,
        decimal_places=None,
        min_value=0,
        max_value=MAX_WAIT,
        default=Decimal(10),
        coerce_to_string=False,
        help_text="Seconds to wait for the turn, writes included but not people.",
    )


def read(serializer: type[serializers.Serializer[Any]], data: Any) -> dict[str, Any]:
    reader = serializer(data=data)
    reader.is_valid(raise_exception=True)
    return dict(reader.validated_data)


def seconds_to_wait(request: Request) -> float:
    return float(read(WaitQuery, request.query_params)["wait"])
