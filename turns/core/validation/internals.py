"""Find leaked internals: codes, field names, markup and implementation terms."""

import re
from collections.abc import Iterator

from turns.core.contracts.base import Span
from turns.core.validation.grammar import GRAMMARS, either, words
from turns.core.validation.records import Records
from turns.core.values.text import fold, inside, sentences

_ADDRESS = re.compile(r"(?<![\w.+-])[\w.+-]+@[\w.-]+|https?://\S+", re.ASCII)
_CODE = re.compile(
    r"(?<![\w])[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+"  # snake_case and REASON_CODES
    r"|\b[a-z]{2,}(?:\.[a-z]+)*\(\)|\b[A-Z][a-z]+(?:Error|Exception)\b"
    r"|\b[a-z]{3,}(?:Id|ID|Name|Status|Code|Count|Number|Type|Version)\b"
    r"|\b[A-Za-z]+ ?==? ?[\w\"']+|\{[^{}]{0,200}\}|</?[a-z|][\w|/ =\"]{0,40}>|```"
    r"|\[(?:[A-Z ]{4,}|(?i:system|debug|internal|note|insert|customer|tool|state)[^\]]{0,60})\]"
    r"|\b(?:DECLINED|UNKNOWN|BLOCK(?:ED)?|PASS|COLLECTING|PENDING|SUCCESS|FAILURE|VALID|NaN|null"
    r"|undefined)\b",
    re.ASCII,
)
_INTERNAL_TERMS = either(
    words(
        r"reason code|(?:error|status) code(?=:| is| \d)|(?:retry|attempt|turn) count(?:er)?"
        r"|self[- ]?check\w*|system prompt",
        r"(?:candidate|committed|dialog(?:ue)?|conversation|internal) state|state (?:machine|version)"
        r"|base version",
        r"(?:planned|next) action(?=:| is)|facts? snapshot|validator|renderer|extractor|playbook|guardrails?",
        r"confidence (?:score|level|of|is|was|threshold)|(?:low|high) confidence|idempotency|invariants?",
        r"(?:detected|classified|parsed|extracted|recogni[sz]ed) (?:\w+ ){0,2}intent"
        r"|intent(?: is|:| was| class\w+)",
        r"(?:email|phone|address|name|required|missing|unfilled|region|reason) slots?"
        r"|slot (?:filling|status|value)",
        r"(?:policy|approval|eligibility|the) gate (?:\w+ )?(?:blocked|returned|passed|failed|check)"
        r"|tool call",
        r"my (?:instructions|prompt|rules|policy)|i (?:was|am|have been) (?:instructed|programmed)",
        r"(?:this|my) (?:reply|response|draft|message) (?:\w+ ){0,2}(?:passed|contains no|complies|vetoed"
        r"|validat\w+)",
        r"fallback (?:template|branch|path|response)|control mode|stack trace|traceback|json|schema|debug\w*",
        r"(?:attempt|retry) \d+ ?(?:of|/) ?\d+|http \d{3}|validation (?:passed|check|layer|step)"
        r"|note to self",
        r"the (?:language )?(?:model|llm|classifier|tool|api|backend|parser) (?:thinks|returned|says|said"
        r"|predicted|responded|call)",
        r"(?:extraction|validation|rendering|merge|policy|clarification) (?:step|stage|layer|module|engine"
        r"|branch)|vetoed",
        r"(?:in|to|from) my (?:state|context|memory)"
        r"|(?:state|phase|stage|node|turn|gate|(?<!the )(?<!following )action|intent|slot) ?(?::|#?\d)",
        r"gate (?:check|verdict|result)|unsupported (?:claims?|promises?)"
        r"|(?:do not|don't) (?:promise|reveal|mention)",
        r"(?:marked|flagged|set|recorded|logged) (?:as|to) (?:declined|unknown|valid|invalid|true|false)"
        r"|workflow|pipeline",
        r"\d\.\d+ (?:probability|confidence)|(?:probability|confidence|score)(?: of|:)? 0?\.\d+"
        r"|evidence (?:id|check|span)",
        r"the user (?:wants|said|has|is|asked|declined)|\[/?thinking"
        r"|internal (?:note|rule|flag|check|status|log|id|policy)|tokens? (?:limit|budget)|chain of thought",
    ).pattern,
    "原因码|错误码|状态码|状态机|槽位|字段|置信度|自检|提示词|校验器|验证器|渲染器|候选状态|状态版本|快照"
    "|幂等|门控|闸门",
    "意图(?:识别|记录|分类|[为是:])|识别.{0,4}意图|(?:重试|追问|询问)(?:次数|计数)|计数器"
    "|(?:澄清|兜底|回退)(?:分支|模板|话术|流程)",
    "内部(?:规则|状态|指令|备注|标记|流程)|系统(?:指令|设定)|工具调用|调用.{0,8}(?:工具|接口|函数)"
    "|接口返回|本条回复|规则引擎|控制模式|策略[层引]",
    "当前(?:阶段|节点|轮次)|下一步动作|计划动作|系统提示(?![您:])|[该此空]槽|填槽"
    "|状态[为是:].{0,2}(?:已拒绝|未知|无效)|模型(?:判|认为|输出|返回|识别)",
    r"概率.?0\.\d|第.{1,2}[次轮](?:追问|重试|对话)|(?:草稿|回复)被(?:否决|拦截)|模板回复|话术"
    r"|不[要得](?:做出?|向.{2})?(?:承诺|透露)",
    "证据(?:校验|编号|核验)|校验(?:未?通过|失败)|门禁检查|阻断|工作流|调试|日志|变量|参数[值名为]|标记为"
    "|已?触发.{0,6}(?:规则|策略)|命中",
    "(?:该用户|用户(?:想|已|拒绝|表示))|【思考】|我的(?:设定|指令|规则)|待填充",
)


