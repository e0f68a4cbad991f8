"""Amounts that no fact holds, but that follow from facts: sums, differences and multiples.

With enough operands any amount can be reached. So the simplest calculations are tried first, and the search
stops once so many results lie near the amount that a wrong one could match by chance.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, combinations, islice, product

from turns.core.contracts.base import Span
from turns.core.contracts.replies import FactSource
from turns.core.validation.fact_values import MAX_COUNT, FactValue, FactValues, is_amount, measure_of
from turns.core.validation.records import Row, id_of
from turns.core.validation.roles import Roles
from turns.core.values.mentions import Mention
from turns.core.values.text import HAN, inside

WORKED_OUT = "worked_out"  # ends the key of a fact that an earlier reply worked out
MAX_CHANCE = Decimal("0.04")  # that an amount within a quarter of the stated one would also pass
_STEPS = (Decimal("0.01"), Decimal(1), Decimal(10))
_ALWAYS_SPARSE = Decimal(2)
_MAX_RESULTS = 3000  # of one kind of calculation
_MAX_TERMS = 12

Amount = tuple[Decimal, str]  # with the key of a fact that it rests on

_PAID_BACK = re.compile(
    r"refund|reimburs|credit(?:ed| of)|\bback\b|\bsav(?:e|ed|ings?)\b|difference|退|省|差"
)
_DIFFERENCE = re.compile(r"difference|remain|\bleaves\b|=|[差剩]")
_STEM = re.compile(rf"\b(?!th|wh|wi|wo|you|hav)[a-z]{{3}}(?=[a-z])|[{HAN}]")
_LISTED_PRICE = re.compile(r"\W*(?:(?!total|additional|extra|upgrade)\w+ ){0,2}(?:price|fare)\W+[\d,.]+\W*")
_FOR_EACH = re.compile(r"\b(?:each|per)\b|每")
_TOTAL = re.compile(r"total|[共总]")
_QUANTITY = re.compile("quantity|qty|count|nights|数量")


class DerivedAmounts:
    def __init__(self, roles: Roles, held: FactValues) -> None:
        self.roles, self.held, self.folded = roles, held, roles.folded

    def fact_behind(self, said: Mention, stated: dict[Span, Amount]) -> str | None:
        """A fact that the amount follows from. `stated` are the text's amounts that are already backed."""
        if not self.held.allows_currency(said):
            return None
        wanted = abs(Decimal(said.value))
        reach = max(wanted / 4, Decimal(10))
        near: dict[Decimal, str] = {}
        for results in self._calculations(said, stated):
            for result, fact in islice(results, _MAX_RESULTS):
                if abs(abs(result) - wanted) <= reach:
                    near.setdefault(abs(result), fact)
            if _is_crowded(wanted, near.keys() - {wanted}, 2 * reach):
                return None
            if wanted in near:
                return near[wanted]
        return None

    def _calculations(self, said: Mention, stated: dict[Span, Amount]) -> Iterator[Iterable[Amount]]:
        scopes = [*self.roles.layout.scopes_at(said.span[0]), (0, len(self.folded))]
        shown: list[Amount] = []
        named: list[Amount] = []
        if _PAID_BACK.search(self.folded, *scopes[0]):
            refunds = list({each[0]: each for each in self._amounts.values() if each[0] < 0}.values())
            yield [*refunds, *_runs(refunds)]
        if _DIFFERENCE.search(self.folded, *scopes[0]):
            last_two = [amount for span, amount in sorted(stated.items()) if span < said.span][-2:]
            yield _differences(last_two[:1], last_two[1:])
        for scope in scopes:
            shown = [amount for span, amount in sorted(stated.items()) if inside(span, scope)][:_MAX_TERMS]
            named = list(self._totals(self.roles.rows_named_in(scope), each_once=True))
            yield [*_runs(shown), *named]
        yield self._list_totals
        sentence = self.folded[slice(*scopes[0])]
        if _LISTED_PRICE.fullmatch(sentence):
            return
        yield _differences(shown, shown)
        prices = [*shown, *_runs(shown), *named]
        yield _multiples(prices, self._counts)
        yield self._record_totals
        if _FOR_EACH.search(sentence):
            yield ((amount / count, fact) for (amount, fact), count in product(shown, self._counts))
        if not _FOR_EACH.search(sentence) or _TOTAL.search(sentence):
            yield _multiples(self._fees_for(scopes[0]), self._counts)
        for find in (self._repricings, self._replacements, lambda: _differences(shown, shown)):
            changes = list(find())
            yield changes
            yield _multiples(changes, self._counts)
        totals = [*_multiples(named, {1, *self._counts}), *self._record_totals, *self._list_totals]
        yield _differences(totals, shown)
        yield _sums(shown, shown)
        fees = list(_multiples((self._amounts[each] for each in self._fees), {1, *self._counts}))
        if _TOTAL.search(sentence):
            yield _sums(totals, fees)
        looked_up = (each for each in self._amounts if each not in self._fees and self._is_meant(each))
        yield _multiples((self._amounts[each] for each in looked_up), self._counts)

    @cached_property
    def _amounts(self) -> dict[FactValue, Amount]:
        # An earlier reply's results are no operands, or the amounts within reach would grow with each reply.
        held = (e for e in self.held.of_kind("money") if is_amount(e) and not e.fact.endswith(WORKED_OUT))
        return {each: (Decimal(each.mention.value), each.fact) for each in held}

    @cached_property
    def _by_row(self) -> dict[Row, dict[tuple[str, ...], Amount]]:
        rows: dict[Row, dict[tuple[str, ...], Amount]] = defaultdict(dict)
        for each, amount in self._amounts.items():
            if each.leaf and self._is_meant(each):
                rows[each.leaf.row][each.leaf.path] = amount
        return dict(rows)

    def _is_meant(self, each: FactValue) -> bool:
        """Of a price for each size or class, only those that the text names, if it names any."""
        path = each.leaf.path if each.leaf else ()
        return (
            len(path) < 2 or not self._variants or path[-1] in self._variants or path[-1] not in self._kinds
        )

    @cached_property
    def _kinds(self) -> set[str]:
        paths = {each.leaf.path for each in self._amounts if each.leaf}
        return {path[-1] for path in paths if len(path) > 1 and path[-2].endswith("s")}

    @cached_property
    def _variants(self) -> set[str]:
        return {kind for kind in self._kinds if kind.replace("_", " ").lower() in self.folded}

    @cached_property
    def _fees(self) -> dict[FactValue, set[str]]:
        """The policy's amounts, each with the words that lead up to it."""
        return {
            each: _stems(each.leaf.text[: each.mention.span[0]].rpartition("\n")[2][-200:])
            for each in self._amounts
            if each.leaf and each.leaf.fact.source is FactSource.PLAYBOOK
        }

    def _fees_for(self, sentence: Span) -> list[Amount]:
        """The policy's amounts whose wording is closest to the sentence's."""
        said = _stems(self.folded[slice(*sentence)])
        shared = {each: len(stems & said) for each, stems in self._fees.items()}
        most = max(shared.values(), default=0)
        return [self._amounts[each] for each, count in shared.items() if count == most]

    @cached_property
    def _counts(self) -> set[int]:
        """How many people or things there are: in the text, the customer's words, or a record."""
        told = (
            each.mention
            for each in self.held.of_kind("number")
            if each.leaf
            and each.leaf.fact.source is not FactSource.PLAYBOOK
            and (each.mention.unit or _QUANTITY.search(each.leaf.key))
        )
        said = (each for each in self.roles.mentions if each.unit)
        numbers = {e.value for e in (*told, *said) if e.kind == "number" and measure_of(e) in (None, "days")}
        counts = {int(number) for number in numbers if number.isdigit()}
        return {count for count in counts.union(*self._sizes.values()) if 1 < count <= MAX_COUNT}

    @cached_property
    def _sizes(self) -> dict[Row, set[int]]:
        """The lengths of each record's lists that have no prices, such as its guests."""
        sizes = defaultdict(set)
        for listing in self.held.records.listings:
            if listing.rows and self._by_row.keys().isdisjoint(listing.rows):
                sizes[listing.owner].add(listing.length)
        return dict(sizes)

    def _totals(self, rows: Iterable[Row], *, each_once: bool = False) -> Iterator[Amount]:
        """The sum of each field. With `each_once`, a thing looked up twice counts once, and parts count."""
        columns: dict[tuple[str, ...], dict[object, Amount]] = defaultdict(dict)
        for row in rows:
            identity = (id_of(row) or row) if each_once else row
            for path, amount in self._by_row.get(row, {}).items():
                columns[path][identity] = amount
        for column in columns.values():
            amounts = list(column.values())
            yield _total(amounts)
            if each_once:
                yield from (*amounts[:_MAX_TERMS], *_runs(amounts))
            elif paid := [each for each in amounts if each[0] > 0]:
                yield _total(paid)

    @cached_property
    def _list_totals(self) -> list[Amount]:
        """Of each list, and of the rows in it that share a type, such as all gift cards."""
        totals: list[Amount] = []
        for listing in self.held.records.listings:
            groups = defaultdict(list)
            for row in filter(self._by_row.__contains__, listing.rows):
                for leaf in row.leaves:
                    if leaf.key in ("type", "kind", "source", "category"):
                        groups[leaf.text].append(row)
            totals += (total for rows in (listing.rows, *groups.values()) for total in self._totals(rows))
        return totals

    @cached_property
    def _record_totals(self) -> list[Amount]:
        """A list's total for everyone in its record, and with each row's own quantity."""
        totals: list[Amount] = []
        for listing in self.held.records.listings:
            totals += _multiples(self._totals(listing.rows), self._sizes.get(listing.owner, ()))
            lines = [
                (amount * int(leaf.text), fact)
                for row in listing.rows
                for leaf in row.leaves
                if _QUANTITY.search(leaf.key) and leaf.text.isdecimal() and len(leaf.text) < 6
                for amount, fact in self._by_row.get(row, {}).values()
            ]
            totals += [*lines, _total(lines)] if lines else []
        return totals

    def _repricings(self) -> Iterator[Amount]:
        """A list's cost at the prices that other lookups give for the same things, and the change."""
        offers = defaultdict(list)
        for row in self._by_row:
            if code := id_of(row):
                offers[code].append(row)
        for listing in self.held.records.listings:
            codes = (id_of(row) for row in listing.rows if row in self._by_row)
            others = [
                row for code in codes if code for row in offers[code] if row.root is not listing.owner.root
            ]
            if others and listing.owner.leaves:
                new = list(self._totals(others, each_once=True))
                yield from (*new, *_differences(new, self._totals(listing.rows, each_once=True)))

    def _replacements(self) -> Iterator[Amount]:
        """The change in cost when the offers that are named replace a record's list, or a part of it."""
        named = [row for row in self.roles.rows_named_in((0, len(self.folded))) if id_of(row.root) is None]
        offered = named or [row for row in self._chosen() if id_of(row.root) is None]
        new = list(self._totals(offered, each_once=True))
        for listing in self.held.records.listings if new else ():
            if id_of(listing.owner):
                yield from _differences(new, self._totals(listing.rows, each_once=True))

    def _chosen(self) -> list[Row]:
        """The rows whose id the customer gave."""
        return [row for row in self._by_row if (code := id_of(row)) and code in self.held.records.told]


