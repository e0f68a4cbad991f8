"""Lists are paged by the id of the last item seen, so a client can also poll for what is new."""

from typing import Any, TypeVar

from django.db.models import Model, Q, QuerySet
from drf_spectacular.utils import inline_serializer
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from turns.channels.api.parsers import read
from turns.channels.api.problems import Problem

PAGE_SIZE = 200

_Row = TypeVar("_Row", bound=Model)


class PageQuery(serializers.Serializer[Any]):
    after = serializers.SlugField(
        required=False, max_length=64, help_text="Only what follows the item with this id."
    )


def page_of(item: type[serializers.Serializer[Any]]) -> serializers.Serializer[Any]:
    name = item.__name__.removesuffix("Serializer")
    return inline_serializer(
        f"{name}Page", {"results": item(many=True), "next": serializers.URLField(allow_null=True)}
    )


def page(
    request: Request, rows: QuerySet[_Row], order: str, wanted: Q | None = None
) -> tuple[list[_Row], str | None]:
    """`wanted` filters the page but not the search for `after`, which may have changed since it was seen."""
    if after := read(PageQuery, request.query_params).get("after"):
        position = rows.filter(pk=after).values_list(order, flat=True).first()
        if position is None:
            raise Problem(400, "INVALID", f"after: this list has no item {after}.")
        rows = rows.filter(Q(**{f"{order}__gt": position}) | Q(**{order: position, "pk__gt": after}))
    found = list(rows.filter(wanted or Q()).order_by(order, "pk")[: PAGE_SIZE + 1])
    if len(found) <= PAGE_SIZE:
        return found, None
    return found[:-1], replace_query_param(request.build_absolute_uri(), "after", found[-2].pk)
