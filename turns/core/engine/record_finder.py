"""Fill an id slot from the words that describe a record, among the options of the pick that `fills` it."""

from turns.core.contracts import events as e
from turns.core.contracts.base import Value
from turns.core.contracts.evidence import input_number_of
from turns.core.contracts.menus import Description, Menu
from turns.core.contracts.state import scope_of
from turns.core.engine.invariants import MAX_OPEN_REQUESTS
from turns.core.engine.names import Names
from turns.core.engine.parts import phrase
from turns.core.engine.similar_tasks import takes_address
from turns.core.picks.destinations import without_destinations
from turns.core.picks.lexicon import words_of
from turns.core.picks.menus import MAX_LISTED
from turns.core.picks.records import RecordWords, match_records, noun_of
from turns.core.picks.resolver import filled_value


class RecordFinder:
    def __init__(self, names: Names, pick: str, lookup_evidence: list[str]) -> None:
        self.names, self.request, self.pick = names, names.request, pick
        self.filled = names.playbook.slots[pick].fills or ""
        self.lookup_evidence = lookup_evidence

    def events(self, description: Description, menu: Menu) -> list[e.Event] | None:
        """None if the words answer the list in some other way, such as by a trait of one record."""
        context, scope = self.names.context, self.request.scope
        asked = description.answers and input_number_of(description.evidence) == context.input
        noun = noun_of(context.playbook.slots[self.filled])
        is_last = all(self.pick in each.tried or each == description for each in self.request.descriptions)
        task = self.request.task
        is_moved = takes_address(context.playbook, task)
        said = RecordWords(
            without_destinations(description.words) if is_moved else description.words,
            noun,
            asked,
            request=". ".join(each.words for each in self.request.descriptions),
            familiar=words_of(" ".join(context.playbook.tasks[task].examples)),
            recalled=self._recalled(menu) if is_last else None,
            previous=next((at for at, o in enumerate(menu.options) if o.id == description.previous), None),
            corrects=description.slot is not None and not description.answers,
        )
        match = match_records(menu, said)
        if asked and not match.picked:
            return None
        if match.unsettled and (not menu.is_narrowed or set(match.unsettled) < set(menu.listed)):
            menu = menu.replace(listed=match.unsettled[:MAX_LISTED], is_narrowed=True)
        events: list[e.Event] = [
            e.Offer(scope=scope, slot=self.pick, menus=(menu,), tried=description.evidence)
        ]
        room = MAX_OPEN_REQUESTS - len(context.state.requests)
        for count, (option, words) in enumerate(list(match.picked.items())[: room + 1]):
            own = scope_of(context.state.opened + count) if count else scope
            events += self._open_like_this(own) if count else []
            rest = description.words if is_moved else words
            events += self._fill(own, menu.options[option].id, description, rest)
        if len(match.picked) > room + 1:
            events.append(e.QueuePart(part=phrase(context.playbook, "too_many_requests")))
        return [*events, e.Resume(scope=scope)] if len(match.picked) > 1 else events

    def _recalled(self, menu: Menu) -> int | None:
        recent = self.names.context.state.recent.get(self.filled)
        if recent is None or self.filled not in self.request.shorthand:
            return None
        among = menu.listed if menu.is_narrowed else range(len(menu.options))
        return next((at for at in among if menu.options[at].id == recent.value), None)

    def _open_like_this(self, scope: str) -> list[e.Event]:
        """As with "cancel A and B", an option such as the reason serves each request, and an amount none."""
        request, slots = self.request, self.names.playbook.slots
        return [
            e.Open(scope=scope, task=request.task, steps=len(request.steps), evidence=request.evidence),
            *(
                e.Inform(scope=scope, slot=name, value=held.value, evidence=held.evidence)
                for name, held in request.slots.items()
                if held.value is not None and slots[name].type in ("choice", "address")
            ),
            *(
                e.Describe(scope=scope, description=each.replace(tried=(*each.tried, self.pick)))
                for each in request.descriptions
                if each.slot or self.pick in each.tried
            ),
        ]

    def _fill(self, scope: str, picked: Value, description: Description, words: str) -> list[e.Event]:
        context = self.names.context
        said = filter(None, (self.request.shorthand.get(self.filled), description.evidence))
        inform = e.Inform(
            scope=scope,
            slot=self.filled,
            value=filled_value(context.playbook, self.pick, picked, context.today),
            evidence=tuple(dict.fromkeys((*said, *self.lookup_evidence))),
            recall=context.playbook.slots[self.filled].is_recalled,
        )
        rest = description.replace(words=words, tried=(*description.tried, self.pick))
        events: list[e.Event] = [inform, e.Describe(scope=scope, description=rest)]
        # What came with "both of them" is about each record's parts.
        return (
            [*events, e.Describe(scope=scope, description=rest.replace(slot=None))] if rest.slot else events
        )
