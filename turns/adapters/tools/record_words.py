"""The words of an ordinary record or report. None of them can tell of a refusal or of work still to do.

A word that is missing here makes an outcome UNKNOWN. A word that does not belong here can make it wrong.
"""

from turns.adapters.tools.status_words import stems

# A field that is named with one of these last holds a person's own text.
FREE_TEXT = stems(
    "name email phone subject address address1 address2 line1 line2 street city province country zip "
    "postcode company origin destination carrier sku currency timezone locale sign signature priority"
)
# Flags that may be either true or false.
SETTINGS = frozenset(["livemode", "default", "archived", "incidents"])
FIELD_NAMES = FREE_TEXT | stems(
    "id uid uuid key number no reference ref code object entity type typename kind version etag jsonrpc "
    "data result response payload body d detail property attribute is has new first last full display "
    "message msg notice note reason description title status state at on by date time timestamp start end "
    "created updated amount total subtotal price fee tax balance money cent value quantity count row "
    "affected matched upserted acknowledged order item line product customer user account member merchant "
    "shop store payment intent method charge transaction trade out psp source card refund credit receipt "
    "confirmation booking reservation appointment record rma tracking label shipping billing postal "
    "history request trace correlation channel"
)
FIELD_NAMES |= stems(" ".join(SETTINGS))
LINKS = frozenset(["url", "uri", "self", "href", "htmlurl", "labelurl", "receipturl", "trackingurl"])

# What a report may say after its first sentence, or a record in a note.
REMARKS = stems(
    "we it us will be in on at by within see soon touch back arrive appear reach take business working day "
    "money fund card account original payment method statement email customer item goodwill gesture damaged "
    "wrong size"
)
CHINESE_SUBJECTS = "您的|订单|退款|退货|取消|收货|地址|预约|预订|工单|操作|请求|处理|修改|更新|保存|创建"
CHINESE_REMARKS = r"预计|将|在|内|个|工作日|天|到账|原路|退回|款项|谢谢|感谢|[\d\W]"
