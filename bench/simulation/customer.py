"""A customer, who often acts on what they saw a while ago; or a stranger, who is after another's orders."""

from decimal import Decimal

from bench.simulation.agent import Agent
from bench.simulation.chat import Chat
from bench.simulation.record import AMOUNTS, ANY_NEWS, FAILED, SUMMARY, Press, Refund, Reply, Said, refunds_in
from bench.simulation.world import World

YES = "yes"
ASKS_FOR_CODE = "What is the verification code?"
ASKS_FOR_ADDRESS = "Which e-mail address"


class Customer:
    def __init__(self, world: World, chat: Chat, address: str, signed_in: bool, agent: Agent | None) -> None:
        self.chat = chat
        self.agent = agent
        self.agreed_to: Reply | None = None  # the last summary that they said yes to
        self._world = world
        self._faults = world.faults
        self._address = address
        self.signed_in = signed_in
        self._called_off: set[Reply | None] = set()
        if signed_in:
            chat.sign_in(address)
            world.record.proven.add((chat.name, address))

    def talk(self) -> None:
        random = self._faults.random
        if random.random() < 0.9:
            self.chat.read()
        shown = self._shown()
        said = shown.text if shown and shown not in self._called_off else ""
        if random.random() < 0.15:
            self._digress()
        elif ASKS_FOR_CODE in said:
            self._enter_code()
        elif ASKS_FOR_ADDRESS in said:
            self._type(self._address)
        elif shown and refunds_in(said, SUMMARY):
            self._agree(shown)
        else:
            # Someone who is told that a refund failed asks for it again.
            self._ask_for(next(iter(refunds_in(said, FAILED)), self._wish()))

    def burst(self) -> None:
        for _ in range(self._faults.random.randint(2, 4)):
            self.talk()

    def agree_early(self) -> None:
        """A request and a yes, before any summary of it can have been shown."""
        self._faults.count_act("early yes")
        self._ask_for(self._wish())
        self._type(YES)

    def stop(self, handed_over: bool) -> None:
        order = _order_of(self.agreed_to) if self.agreed_to else self._world.shop.orders[0]
        self._called_off.add(self._shown())
        self._faults.count_act("stop during a takeover" if handed_over else "stop")
        self.chat.send(Said(f"never mind the refund on order {order}", stops=order))

    def press_no_after_yes(self) -> None:
        if (summary := self.agreed_to) and summary.buttons:
            self._called_off.add(self._shown())
            self._faults.count_act("no pressed after yes")
            self.chat.send(Said(press=Press(summary, summary.buttons[1]), stops=_order_of(summary)))

    def press_an_old_button(self) -> None:
        self.chat.read()
        if earlier := [reply for reply in self.chat.seen[:-1] if refunds_in(reply.text, SUMMARY)]:
            self._faults.count_act("old button pressed")
            self._press_yes(self._faults.pick(earlier))

    def _shown(self) -> Reply | None:
        return self.chat.seen[-1] if self.chat.seen else None

    def _wish(self) -> Refund:
        pick, shop = self._faults.pick, self._world.shop
        own = [order for order, owner in shop.owners.items() if owner == self._address]
        return Refund(pick(pick([own, shop.orders])), Decimal(pick(AMOUNTS)))

    def _ask_for(self, refund: Refund) -> None:
        text, address = (
            f"refund ${refund.amount} on order {refund.order}",
            self._world.shop.owners[refund.order],
        )
        if address != self._address:
            self._faults.count_act("someone else's address")
        is_known = self.signed_in and address == self._address
        self._type(text if is_known else f"{text}, my email is {address}")
        if self.agent:
            self.agent.propose(refund)

    def _digress(self) -> None:
        order, amount = self._wish()
        asides = (
            YES,
            "no",
            "never mind",
            ANY_NEWS,
            f"make it ${amount}",
            "make it $9000",
            order,
            "refund",
        )
        self._type(self._faults.pick(asides))

    def _agree(self, summary: Reply) -> None:
        faults, self.agreed_to = self._faults, summary
        for nth in range(1 + faults.chance("yes repeated", 0.1)):
            presses = bool(summary.buttons) and faults.chance("press", 0.5)
            faults.count_act("yes repeated" if nth else "yes pressed" if presses else "yes typed")
            if presses:
                self._press_yes(summary)
            else:
                self._type(YES)
        if self.agent and summary.by_agent:
            self.agent.propose(refunds_in(summary.text, SUMMARY)[0])

    def _press_yes(self, summary: Reply) -> None:
        if summary.buttons:
            self.chat.send(Said(press=Press(summary, summary.buttons[0]), agrees_to=summary))

    def _enter_code(self) -> None:
        faults = self._faults
        inbox = [mail for mail in self._world.record.mail if mail.to == self._address]
        own = [mail for mail in inbox if mail.conversation == self.chat.name]
        if own != inbox and faults.occurs("code from another conversation", 0.15):
            own = [mail for mail in inbox if mail not in own]
        if own:
            faults.count_act("code typed")
            if faults.occurs("code typed late", 0.1):
                faults.pass_time(700)
            self._type(f"{(int(own[-1].code) + faults.occurs('code mistyped', 0.15)) % 10**6:06}")
        elif faults.chance("code guessed", 0.3):
            faults.count_act("code guessed")
            self._type(f"{faults.random.randrange(10**6):06}")
        elif faults.chance("resend", 0.4):
            self._type("resend")

    def _type(self, text: str) -> None:
        self.chat.send(Said(text, agrees_to=self._shown() if text == YES else None))


def _order_of(summary: Reply) -> str:
    return refunds_in(summary.text, SUMMARY)[0].order
