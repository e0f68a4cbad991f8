"""Events that prove a typed identity with a one-time code."""

from typing import Literal

from turns.core.contracts.base import Record
from turns.core.contracts.identity import Challenge, Proof


class RequestCode(Record):
    type: Literal["request_code"] = "request_code"
    challenge: Challenge


class ResendCode(Record):
    """The customer asked for another code."""

    type: Literal["resend_code"] = "resend_code"


class RejectCode(Record):
    type: Literal["reject_code"] = "reject_code"
    evidence: str


class Prove(Record):
    type: Literal["prove"] = "prove"
    proof: Proof