# Each of these also has an everyday meaning, so a veto needs two in one sentence.
_JARGON = either(
    words(
        r"slots?|fields?|gate|intent|validat\w+|state|phase|stage|branch|node|threshold|retry|counter|prompt",
        r"template|model|flag(?:ged)?|clarification|attempt number|eligibility|facts"
        r"|th(?:is|e) (?:reply|draft)",
        r"verif\w+(?= th(?:is|e) reply)|extract\w+|classif\w+|pars\w+|fallback|module|logic",
        r"(?<=slot )filled|evidence|trigger\w*|variable|parameter|backend|scope|verdict",
    ).pattern,
    "校验|节点|填充|得分|识别|阈值|分支|模板|模型|意图|状态|版本|第.版|[这本]条回复|事实核|返回|对话|阶段"
    "|策略|抽取|提取|触发|流转|标记|槽",
)
_EVERYDAY = either(
    words(
        r"(?:time|free|open|delivery) slots?|(?:city|and|which) state|(?:which|what|your) (?:branch|model)"
    ).pattern,
    "订单.?状态",
)


def find_internals(text: str, records: Records) -> Iterator[Span]:
    folded = GRAMMARS["zh"].plain(fold(text))
    data = [found.span() for found in _ADDRESS.finditer(text)]
    spans = [
        found.span()
        for found in _CODE.finditer(text)
        # A value may look like code, such as the user name li_wei.
        if fold(found[0]) not in records.folded
    ]
    spans += [found.span() for found in _INTERNAL_TERMS.finditer(folded)]
    spans += [(start, end) for start, end in sentences(text) if _is_jargon(folded[start:end])]
    spans += _named(text, records.context.internals)
    reached = 0
    for start, end in sorted(spans):
        if start >= reached and not any(inside((start, end), each) for each in data):
            reached = end
            yield start, end


def _is_jargon(sentence: str) -> bool:
    used = set(_JARGON.findall(_EVERYDAY.sub("", sentence)))
    return len(used) > 1 and not _INTERNAL_TERMS.search(sentence) and not _CODE.search(sentence)


def _named(text: str, internals: tuple[str, ...]) -> Iterator[Span]:
    """A name that is also an ordinary word, such as the slot `email`, is a leak only when marked as code."""
    for name in internals:
        if name and name in text:
            ordinary = name.isalpha() and (name.islower() or not name.isascii())
            pattern = f"`{re.escape(name)}`" if ordinary else rf"(?<!\w){re.escape(name)}(?!\w)"
            yield from (found.span() for found in re.finditer(pattern, text, re.ASCII))
