"""Turn the checked signals of a customer's message into events."""

from turns.core.contracts import events as e
from turns.core.contracts.evidence import evidence_id
from turns.core.contracts.extraction import Doubt, Signal, SignalKind, Understanding, Unresolved
from turns.core.contracts.inputs import CustomerMessage, Refusal
from turns.core.contracts.replies import Part, Purpose
from turns.core.contracts.state import Confirmation, Request, SlotState
from turns.core.contracts.statuses import Lifecycle, Phase
from turns.core.engine import control, offers, state_machine
from turns.core.engine.agent.messages import AgentMessageHandler, asks_for_a_value, reminders
from turns.core.engine.approver_answers import Remainder, without_answer
from turns.core.engine.articles import NOT_FOUND, article_answer
from turns.core.engine.choices import chosen
from turns.core.engine.context import TurnContext
from turns.core.engine.descriptions import unread_words, with_descriptions
from turns.core.engine.facts import playbook_fact
from turns.core.engine.moves import InputEvents
from turns.core.engine.one_time_codes import events_for_code
from turns.core.engine.parts import part, phrase, slot_fact, task_fact
from turns.core.engine.reply import PERSON
from turns.core.engine.request_router import SLOT_SIGNALS, RequestRouter, noted
from turns.core.reasons.inputs import InputReason
from turns.core.values.email_text import is_automatic_reply, own_words
from turns.core.values.hesitation import is_hesitant

MAX_MISSES = 3

_DOUBTS = {
    Doubt.AMBIGUOUS: "unclear_value",
    Doubt.VAGUE: "unclear_value",
    Doubt.CONDITIONAL: "unclear_value",
    Doubt.INVALID: "invalid_value",
    Doubt.OUT_OF_RANGE: "out_of_range",
}


def events_for_message(
    context: TurnContext, understanding: Understanding, message: CustomerMessage
) -> InputEvents:
    if is_automatic_reply(message.text):
        # Any reply could be answered automatically in turn.
        return InputEvents([], [], Refusal(code="AUTOMATIC_REPLY", why=InputReason.AUTOMATIC_REPLY()))
    if message.kind == "reread":
        understanding = _signals_for_reread(understanding, message)
    elif not (context.state.agent or message.choice or chosen(context.state.asked, message)):
        understanding = with_descriptions(context, understanding, own_words(message.text))
    code = events_for_code(context, message, evidence_id(context.input, len(understanding.evidence) + 1))
    evidence = [*understanding.evidence, *code.evidence]
    if answer := article_answer(context, understanding, message, len(evidence)):
        understanding, evidence = answer.understanding, [*evidence, *answer.evidence]
    handler = _MessageHandler(context, understanding, message)
    handler.from_articles = answer.part if answer else None
    handler.router.emit(code.events)
    if message.choice is not None and chosen(context.state.asked, message) is None:
        handler.refuse_old_choice(silently=message.answered)
    elif context.state.agent:
        _run_for_agent(handler, AgentMessageHandler(context, understanding, message, handler.router))
    elif understanding.signals or not message.answered:
        handler.run()
    return InputEvents(handler.router.events, evidence, handler.refusal)


def _run_for_agent(own: "_MessageHandler", for_agent: AgentMessageHandler) -> None:
    if not asks_for_a_value(own.before):
        for_agent.run()
        own.refusal = for_agent.refusal
        return
    own.signals = tuple(signal for signal in own.signals if signal.kind is not SignalKind.START)
    own.run()
    for_agent.hold_confirmed_writes()
    own.router.emit(reminders(own.router.state))


def _signals_for_reread(understanding: Understanding, message: CustomerMessage) -> Understanding:
    """Drop signals that staff handled before handing back. A withdrawal or a change still applies."""
    signals = understanding.signals
    if not message.answered:
        without_person = (
            Signal(kind=SignalKind.PROGRESS, evidence=s.evidence) if s.kind is SignalKind.PERSON else s
            for s in signals
        )
        return understanding.replace(signals=tuple(without_person))
    kinds = {SignalKind.WITHDRAW, SignalKind.REFUSE}
    if any(signal.kind in (SignalKind.AMEND, SignalKind.WITHDRAW) for signal in signals):
        kinds |= {SignalKind.AMEND, *SLOT_SIGNALS}
    return understanding.replace(signals=tuple(s for s in signals if s.kind in kinds), unresolved=())


