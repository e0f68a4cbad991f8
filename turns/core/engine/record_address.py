"""Find the e-mail address that a code may be sent to, using the playbook's lookups."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from turns.core.contracts.base import Value
from turns.core.contracts.identity import AccountLookup, Challenge
from turns.core.playbook.expressions import ExpressionError, compile_expression
from turns.core.playbook.model import Playbook
from turns.core.playbook.steps import Lookup

# Calls a read tool. It returns None if nothing was found.
ReadTool = Callable[[str, dict[str, Value]], Value]


def email_slot(playbook: Playbook) -> str | None:
    return next((name for name in playbook.identity if playbook.slots[name].type == "email"), None)


def address_on_record(playbook: Playbook, challenge: Challenge, read: ReadTool) -> str | None:
    """None if there is no such account, or if the address that was typed is not the account's."""
    email, lookup = email_slot(playbook), challenge.lookup
    typed = str(challenge.claim[email]) if email and email in challenge.claim else None
    if lookup is None:
        return typed
    result = read(lookup.tool, lookup.arguments)
    if result is None:
        return None
    found = _address_in(playbook, result)
    if email in lookup.slots or not lookup.slots:
        found = found or typed
    elif found is None:
        profiles = (read(tool, arguments) for tool, arguments in _profile_calls(playbook, lookup, result))
        found = next(filter(None, (_address_in(playbook, each) for each in profiles)), None)
    return found if found and (typed is None or typed.lower() == found.lower()) else None


def can_hold_address(playbook: Playbook, lookup: AccountLookup) -> bool:
    """False where each tool's `keep` is known to leave the address out."""
    tools = (playbook.tools[name] for name in (lookup.tool, *_profile_lookups(playbook, lookup)))
    return any(not tool.http.keep or _fields(playbook) & {*tool.http.keep} for tool in tools)


def _fields(playbook: Playbook) -> set[str]:
    return {"email", email_slot(playbook) or "email"}


def _address_in(playbook: Playbook, result: Value) -> str | None:
    values = (result.get(name) for name in sorted(_fields(playbook))) if isinstance(result, dict) else ()
    return next((value.strip() for value in values if isinstance(value, str) and "@" in value), None)


def _profile_lookups(playbook: Playbook, lookup: AccountLookup) -> dict[str, dict[str, str]]:
    """By tool, the arguments of each lookup that takes nothing but the account lookup's result."""
    found: dict[str, dict[str, str]] = {}
    for step in (step for plan in playbook.plans.values() for step in plan if isinstance(step, Lookup)):
        sources = step.sources(playbook.tools[step.read])
        used = {name for source in sources.values() for name in compile_expression(source).names}
        if used == {lookup.result}:
            found.setdefault(step.read, sources)
    return found


def _profile_calls(
    playbook: Playbook, lookup: AccountLookup, result: Value
) -> Iterator[tuple[str, dict[str, Value]]]:
    known = {lookup.result or "": result}
    for tool, sources in _profile_lookups(playbook, lookup).items():
        with suppress(ExpressionError):
            yield (
                tool,
                {
                    name: compile_expression(each).evaluate(known, playbook.timezone)
                    for name, each in sources.items()
                },
            )
