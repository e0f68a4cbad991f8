"""The overview's figures. Each links to a list of the turns, conversations or ratings that it counts."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.utils.translation import gettext as _

from approvals.votes import Reason
from console.overview.conversations import OUTCOMES, RATINGS, Conversations
from console.overview.period import DAY, Period
from traces.search.filters import Filter
from traces.search.tag_names import STAGES, WAITS, label_of
from traces.tags import CONVERSATIONS, HOUR, TOKENS_IN, TOKENS_OUT, WAIT_SECONDS, TagKind
from traces.totals.queries import Sums, midnight, sums_by_kind, turns_by_day
from traces.totals.waits import percentile

ENDINGS = (
    "completed",
    "refused",
    "rejected",
    "expired",
    "failed",
    "withdrawn",
    "handled_elsewhere",
    "handed_over",
    "taken_over",
)


@dataclass(frozen=True)
class Figure:
    code: str
    label: str
    turns: int
    url: str
    size: float  # the bar's length
    shown: str
    more: tuple[float, ...] = ()  # values for the chart's extra CSV columns
    aside: "Figure | None" = None


@dataclass(frozen=True)
class Chart:
    title: str
    about: str
    empty: str
    figures: list[Figure]
    columns: tuple[str, ...] = ()
    is_timeline: bool = False
    unit: str = ""  # what is counted, unless it is turns

    @property
    def is_empty(self) -> bool:
        return not any(figure.turns for figure in self.figures)


@dataclass(frozen=True)
class Headline:
    label: str
    shown: str
    about: str
    turns: int
    url: str


@dataclass
class Overview:
    period: Period
    now: datetime
    _sums: dict[str, dict[str, Sums]] = field(init=False)

    def __post_init__(self) -> None:
        self._sums = sums_by_kind(self.period.first, self.period.last)
        self._conversations = Conversations(self.period, self.now)
        self._outcomes = self._conversations.counts(self._sums[CONVERSATIONS])

    @property
    def turn_count(self) -> int:
        return sum(sums.turns for sums in self._sums[HOUR].values())

    def headlines(self) -> list[Headline]:
        ended = sum(self._outcomes.values()) - self._outcomes["open"] - self._outcomes["agent"]

        def share(name: str) -> Headline:
            part = self._outcomes[name]
            about = _("%(part)s of %(all)s ended conversations") % {
                "part": format_count(part),
                "all": format_count(ended),
            }
            shown = f"{part / ended:.0%}" if ended else "–"
            return Headline(str(OUTCOMES[name]), shown, about, part, self._conversations.url(name))

        up, down = (self._conversations.ratings(name).count() for name in RATINGS)
        rated = _("of %(number)s ratings") % {"number": format_count(up + down)}
        return [
            *map(share, ("resolved", "handed_over", "not_understood", "abandoned")),
            Headline(str(RATINGS["down"]), format_count(down), rated, down, self._conversations.url("down")),
            self._wait(),
        ]

    def _wait(self) -> Headline:
        counts = {int(seconds): sums.amount for seconds, sums in self._sums[WAIT_SECONDS].items()}
        median, slow = (format_wait(percentile(counts, percent)) for percent in (50, 95))
        decided = self._of(TagKind.WAIT, "decided").turns
        about = _("95th percentile %(wait)s, of %(number)s decided") % {
            "wait": slow,
            "number": format_count(decided),
        }
        url = self.period.turns_url({TagKind.WAIT: "decided"})
        return Headline(_("Median approval wait"), median, about, decided, url)

    def conversations(self) -> Chart:
        figures = [
            Figure(
                name, str(OUTCOMES[name]), count, self._conversations.url(name), count, format_count(count)
            )
            for name, count in self._outcomes.items()
        ]
        about = _("Those that began in this period, as they stand now")
        return Chart(_("Conversations"), about, _("No customer wrote."), figures, unit=_("Conversations"))

    def turns(self) -> Chart:
        start, last = midnight(self.period.first), self.period.last
        if self.period.days == 1:
            step, count, about = timedelta(hours=1), 24, _("By the hour in which they began (UTC)")
            counts = Counter(
                {start + int(hour) * step: sums.turns for hour, sums in self._sums[HOUR].items()}
            )
        else:
            step, count, about = DAY, self.period.days, _("By the day on which they began (UTC)")
            counts = turns_by_day(self.period.first, last)
        figures = []
        for at in (start + index * step for index in range(count)):
            code, label = (
                (f"{at:%Y-%m-%d}", f"{at:%m-%d}") if step == DAY else (f"{at:%Y-%m-%d %H:%M}", f"{at:%H:%M}")
            )
            url = Filter(since=at, until=at + step).url()
            figures.append(Figure(code, label, counts[at], url, counts[at], format_count(counts[at])))
        return Chart(_("Turns"), about, "", figures, is_timeline=True)

    def endings(self) -> Chart:
        return Chart(
            _("Requests and hand-overs"),
            _("Turns in which a request ended, or a person took the conversation"),
            _("No request ended, and nothing was handed over."),
            self._counts(TagKind.OUTCOME, ENDINGS),
        )

    def waits(self) -> Chart:
        return Chart(
            _("Approval wait"),
            _("From the proposal to the deciding vote"),
            _("No approval was decided, and none expired."),
            self._counts(TagKind.WAIT, (band for band in WAITS if band != "decided")),
        )

    def rejections(self) -> Chart:
        presets = dict(Reason.choices)
        figures = [
            self._count(TagKind.REJECTION, code, str(presets.get(code, code)))
            for code in self._sums[TagKind.REJECTION]
        ]
        return Chart(
            _("Rejection reasons"), _("Why approvers said no"), _("No approval was rejected."), figures
        )

    def vetoes(self) -> Chart:
        return Chart(
            _("Vetoes by check"),
            _("Turns in which a check stopped a draft"),
            _("No draft was vetoed."),
            self._counts(TagKind.CHECK, self._sums[TagKind.CHECK]),
        )

    def blocks(self) -> Chart:
        return Chart(
            _("Gate blocks by reason"),
            _("Turns in which a gate said no, or an agent's call was blocked"),
            _("No gate blocked a request."),
            self._counts(TagKind.GATE, self._sums[TagKind.GATE]),
        )

    def latency(self) -> Chart:
        figures = []
        for stage, label in STAGES.items():
            if (sums := self._of(TagKind.STAGE, stage)).turns:
                seconds, url = sums.amount / sums.turns / 1e6, self.period.turns_url({TagKind.STAGE: stage})
                slow = self._count(TagKind.SLOW, stage, _("over 1 s"))
                more = (round(seconds * 1000, 2), slow.turns)
                figures.append(
                    Figure(stage, str(label), sums.turns, url, seconds, format_duration(seconds), more, slow)
                )
        return Chart(
            _("Latency by stage"),
            _("Mean time in the turns that ran the stage"),
            _("No stage has run."),
            figures,
            (_("Mean (ms)"), _("Turns over 1 s")),
        )

    def tokens(self) -> Chart:
        figures = []
        for model, sums in self._sums[TagKind.MODEL].items():
            read, written = (self._of(kind, model).amount for kind in (TOKENS_IN, TOKENS_OUT))
            shown = _("%(read)s in, %(written)s out") % {
                "read": format_count(read),
                "written": format_count(written),
            }
            url = self.period.turns_url({TagKind.MODEL: model})
            figures.append(Figure(model, model, sums.turns, url, read + written, shown, (read, written)))
        return Chart(
            _("Tokens"),
            _("By model, as its server reported them"),
            _("No model was called."),
            figures,
            (_("Input tokens"), _("Output tokens")),
        )

    def _of(self, kind: str, value: str) -> Sums:
        return self._sums[kind].get(value, Sums())

    def _count(self, kind: TagKind, value: str, label: str) -> Figure:
        turns = self._of(kind, value).turns
        return Figure(value, label, turns, self.period.turns_url({kind: value}), turns, format_count(turns))

    def _counts(self, kind: TagKind, values: Iterable[str]) -> list[Figure]:
        return [self._count(kind, value, label_of(kind, value)) for value in values]


# In page order, keyed by the name in the export URL.
CHARTS: dict[str, Callable[[Overview], Chart]] = {
    "turns": Overview.turns,
    "conversations": Overview.conversations,
    "endings": Overview.endings,
    "waits": Overview.waits,
    "blocks": Overview.blocks,
    "rejections": Overview.rejections,
    "vetoes": Overview.vetoes,
    "latency": Overview.latency,
    "tokens": Overview.tokens,
}


def format_count(number: int) -> str:
    return f"{number:,}"


def format_duration(seconds: float) -> str:
    if seconds >= 3600:
        return _("%(number).1f h") % {"number": seconds / 3600}
    if seconds >= 60:
        return _("%(number).1f min") % {"number": seconds / 60}
    if seconds >= 1 or not seconds:
        return _("%(number).1f s") % {"number": seconds}
    return _("%(number).1f ms") % {"number": seconds * 1000}


def format_wait(seconds: int | None) -> str:
    """No more exact than `rounded_wait` leaves it."""
    if seconds is None:
        return "–"
    if seconds >= 3600:
        return _("%(number)s h") % {"number": f"{seconds / 3600:g}"}
    if seconds >= 60:
        return _("%(number)s min") % {"number": f"{seconds / 60:g}"}
    return _("%(number)s s") % {"number": seconds}
