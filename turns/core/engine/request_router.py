"""Route each value in a customer's message to the request that it is meant for."""

from collections.abc import Iterable

from turns.core.contracts import events as e
from turns.core.contracts.extraction import Signal, SignalKind
from turns.core.contracts.menus import Description
from turns.core.contracts.replies import Part
from turns.core.contracts.state import UNKNOWN_SLOT, Request, State
from turns.core.contracts.statuses import SlotStatus
from turns.core.engine import state_machine
from turns.core.engine.channel_identity import is_locked_by_channel
from turns.core.engine.descriptions import record_picks
from turns.core.engine.invariants import MAX_OPEN_REQUESTS
from turns.core.engine.merge import fold
from turns.core.engine.parts import phrase, slot_fact, write_phrase
from turns.core.playbook.model import Playbook

SLOT_SIGNALS = (SignalKind.INFORM, SignalKind.DECLINE, SignalKind.SHORTHAND)


class RequestRouter:
    """Collects events, applying each at once so that the next signal sees its effect."""

    def __init__(self, state: State, playbook: Playbook) -> None:
        self.state = state
        self.playbook = playbook
        self.events: list[e.Event] = []
        self.touched: set[str] = set()  # scopes that the message referred to
        self.progressed = False
        self.describes = False  # the message has words that may describe a record
        self.same_record: list[tuple[Signal, Signal]] = []  # pairs of starts about one unnamed record

    def emit(self, events: Iterable[e.Event], progress: bool = True) -> None:
        for event in events:
            self.events.append(event)
            self.state = fold(self.state, [event])
            self.progressed |= progress

    def queue_part(self, part: Part, progress: bool = False) -> None:
        self.emit([e.QueuePart(part=part)], progress)

    def route(self, signals: tuple[Signal, ...]) -> None:
        """Apply a message's tasks and values."""
        kinds = {signal.kind for signal in signals}
        self.describes = any(s.kind is SignalKind.DESCRIBE and s.subject is None for s in signals)
        unassigned, started = self.group(signals)
        for slot, said in _by_slot(unassigned).items():
            if signal := self._only(slot, said):
                self._assign_without_task(signal)
        scopes = {
            start: self._start(
                start, _by_slot(values), SignalKind.AMEND in kinds, SignalKind.ANOTHER in kinds
            )
            for start, values in started
        }
        self._describe(signals, scopes)
        # What was asked for first is dealt with first, unless it would rule the others out.
        starts = sorted(scopes, key=lambda start: self.playbook.tasks[start.subject or ""].goes_last)
        first = next((scope for start in starts for scope in scopes[start]), None)
        if first and self.state.requests[-1].scope != first:
            self.emit([e.Resume(scope=first)], progress=False)
        for leader, follower in self.same_record:
            if scopes.get(leader) == [first] and len(scopes.get(follower, ())) == 1:
                self._follow(self.state.requests[-1], scopes[follower][0])

    def _follow(self, leader: Request, scope: str) -> None:
        """Ask for the id once. A shorthand with the leader's evidence later takes the leader's value."""
        follower = self.state.request(scope)
        for name in self.playbook.task_slots[leader.task]:
            if follower and leader.evidence and self.playbook.slots[name].type == "id":
                is_missing = name not in {*leader.slots, *follower.slots, *follower.shorthand}
                if is_missing and self.takes(follower.task, name):
                    self.emit([e.UseShorthand(scope=scope, slot=name, evidence=leader.evidence)])

    def release_followers(self, leader: Request) -> None:
        """Otherwise their shorthand would be taken for the record of some earlier request."""
        for other in (each for each in self.state.requests if each.evidence != leader.evidence):
            for name in (name for name, said in other.shorthand.items() if said == leader.evidence):
                self.emit([e.RefuseValue(scope=other.scope, slot=name, value=None, reason="VALUE_IN_DOUBT")])

    def open(self, task: str, evidence: str | None) -> Request | None:
        if len(self.state.requests) >= MAX_OPEN_REQUESTS:
            self.queue_part(phrase(self.playbook, "too_many_requests"))
            return None
        scope = self.state.next_scope
        self.emit([e.Open(scope=scope, task=task, steps=len(self.playbook.plans[task]), evidence=evidence)])
        self.touched.add(scope)
        for slot, held in self.state.held.items():
            if slot in self.playbook.task_slots[task]:
                self.emit([e.HoldValue(slot=slot), self._inform(scope, slot, held.value, held.evidence)])
        return self.state.request(scope)

    def assign_to(self, request: Request, values: list[Signal]) -> None:
        self.touched.add(request.scope)
        self.progressed = True
        for slot, said in _by_slot(values).items():
            if signal := self._only(slot, said):
                self._assign(signal, request.scope)

    def report_too_late(self, request: Request) -> None:
        assert request.attempt
        self.emit(state_machine.revoke_consent(self.state.request(request.scope) or request, "TOO_LATE"))
        self.queue_part(
            write_phrase(self.playbook, "too_late_to_change", request, request.attempt.write), progress=True
        )

    def takes(self, task: str | None, slot: str | None) -> bool:
        return (
            slot in self.playbook.task_slots[task or ""]
            and self.playbook.slots[slot or ""].scope == "request"
        )

    def is_record_id(self, signal: Signal) -> bool:
        slot = self.playbook.slots.get(signal.subject or "") if signal.kind is SignalKind.INFORM else None
        return slot is not None and (slot.type, slot.scope) == ("id", "request")

    def group(self, signals: tuple[Signal, ...]) -> tuple[list[Signal], list[tuple[Signal, list[Signal]]]]:
        """A value goes with the last task named before it, or failing that the first named after it."""
        started: dict[int, tuple[Signal, list[Signal]]] = {
            index: (signal, []) for index, signal in enumerate(signals) if signal.kind is SignalKind.START
        }
        asked, unassigned = self.state.asked, []
        for index, signal in enumerate(signals):
            if signal.kind not in SLOT_SIGNALS:
                continue
            accepting = [
                at for at, (start, _) in started.items() if self.takes(start.subject, signal.subject)
            ]
            earlier = [at for at in accepting if at < index]
            answers = asked is not None and asked.subject == signal.subject
            if not accepting or (answers and not earlier):
                unassigned.append(signal)
            else:
                started[earlier[-1] if earlier else accepting[0]][1].append(signal)
        return unassigned, list(started.values())

    def _start(self, start: Signal, values: dict[str, list[Signal]], amend: bool, another: bool) -> list[str]:
        """One request for each id named: "cancel A and B" is two."""
        task, scopes = start.subject or "", []
        count = max(
            (len(said) for slot, said in values.items() if self.playbook.slots[slot].type == "id"), default=1
        )
        for nth in range(count):
            own = [
                signal
                for slot, said in values.items()
                if (signal := self._value_for_request(slot, said, nth, count))
            ]
            request = None if another else self._same_request(task, own, amend and nth == 0)
            if request:
                self.touched.add(request.scope)
                if request.stop or request != self.state.requests[-1]:
                    self.emit([e.Resume(scope=request.scope)])
                self.emit([e.Remind(scope=request.scope)], progress=False)
            elif (request := self.open(task, start.evidence)) is None:
                break
            scopes.append(request.scope)
            for signal in own:
                self._assign(signal, request.scope)
        return scopes

    def _describe(self, signals: tuple[Signal, ...], started: dict[Signal, list[str]]) -> None:
        """Assign a description of options to the request named before it, or else to the current one."""
        asked = self.state.asked
        current = [asked.scope] if asked and asked.scope else [r.scope for r in self.state.requests[-1:]]
        scopes = next(iter(started.values()), current)
        informed = [signal.subject or "" for signal in signals if signal.kind is SignalKind.INFORM]
        # An entry that has just joined a list still lacks its pick.
        given = tuple(name for name in informed if self.playbook.slots[name].for_each not in informed)
        for signal in signals:
            scopes = started[signal] if signal.kind is SignalKind.START else scopes
            if signal.kind is not SignalKind.DESCRIBE:
                continue
            answers = asked is not None and signal.subject is not None and asked.subject == signal.subject
            # "The blue one" is ambiguous between two requests. A description for a named slot serves both.
            shared = len(scopes) == 1 or signal.subject is not None
            for request in filter(
                None, map(self.state.request, current if answers else scopes if shared else ())
            ):
                description = Description(
                    words=str(signal.value),
                    evidence=signal.evidence,
                    slot=signal.subject,
                    answers=answers,
                    tried=() if signal.subject else given,
                )
                self._add_description(description, request)

    def _add_description(self, description: Description, request: Request) -> None:
        name = description.slot
        if name and not self.takes(request.task, name):
            return
        if state_machine.is_sent(request):
            if name:
                self.report_too_late(request)
            return
        self.touched.add(request.scope)
        for record in record_picks(self.playbook, request.task).values():
            previous = request.slots.get(record) or self.state.recent.get(record, UNKNOWN_SLOT)
            description = description.replace(previous=previous.value)
        filled = self.playbook.slots[name].fills if name else None
        if filled and (held := request.slots.get(filled, UNKNOWN_SLOT)).value is not None:
            self.emit([e.RefuseValue(scope=request.scope, slot=filled, value=held.value, reason="REPLACED")])
        asked = self.state.asked
        finds_record = (
            asked is not None and asked.subject in record_picks(self.playbook, request.task).values()
        )
        is_progress = name is not None or (finds_record and not request.descriptions)
        self.emit([e.Describe(scope=request.scope, description=description)], progress=is_progress)

    def _value_for_request(self, slot: str, said: list[Signal], nth: int, count: int) -> Signal | None:
        if len(said) == count:
            return said[nth]
        # One reason can serve two requests. One amount for two is a guess, so each will be asked.
        if len(said) == 1 and self.playbook.slots[slot].type != "choice":
            return None
        return self._only(slot, said)

    def _same_request(self, task: str, own: list[Signal], amend: bool) -> Request | None:
        ids = {
            s.subject: s.value for s in own if s.value and self.playbook.slots[s.subject or ""].type == "id"
        }
        candidates = [request for request in reversed(self.state.requests) if request.task == task]

        def held(request: Request) -> list[tuple[object, object]]:
            return [(request.slots.get(slot or "", UNKNOWN_SLOT).value, value) for slot, value in ids.items()]

        exact = [request for request in candidates if all(has == named for has, named in held(request))]
        blank = [
            request for request in candidates if all(has in (None, named) for has, named in held(request))
        ]
        return next(iter(exact or blank or (candidates if amend else ())), None)

    def _only(self, slot: str, said: list[Signal]) -> Signal | None:
        if len(said) == 1:
            return said[0]
        evidence = tuple(signal.evidence for signal in said)
        self.queue_part(
            phrase(self.playbook, "unclear_value", slot_fact(self.playbook, slot), evidence=evidence)
        )
        return None

    def _assign_without_task(self, signal: Signal) -> None:
        slot = signal.subject or ""
        if self.playbook.slots[slot].scope == "conversation":
            self.touched |= {r.scope for r in self.state.requests if slot in self.playbook.task_slots[r.task]}
            self._assign(signal, None)
            return
        asked = self.state.asked
        accepting = [request for request in reversed(self.state.requests) if self.takes(request.task, slot)]
        accepting.sort(key=lambda request: not (asked and asked.scope == request.scope))
        default = self.playbook.default_task
        if (
            not accepting
            and default
            and self.takes(default, slot)
            and (opened := self.open(default, signal.evidence))
        ):
            accepting = [opened]
        if accepting:
            self.touched.add(accepting[0].scope)
            for request in (accepting[0], *self._opened_with(accepting[0], signal)):
                self._assign(signal, request.scope)
        elif (
            signal.kind is SignalKind.INFORM and self.state.held.get(slot, UNKNOWN_SLOT).value != signal.value
        ):
            self.emit([e.HoldValue(slot=slot, value=signal.value, evidence=(signal.evidence,))])

    def _opened_with(self, request: Request, signal: Signal) -> list[Request]:
        """After "cancel both", one reason answers for both."""
        slot = signal.subject or ""
        if signal.kind is not SignalKind.INFORM or self.playbook.slots[slot].type != "choice":
            return []
        return [
            other
            for other in self.state.requests
            if (other.task, other.evidence) == (request.task, request.evidence)
            and other.scope != request.scope
            and slot not in other.slots
        ]

    def _assign(self, signal: Signal, scope: str | None) -> None:
        request, slot = self.state.request(scope), signal.subject or ""
        filled = self.playbook.slots[slot].fills
        # "I don't know it", in answer to a list that was offered first, is about the value and not the list.
        if signal.kind is SignalKind.DECLINE and request and filled and filled not in request.slots:
            slot = filled
        event = self._slot_event(signal, scope, slot)
        current = (request or self.state).slots.get(slot, UNKNOWN_SLOT)
        repeated = isinstance(event, e.Inform) and event.value == current.value
        if (
            event is None
            or repeated
            or (isinstance(event, e.Decline) and current.status is SlotStatus.DECLINED)
        ):
            return
        if request and state_machine.is_sent(request):
            self.report_too_late(request)
            return
        if is_locked_by_channel(self.state, self.playbook, slot):
            notice = phrase(self.playbook, "signed_in", evidence=(signal.evidence,))
            if all(part.reason != notice.reason for part in self.state.owed):
                self.queue_part(notice)
            return
        self.emit([event])
        if isinstance(event, e.Decline):
            self.queue_part(phrase(self.playbook, "declined", evidence=(signal.evidence,)))

    def _slot_event(self, signal: Signal, scope: str | None, slot: str) -> e.Event | None:
        if signal.kind is SignalKind.INFORM:
            return self._inform(scope, slot, signal.value, (signal.evidence,))
        if signal.kind is SignalKind.DECLINE:
            return e.Decline(scope=scope, slot=slot, evidence=signal.evidence)
        shorthand, request = self.playbook.slots[slot].shorthand, self.state.request(scope)
        if shorthand is None or request is None:
            return None
        if shorthand.means:
            return e.UseShorthand(scope=request.scope, slot=slot, evidence=signal.evidence)
        # "It" fills an empty slot, and never replaces a value.
        if slot not in request.slots and (recent := self.state.recent.get(slot)):
            if self.describes and slot in record_picks(self.playbook, request.task).values():
                # In "return the lamp, I don't like it", only the lookups can tell what "it" is.
                return e.UseShorthand(scope=request.scope, slot=slot, evidence=signal.evidence)
            return self._inform(scope, slot, recent.value, (*recent.evidence[:1], signal.evidence))
        return None

    def _inform(self, scope: str | None, slot: str, value: object, evidence: tuple[str, ...]) -> e.Inform:
        recall = self.playbook.slots[slot].is_recalled
        return e.Inform(scope=scope, slot=slot, value=value, evidence=evidence, recall=recall)


def _by_slot(signals: list[Signal]) -> dict[str, list[Signal]]:
    """Each slot's distinct values. A stated value outranks a shorthand or a refusal to give one."""
    grouped: dict[str, list[Signal]] = {}
    for signal in sorted(signals, key=lambda signal: SLOT_SIGNALS.index(signal.kind)):
        said = grouped.setdefault(signal.subject or "", [])
        if not said or (
            signal.kind is SignalKind.INFORM and all(other.value != signal.value for other in said)
        ):
            said.append(signal)
    return grouped
