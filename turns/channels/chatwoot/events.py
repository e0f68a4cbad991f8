"""The fields of Chatwoot's webhooks that Warrant reads. It sends many more."""

from datetime import UTC, datetime
from typing import Annotated, Any
from urllib.parse import unquote, urlsplit

from pydantic import AwareDatetime, BaseModel, Field

from turns.channels.delivery.addresses import is_link
from turns.core.contracts.attachments import MAX_ATTACHMENTS, MAX_NAME, Attachment

Id = Annotated[int, Field(ge=0, lt=2**63)]

SENT_AS = "warrant_try"  # a content attribute of each reply, which Chatwoot sends back


class Account(BaseModel):
    id: Id


class Sender(BaseModel):
    id: Id | None = None
    type: str | None = None  # "user" for staff, and "agent_bot"
    name: str | None = None
    identifier: str | None = None


class Meta(BaseModel):
    sender: Sender = Sender()  # the conversation's contact
    hmac_verified: bool | None = None


class RemoteConversation(BaseModel):
    """Also the whole body of an event about a conversation."""

    id: Id
    inbox_id: Id
    status: str = Field(max_length=16)
    updated_at: float = Field(allow_inf_nan=False)
    channel: str | None = None
    meta: Meta = Meta()

    @property
    def verified_identifier(self) -> str | None:
        """Chatwoot's check covers only this. Even a verified visitor can set their e-mail address at will."""
        return self.meta.sender.identifier if self.meta.hmac_verified else None


class RemoteFile(BaseModel):
    data_url: str | None = None
    file_type: str | None = None


class RemoteMessage(BaseModel):
    id: Id
    account: Account
    conversation: RemoteConversation
    message_type: str
    private: bool
    created_at: AwareDatetime = Field(ge=datetime.fromtimestamp(0, UTC))
    content: str | None = None
    content_attributes: dict[str, Any] | None = None
    sender: Sender | None = None
    attachments: list[RemoteFile] = []

    def is_reply_by(self, sender_type: str) -> bool:
        return self.message_type == "outgoing" and self.sender is not None and self.sender.type == sender_type

    @property
    def pressed_choice(self) -> str | None:
        """A press creates no message. It updates the one that has the buttons."""
        match self.content_attributes:
            case {"submitted_values": [{"value": str(value)}]} if self.is_reply_by("agent_bot"):
                return value if value.isprintable() else None
        return None

    @property
    def sent_as(self) -> tuple[str, int] | None:
        """The delivery and the try, if this is one of Warrant's own replies."""
        match (self.content_attributes or {}).get(SENT_AS):
            case {"delivery": str(delivery), "number": int(number)} if self.is_reply_by("agent_bot"):
                return (delivery, number) if delivery.isprintable() else None
        return None

    @property
    def files(self) -> tuple[Attachment, ...]:
        linked = [(each, url) for each in self.attachments if is_link(url := each.data_url or "")]
        return tuple(Attachment(name=_name(each, url), url=url) for each, url in linked[:MAX_ATTACHMENTS])


def _name(file: RemoteFile, url: str) -> str:
    """Chatwoot sends no name, but ends an upload's URL with it."""
    name = unquote(urlsplit(url).path.rpartition("/")[2]) or file.file_type or url
    return "".join(filter(str.isprintable, name))[:MAX_NAME]
