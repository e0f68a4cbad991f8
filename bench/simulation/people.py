"""Who arrives, and who acts next."""

from collections.abc import Callable
from functools import partial

from bench.simulation.agent import Agent
from bench.simulation.chat import Chat
from bench.simulation.chatwoot import Chatwoot
from bench.simulation.customer import Customer
from bench.simulation.help_desk_chat import OPEN, HelpDeskChat
from bench.simulation.staff import Staff
from bench.simulation.world import PLAYBOOK, World
from turns.store import statements
from turns.store.inputs import start_conversation
from turns.store.models import Conversation

OUT_OF_CODES = "TOO_MANY_CODES"

# By its name: an act, and its weight. One is likelier when there is cause for it, or few would reach a write.
_Acts = dict[str, tuple[Callable[[], None], float]]


class People:
    def __init__(self, world: World, staff: Staff, chatwoot: Chatwoot) -> None:
        self.customers: dict[str, Customer] = {}  # by conversation
        self.help_desk: dict[str, HelpDeskChat] = {}
        self._world = world
        self._faults = world.faults
        self._staff = staff
        self._chatwoot = chatwoot

    def arrive(self) -> None:
        world, faults = self._world, self._faults
        name = f"cnv_{world.seed}_{len(self.customers)}"
        agent = None
        if faults.chance("help desk", 0.2):
            faults.count_act("arrival in the help desk")
            self.help_desk[name] = HelpDeskChat(world, name, self._chatwoot)
        elif faults.chance("agent", 0.3):
            faults.count_act("arrival with an agent")
            agent = Agent(world, start_conversation(PLAYBOOK, faults.now, name, agent=True).id)
        else:
            start_conversation(PLAYBOOK, faults.now, name)
        is_stranger = faults.chance("stranger", 0.1)
        needs_code = faults.chance("code", 0.7 if is_stranger else 0.2)
        if is_stranger:
            faults.count_act("arrival of a stranger")
        if needs_code:
            faults.count_act("arrival without signing in")
        address = world.shop.stranger if is_stranger else world.shop.customer
        chat = self.help_desk.get(name) or Chat(world, name)
        self.customers[name] = Customer(world, chat, address, not needs_code, agent)

    def present(self) -> list[Conversation]:
        """The conversations that have not been erased."""
        return [found for name in self._not_erased() if (found := self._find(name))]

    def observe(self, name: str) -> None:
        if customer := self.customers.get(name):
            customer.chat.observe()
            self._staff.observe(name)

    def act(self) -> None:
        faults = self._faults
        conversation = self._find(faults.pick(self._not_erased()))
        if conversation is None:
            return
        acts = self._acts(conversation)
        weights = [weight * faults.weights.get(label, 1) for label, (_, weight) in acts.items()]
        [(act, _)] = faults.random.choices(list(acts.values()), weights)
        act()

    def hand_back(self, conversation: Conversation) -> None:
        """From the console."""
        if conversation.control == "person" and (chat := self.help_desk.get(conversation.id)):
            chat.staff_have_it = False
        self._staff.hand_back(conversation)

    def _acts(self, conversation: Conversation) -> _Acts:
        name, state, record, staff = conversation.id, conversation.state, self._world.record, self._staff
        customer = self.customers[name]
        reviewing = any(r.approval and r.approval.status == "pending" for r in state.requests)
        waiting = any(r.approval or (r.attempt and not r.attempt.started) for r in state.requests)
        handed_over = state.control == "person"
        # Until the limit's hour is over, the assistant would hand it straight back.
        is_out_of_codes = state.control_reason == OUT_OF_CODES
        has_paid = any(write.conversation == name for write in self._world.shop.ledger)
        needs_settling = any(r.attempt is not None and r.attempt.needs_person for r in state.requests)
        stop, take_over = partial(customer.stop, handed_over), partial(staff.take_over, conversation)
        acts: _Acts = {
            "talk": (customer.talk, 15 if handed_over or reviewing else 60),
            "wait": (partial(self._faults.pass_time, 11), 60 * (conversation.accepted - conversation.worked)),
            "burst": (customer.burst, 3),
            "early yes": (customer.agree_early, 2),
            "old button": (customer.press_an_old_button, 4 * bool(customer.agreed_to)),
            "no after yes": (customer.press_no_after_yes, 4 * waiting),
            "stop": (stop, 8 if waiting else 1),
            "stop during a takeover": (stop, 50 * (waiting and handed_over)),
            "decision": (partial(staff.decide, conversation), 90 if reviewing else 1),
            "correction": (partial(staff.correct, conversation), 2),
            "takeover": (take_over, not handed_over),
            "takeover while a write waits": (take_over, 25 * (waiting and not handed_over)),
            "reply by staff": (partial(staff.answer, conversation), 10 * handed_over),
            "hand-back": (
                partial(self.hand_back, conversation),
                (10 if is_out_of_codes else 70) * handed_over,
            ),
            "settlement": (partial(staff.settle, conversation), 40 * needs_settling),
            "pause": (staff.pause, 2 * (not record.paused)),
            "resume": (staff.resume, 20 * record.paused),
            "activation": (staff.change_rules, 8 if waiting else 2),
            "hold lifted": (staff.lift_a_hold, 12 * bool(record.holds.keys() - record.lifted)),
            "erasure": (
                partial(staff.ask_for_erasure, conversation),
                10 if has_paid and not state.requests else 0.5,
            ),
        }
        if agent := customer.agent:
            acts |= {
                "agent's reply": (agent.reply, 40 if has_paid else 15),
                "agent's lookup": (agent.look_up, 4),
                "agent's call again": (agent.propose_again, 6),
            }
        if chat := self.help_desk.get(name):
            acts |= {
                "takeover in the help desk": (chat.take_over, 10 if waiting else 3),
                "reply in the help desk": (chat.answer, 8 if handed_over else 2),
                "hand-back in the help desk": (chat.hand_back, 100 * (chat.status == OPEN)),
            }
        return acts

    def _not_erased(self) -> list[str]:
        return [name for name in self.customers if name not in self._world.record.erased]

    def _find(self, name: str) -> Conversation | None:
        """A customer whose conversation has been erased comes back in a new one."""
        found = statements.select(Conversation, "id = %s", name)
        if not found:
            self._faults.count_act("erasure")
            self._world.record.erased.add(name)
            self.arrive()
        return next(iter(found), None)
