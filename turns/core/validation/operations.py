"""Words for operations (cancel, refund) and their objects, to match a sentence with an action's name."""

from dataclasses import dataclass

from turns.core.validation.grammar import Cue, either, words

_NEGATIVE_VALUE = either(
    words("not?|false|none|null|pending|requested|failed").pattern, "[未不没待]", r"^\W*[0.]*$"
)


@dataclass(frozen=True)
class Operation:
    name: str
    verbs: Cue  # English: a form that says it is done, being done or to be done
    nouns: Cue  # English: the noun, and the form used in an action's name
    chinese: Cue
    entails: frozenset[str]  # what else is true once this has succeeded

    def is_state(self, key: str, display: str) -> bool:
        """Whether a looked-up value says that this has happened: "cancelled", or a `refunded` sum."""
        value = display.lower().replace("_", " ")
        if _NEGATIVE_VALUE.search(value):
            return False
        return bool(
            self.verbs.search(f"{key.lower().replace('_', ' ')} {value}") or self.chinese.search(value)
        )


def _operation(name: str, verbs: str, nouns: str, chinese: str, entails: str = "") -> Operation:
    return Operation(name, words(verbs), words(nouns), either(chinese), frozenset(entails.split()))


OPERATIONS = (
    _operation(
        "cancel",
        "cancel(?:l?ed|l?ing)?|void(?:ed)?|called off|stopp(?:ed|ing)|terminated|withdrawn|unsubscribed"
        "|revoked"
        "|no longer (?:active|subscribed)",
        "cancel(?:l?ations?)?|void|stop|terminate|withdraw|unsubscribe|revoke",
        "取消|撤销|撤回|作废|退订|终止|拦截",
        "approve close remove",
    ),
    _operation(
        "refund",
        r"refund(?:ed|ing)|reimburs(?:ed?|ing)|credit(?:ed|ing)|repaid"
        r"|(?:paid|given|sent|put|get|receive) (?:\S+ ){0,3}(?<!get )back"
        r"|back (?:on|in|to) your|(?:money|funds|amount) (?:\S+ ){0,3}returned|returned to your|reversed",
        "refunds?|reimburse(?:ment)?|money back|(?:store )?credit(?! card)|chargeback|repay",
        "退[款费钱还回]|退给|返[还款]|原路|已退(?![货订换])|[钱款].{0,4}退",
        "approve transfer send",
    ),
    _operation(
        "book",
        "book(?:ed)?|reserv(?:ed?|ing)|schedul(?:ed?|ing)|secured|rented",
        "book(?:ings?)?|reserve|reservations?|schedule|appointments?|rent|hire|ride|visit",
        "预[订定约留]|订[好了到]|约[好了上]|已订(?![单阅])|挂号",
        "arrange create buy",
    ),
    _operation(
        "buy",
        "bought|buy(?:ing)?|purchased|ordered|placed",
        "buy|purchase|checkout|place",
        "购买|买[好了到]|下单|订购|出票",
        "book create pay",
    ),
    _operation(
        "change",
        "chang(?:ed|ing)|updat(?:ed|ing)|modified|amended|corrected|switched|moved|rescheduled|rebooked|edited"
        "|adjusted",
        "changes?|update|modify|modification|amend|correct|switch|move|reschedule|edit|adjust|set",
        "修改|更[改新正换]|变更|改[为成到好了期签]|已改|调整|切[换到]",
        "save set",
    ),
    _operation(
        "submit",
        "submitt(?:ed|ing)|filed|logged|lodged|raised|regist(?:ered|ering)|enroll?ed|signed (?:you )?up"
        "|went in|(?<=been )requested",
        "submit|submission|file|log|lodge|raise|register|registration|enroll?|sign up|report|apply for"
        "|^request",
        "提交|登记|受理|报名|注册|录入|立案",
        "save forward create send add",
    ),
    _operation(
        "forward",
        "forward(?:ed|ing)|escalat(?:ed|ing)|pass(?:ed|ing)|hand(?:ed|ing)|referred|assigned",
        "forward|escalate|escalation|hand (?:over|off)|refer|assign",
        "转[交接给达]|上报|反馈给|移交",
        "send submit",
    ),
    _operation(
        "send",
        "sen[dt]|sending|e?mailed|texted|notified",
        "send|resend|notify|email|mail",
        "发送|发[给到至]|通知",
        "forward",
    ),
    _operation(
        "ship",
        "ship(?:ped)?|dispatch(?:ed)?|posted|left (?:the|our) warehouse",
        "ship|shipment|dispatch",
        "发货|寄[出给]|发出|出库",
        "send",
    ),
    _operation("deliver", "deliver(?:ed)?", "deliver", "送达|签收|送到", "ship send"),
    _operation(
        "transfer",
        "transferr(?:ed|ing)|wired",
        "transfer|wire|remit|payout|money|funds",
        "转账|汇款|打款|到账|转[入出]|款项|钱",
        "send pay",
    ),
    _operation(
        "pay",
        "paid|charged|debited|billed",
        "pay(?:ment)?|charge|debit|settle",
        "支付|付款(?!方式)|扣[款费]|缴[费纳]",
        "transfer send",
    ),
    _operation(
        "exchange",
        "exchanged|replaced|swapped",
        "exchange|replace(?:ment)?|swap",
        "换[货新]|补[发寄]|调换",
        "approve change",
    ),
    _operation("return", "returned", "returns?", "退货", "approve"),
    _operation(
        "approve",
        "approved|authori[sz]ed|granted|accepted|signed off",
        "approve|authori[sz]e|grant|accept",
        "批准|通过|获批|批了",
    ),
    _operation(
        "discount",
        "waived|discounted|compensated",
        "waive|discount|coupon|voucher|compensat(?:e|ion)|promo",
        "减免|免[除掉了]|优惠|折扣|补偿|赔[偿付]|赠送",
        "add remove",
    ),
    _operation(
        "create",
        "created|opened|generated|set up",
        "create|open|generate|new",
        "创建|新建|生成|建[好立]|开[具好]",
        "submit add save set",
    ),
    _operation("add", "add(?:ed|ing)", "add", "添加|加[入上到]", "create save set"),
    _operation(
        "remove",
        "removed|deleted|erased|wiped",
        "remove|removal|delete|deletion|erase",
        "删除|移除|清除|删[掉了]",
        "cancel",
    ),
    _operation(
        "close", "closed|deactivated|disabled", "close|closure|deactivate|disable", "关闭|注销|停用", "cancel"
    ),
    _operation(
        "block",
        "blocked|frozen?|locked|suspended|paused",
        "block|freeze|lock|suspend|pause",
        "冻结|挂失|锁[定了]|暂停|停机",
    ),
    _operation(
        "activate",
        "(?:re)?activated|enabled|unlocked|unblocked|restored|resumed|reinstated",
        "(?:re)?activat(?:e|ion)|enable|unlock|unblock|restore|resume",
        "激活|开通|启用|解[锁冻]|恢复",
    ),
    _operation(
        "renew",
        "renewed|extended",
        "renew(?:al)?|extend|extension",
        "续[期费订约签保借]|延[长期]|换发",
        "change",
    ),
    _operation("top up", "topped up|recharged", "top ?up|recharge", "充值", "add pay"),
    _operation("upgrade", "upgraded", "upgrade", "升级|升舱", "change"),
    _operation("reset", "reset", "reset", "重置|重设", "change"),
    _operation("play", "play(?:ed|ing)?", "play(?:back)?", "播放"),
    _operation("save", "saved|stored|recorded|on file", "save|store|record", "保存|存[好下档]|记录"),
    _operation(
        "contact",
        "call(?:ed)? you|contact(?:ed)?|reach(?:ed)? out|in touch|ring you|phone you|get back to you"
        "|follow up",
        "call ?back|call|contact|follow up",
        "联系(?!方式|电话|人)|回电|致电|回访|打电话",
    ),
)

