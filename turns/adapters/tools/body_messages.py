"""What a sentence in a write's answer says. It is harmless only if every word of it is expected."""

import re

from turns.adapters.tools import record_words
from turns.adapters.tools import status_words as words
from turns.adapters.tools.write_context import WriteContext

_SENTENCE_END = re.compile(r"[.!;](?:\s+|$)|[。！；，]")
_SUBJECTS = f"(?:{record_words.CHINESE_SUBJECTS})*"
_CHINESE_SUCCESS = re.compile(
    rf"(?!.*订单已经?完成){_SUBJECTS}(成功|已经?(完成|退款|修改|更新|保存|创建)(成功)?)\W*"
)
_CHINESE_CANCELLED = re.compile(f"{_SUBJECTS}已取消")
_CHINESE_REMARK = re.compile(record_words.CHINESE_REMARKS)


def speaks_against(text: str, write: WriteContext) -> bool:
    """Whether it refuses, or tells of work that is still to come. This outweighs `success.when`."""
    if words.FAILURE_PHRASES.search(text):
        return True
    return not write.creates and _has_doubt(text, write) and not reports_success(text, write)


def reports_success(text: str, write: WriteContext) -> bool:
    """A report, and then only remarks: "Refund issued. It will arrive in 5 days." """
    first, *rest = _SENTENCE_END.split(text.strip())
    return _is_report(first, write) and all(_is_report(s, write) or is_remark(s, write) for s in rest)


def is_remark(text: str, write: WriteContext) -> bool:
    """It says nothing of how the write ended: "See you soon", or a record's type."""
    said = _words_of(_CHINESE_REMARK.sub(" ", text) if not text.isascii() else text)
    # A refund may follow a cancellation, but "will be refunded" is no report of a refund.
    later = set() if write.moves_money else {"refunded"}
    known = record_words.REMARKS | _subjects(write)
    is_promise = write.verb in map(words.stem, re.findall(r"(?i)\b(?:will|be|to) (?=(\w+))", text.lower()))
    return not is_promise and all(word in later or words.stem(word) in known for word in said)


def _is_report(sentence: str, write: WriteContext) -> bool:
    if words.FAILURE_PHRASES.search(sentence) or (_has_doubt(sentence, write) and not write.files):
        return False
    if _CHINESE_SUCCESS.fullmatch(sentence) or (write.cancels and _CHINESE_CANCELLED.fullmatch(sentence)):
        return True
    said = _words_of(sentence)
    if _is_about_resource(said, write):
        return False
    ended = write.done_words | words.OK | {"created"} | ({"added"} if write.creates else set())
    ended |= words.CANCELLED | words.ENDED if write.cancels else set()
    subjects = _subjects(write) | (record_words.FIELD_NAMES - words.NEGATIONS)
    reports = any(word in ended or (word.endswith("ed") and words.stem(word) == write.verb) for word in said)
    return reports and all(word in ended or words.stem(word) in subjects for word in said)


def _is_about_resource(said: list[str], write: WriteContext) -> bool:
    """As "Order completed" is: it may be why the order cannot be cancelled."""
    stems = set(map(words.stem, said))
    is_stage = not (words.ORDER_STAGES | {"completed", "processed", "confirmed"}).isdisjoint(said)
    return is_stage and not write.creates and bool(stems & write.resources) and stems.isdisjoint(write.action)


def _words_of(text: str) -> list[str]:
    """Without fillers, amounts and references. The 0 of "0 rows updated" stays."""
    return [
        word
        for word in words.split(text)
        if word not in words.FILLERS and not (word.isascii() and re.search(r"[1-9]|00", word))
    ]


def _subjects(write: WriteContext) -> set[str]:
    sent = (word for each in (*write.arguments, *write.values) for word in words.split(each))
    named = {*write.stems, *words.RECEIPT_NOUNS, *map(words.stem, sent)}
    # A customer's own "not" or "pending" explains nothing in an answer.
    return named - set(map(words.stem, words.NEGATIONS | words.UNFINISHED | words.FAILED))


def _has_doubt(text: str, write: WriteContext) -> bool:
    # "Offer accepted" is what `accept_offer` is for.
    if not (write.moves_money or write.cancels):
        text = " ".join(word for word in words.split(text) if words.stem(word) != write.verb)
    is_negative = words.NEGATIONS.intersection(words.split(text)) and text.lower() not in words.NO_ERROR
    return bool(is_negative or words.DOUBTFUL_PHRASES.search(text))
