from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

OPENAI_URL = "https://api.openai.com/v1"
DEFAULT_DEADLINE = 45.0
MAX_DEADLINE = 3600.0
# An answer needs a few hundred tokens, but a model's thinking counts against the limit too.
DEFAULT_TOKENS = 8000
MAX_TOKENS = 200_000


@dataclass(frozen=True)
class Settings:
    model: str
    url: str
    key: str = field(repr=False)
    deadline: float
    tokens: int


def read_settings(environment: Mapping[str, str]) -> Settings | None:
    """None when no model is set. A mistake is a ValueError that names the setting."""

    def setting(name: str) -> str:
        return environment.get(name, "").strip()

    if not setting("WARRANT_MODEL"):
        return None
    settings = Settings(
        model=setting("WARRANT_MODEL"),
        url=_url(setting("OPENAI_BASE_URL") or OPENAI_URL),
        key=_key(setting("OPENAI_API_KEY")),
        deadline=_deadline(setting("WARRANT_MODEL_DEADLINE") or DEFAULT_DEADLINE),
        tokens=_tokens(setting("WARRANT_MODEL_TOKENS") or str(DEFAULT_TOKENS)),
    )
    # OpenAI needs a key, so a local model was meant, and customers' messages must not leave the machine.
    if not (setting("OPENAI_BASE_URL") or settings.key):
        raise ValueError(
            "WARRANT_MODEL needs OPENAI_BASE_URL for your own server, or OPENAI_API_KEY for OpenAI."
        )
    return settings


def _url(url: str) -> str:
    # The address can hold a password, so the error never repeats it.
    mistake = ValueError("OPENAI_BASE_URL must be an address such as http://localhost:11434/v1.")
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        raise mistake from None
    if not usable:
        raise mistake
    return url


def _key(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise ValueError("OPENAI_API_KEY holds a character that cannot be sent in a header.")
    return key


def _tokens(given: str) -> int:
    if not (given.isdecimal() and len(given) < 10 and 0 < int(given) <= MAX_TOKENS):
        raise ValueError(f"WARRANT_MODEL_TOKENS must be a whole number from 1 to {MAX_TOKENS}.")
    return int(given)


def _deadline(given: str | float) -> float:
    mistake = ValueError(
        f"WARRANT_MODEL_DEADLINE must be a number of seconds, above 0 and at most {MAX_DEADLINE:.0f}."
    )
    try:
        seconds = float(given)
    except ValueError:
        raise mistake from None
    if not 0 < seconds <= MAX_DEADLINE:
        raise mistake
    return seconds
