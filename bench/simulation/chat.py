"""A customer's side of one conversation, on a channel that posts messages and fetches replies."""

from contextlib import suppress

from bench.simulation.record import Reply, Said
from bench.simulation.world import World
from turns.channels.delivery.receipts import record_fetched
from turns.core.contracts.inputs import CustomerMessage, Identification
from turns.pipeline.submit import BacklogError
from turns.store import statements
from turns.store.models import Message


class Chat:
    def __init__(self, world: World, name: str) -> None:
        self.name = name
        self.seen: list[Reply] = []  # oldest first
        self._world = world
        self._unfetched: list[tuple[Message, Reply]] = []
        self._last_number = 0

    def observe(self) -> None:
        """Copy the new replies into the record."""
        new = "conversation_id = %s AND role = 'assistant' AND number > %s ORDER BY number"
        for message in statements.select(Message, new, self.name, self._last_number):
            self._last_number = message.number
            reply = Reply(message.id, message.text, message.choices, by_agent=bool(message.author))
            self._unfetched.append((message, reply))
            self._world.judge.reply_stored(self.name, reply)

    def sign_in(self, address: str) -> None:
        self._world.submit(self.name, Identification(values={"email": address}, voucher="simulation"))

    def read(self) -> None:
        """Sometimes the last reply is still on its way."""
        count = len(self._unfetched) - (self._world.faults.random.random() < 0.1)
        fetched, self._unfetched = self._unfetched[:count], self._unfetched[count:]
        record_fetched(message for message, _ in fetched)
        self.seen += [reply for _, reply in fetched]

    def send(self, said: Said) -> None:
        world = self._world
        with suppress(BacklogError):
            choice = said.press.button.id if said.press else None
            stored = world.submit(self.name, CustomerMessage(text=said.text, choice=choice))
            message = stored.arrival.payload
            assert isinstance(message, CustomerMessage)
            world.record.note_accepted(self.name, said, stored.number, message.text, world.faults.now)
