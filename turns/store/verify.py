"""Checks a conversation's chain, then folds its events again and compares each stored version."""

from collections.abc import Iterator

from pydantic import ValidationError

from turns.core.contracts.base import digest
from turns.core.contracts.state import State
from turns.core.engine.merge import fold, next_version
from turns.store.hash_chain import first_break
from turns.store.models import ClosedRequest, Conversation, PlaybookVersion, Tombstone, Version
from turns.store.upgrades import UnknownFormatError


def first_mismatch(conversation: Conversation) -> str | None:
    """What is wrong with the first bad record, or None. Safe beside a running server."""
    try:
        return first_break(conversation) or _check_versions(conversation) or _stray_tombstone(conversation)
    except UnknownFormatError as error:
        return str(error)


def changed_playbooks() -> Iterator[PlaybookVersion]:
    """History names a playbook by the digest of its text."""
    return (version for version in PlaybookVersion.objects.iterator() if digest(version.source) != version.id)


def _stray_tombstone(conversation: Conversation) -> str | None:
    """A tombstone on a conversation that still exists would let its history be deleted."""
    marked = Tombstone.objects.filter(conversation=conversation.id).exists()
    return "it has a tombstone, but was not erased" if marked else None


def _check_versions(conversation: Conversation) -> str | None:
    state = State(conversation=conversation.id)
    stored = Version.objects.filter(conversation=conversation, number__lte=conversation.version)
    closed = ClosedRequest.objects.filter(conversation=conversation, version__lte=conversation.version)
    unexplained = {row.scope: row for row in closed}
    expected = 0
    for version in stored.order_by("number").iterator():
        if version.number != expected:
            return f"version {expected} is missing"
        try:
            state, ended = (
                next_version(state, version.events) if expected else (fold(state, version.events), [])
            )
            if state != version.state:
                return f"version {expected} is not what its events fold to"
            for request in ended:
                row = unexplained.pop(request.scope, None)
                if row is None or (row.version, row.request) != (expected, request):
                    return f"request {request.scope} is not as version {expected} closed it"
        except ValidationError:
            return f"version {expected} cannot be read"
        except ValueError as error:
            return f"version {expected} cannot be folded: {error}"
        expected += 1
    if expected <= conversation.version:
        return f"version {expected} is missing"
    if unexplained:
        return f"no event closed request {min(unexplained)}"
    return (
        None if _head_is(conversation, state) else f"the current state is not version {conversation.version}"
    )


def _head_is(conversation: Conversation, state: State) -> bool:
    try:
        return conversation.state == state
    except ValidationError:
        return False
