"""Leaves card numbers, bank details and secrets out of an answer, since history cannot be edited later."""

import re
from collections.abc import Collection

from turns.adapters.tools.status_words import key

_SENSITIVE = re.compile(
    r".*(cardnumber|cardno|ccnumber|cvv2?|cvc2?|securitycode|iban|routingnumber|sortcode|bankaccount(number|no)"
    r"|password|passwd|passworddigest|passwordhash|secret|secretkey|privatekey|apikey|socialsecuritynumber"
    r"|(access|refresh|session|auth|bearer|reset)token|卡号|密码)|pan|pin|ssn"
)
# Elsewhere these are a customer's or an order's number.
_NUMBERS = ("number", "accountnumber", "accountno")
_PAYMENT_RECORD = re.compile(r"(credit|debit|payment)?cards?|.*bank(accounts?|details)?|ach|sepa(debit)?")
_PAYMENT_SIBLINGS = {"expmonth", "expirymonth", "cvc", "cvv", "routingnumber", "sortcode", "bankname"}


def without_sensitive(value: object, allowed: Collection[str], parent: str = "") -> object:
    """Fields are dropped, not masked: two masks would compare as equal, and one could be sent in a write."""
    if isinstance(value, list):
        return [without_sensitive(entry, allowed, parent) for entry in value]
    if not isinstance(value, dict):
        return value
    is_payment = _PAYMENT_RECORD.fullmatch(key(parent)) or _PAYMENT_SIBLINGS & set(map(key, value))

    def is_sensitive(name: str, part: object) -> bool:
        if name in allowed or part is None or isinstance(part, bool | dict):
            return False
        return bool(_SENSITIVE.fullmatch(key(name)) or (is_payment and key(name) in _NUMBERS))

    return {
        name: without_sensitive(part, allowed, name)
        for name, part in value.items()
        if not is_sensitive(name, part)
    }