class _MessageHandler:
    def __init__(self, context: TurnContext, understanding: Understanding, message: CustomerMessage) -> None:
        self.before = context.state
        self.input = context.input
        self.playbook = context.playbook
        self.signals = understanding.signals
        self.unresolved = understanding.unresolved
        self.candidates = understanding.candidates
        self.words = unread_words(context, understanding, own_words(message.text)) if self.candidates else ""
        self.seen = message.seen
        self.is_reread = message.kind == "reread"
        self.text = own_words(message.text)
        self.is_hesitant = is_hesitant(self.text)
        self.has_attachments = bool(message.attachments)
        self.router = RequestRouter(context.state, context.playbook)
        self.refusal: Refusal | None = None
        self.from_articles: Part | None = None

    def run(self) -> None:
        router = self.router
        if self.before.last_message == 0 and self._find(SignalKind.GREET):
            router.queue_part(phrase(self.playbook, "greeting"), progress=True)
        self._leave_answer_to_approver()
        self._refuse_identity_change()
        self._ignore_casual_values()
        self._accept_offer()
        self._answer_question()
        self._withdraw()
        router.route(self.signals)
        for signal in self.signals:
            self._permit_or_answer(signal)
        self._answer_from_articles()
        for point in self.unresolved:
            self._ask_to_clarify(point)
        self._open_default_task()
        self._drop_abandoned()
        self._acknowledge()
        # Only now, since progress would keep `_acknowledge` from noticing an objection beside the file.
        if self.has_attachments:
            router.queue_part(phrase(self.playbook, "attachment_received"), progress=True)
        misses = 0 if router.progressed or self.is_reread else self.before.misses + 1
        self._suggest_topics(misses)
        received = e.ReceiveMessage(input=self.input, misses=misses, saw_question=self._repeats_question())
        router.emit([received], progress=False)
        if reason := self._reason_to_hand_over(misses):
            router.emit(control.hand_over(router.state, self.playbook, *reason))

    def refuse_old_choice(self, silently: bool) -> None:
        """A button of an earlier question changes nothing. Say so, and where each request stands."""
        if not silently:
            self.router.queue_part(phrase(self.playbook, "choice_expired"))
            self.router.emit(e.Remind(scope=request.scope) for request in self.before.requests)
            self.router.emit([e.ReceiveMessage(input=self.input, misses=self.before.misses)])

    def _find(self, *kinds: SignalKind) -> Signal | None:
        return next((signal for signal in self.signals if signal.kind in kinds), None)

    def _leave_answer_to_approver(self) -> None:
        rest = without_answer(self.before, self.playbook, Remainder(self.signals, self.unresolved), self.text)
        self.signals, self.unresolved = rest.signals, rest.unresolved
        if rest.answers:
            self.router.queue_part(phrase(self.playbook, "answer_heard", scope=rest.answers), progress=True)

    def _refuse_identity_change(self) -> None:
        """Once a lookup has identified the customer, typed values cannot change the identity."""
        state, identity = self.before, self.playbook.identity
        if not state.identified or any(slot.vouched for slot in state.slots.values()):
            return
        about = [s for s in self.signals if s.subject in identity and s.kind in SLOT_SIGNALS]
        stated = [s for s in about if s.kind is SignalKind.INFORM]
        # A name alone identifies nobody, and may be the customer's own.
        differing = [
            s
            for s in stated
            if s.subject in state.identified
            and str(s.value).lower() != str(state.slots[s.subject or ""].value).lower()
        ]
        unverified = [
            s
            for s in stated
            if s.subject not in state.identified and self.playbook.slots[s.subject or ""].type != "name"
        ]
        self.signals = tuple(s for s in self.signals if s not in about)
        self.unresolved = tuple(point for point in self.unresolved if point.subject not in identity)
        if other := next(iter(differing or unverified), None):
            self.router.queue_part(
                phrase(self.playbook, "one_customer", evidence=(other.evidence,)), progress=True
            )
        if differing:
            self.signals = tuple(
                s for s in self.signals if s.kind in (SignalKind.PERSON, SignalKind.WITHDRAW)
            )
        elif about and not self.signals:
            self.router.queue_part(phrase(self.playbook, "understood"), progress=True)

    def _ignore_casual_values(self) -> None:
        """A remark such as "I don't need it anyway" is not a correction, and must not cancel an approval."""
        asked, requests = self.before.asked, self.before.requests
        waiting = requests and requests[-1].confirmation and (asked is None or asked.kind == "offer")
        if not waiting or self._find(SignalKind.AMEND, SignalKind.START, SignalKind.WITHDRAW):
            return
        self.signals = tuple(
            Signal(kind=SignalKind.PROGRESS, evidence=signal.evidence)
            if self._is_casual_value(signal)
            else signal
            for signal in self.signals
        )

    def _is_casual_value(self, signal: Signal) -> bool:
        """Whether the signal sets a value of the last request from ordinary words, not a number or id."""
        if signal.kind not in SLOT_SIGNALS or not self.router.takes(
            self.before.requests[-1].task, signal.subject
        ):
            return False
        return (
            signal.kind is SignalKind.SHORTHAND or self.playbook.slots[signal.subject or ""].type == "choice"
        )

    def _accept_offer(self) -> None:
        asked = self.before.asked
        if asked is None or asked.kind != "offer" or asked.since > self.seen:
            return
        if asked.subject != PERSON:
            self.signals = offers.accepted(self.playbook, asked, self.signals)
        else:
            self.signals = tuple(
                Signal(kind=SignalKind.PERSON, evidence=s.evidence) if s.kind is SignalKind.AFFIRM else s
                for s in self.signals
            )

    def _answer_question(self) -> None:
        asked, router = self.before.asked, self.router
        yes, no = self._find(SignalKind.AFFIRM), self._find(SignalKind.DENY, SignalKind.WITHDRAW)
        if asked is None or asked.scope is None or asked.subject is None or (yes is None) == (no is None):
            return
        answer = yes or no
        assert answer
        router.touched.add(asked.scope)
        if asked.since > self.seen:
            why = InputReason.QUESTION_NOT_SEEN()
            self.refusal = Refusal(code="QUESTION_NOT_SEEN", why=why)
        elif asked.kind == "permission" and answer.kind is not SignalKind.WITHDRAW:
            router.emit([e.Permit(permission=asked.subject, granted=answer is yes, evidence=answer.evidence)])
        elif asked.kind == "confirm" and yes:
            # A yes with an unclear value may be agreeing to something else.
            if not self.unresolved and not any(
                s.kind is SignalKind.DESCRIBE and s.subject for s in self.signals
            ):
                confirmation = Confirmation(basis=asked.subject, evidence=yes.evidence)
                router.emit([e.Confirm(scope=asked.scope, confirmation=confirmation)])
        elif asked.kind == "confirm" and not self._find(SignalKind.WITHDRAW):
            router.emit([e.Deny(scope=asked.scope, basis=asked.subject, evidence=answer.evidence)])
            if not self._find(*SLOT_SIGNALS) and not self.unresolved:
                router.queue_part(
                    phrase(self.playbook, "denied", scope=asked.scope, evidence=(answer.evidence,))
                )

    def _withdraw(self) -> None:
        router = self.router
        # A no while a confirmed action is waiting withdraws it.
        waiting = self.before.asked is None and any(
            last.confirmation or last.attempt for last in self.before.requests[-1:]
        )
        kinds = {SignalKind.WITHDRAW}
        if waiting and len(self.signals) == 1:
            kinds.add(SignalKind.DENY)
        for signal in self.signals:
            if signal.kind not in kinds:
                continue
            named = [request for request in router.state.requests if signal.subject in (None, request.task)]
            starts = self._find(SignalKind.START)
            values = [s for s in self.signals if s.kind is SignalKind.INFORM and not starts]
            # "Forget about A" picks out the request that holds A.
            picked = [r for r in named if any(self._is_id_of(r.slots, value) for value in values)]
            request = next(reversed(picked or named), None)
            if request is None:
                router.queue_part(phrase(self.playbook, "understood"), progress=True)
            elif state_machine.is_sent(request):
                router.report_too_late(request)
            elif not picked and any(router.takes(request.task, value.subject) for value in values):
                router.progressed = True  # "never mind, keep 200" takes back a value, not the request
            elif signal.subject is None and request.last_refusal == self.before.last_message:
                # Right after a refusal, this withdraws only the refused value.
                router.queue_part(phrase(self.playbook, "understood"), progress=True)
            else:
                self._close_withdrawn(request, signal.evidence)
                self.signals = tuple(
                    s for s in self.signals if s not in values or not self._is_id_of(request.slots, s)
                )

    def _close_withdrawn(self, request: Request, evidence: str) -> None:
        label = task_fact(self.playbook, request.task)
        self.router.emit(state_machine.close(request, Lifecycle.WITHDRAWN, "WITHDRAWN", evidence=evidence))
        self.router.queue_part(
            phrase(self.playbook, "withdrawn", label, scope=request.scope, evidence=(evidence,))
        )

    def _is_id_of(self, slots: dict[str, SlotState], signal: Signal) -> bool:
        name = signal.subject or ""
        return self.playbook.slots[name].type == "id" and name in slots and slots[name].value == signal.value

    def _permit_or_answer(self, signal: Signal) -> None:
        router, name = self.router, signal.subject or ""
        if signal.kind is SignalKind.QUESTION:
            phrasings = self.playbook.answers[name].say
            facts = tuple(playbook_fact(f"answer {n}", text) for n, text in enumerate(phrasings, 1))
            answer = part(
                self.playbook, Purpose.ANSWER, "ANSWERED", phrasings, facts=facts, evidence=(signal.evidence,)
            )
            router.queue_part(answer, progress=True)
        elif signal.kind is SignalKind.UNSUPPORTED:
            router.queue_part(phrase(self.playbook, "not_offered", evidence=(signal.evidence,)))
        elif signal.kind in (SignalKind.GRANT, SignalKind.REFUSE):
            granted, current = signal.kind is SignalKind.GRANT, router.state.permissions.get(name)
            if current is None or current.granted != granted:
                router.emit([e.Permit(permission=name, granted=granted, evidence=signal.evidence)])
            if not granted:
                label = playbook_fact("permission", self.playbook.permissions[name].label)
                refused = phrase(
                    self.playbook,
                    "permission_refused",
                    label,
                    reason="PERMISSION_REFUSED",
                    evidence=(signal.evidence,),
                )
                router.queue_part(refused)

    def _answer_from_articles(self) -> None:
        if self.from_articles:
            self.router.queue_part(self.from_articles, progress=self.from_articles.reason != NOT_FOUND)
            if self.is_hesitant:
                self._doubt_or_remind()

    def _ask_to_clarify(self, point: Unresolved) -> None:
        asked, name = self.before.asked, point.subject
        if name not in self.playbook.slots:
            if asked and asked.kind in ("confirm", "permission"):
                self.router.queue_part(phrase(self.playbook, "unclear_yes"))
            return
        self.router.queue_part(self._doubt(name or "", point.doubt))
        # "Make it about 300" makes the value unclear, so revoke the consent for the old one.
        for request in self.router.state.requests[-1:]:
            if name in self.playbook.task_slots[request.task]:
                self.router.touched.add(request.scope)
                self.router.emit(state_machine.revoke_consent(request, "VALUE_IN_DOUBT"), progress=False)

    def _doubt(self, name: str, doubt: Doubt) -> Part:
        slot = self.playbook.slots[name]
        reason = "NOT_AN_OPTION" if slot.type == "pick" else "INVALID_VALUE"
        if doubt is Doubt.INVALID and slot.hint:
            return part(self.playbook, Purpose.ACKNOWLEDGE, reason, slot.hint)
        if doubt is Doubt.INVALID and slot.type == "pick":
            return phrase(self.playbook, "not_an_option")
        return phrase(self.playbook, _DOUBTS[doubt], slot_fact(self.playbook, name))

    def _open_default_task(self) -> None:
        router, task = self.router, self.playbook.default_task
        if task and router.state.opened == 0 and not self._find(SignalKind.WITHDRAW):
            progressed = router.progressed
            router.open(task, self.signals[0].evidence if self.signals else None)
            router.progressed = progressed or self.before.last_message == 0

    def _drop_abandoned(self) -> None:
        """Close requests that the customer denied or left incomplete, once they move on."""
        if not self._find(SignalKind.START, SignalKind.THANK):
            return
        for request in self.router.state.requests:
            if request.phase is Phase.STOPPED and request.scope not in self.router.touched:
                self.router.emit(state_machine.close(request, Lifecycle.WITHDRAWN, "ABANDONED"))

    def _acknowledge(self) -> None:
        """Make sure that every message gets a reply, even one that made no progress."""
        router, asked = self.router, self.before.asked
        requests = router.state.requests
        asking = any(request.phase in (Phase.COLLECTING, Phase.CONFIRMING) for request in requests)
        for event in list(router.events):
            unclaimed = isinstance(event, e.HoldValue) and event.slot in router.state.held
            if isinstance(event, e.HoldValue | e.Inform) and (
                unclaimed or (not asking and event.type == "inform" and not router.touched)
            ):
                router.queue_part(noted(self.playbook, event))
        if self._find(SignalKind.PROGRESS):
            router.emit(e.Remind(scope=request.scope) for request in requests)
        if router.progressed or len(router.state.owed) > len(self.before.owed) or self.refusal:
            return
        if not asking and (self.candidates or self._wants_other_topics()):
            return
        if not self.signals:
            self._answer_without_signals(asking)
        elif asking:
            return  # the question is simply asked again
        elif self._find(SignalKind.THANK) or (
            asked and asked.kind == "offer" and self._find(SignalKind.DENY)
        ):
            router.queue_part(phrase(self.playbook, "goodbye"), progress=True)
        else:
            self._report_status()

    def _answer_without_signals(self, asking: bool) -> None:
        if not self.has_attachments:
            self.router.queue_part(phrase(self.playbook, "not_understood"))
        if not asking:
            self._doubt_or_remind()

    def _doubt_or_remind(self) -> None:
        """No write may pass an unclear objection such as "hold on", so the summary is confirmed again."""
        for request in self.router.state.requests:
            if self.is_hesitant:
                self.router.emit(state_machine.revoke_consent(request, "POSSIBLE_OBJECTION"), progress=False)
            elif request.confirmation:
                self.router.emit([e.Remind(scope=request.scope)], progress=False)

    def _repeats_question(self) -> bool:
        """Whether asking for the same slot again would be a repetition. Records are asked field by field."""
        asked = self.before.asked
        if asked is None or asked.since > self.seen:
            return False
        slot = self.playbook.slots.get(asked.subject or "")
        return not (slot and slot.type == "records" and self.router.progressed)

    def _wants_other_topics(self) -> bool:
        asked = self.before.asked
        return bool(asked and asked.subject == offers.DID_YOU_MEAN and self._find(SignalKind.DENY))

    def _suggest_topics(self, misses: int) -> None:
        """The reply asks this only if no request has a question."""
        is_answered = self.from_articles and self.from_articles.reason != NOT_FOUND
        if (
            is_answered
            or self.is_reread
            or self._find(SignalKind.START, SignalKind.QUESTION, SignalKind.WITHDRAW)
        ):
            return
        if self.candidates:
            self.router.queue_part(offers.did_you_mean(self.playbook, self.candidates, self.words, misses))
        elif self._wants_other_topics() or (misses > 1 and not self.router.state.requests):
            self.router.queue_part(offers.all_tasks(self.playbook))

    def _report_status(self) -> None:
        """Answer a yes, a greeting or a repeat with each request's status when no question is open."""
        for request in self.router.state.requests:
            if request.denied and self._find(SignalKind.AFFIRM, SignalKind.AMEND):
                self.router.emit([e.Resume(scope=request.scope)])
            else:
                self.router.emit([e.Remind(scope=request.scope)], progress=request.phase is not Phase.STOPPED)

    def _reason_to_hand_over(self, misses: int) -> tuple[str, str | None] | None:
        if person := self._find(SignalKind.PERSON):
            return "PERSON_REQUESTED", person.evidence
        for signal in self.signals:
            if signal.kind is SignalKind.QUESTION and self.playbook.answers[signal.subject or ""].hand_over:
                return "NEEDS_A_PERSON", signal.evidence
        # The remote system still has the old value, and only staff can correct it.
        changed = {
            event.slot
            for event in self.router.events
            if isinstance(event, e.SlotEvent) and event.scope is None
        }
        changed |= {event.permission for event in self.router.events if isinstance(event, e.Permit)}
        if changed & set(self.before.written) and all(map(state_machine.is_sent, self.router.state.requests)):
            return "CHANGED_AFTER_WRITE", None
        return ("NOT_UNDERSTOOD", None) if misses >= MAX_MISSES else None
