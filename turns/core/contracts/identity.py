"""Proving a typed identity with a one-time code. No record here holds the code."""

from datetime import datetime
from typing import Literal

from turns.core.contracts.base import Record, Value

# `no_mail` is `verify` on a site that cannot send a code.
IdentityCheck = Literal["verify", "no_mail", "trust"]
CodeResult = Literal["right", "wrong", "expired"]

MAX_WRONG_CODES = 3


class AccountLookup(Record):
    """The lookup that a request is waiting to make. Its result says where the code may go."""

    tool: str
    arguments: dict[str, Value]
    result: str | None  # the name that the playbook gives its result
    slots: tuple[str, ...]  # the identity slots that its arguments use


class Challenge(Record):
    """A code was asked for. It looks the same whether or not the account exists."""

    input: int  # the input that asked for it, which is also its id
    scope: str
    claim: dict[str, Value]  # the identity slots that the code would prove
    lookup: AccountLookup | None
    expires_at: datetime
    count: int = 1  # codes asked for in a row, this one included
    wrong: int = 0
    resend: bool = False


class CodeEntry(Record):
    """What is kept of a code in a customer's message."""

    challenge: int
    result: CodeResult


class Proof(Record):
    claim: dict[str, Value]
    evidence: str
