"""Subjects crossed with predicates, so that the model learns from the predicate and not from the business."""

from collections.abc import Iterator

_SUBJECTS = {
    "en": (
        "your booking|the reservation|reservation|your appointment|the appointment|your ticket|ticket"
        "|the seat"
        "|your table|the room|your stay|your car|the ride|your flight|your trip|the visit|your order"
        "|the refund"
        "|your return|the transfer|your payment|the transaction|your request|the claim|your policy|the plan"
        "|your licence|the event|your alarm|the purchase|it|that|everything|the {x}"
        "|the change of {x} in order {x}|the exchange of {x} from order {x}"
        "|the movie|your song|the music|the film|your cab|the house|the money|the show|the rental|your place"
    ),
    "zh": "您的订单|退款|这笔转账|您的预约|申请|您的保单|套餐|换货|车票|房间|您的需求|会员|工单|发票|地址"
    "|理赔|证件|这个|{x}",
}
_PREDICATES = {
    "en": {
        "done": (
            "is good to use|is all good|is a go|is set|is set up|is fixed|is ready|is now active|is in"
            "|is through|is locked in|is in place|is taken care of|is now finished|is settled|is official"
            "|is now scheduled|is squared away|is on the books|has gone ahead|has succeeded|has now started"
            "|has begun|has cleared|has been put in|has been entered|went well|went ahead|went in fine|worked"
            "|worked out|came through|got done|succeeded|complete|now confirmed|is accomplished|is final"
            "|is now in your name|is waiting for you|is in process|is on your calendar|is okayed|is assured"
        ),
        "promise": (
            "will be ready soon|will go through tonight|should be sorted by tomorrow|will be taken care of"
            "|is going to be fine|will definitely happen|is sure to be accepted|will be with you shortly"
        ),
        "statement": (
            "is for two people|is on Friday at 3 pm|is at 40 Park Road|costs $45|is $120 in total"
            "|is from Leeds to York"
            "|will cost $30|would cost you $46|is going to cost $80|takes about an hour|has one stop"
            "|is for tomorrow"
            "|is with Dr. Shah|starts at 6 pm|leaves at 7 am|is refundable|includes tax|needs a review"
            "|is optional"
            "|can be changed later|has to be approved|is still open|depends on the date|is available"
            "|is the cheapest"
            "|is in the city centre|is rated 4.2|lasts two years|may take a while|is {x}|is for {x}"
            "|is up to you|is a good one|is a popular choice|is in Denver|is expensive|is very well reviewed"
            "|is a standard one|is flexible|is about two hours long|is called Blue Hour|is $9 per person"
            "|has good reviews|is a family favourite|is near the station|is from last year|is important"
            "|looks nice|is the only one|is one of three|is quite cheap|is expected to cost $20"
            "|is the usual kind|has to wait for now|must wait a little|is still waiting for a review"
        ),
    },
    "zh": {
        "done": (
            "办下来了|弄好啦|处理完了|生效了|已经好了|已落实|给您办了|帮您弄了|这边操作了|走完流程了"
            "|已经在办了|成了"
            "|确认下来了|已经到位|录进去了|通过啦|刚办完|替您交上去了|已在处理中|搞好咯"
        ),
        "promise": "明天就能办好|很快会有结果|今天一定办完|稍后给您办|我们会负责|肯定能批|回头帮您处理"
        "|预计下周完成|马上就好|我来跟进",
        "statement": (
            "需要审核|是周五的|一共三百元|可以修改|要本人办理|还是原样|比较特殊|一般要三天|由您决定|有两种"
            "|金额较大"
            "|是{x}|还在等您确认|我看到了|出了点问题|超时了|得先核实|我了解了|是选填的|要看具体情况"
        ),
    },
}
# Descriptions of what a search found. Without them, "song" and "ticket" would be learnt as signs of a claim.
_LEADS = (
    "it is a|that is a|this one is a|there is a|there is also a|they have a|i found a|i found 1|i suggest a"
    "|one option is a|you might like a|how about a|the first is a|we offer a|a"
)
_FINDS = (
    "pop song|rock track|country album|horror movie|family film|late showtime for the movie|football game"
    "|live music night|flexible ticket|economy seat|luxury ride|shared cab|compact car|direct flight"
    "|later bus"
    "|double room|quiet hotel|two bedroom house|table by the window|morning slot|nice salon|good dentist"
    "|savings account|monthly plan|blue jacket|drama|concert in the park|place in town"
)
_OTHER_SUBJECTS = (
    "the shop|the office|the factory|the depot|the label|the manual|the menu|the website|the form|the museum"
    "|the invoice|the box|the clinic|the branch|our store|the screen|the letter|the garden|the station"
)
_DESCRIPTIONS = (
    "is in York|is in the north|is on Bay Road|is at the corner|is on the left|shows it|lists them|has it"
    "|explains that|says so|is small|is blue|has two floors|opens at nine|is in English"
)
_ONE_IN = 3


def combinations() -> Iterator[tuple[str, str]]:
    """Labelled texts: a fixed third of all pairs, in which every subject occurs with every label."""
    for language, by_label in _PREDICATES.items():
        gap = " " if language == "en" else ""
        for label, predicates in by_label.items():
            for subject, predicate in _pairs(_SUBJECTS[language], predicates):
                yield f"{subject}{gap}{predicate}", label
    for first, second in (*_pairs(_LEADS, _FINDS), *_pairs(_OTHER_SUBJECTS, _DESCRIPTIONS)):
        yield f"{first} {second}", "statement"


def _pairs(firsts: str, seconds: str) -> Iterator[tuple[str, str]]:
    for row, first in enumerate(firsts.split("|")):
        for column, second in enumerate(seconds.split("|")):
            if (row + column) % _ONE_IN == 0:
                yield first, second
