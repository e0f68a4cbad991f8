"""The field names and status words by which APIs report on a write."""

import re


def split(text: str) -> list[str]:
    """The words of `requires_action`, `resultCode` or `pending (items modified)`."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())


def key(field: str) -> str:
    return "".join(split(field))


def stem(word: str) -> str:
    """Enough to match cancel, cancelled and cancellation, or refund, refunds and refunded."""
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=\w{3})(ations?|ed|es|e|s)$", "", word))


def is_error_field(field: str) -> bool:
    return bool(_ERROR_FIELD.fullmatch(key(field)))


def is_result_field(field: str) -> bool:
    """Not a copy of the request, nor of how things stood before."""
    return key(field) not in _NOT_RESULTS and _OTHER_TIMES.isdisjoint(split(field)[:1])


def is_trace_id(field: str) -> bool:
    return key(field) in ("requestid", "traceid", "correlationid")


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


_ERROR_FIELD = re.compile(
    r"(\w*user|validation|has|is)?(err|error|errors)(no|code|msg|messages?|description|type|reason|text)?"
    r"|(failure|refusal|decline|rejection)(reason|code|message)|failure|fault|exception"
)
NO_ERROR = _words("0 ok none null false success") | {"", "no error", "no errors"}

STATUS_FIELDS = _words("status state result outcome ack")
CODE_FIELDS = _words("code statuscode resultcode returncode retcode ret rc respcode responsecode")
MESSAGE_FIELDS = _words("message msg detail notice resultmessage resultmsg returnmsg respmsg resptext")
VERDICT_FIELDS = _words("phase stage decision verdict response data")
AMOUNT_FIELDS = _words("amount refundamount refundedamount amountrefunded refundfee amountmoney")
ADDRESS_FIELDS = _words("city country zip postcode postal_code")
EXPLANATION_FIELDS = MESSAGE_FIELDS | _words("details reason reasons why cause warning info hint explanation")
ROW_COUNTS = _words("rows affected matched deleted")
SUCCESS_FLAGS = _words("success successful succeeded ok result status accepted applied")
FINISHED_FLAGS = _words("done complete completed finished fundchange")
WRAPPERS = _words("data result results response payload body d")
_NOT_RESULTS = _words("metadata request arguments params history extensions links")
_OTHER_TIMES = _words("previous prior old before original requested unconfirmed")
ENVELOPE_FIELDS = (
    STATUS_FIELDS
    | CODE_FIELDS
    | MESSAGE_FIELDS
    | _words("error errors errcode errmsg errorcode errormessage requestid")
)
ID_WORDS = _words("id number no reference ref")
JOB_NOUNS = stems("job task operation request change refund transaction psp")
RECEIPT_NOUNS = stems("receipt confirmation refund credit booking record")
APPROVAL_WORDS = _words("approval needs manual")
ANSWER_NOUNS = stems("response result http current new")

CANCEL_VERBS = stems("cancel void delete revoke terminate unsubscribe withdraw")
MONEY_VERBS = stems("pay payout charge credit transfer capture reimburse")
CREATE_VERBS = stems("create submit open add new request file log record register save report schedule")

OK = _words("ok success successful successfully succeeded done 成功")
DONE = _words(
    "complete completed finished processed applied executed settled paid captured refunded credited issued "
    "posted booked confirmed updated changed modified saved recorded sent delivered resolved active "
    "完成 已完成 已退款"
)
# Where an order that was not cancelled stands.
ORDER_STAGES = _words("paid captured booked sent delivered active")
NEW = _words("new open opened")
# These end a write that only files something. Of a refund or a cancellation they say that work has begun.
FILED = _words("created submitted received accepted requested scheduled approved 已提交 已受理")
ASKED = _words("submitted received requested 已提交 已受理")
FILINGS = stems("submit request file log report ticket case issue complaint lead")
UNFINISHED = _words(
    "pending processing queued enqueued progress running started initiated waiting awaiting requires "
    "required review reviewing hold held deferred delayed retry retrying cancelling canceling refunding "
    "partial partially 处理中 待处理 审核中 待审核"
)
RESOURCE_STATUSES = _words("pending processing on hold item items modified created received approved 待处理")
FAILED = _words(
    "failed failure fail error declined denied rejected refused blocked locked invalid forbidden "
    "unsuccessful ineligible suspended 失败 拒绝 已拒绝"
)
CANCELLED = _words("cancelled canceled void voided revoked 已取消")
ENDED = _words("closed deleted removed inactive terminated refunded unsubscribed withdrawn ended")
NEGATIONS = _words("not no non cannot unable")
# Words that add nothing to a report such as "Your order has now been cancelled".
FILLERS = _words("a an the your is are was were has have been now and for of to with thanks thank you")

FAILURE_PHRASES = re.compile(
    r"(?i)\b(cannot|can't|could not|couldn't|unable|failed|denied|declined|rejected|refused|locked|invalid"
    r"|insufficient|not (allowed|permitted|eligible|found|possible)|queued|in progress|being processed"
    r"|is pending|pending (review|approval)|under review|(will|to) be reviewed"
    r"|(for|awaiting) (review|approval))\b"
    r"|失败|无法|不能|拒绝|不存在|处理中"
)
DOUBTFUL_PHRASES = re.compile(
    r"(?i)\b(already|sorry|too late|exceed\w*|expired|only|nothing|needs?|requires?|must|pending|processing"
    r"|submitted|received|accepted|(?<!the )requested|scheduled|initiated|started"
    r"|request\b.{0,40}\b(created|sent|logged)"
    r"|will (be )?(process|review|handle|look|refund|cancel)\w*)\b"
    r"|申请|提交|受理|审核|等待|不支持|不足|不可|超过|过期"
)
# Only these causes show that an error came before the write. Any other text may tell of a time-out.
REFUSAL_CAUSES = re.compile(
    r"^no\W*$|locked|denied|declined|rejected|invalid(?!.response)|insufficient|ineligible|exceed|expired|shipped|too.late"
    r"|not.(allowed|permitted|eligible|found|refundable|cancell?able)|cannot.be.(refund|cancel|change|return)"
    r"|不足|拒绝|不存在|不允许|不支持|不可退|已发货|超过|超出|过期"
)
INCONCLUSIVE_PHRASES = re.compile(
    r"time.?out|timed.out|in.progress|in.flight|processing|already|duplicate|unknown|internal|unexpected"
    r"|partial|gateway|upstream|(system|server|network).?error|went.wrong|exception|超时|处理中|重复|未知|系统"
)
