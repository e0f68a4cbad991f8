"""What the API accepts, more strictly than DRF's defaults."""

from collections.abc import Mapping
from decimal import Decimal
from typing import IO, Any

from rest_framework import parsers, serializers
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

MAX_WAIT = 60


class JsonParser(parsers.JSONParser):
    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        try:
            return super().parse(stream, media_type, parser_context)
        except RecursionError:
            raise ParseError("JSON parse error - it is nested too deeply") from None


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
