"""A value must be what the text says it is: the refund and not the total, and of the record named."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

from turns.core.contracts.base import Span
from turns.core.contracts.replies import FactSource
from turns.core.validation.fact_values import FactValue, FactValues, backs, is_amount
from turns.core.validation.layout import Layout
from turns.core.validation.records import Leaf, Row
from turns.core.values.mentions import Mention
from turns.core.values.text import inside

_LINK = r"(?: (?:of|is|was|be|will|would|comes|to|at|on|you|an?|amount|total|date|time|due|now|in))*:? ?"
_HAN_LINK = "(?:金额|时间|日期|给?您|[为是了共计:约]){0,3} ?"
_ABOUT = r"(?: (?:for|on|to) (?:(?!total|price|fee|balance)[\w#-]+ ){1,4}(?:is|was|will be|comes to))?"


@dataclass(frozen=True)
class _Role:
    kinds: tuple[str, ...]
    key: re.Pattern[str]
    before: re.Pattern[str]
    after: re.Pattern[str]


def _role(kinds: str, key: str, english: str, chinese: str, after: str = "(?!)") -> _Role:
    return _Role(
        tuple(kinds.split()),
        re.compile(f"{key}|{chinese}"),
        re.compile(rf"(?:\b(?:{english}){_ABOUT}{_LINK}|(?:{chinese}){_HAN_LINK})$"),
        re.compile(after),
    )


# The first that fits counts, so a "total refund" is a refund.
_REFUND = _role(
    "money",
    "refund(?!able)|reimburs",
    "refund(?:ed|ing)?|reimburse(?:d|ment)?",
    "退[款还回]",
    r" (?:refund\b|(?:(?:has|have|will|is|was|been|be|being) )+(?:\w+ly )?refunded)|的?退款",
)
_ROLES = (
    _REFUND,
    _role("money", r"(?<![a-z])fees?\b", "fee", "手续费|运费", r" (?:\w+ )?fee\b"),
    _role("money", r"(?<![a-z])tax\b", "tax", "税费"),
    _role("money", "discount", "discount", "优惠", " discount"),
    _role("money", "balance", "balance", "余额"),
    _role(
        "money", r"(?<![a-z])total(?:.?(?:price|cost|amount))?$", "total(?: price| cost)?", "总[价额计]|合计"
    ),
    _role("date time", "depart|leav", r"depart(?:s|ure|ing)?|leav(?:es?|ing)", "出发"),
    _role("date time", "arriv", "arriv(?:es?|al|ing)", "到达"),
    _role("date", r"birth|\bdob", "birth|born|dob", "出生|生日"),
    _role("date", "created|placed|booked", "(?:created|made|placed|booked|purchased)(?= on)", "下单"),
)
_NOT_ASSERTED = re.compile(
    r"\b(?:not|no|cannot|unable|asked|requested|wanted|mentioned|said)\b|n't|[不没无]|申请"
)
_TODAY = re.compile(r"today|tonight|\bcurrent (?:date|time)|\bit is\b|今|现在")
_CREATION = re.compile(
    "creat|book|made|placed|purchas|order|bought|opened|reservation date|since|ago|today|[单建订]"
)


@lru_cache(maxsize=1024)
def _role_of_field(name: str, kind: str) -> _Role | None:
    return next((role for role in _ROLES if kind in role.kinds and role.key.search(name.lower())), None)


class Roles:
    """Compares what a text says that each value is with the fields that hold it."""

    def __init__(self, folded: str, mentions: list[Mention], held: FactValues, layout: Layout) -> None:
        self.folded, self.mentions, self.held, self.layout = folded, mentions, held, layout
        self.context = held.records.context
        done = self.context.succeeded
        self._only_refunded = bool(done) and all("refund" in action.lower() for action in done)

    def has_other_role(self, said: Mention, backers: list[FactValue]) -> bool:
        """Whether the facts hold another value for what the text calls this one."""
        role = self._said_role(said)
        if said.kind == "date" and backers and all(self._is_unmentioned_day(each, said) for each in backers):
            return True
        if role is None:
            return False
        rivals = [each for each in self.held.of_kind(said.kind) if self._role_of(each, said.kind) is role]
        if any(self._is_same(each, said) for each in rivals):
            return False
        if any(map(self._holds_everywhere, rivals)) and said.kind == "money":
            return not any(each.leaf and each.leaf.fact.source is FactSource.PLAYBOOK for each in backers)
        roots = {each.leaf.row.root for each in rivals if each.leaf}
        rows = {each.leaf.row for each in rivals if each.leaf}
        return bool(backers) and all(
            each.leaf and (each.leaf.row.root in roots if role is _REFUND else each.leaf.row in rows)
            for each in backers
        )

    def is_of_other_record(self, said: Mention, backers: list[FactValue]) -> bool:
        """Whether the text gives, for one record, a value that only other records of that kind hold."""
        if said.kind == "number" or not backers or not self._named:
            return False
        scopes = self.layout.scopes_at(said.span[0])
        return all(each.leaf and self._is_misplaced(each.leaf, said, scopes) for each in backers)

    def rows_named_in(self, scope: Span) -> list[Row]:
        """The rows whose id the text gives there, in the text's order."""
        return [leaf.row for span, leaves in self._named if inside(span, scope) for leaf in leaves]

    def _is_unmentioned_day(self, each: FactValue, said: Mention) -> bool:
        """Today, and the day on which a record was made, back only a sentence that speaks of them."""
        sentence = self.layout.sentence_at(said.span[0])
        if each.fact == "today" and each.leaf and each.leaf.fact.source is FactSource.PLAYBOOK:
            return not _TODAY.search(self.folded, *sentence)
        is_creation = each.leaf is not None and each.leaf.key == "created_at"
        return is_creation and not _CREATION.search(self.folded, *sentence)

    def _is_misplaced(self, leaf: Leaf, said: Mention, scopes: list[Span]) -> bool:
        for row in leaf.row.lineage():
            for own in (each for each in row.leaves if each.key in self._named_by_field):
                named = self._named_by_field[own.key]
                for scope in scopes:
                    if near := [other for span, other in named if inside(span, scope)]:
                        if all(other.text != own.text for other in near):
                            return self._is_left_out(leaf, said, {other.row for other in near}, scope)
                        break
        return False

    def _is_left_out(self, leaf: Leaf, said: Mention, named: set[Row], scope: Span) -> bool:
        """Whether the text lacks the named rows' own value of this field. A comparison gives both."""
        own = [
            each
            for each in self.held.of_kind(said.kind)
            if each.leaf and each.leaf.path == leaf.path and not named.isdisjoint(each.leaf.row.lineage())
        ]
        stated = [each for each in self.mentions if inside(each.span, scope)]
        return any(not any(self._is_same(each, mention) for mention in stated) for each in own)

    @cached_property
    def _named(self) -> list[tuple[Span, list[Leaf]]]:
        found = (
            (said.span, [each.leaf for each in self.held.backers(said) if each.leaf and each.leaf.is_id])
            for said in self.mentions
            if said.kind == "id"
        )
        return [(span, leaves) for span, leaves in found if leaves]

    @cached_property
    def _named_by_field(self) -> dict[str, list[tuple[Span, Leaf]]]:
        by_field = defaultdict(list)
        for span, leaves in self._named:
            for leaf in leaves:
                by_field[leaf.key].append((span, leaf))
        return dict(by_field)

    def _said_role(self, said: Mention) -> _Role | None:
        start, end = said.span
        opening = max(self.layout.sentence_at(start)[0], start - 70)
        before, after = (self.folded[a:b].replace("*", "") for a, b in ((opening, start), (end, end + 40)))
        if _NOT_ASSERTED.search(before.rpartition(",")[2]):
            return None
        fitting = (role for role in _ROLES if said.kind in role.kinds)
        return next((role for role in fitting if role.before.search(before) or role.after.match(after)), None)

    def _role_of(self, each: FactValue, kind: str) -> _Role | None:
        leaf = each.leaf
        if leaf is None:
            return _role_of_field(each.fact, kind)
        if kind == "money" and not is_amount(each):
            return None
        if kind == "money" and (each.mention.value.startswith("-") or self._is_refunded_amount(leaf)):
            return _REFUND
        # In {"refund": {"amount": 40}} the parent names the role.
        named = (leaf.row.name, *leaf.path)[-2] if leaf.key == "amount" else leaf.key
        return _role_of_field(named, kind) or _role_of_field(leaf.key, kind)

    def _is_refunded_amount(self, leaf: Leaf) -> bool:
        return self._only_refunded and leaf.path == ("amount",) and leaf.row.parent is None

    def _holds_everywhere(self, rival: FactValue) -> bool:
        """A lookup's refund or total is about its own record. A plain fact is about the whole reply."""
        leaf = rival.leaf
        if leaf is None:
            return self.context.purpose is not None
        if leaf.row is self.held.records.loose or self._is_refunded_amount(leaf):
            return True
        is_named_refund = self._role_of(rival, "money") is _REFUND and not rival.mention.value.startswith("-")
        return is_named_refund and not leaf.fact.evidence and leaf.row.parent is None

    def _is_same(self, each: FactValue, said: Mention) -> bool:
        is_negated = said.kind == "money" and each.mention.value == f"-{said.value}"
        return is_negated or backs(each, said, self.context.today)
