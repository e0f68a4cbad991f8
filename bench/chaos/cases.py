"""Each customer's request, and the record of their conversation."""

from dataclasses import dataclass, field
from decimal import Decimal
from random import Random

EMAIL = "ada.park@example.com"
# Far more than any refund, so that the shop would accept the same refund twice.
PAID_FOR_REFUNDS = Decimal(20_000)

# Dollars that need no approver, one and two; and how often each is drawn.
_RANGES = {(5, 480): 6, (520, 1900): 3, (2100, 4000): 1}


@dataclass(frozen=True)
class Vote:
    by: str
    approve: bool
    amount: Decimal | None  # the refund that the approval showed
    at: int


@dataclass
class Case:
    """Times are recorded as the length of the shop's ledger at that moment."""

    order: str
    amount: Decimal
    cancels: bool = False
    shop_refuses: bool = False
    staff_reject: bool = False
    conversation: str = ""
    confirmed_at: int | None = None  # when the first yes was sent
    sent: list[str] = field(default_factory=list)
    turns: set[str] = field(default_factory=set)  # of the messages and decisions that Warrant acknowledged
    votes: list[Vote] = field(default_factory=list)
    received: dict[str, tuple[str, int]] = field(
        default_factory=dict
    )  # by id: each reply, and when first read
    stored: list[str] = field(default_factory=list)  # the customer's messages as Warrant lists them
    answered: set[str] = field(default_factory=set)

    @property
    def opening(self) -> str:
        if self.cancels:
            return f"Please cancel order {self.order}, I no longer need it. My e-mail is {EMAIL}"
        return f"I want a refund of ${self.amount} on order {self.order}. My e-mail is {EMAIL}"


def draw(count: int, random: Random) -> list[Case]:
    cases: list[Case] = []
    while len(cases) < count:
        order, kind = f"#W{7_000_000 + len(cases)}", random.random()
        if kind < 0.1:
            # Each is under the threshold and together they are over it. Their cents tell them apart.
            cases += [Case(order, random.randint(260, 480) + Decimal(cents)) for cents in ("0.25", "0.75")]
            continue
        [dollars] = random.choices(list(_RANGES), list(_RANGES.values()))
        amount = random.randint(*dollars) + Decimal("0.50")
        cases.append(Case(order, amount, kind > 0.7, random.random() < 0.05, random.random() < 0.1))
    return cases[:count]
