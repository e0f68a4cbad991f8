"""One conversation as Chatwoot has it, and the checks that Warrant keeps in step with it."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bench.simulation.chat import Chat
from bench.simulation.chatwoot import ACCOUNT, INBOX, Chatwoot, Event
from bench.simulation.record import STAFF_REPLY, SUMMARY, Reply, Said
from bench.simulation.world import World
from turns.core.values.numbering import without_listed_choices
from turns.store import statements
from turns.store.models import Conversation, Delivery

PENDING, OPEN = "pending", "open"
_CONTACT, _BOT, _STAFF = {"id": 12}, {"id": 1, "type": "agent_bot"}, {"id": 5, "type": "user", "name": "Sam"}
_NEW_MESSAGES = (
    "SELECT input, text FROM turns_message WHERE conversation_id = %s AND role = 'customer' AND input > %s"
)


@dataclass(frozen=True)
class _Webhook:
    event: Event
    happened_at: datetime
    due_at: datetime
    said: Said | None = None  # the customer's message, unless this only repeats it


class HelpDeskChat(Chat):
    def __init__(self, world: World, name: str, chatwoot: Chatwoot) -> None:
        super().__init__(world, name)
        self.status = PENDING
        self.staff_have_it = False  # they have opened it or replied, and nobody has handed it back
        self._chatwoot = chatwoot
        self._faults = world.faults
        self._number = chatwoot.start(name, self._handle_call)
        self._identifier: str | None = None
        self._changes = 0
        self._arrived: list[int] = []  # places in the record's replies
        self._pressed: set[tuple[str, str]] = set()
        # Messages keep their order. Changes of status and repeats can overtake them, or fall behind.
        self._messages: deque[_Webhook] = deque()
        self._others: list[_Webhook] = []

    @property
    def due_times(self) -> list[datetime]:
        return [webhook.due_at for webhook in (*self._messages, *self._others)]

    def sign_in(self, address: str) -> None:
        self._identifier = address

    def read(self) -> None:
        """Chatwoot shows each reply as it arrives, so a late one stands below newer ones."""
        if self.seen and SUMMARY.search(self.seen[-1].text):  # when it does most harm
            self._chatwoot.handle_delayed(self._number)

    def send(self, said: Said) -> None:
        if self.staff_have_it:
            said = replace(said, agrees_to=None)
        if (press := said.press) is None:
            self._announce_message(self._message("incoming", _CONTACT, content=said.text), said)
            return
        event = self._message(
            "outgoing", _BOT, content_attributes={"submitted_values": [{"value": press.button.id}]}
        )
        place = self._world.record.replies[self.name].index(press.reply)
        is_new = (pressed := (press.reply.id, press.button.id)) not in self._pressed
        self._pressed.add(pressed)
        event |= {"event": "message_updated", "id": self._message_id(5000 + place)}
        self._announce_message(event, said if is_new else None)

    def take_over(self) -> None:
        if self.status == PENDING:
            self._faults.count_act("takeover in the help desk")
            self.staff_have_it = True
            self._set_status(OPEN)

    def answer(self) -> None:
        self._faults.count_act("reply in the help desk")
        self.staff_have_it = True
        self._announce_message(self._message("outgoing", _STAFF, content=STAFF_REPLY), None)

    def hand_back(self) -> None:
        if self.status == OPEN:
            self._faults.count_act("hand-back in the help desk")
            self._set_status(PENDING)

    def catch_up(self) -> None:
        """Post the webhooks whose time has come."""
        now = self._faults.now
        while self._messages and self._messages[0].due_at <= now and self._post(self._messages[0]):
            self._messages.popleft()
        due = [webhook for webhook in self._others if webhook.due_at <= now]
        self._others = [webhook for webhook in self._others if webhook.due_at > now]
        for webhook in due:
            self._post(webhook)

    def check_status(self, conversation: Conversation) -> Iterator[str]:
        """Call it with nothing on its way in either direction."""
        if (conversation.control == "person") != (self.status == OPEN):
            yield f"{self.name} is {self.status} in the help desk, but the {conversation.control} has it"

    def check_deliveries(self) -> Iterator[str]:
        """A reply that did not arrive must be marked for staff as unknown."""
        replies = self._world.record.replies[self.name]
        doubtful = Delivery.objects.filter(conversation_id=self.name, status=Delivery.Status.UNKNOWN)
        marked = set(doubtful.values_list("subject", flat=True))
        missing = Counter(reply.text for place, reply in enumerate(replies) if place not in self._arrived)
        if lost := missing - Counter(reply.text for reply in replies if reply.id in marked):
            yield f"a reply never reached the help desk in {self.name}: {[*lost]}"

    def _handle_call(self, body: Event) -> None:
        if "status" in body:
            self._set_status(body["status"])
        elif not body["private"] and body["content"] != STAFF_REPLY:
            self._show(body)

    def _show(self, body: Event) -> None:
        replies, newest = self._world.record.replies[self.name], max(self._arrived, default=-1)
        places = [n for n, reply in enumerate(replies) if n not in self._arrived and _is_body_of(reply, body)]
        if not places:
            self._world.judge.complain(f"a reply reached the help desk twice in {self.name}: {body}")
            return
        self._arrived.append(place := next((place for place in places if place > newest), places[-1]))
        self.seen.append(replies[place])

    def _set_status(self, status: str) -> None:
        if status != self.status:
            self.status = status
            self.staff_have_it &= status == OPEN
            self._others.append(
                self._webhook(self._conversation() | {"event": "conversation_status_changed"})
            )

    def _announce_message(self, event: Event, said: Said | None) -> None:
        self._messages.append(self._webhook(event, said))
        self.catch_up()
        if self._messages:
            self._faults.pass_time(3)  # Warrant cannot measure a delay of under two seconds

    def _webhook(self, event: Event, said: Said | None = None) -> _Webhook:
        faults = self._faults
        delay = faults.pick([3, 20, 120]) if faults.occurs("webhook delayed", 0.08) else 0
        return _Webhook(event, faults.now, faults.now + timedelta(seconds=delay), said)

    def _post(self, webhook: _Webhook) -> bool:
        """False if Warrant is too busy for it."""
        world, faults = self._world, self._faults
        if self.name in world.record.erased or not statements.select(Conversation, "id = %s", self.name):
            return True
        status = self._chatwoot.post_webhook(webhook.event, webhook.happened_at)
        if status == 429:
            return False
        assert status == 204, status
        typed = world.record.typed[self.name]
        new = statements.run(_NEW_MESSAGES, self.name, typed[-1].input if typed else 0)
        if len(new) != (webhook.said is not None):
            world.judge.complain(f"a webhook stored {len(new)} messages in {self.name}: {webhook}")
        elif webhook.said:
            world.submitted[self.name] += 1
            world.record.note_accepted(self.name, webhook.said, new[0][0], new[0][1], faults.now)
        if faults.occurs("webhook repeated", 0.1):
            again = faults.now + timedelta(seconds=faults.pick([0, 3, 40]))
            self._others.append(replace(webhook, due_at=again, said=None))
        return True

    def _message(self, message_type: str, sender: Event, **fields: object) -> Event:
        conversation = self._conversation()
        return {
            "event": "message_created",
            "id": self._message_id(self._changes),
            "account": {"id": ACCOUNT},
            "conversation": conversation,
            "message_type": message_type,
            "private": False,
            "sender": sender,
            **fields,
        }

    def _message_id(self, own: int) -> int:
        return self._number * 10_000 + own

    def _conversation(self) -> Event:
        self._changes += 1
        meta = {
            "sender": _CONTACT | {"identifier": self._identifier},
            "hmac_verified": bool(self._identifier),
        }
        return {
            "id": self._number,
            "inbox_id": INBOX,
            "channel": "Channel::WebWidget",
            "status": self.status,
            "updated_at": self._changes,
            "meta": meta,
        }


def _is_body_of(reply: Reply, body: Event) -> bool:
    buttons = [item["value"] for item in body.get("content_attributes", {}).get("items", [])]
    text = without_listed_choices(reply.text, reply.buttons) if reply.buttons else reply.text
    return body["content"] == text and buttons == [button.id for button in reply.buttons]
