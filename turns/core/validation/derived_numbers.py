"""Counts, lengths of time and days that follow from the facts."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import combinations, pairwise, product

from turns.core.validation.fact_values import MAX_COUNT, FactValue, measure_of
from turns.core.validation.roles import Roles
from turns.core.validation.value_variants import Found, lengths_in_minutes
from turns.core.values.mentions import Mention

_MINUTES_A_DAY = 1440
_JOURNEY = 4  # times: two legs, each with a start and an end


def derived_numbers(roles: Roles) -> Iterator[Found]:
    for find in (_between_times, _between_days, _next_days, _counts):
        yield from find(roles)


def _backed(roles: Roles, kind: str) -> list[FactValue]:
    found = (roles.held.backers(said) for said in roles.mentions if said.kind == kind)
    return [backers[0] for backers in found if backers and backers[0].mention.value]


def _between_times(roles: Roles) -> Iterator[Found]:
    """From one time to another that is near it in the text, or in the records that the text names."""
    in_minutes = (each for each in roles.mentions if measure_of(each) == "minutes")
    lengths = [*lengths_in_minutes(roles.folded, roles.mentions), *in_minutes]
    if not lengths:
        return
    timed = [each for each in roles.held.of_kind("time") if each.leaf]
    named = dict.fromkeys(roles.rows_named_in((0, len(roles.folded))))
    recorded = [each for row in named for each in timed if each.leaf and each.leaf.row is row]
    gaps: dict[str, str] = {}
    for times in (_backed(roles, "time"), recorded):
        for index, first in enumerate(times):
            minutes = [_minutes(each.mention) for each in times[index : index + _JOURNEY]]
            steps = [(end - start) % _MINUTES_A_DAY for start, end in pairwise(minutes)]
            # One leg or one wait, the whole journey, and both legs without the wait.
            gaps |= {str(sum(part)): first.fact for part in (steps[:1], steps, steps[::2]) if part}
    yield from ((gaps[length.value], length.span) for length in lengths if length.value in gaps)


def _minutes(time: Mention) -> int:
    return int(time.value[:2]) * 60 + int(time.value[3:5])


def _between_days(roles: Roles) -> Iterator[Found]:
    """Between two dates in the text, or from a date in the facts to today, as in "4 days ago"."""
    today = roles.context.today
    for said in (each for each in roles.mentions if measure_of(each) == "days"):
        days = [(date.fromisoformat(each.mention.value), each.fact) for each in _backed(roles, "date")]
        gaps = {abs((one - other).days): fact for (one, fact), (other, _) in combinations(days, 2)}
        if today and roles.folded.startswith((" days ago", "天前"), said.span[1]):
            dated = (each for each in roles.held.of_kind("date") if each.mention.value)
            gaps = {(today - date.fromisoformat(each.mention.value)).days: each.fact for each in dated}
        yield from ((fact, said.span) for gap, fact in gaps.items() if str(gap) == said.value)


def _next_days(roles: Roles) -> Iterator[Found]:
    """A timetable's "03:00+1" is on the day after a date that the facts hold."""
    held = roles.held
    late = {each for each in held.of_kind("time") if each.leaf and each.leaf.text.endswith("+1")}
    for one, other in pairwise(roles.mentions if late else ()):
        day, time = (one, other) if one.kind == "date" else (other, one)
        between = roles.folded[one.span[1] : other.span[0]]
        is_close = len(between) < 12 and "\n" not in between
        if day.kind == "date" and day.value and is_close and not late.isdisjoint(held.backers(time)):
            eve = (date.fromisoformat(day.value) - timedelta(days=1)).isoformat()
            yield from ((each.fact, day.span) for each in held.of_kind("date") if each.mention.value == eve)


def _counts(roles: Roles) -> Iterator[Found]:
    """From two counts in the text, or from a count in the policy or the text for each one in a list."""
    said = [each for each in roles.mentions if _is_count(each)]
    shown = [(int(each.value), backers[0].fact) for each in said if (backers := roles.held.backers(each))]
    sizes = {listing.length for listing in roles.held.records.listings if listing.rows}
    results = {
        result: fact
        for (one, fact), (other, _) in combinations(dict.fromkeys(shown), 2)
        for result in (one + other, one * other, abs(one - other))
    }
    for each in said:
        alike = (
            (int(held.mention.value), held.fact)
            for held in roles.held.of_kind("number")
            if _is_count(held.mention) and held.mention.unit and held.mention.unit == each.unit
        )
        multiples = {count * size: fact for (count, fact), size in product([*alike, *shown], sizes)}
        if fact := (results | multiples).get(int(each.value)):
            yield fact, each.span


def _is_count(mention: Mention) -> bool:
    is_whole = mention.kind == "number" and mention.value.isdigit()
    return is_whole and int(mention.value) <= MAX_COUNT and measure_of(mention) is None
