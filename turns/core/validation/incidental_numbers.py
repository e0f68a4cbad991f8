"""Low-risk numbers, such as ratings and distances, which only a fact of the same kind can contradict."""

import math
import re
from dataclasses import dataclass

from turns.core.reasons.validation import UncheckedReason
from turns.core.validation.fact_values import FactValue, is_bare, is_count_like, is_length, measure_of
from turns.core.validation.value_idioms import clause_around
from turns.core.values.mentions import Mention


@dataclass(frozen=True)
class _Kind:
    what: str
    units: str
    before: str = ""
    after: str = ""
    topic: str = ""  # must appear nearby, in any clause
    most: float = math.inf
    counts: bool = False  # the length of a list could contradict it

    def fits(self, folded: str, mention: Mention) -> bool:
        start, end = mention.span
        return bool(
            re.fullmatch(self.units, mention.unit or "")
            and float(mention.value) <= self.most
            and re.search(f"(?:{self.before})$", folded[max(0, start - 20) : start])
            and re.match(self.after, folded[end : end + 16])
            and re.search(self.topic, folded[max(0, start - 80) : end + 80])
        )


_STOP = "[^,。;?!]"
_VISIT = "玩|游览|参观|逛|入住|[车路行旅全]程|步行|行驶|(?:运行|旅行|乘车)时[间长]"
_TRAVEL = "景[点区]|门票|票价|[火列班]车|车次|发车|酒店|[宾旅]馆|住"
_NO_DEADLINE = "(?!.{0,4}[内后前])"
_KINDS = (
    _Kind(UncheckedReason.RATING(), "星级?|stars?"),
    _Kind(UncheckedReason.RATING(), "分|", before=f"(?:评分|评价|得分|分数|星级){_STOP}{{0,8}}"),
    _Kind(UncheckedReason.RATING(), "", after=" ?(?:颗星|的评[分价])", most=5),
    _Kind(UncheckedReason.RATING(), "分", after="分(?!钟|钱)", most=5),
    _Kind(UncheckedReason.ADDRESS_NUMBER(), "号线?|层|楼|室|站|环"),
    _Kind(UncheckedReason.ADDRESS_NUMBER(), "", after="[路区栋幢]|单元|[省国]道"),
    _Kind(
        UncheckedReason.NAME_NUMBER(),
        "天|",
        after="天?(?:连锁|优品)|[好度]?(?:酒店|[宾旅]馆|艺术|餐[厅馆]|广场|公寓|酒吧|火锅|烤)",
    ),
    _Kind(UncheckedReason.BUSINESS_AGE(), "年", after="多?年的?(?:老|历史)"),
    _Kind(UncheckedReason.FREQUENCY(), "个?小时|分钟", before="每隔?", topic=_TRAVEL),
    _Kind(UncheckedReason.ALL_DAY_AMENITY(), "小时", after="小时的?(?:热水|前台|营业|开放)"),
    _Kind(UncheckedReason.ALL_DAY_AMENITY(), "小时", before=f"(?:营业|开放){_STOP}{{0,4}}"),
    _Kind(UncheckedReason.DURATION(), "个?小时|分钟|天", after=_NO_DEADLINE, topic=_TRAVEL),
    _Kind(UncheckedReason.DURATION(), "天", before="(?:订了?|为期)", after=_NO_DEADLINE),
    _Kind(UncheckedReason.DURATION(), "个?小时|分钟|天", before=f"(?:{_VISIT}){_STOP}{{0,12}}"),
    _Kind(UncheckedReason.DURATION(), "天", after="天.[晚夜]|天的?(?:住宿|房)"),
    _Kind(UncheckedReason.DURATION(), "个?小时|分钟", after=f"{_STOP}{{2,4}}(?:[车路行旅]程|游玩)"),
    _Kind(UncheckedReason.DISTANCE(), "米|公里"),
    _Kind(
        UncheckedReason.COUNT(),
        "[个位人名件张台套份次间家辆趟条只双箱瓶本部款种项班座晚夜道处所列场]",
        counts=True,
    ),
)
# Near these words a number involves money, a deadline or sales pressure.
_HIGH_RISK_WORDS = re.compile(
    "[剩赠送券赔退折]|库存|[现发到]货|名额|积分|补偿|百分点|到账|快递|物流|处理|审核|办理|[答回]复|出票|有效|取消"
    "|(?<![票价])(?<![票价]是)免费(?!的?景点)"
)


def incidental_number(
    folded: str, mention: Mention, held: list[FactValue], stated: set[FactValue]
) -> str | None:
    """What the number is, if no fact could contradict it. `stated` are those that the text already gives."""
    kind = next((kind for kind in _KINDS if kind.fits(folded, mention)), None)
    if kind is None or _HIGH_RISK_WORDS.search(clause_around(folded, mention)):
        return None
    measure = measure_of(mention)
    # The length of a list of times or phones says nothing about the number of trains or dishes.
    no_things = {each.fact for each in held if each.mention.kind in ("time", "phone", "money")}
    for each in held:
        alike = each.mention.kind == "number" and mention.unit and each.mention.unit == mention.unit
        if alike and (kind.counts or each not in stated):
            return None
        if each.mention.kind != "number" or each in stated or (is_length(each) and each.fact in no_things):
            continue
        if is_bare(each) or (kind.counts and is_count_like(each, mention)):
            return None
        if measure and (measure_of(each.mention) or measure in each.senses):
            return None
    return kind.what