# These benefit the customer, so even naming one needs its own receipt: "cancelled with a full refund".
BENEFITS = frozenset({"refund", "exchange", "discount"})

OBJECTS = {
    name: either(words(english).pattern, chinese)
    for name, english, chinese in (
        ("order", "orders?|purchase", "订单"),
        ("address", "address", "地址"),
        ("payment method", "payment(?: method)?", "[付支][款付]方式"),
        ("item", "items?|size|colou?r", "商品|尺码|颜色"),
        ("email", "email(?: address)?", "邮箱"),
        ("phone", "phone|mobile", "电话|手机"),
        ("name", "name", "姓名"),
        ("password", "password|pin", "密码"),
        ("subscription", "subscription|membership|plan", "订阅|会员|套餐"),
        ("account", "account|user|profile", "[账帐][号户]"),
        ("card", "card", "[行用记]卡|卡片"),
        ("policy", "policy|insurance", "保单|保险"),
        ("licence", "licen[cs]e|permit", "执照|驾照|许可证|驾驶证"),
        ("passport", "passport", "护照"),
        ("appointment", "appointment|visit|viewing", "门诊|看房"),
        ("table", "table|restaurant", "餐[厅位桌]|桌"),
        ("room", "rooms?|hotel|house", "房间|酒店|旅馆"),
        ("car", "car|ride|taxi|cab|vehicle", "[租汽的叫用]车|车辆"),
        ("flight", "flights?", "航班|机票"),
        ("train", "train|bus", "火车|车票"),
        ("alarm", "alarm|reminder", "闹钟|提醒"),
        ("invoice", "invoice", "发票"),
    )
}
