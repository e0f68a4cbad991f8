"""The classifier's features for a clause. Refit the weights after any change here."""

import re
from itertools import pairwise

from turns.core.validation.clauses import Clause
from turns.core.validation.grammar import OPAQUE, either
from turns.core.validation.operations import OPERATIONS

_TOKEN = re.compile(rf"[a-z0-9]+(?:[.:'][a-z0-9]+)*|[\u3400-\u9fff{OPAQUE}]")
_CHINESE_OPERATION = either(*(operation.chinese.pattern for operation in OPERATIONS))
_ENGLISH_OPERATION = either(*(operation.verbs.pattern for operation in OPERATIONS))
_REGRET = either(r"\b(?:sorry|unfortunately|afraid|apolog|regret)", "抱歉|遗憾|对不起|不好意思")

# The class names are keys in the weights. Classes let a model trained on bookings generalise to businesses
# that are not in the training data.
_CLASSES = {
    word: name
    for name, members in {
        "BE": "is are am",
        "WAS": "was were",
        "HAVE": "has have",
        "WE": "i we",
        "THE": "the that this those these",
        "A": "a an",
        "MAY": "can could may might must would",
        "WILL": "will shall should",
        "AT": "in on at to with from into for by",
        "DEED": "done made set sent paid bought put gone begun complete successful success confirmed",
        "YOU": "您 你",
        "FOR": "为 帮 给 替",
        "LE": "了 啦 啰 咯",
    }.items()
    for word in members.split()
}
_GRAMMAR_WORDS = re.compile(
    "your|you|it|been|being|be|now|just|all|there|they|and|of|will|please|let|me|us|get|got|already|still"
    "|back"
    "|off|up|out|through|successfully|[已经我们会将就在正的是好到上过请可能要把被成功完刚都一]"
)


def features_of(clause: Clause) -> set[str]:
    tokens = [_abstract(token) for token in _TOKEN.findall(clause.asserted)]
    if clause.language == "zh":
        shapes = [
            _shape(token) for token in _TOKEN.findall(_CHINESE_OPERATION.sub(" done ", clause.asserted))
        ]
    else:
        shapes = [_shape(token) for token in tokens]
    shapes = [shape for shape, previous in zip(shapes, [None, *shapes], strict=False) if shape != previous]
    found = {"bias", *_grams("w", tokens, 3 if clause.language == "zh" else 2), *_grams("s", shapes, 3)}
    found.update(f"p {token[:5]}" for token in tokens if len(token) > 4)
    for setting in _context_features(clause):
        found.add(setting)
        found.add(f"{setting} {shapes[0] if shapes else ''}")
    return found


def _context_features(clause: Clause) -> list[str]:
    grammar = clause.grammar
    holds = {
        "in question": clause.in_question,
        "being checked": clause.being_checked,
        "after condition": grammar.condition.search(clause.before.rpartition(", ")[2]),
        "after attribution": grammar.attribution.search(clause.before),
        "after denial": grammar.negation.search(clause.before),
        "after regret": _REGRET.search(f"{clause.before} {clause.asserted}"),
        "time ahead": grammar.time_ahead.search(clause.asserted),
        "cut short": clause.asserted != clause.text,
    }
    return [setting for setting, held in holds.items() if held]


def _grams(kind: str, tokens: list[str], longest: int) -> set[str]:
    padded = ["^", *tokens, "$"]
    grams = {f"{kind} {token}" for token in tokens} | {f"{kind} {a} {b}" for a, b in pairwise(padded)}
    if longest > 2:
        grams |= {f"{kind} {a} {b} {c}" for a, b, c in zip(padded, padded[1:], padded[2:], strict=False)}
    return grams


def _abstract(token: str) -> str:
    if token == OPAQUE:
        return "VALUE"
    if any(char.isdigit() for char in token):
        return "CODE" if len(token) > 6 and token.isalnum() and not token.isdigit() else "NUMBER"
    return token


def _shape(token: str) -> str:
    if _GRAMMAR_WORDS.fullmatch(token):
        return token
    if token in _CLASSES:
        return _CLASSES[token]
    if token.endswith("ing") and len(token) > 5:
        return "ING"
    if token.endswith("ed") and len(token) > 4:
        return "DEED" if _ENGLISH_OPERATION.fullmatch(token) else "ED"
    return "X"
