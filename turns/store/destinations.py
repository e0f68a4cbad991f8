from django.conf import settings

from turns.store import statements
from turns.store.models import Destination


def all_destinations() -> list[Destination]:
    """Those set in the environment, then those that admins added. It costs one query."""
    return [*_configured(), *statements.select(Destination, "true ORDER BY created_at, id")]


def find_destination(id: str) -> Destination | None:
    return (
        next((each for each in _configured() if each.id == id), None)
        or Destination.objects.filter(id=id).first()
    )


def _configured() -> list[Destination]:
    return [Destination(**fields) for fields in settings.TURNS_DESTINATIONS]
