"""Links to files that a customer sent. Warrant never fetches them."""

from urllib.parse import urlsplit

from turns.core.contracts.base import Record

MAX_ATTACHMENTS = 15
MAX_NAME = 255


class Attachment(Record):
    name: str
    url: str

    @property
    def host(self) -> str:
        """Empty unless it is safe to show as a link, which a masked one is not."""
        parts = urlsplit(self.url)
        return (parts.hostname or "") if parts.scheme in ("http", "https") else ""