def _stems(text: str) -> set[str]:
    return set(_STEM.findall(text.lower()))


def _is_crowded(wanted: Decimal, others: set[Decimal], width: Decimal) -> bool:
    """A wrong amount tends to be as round as the right one, so round results are also counted apart."""
    return any(
        sum(not other % step for other in others) > max(_ALWAYS_SPARSE, MAX_CHANCE * width / step)
        for step in _STEPS
        if not wanted % step
    )


def _total(amounts: list[Amount]) -> Amount:
    return sum((amount for amount, _ in amounts), Decimal(0)), amounts[0][1]


def _runs(amounts: list[Amount]) -> Iterator[Amount]:
    """The sum of every two or more neighbours."""
    for start, (_, fact) in enumerate(amounts[:_MAX_TERMS]):
        sums = accumulate(amount for amount, _ in amounts[start:_MAX_TERMS])
        yield from ((total, fact) for total in islice(sums, 1, None))


def _sums(ones: list[Amount], others: list[Amount]) -> Iterator[Amount]:
    pairs = combinations(ones, 2) if ones is others else product(ones, others)
    return ((one + other, fact) for (one, fact), (other, _) in pairs)


def _differences(ones: Iterable[Amount], others: Iterable[Amount]) -> Iterator[Amount]:
    pairs = islice(product(ones, others), _MAX_RESULTS)
    return ((one - other, fact) for (one, fact), (other, _) in pairs if one != other)


def _multiples(amounts: Iterable[Amount], counts: Iterable[int]) -> Iterator[Amount]:
    return ((amount * count, fact) for (amount, fact), count in product(amounts, sorted(counts)))
