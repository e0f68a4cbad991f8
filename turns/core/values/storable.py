"""NUL and lone surrogates: PostgreSQL stores neither, and UTF-8 cannot carry the second."""

import re

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable_text(text: str) -> str:
    return UNSTORABLE.sub("\ufffd", text)
