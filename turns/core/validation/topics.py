"""The words by which a clause may refer to a slot or a permission."""

import re
from functools import lru_cache

from turns.core.contracts.validation import Topic
from turns.core.validation.clauses import normalise
from turns.core.validation.grammar import Cue, either, words
from turns.core.values.text import fold

_NUMBER_OF_SOMETHING_ELSE = "".join(
    f"(?<!{thing} )"
    for thing in ("order", "reference", "tracking", "account", "card", "model", "serial", "booking", "policy",
                  "confirmation", "invoice", "house", "ticket", "flight", "item", "wechat", "claim")
)  # fmt: skip
_CALLING = (
    r"(?:call|ring|(?<!the )phone|text) you|give you a (?:\w+ )?(?:call|ring|buzz)"
    r"|(?:quick|short|phone|a) call|call ?back",
    "打电话|来电|致电|回电|通话|电联|打给[您你]|打过[去来]",
)
_COMMON_TOPICS = {
    "phone": (
        r"(?:tele|cell ?)?phone(?! (?:you (?:bought|ordered)|case))|mobile|cell|landline|digits|sms"
        rf"|whatsapp|by voice|{_CALLING[0]}|dial"
        rf"|(?:your|a|best|contact|which|what|good|the|that) {_NUMBER_OF_SOMETHING_ELSE}number"
        r"(?! (?:of|on|is on|from|printed))|(?:contact|daytime|callback|work|direct) (?:number|line)",
        f"电话|手机|座机|(?<![单考信认踪])号码|联系号|短信|留个号|十一位|[打拨].{{0,2}}个号|{_CALLING[1]}",
    ),
    "call": _CALLING,
    "email": (
        r"(?:e ?)?mails?|emailed|emailing|inbox|mailbox|electronically|gmail"
        r"|address (?:\w+ ){1,4}(?:pdf|link|attachment|quote)",
        "邮箱|邮件|电邮|信箱|电子邮",
    ),
    "wechat": (
        r"we ?chat|weixin|vx|wx|qr code",
        "微信|[加个][v微]|v信|的v(?![a-z])|薇信|威信|绿泡泡|扫.{0,2}码|二维码|加.{0,2}好友",
    ),
    "address": (
        r"(?<!email )(?<!mail )address|where (?:\w+ ){0,2}you live|street|post ?code|zip(?: code)?"
        r"|where (?:\w+ ){1,3}(?:send|ship|deliver)",
        "(?<![箱件])(?<!件的)地址|住址|住在?哪|门牌|[寄送]到?哪",
    ),
    "name": (
        r"your (?:full |first |last )?name|surname|who (?:am i|i am) speaking",
        "姓名|贵姓|怎么称呼|您的名字",
    ),
    "birthday": (r"date of birth|birth ?da(?:y|te)|born", "生日|出生"),
    "budget": (r"budget", "预算"),
    "company": (r"company|employer|organi[sz]ation", "公司|单位"),
    "order": (r"order (?:number|id|no|reference)|which order", "订单[编]?号|单号|哪[个笔一]{1,2}订单"),
    "password": (r"password|passcode|pin|verification code", "密码|验证码"),
    "card": (r"card (?:number|details)|cvv|cvc|bank details", "卡号"),
    "identity": (r"social security|ssn|passport number|id card", "身份证|护照号"),
}
_OTHER_NAMES = {
    "mobile": "phone", "telephone": "phone", "tel": "phone", "cell": "phone", "mail": "email",
    "weixin": "wechat", "calls": "call", "callback": "call", "dob": "birthday", "birth": "birthday",
    "organization": "company",
}  # fmt: skip
_FILLERS = frozenset({"number", "no", "id", "of", "date", "may", "can", "permission", "to"})

# Asking for one of these unplanned is always vetoed, even if the playbook has no such slot.
PERSONAL = tuple(Topic(name=name) for name in ("phone", "email", "wechat", "password", "card", "identity"))


def common_topic_name(topic: Topic) -> str | None:
    """Which well-known topic a name such as `contact_phone` or `order_id` stands for."""
    parts = [part for part in re.split(r"[\W_]+", topic.name.lower()) if part and part not in _FILLERS]
    if "email" in parts:
        return "email"
    name = _OTHER_NAMES.get(parts[-1], parts[-1]) if parts else ""
    if name == "name" and parts[0] not in ("name", "customer", "full", "first", "last", "contact"):
        return None
    return name if name in _COMMON_TOPICS else None


@lru_cache(maxsize=1024)
def cue_for(topic: Topic) -> Cue:
    own = [normalise(fold(word)) for word in (topic.name.replace("_", " "), *topic.words) if word.strip()]
    patterns = [re.escape(word) for word in own if not word.isascii()]
    latin = [re.escape(word) + "s?" for word in own if word.isascii()]
    if name := common_topic_name(topic):
        english, chinese = _COMMON_TOPICS[name]
        # The built-in pattern excludes other meanings of its name, as in "email address".
        latin = [english, *(word for word in latin if word != f"{name}s?")]
        patterns.append(chinese)
    return either(*patterns, words(*latin).pattern if latin else "(?!)")


def names_a_topic(text: str) -> bool:
    return any(cue_for(Topic(name=name)).search(text) for name in _COMMON_TOPICS)
