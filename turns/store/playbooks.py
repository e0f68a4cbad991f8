from django.db import transaction

from turns.core.contracts.base import digest
from turns.core.playbook.model import Playbook
from turns.store import statements
from turns.store.audit_log import COMMAND_LINE
from turns.store.models.setup import Activation, ActivePlaybook, PlaybookVersion

_by_id: dict[str, Playbook] = {}


class UnknownPlaybookError(LookupError):
    def __init__(self, name: str) -> None:
        loaded = ", ".join(active_names()) or "none; run `warrant playbook load FILE`"
        super().__init__(f"There is no playbook named {name!r}. Loaded playbooks: {loaded}.")


def activate(playbook: Playbook, source: str, by: str = COMMAND_LINE.name) -> PlaybookVersion:
    """Make this text the active version of its playbook, storing it unless it is stored already."""
    with transaction.atomic():
        replaced = lock_active(playbook.name)
        versions = PlaybookVersion.objects.filter(name=playbook.name)
        version, _ = PlaybookVersion.objects.get_or_create(
            id=digest(source),
            defaults={"name": playbook.name, "number": versions.count() + 1, "source": source},
        )
        ActivePlaybook.objects.update_or_create(name=playbook.name, defaults={"version": version})
        if version.id != replaced:
            Activation.objects.create(version=version, replaced_id=replaced, by=by)
    return version


def lock_active(name: str) -> str | None:
    """The active version's id, which nobody else can change until this transaction ends."""
    row = ActivePlaybook.objects.select_for_update().filter(name=name).first()
    return row.version_id if row else None


def active(name: str) -> PlaybookVersion:
    return PlaybookVersion.objects.get(id=active_id(name))


def active_id(name: str) -> str:
    for row in statements.select(ActivePlaybook, "name = %s", name):
        return row.version_id
    raise UnknownPlaybookError(name)


def active_names() -> list[str]:
    return list(ActivePlaybook.objects.order_by("name").values_list("name", flat=True))


def playbook_of(version: str) -> Playbook:
    if version not in _by_id:
        _by_id[version] = PlaybookVersion.objects.get(id=version).playbook
    return _by_id[version]
