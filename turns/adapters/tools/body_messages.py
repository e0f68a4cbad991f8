"""What a sentence in a write's answer says."""

import re

from turns.adapters.tools import status_words as words
from turns.adapters.tools.write_context import WriteContext

_SENTENCE_END = re.compile(r"[.!;](?:\s+|$)|[。！；，]")
_CHINESE_SUCCESS = re.compile(r"[^不未没无才只仅]*(成功|已(经)?(完成|退款|修改|更新|保存))\W*")


def speaks_against(text: str, write: WriteContext) -> bool:
    """Whether it refuses, or tells of work that is still to come. This outweighs a flag of success."""
    if words.FAILURE_PHRASES.search(text):
        return True
    return not write.creates and _has_doubt(text, write) and not reports_success(text, write)


def reports_success(text: str, write: WriteContext) -> bool:
    """Its first sentence decides: "Refund issued. It will arrive in 5 days." """
    first = _SENTENCE_END.split(text.strip())[0]
    if words.FAILURE_PHRASES.search(text) or (_has_doubt(first, write) and not write.creates):
        return False
    if _CHINESE_SUCCESS.fullmatch(first) or (write.cancels and first.endswith("已取消") and len(first) <= 6):
        return True
    said = [word for word in words.split(first) if word not in words.FILLERS and not re.search(r"\d", word)]
    passive = re.search(r"(?i)\bbeen (\w+ed)$", first)
    if words.OK.intersection(said) or (passive and words.stem(passive[1].lower()) == write.verb):
        return words.NEGATIONS.isdisjoint(said)
    # Otherwise every word must be expected: "New orders can be cancelled" ends like a success.
    ended = write.done_words | {"created"} | (words.CANCELLED | words.ENDED if write.cancels else set())
    sent = (word for each in (*write.arguments, *write.values) for word in words.split(each))
    subjects = write.stems | words.RECEIPT_NOUNS | words.JOB_NOUNS | set(map(words.stem, sent))
    reports = any(word in ended or (word.endswith("ed") and words.stem(word) == write.verb) for word in said)
    return reports and all(word in ended or words.stem(word) in subjects for word in said)


def _has_doubt(text: str, write: WriteContext) -> bool:
    # "Offer accepted" is what `accept_offer` is for.
    if not (write.moves_money or write.cancels):
        text = " ".join(word for word in words.split(text) if words.stem(word) != write.verb)
    is_negative = words.NEGATIONS.intersection(words.split(text)) and text.lower() not in words.NO_ERROR
    return bool(is_negative or words.DOUBTFUL_PHRASES.search(text))
