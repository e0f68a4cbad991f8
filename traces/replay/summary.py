"""Groups replay results and describes them in plain words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import get_language, ngettext
from django.utils.translation import gettext as _

from traces.replay.results import Divergence, DivergenceKind, ReplayResult

_IN_HEADLINE = 3


@dataclass(frozen=True)
class ResultGroup:
    text: str
    results: tuple[ReplayResult, ...]


@dataclass(frozen=True)
class ReplaySummary:
    total: int  # conversations that could be replayed
    differing: int
    groups: tuple[ResultGroup, ...]  # of those that differ
    obstacles: tuple[ResultGroup, ...]  # of those that could not be replayed
    already: int  # of those that differ, how many do so under the active version too

    @property
    def headline(self) -> str:
        counts = {"count": self.differing, "total": self.total}
        if not self.total:
            return (
                _("No conversation could be replayed.")
                if self.obstacles
                else _("There is no conversation to replay.")
            )
        if not self.differing:
            none = ngettext(
                "%(count)d of %(total)d conversation differs.",
                "%(count)d of %(total)d conversations differ.",
                self.total,
            )
            return none % counts
        reasons = [group.text for group in self.groups[:_IN_HEADLINE]] + ["…"] * (
            len(self.groups) > _IN_HEADLINE
        )
        some = ngettext(
            "%(count)d of %(total)d conversation differs: %(reasons)s",
            "%(count)d of %(total)d conversations differ: %(reasons)s",
            self.total,
        )
        return some % {**counts, "reasons": _("; ").join(reasons)}

    @property
    def notes(self) -> list[str]:
        """Notes to show wherever the headline is shown."""
        already = ngettext(
            "%(count)d of them is from an older version, and differs in the same way under the active one.",
            "%(count)d of them are from older versions, and differ in the same way under the active one.",
            self.already,
        )
        return [already % {"count": self.already}] * bool(self.already) + [
            each.text for each in self.obstacles
        ]


def summarise(results: Iterable[ReplayResult]) -> ReplaySummary:
    results = list(results)
    grouped: dict[tuple[int, str, str], list[ReplayResult]] = defaultdict(list)
    blocked: dict[str, list[ReplayResult]] = defaultdict(list)
    for result in results:
        if result.obstacle:
            blocked[result.obstacle].append(result)
        elif found := result.divergence:
            grouped[list(DivergenceKind).index(found.kind), found.task, found.detail].append(result)
    ordered = sorted(grouped.items(), key=lambda item: (item[0][0], -len(item[1]), item[0]))
    return ReplaySummary(
        total=len(results) - sum(map(len, blocked.values())),
        differing=sum(map(len, grouped.values())),
        groups=tuple(ResultGroup(_describe_group(members), tuple(members)) for _key, members in ordered),
        obstacles=tuple(
            ResultGroup(_describe_obstacle(why, len(members)), tuple(members))
            for why, members in blocked.items()
        ),
        already=sum(result.already for result in results),
    )


def _describe_group(members: list[ReplayResult]) -> str:
    found = members[0].divergence
    assert found
    return _predicates()[found.kind] % {"these": _subject(found, len(members)), "detail": found.detail}


def _predicates() -> dict[DivergenceKind, str]:
    return {
        DivergenceKind.SKIPS_APPROVAL: _("%(these)s would no longer need approval"),
        DivergenceKind.WRITES: _("%(these)s would now go on to %(detail)s"),
        DivergenceKind.WRITES_OTHERWISE: _("%(these)s would be sent differently (%(detail)s)"),
        DivergenceKind.NO_LONGER_REFUSED: _("%(these)s would no longer be refused (%(detail)s)"),
        DivergenceKind.NEEDS_APPROVAL: _("%(these)s would now need approval"),
        DivergenceKind.OTHER_APPROVERS: _("%(these)s would need other approvers, or another number of them"),
        DivergenceKind.EXPIRES: _("%(these)s would now expire while waiting for approval"),
        DivergenceKind.NO_LONGER_EXPIRES: _("%(these)s would wait longer for approval, and not expire then"),
        DivergenceKind.REFUSED: _("%(these)s would now be refused (%(detail)s)"),
        DivergenceKind.NO_LONGER_WRITES: _("%(these)s would no longer go on to %(detail)s at that point"),
        DivergenceKind.HANDED_OVER: _("%(these)s would now go to a person (%(detail)s)"),
        DivergenceKind.NO_LONGER_HANDED_OVER: _("%(these)s would no longer go to a person (%(detail)s)"),
        DivergenceKind.ACT_TAKEN_OTHERWISE: _(
            "%(these)s would handle a staff action differently (%(detail)s)"
        ),
        DivergenceKind.UNDERSTOOD_OTHERWISE: _("%(these)s would be understood differently"),
        DivergenceKind.ASKS: _("%(these)s would now ask for the %(detail)s"),
        DivergenceKind.NO_LONGER_ASKS: _("%(these)s would no longer ask for the %(detail)s"),
        DivergenceKind.STATES_OTHER_VALUES: _("%(these)s would state other values (%(detail)s)"),
        DivergenceKind.OTHER_COURSE: _("%(these)s would follow a different flow"),
        DivergenceKind.UNRECORDED_LOOKUP: _(
            "%(these)s would make a lookup that was never recorded (%(detail)s)"
        ),
        DivergenceKind.UNRECORDED_OUTPUT: _("%(these)s would need generated text that was never recorded"),
        DivergenceKind.OTHER_DEADLINE: _("%(these)s would have another deadline for approval"),
        DivergenceKind.REWORDED: _("%(these)s would only be worded differently"),
    }


def _subject(found: Divergence, count: int) -> str:
    if not found.task:
        return ngettext("%(count)d conversation", "%(count)d conversations", count) % {"count": count}
    in_english = found.language == "en" and (get_language() or "en").startswith("en")
    # Translators: a number of requests of one kind, such as "11 refunds".
    return _("%(count)d %(task)s") % {
        "count": count,
        "task": _plural(found.task) if in_english and count != 1 else found.task,
    }


def _plural(label: str) -> str:
    """The English plural of a label such as "refund", "enquiry" or "change of address"."""
    head, *rest = re.split(r"(?= (?:of|for|to|on|in|about) )", label, maxsplit=1)
    if re.search("[^aeiou]y$", head):
        head = head[:-1] + "ies"
    elif re.search("(ss|x|ch|sh|us)$", head):
        head += "es"
    elif not head.endswith("s"):
        head += "s"
    return "".join([head, *rest])


def _describe_obstacle(why: str, count: int) -> str:
    if why == "unreadable":
        text = ngettext(
            "%(count)d conversation could not be replayed: its record cannot be read.",
            "%(count)d conversations could not be replayed: their records cannot be read.",
            count,
        )
    elif why == "crashed":
        text = ngettext(
            "%(count)d conversation could not be replayed: Warrant failed on it, and logged why.",
            "%(count)d conversations could not be replayed: Warrant failed on them, and logged why.",
            count,
        )
    else:
        text = ngettext(
            "%(count)d conversation could not be replayed: it differs even under its own version, "
            "as after a drill or an upgrade.",
            "%(count)d conversations could not be replayed: they differ even under their own versions, "
            "as after a drill or an upgrade.",
            count,
        )
    return text % {"count": count}
