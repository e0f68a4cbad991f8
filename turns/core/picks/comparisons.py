"""Options described by how they compare with what they replace: "a bigger one", "the same material"."""

import re
from collections.abc import Collection

from turns.core.contracts.menus import Menu
from turns.core.picks import cues
from turns.core.picks.lexicon import Words, price_of, traits_of, words_of

# By the stem of an adjective: its direction, and words of the traits that it measures.
_ADJECTIVES = {
    **dict.fromkeys(("bigg", "larg"), (1, "size capacity")),
    "small": (-1, "size capacity"),
    "long": (1, "length"),
    "tall": (1, "height"),
    "short": (-1, "length height"),
    "bright": (1, "brightness"),
    "dimm": (-1, "brightness"),
    "hard": (1, "difficulty"),
    "easi": (-1, "difficulty"),
    **dict.fromkeys(("high", "more", "most", "max", "maximum"), (1, "")),
    **dict.fromkeys(("low", "few", "less", "least", "minimum"), (-1, "")),
}
WORDS = tuple(stem + ending for stem in _ADJECTIVES for ending in ("er", "est"))
_COMPARISON = re.compile(
    r"(?<!not )(?<!not a )(?<!no )(?P<step>\b(?:one|a|next) size )?"
    r"\b(?:(?P<stem>[a-z]+)(?P<degree>er|est)|(?P<word>more|most|less|least|max|maximum|minimum))\b"
    r"(?! expensive)(?=(?P<next>(?: [a-z]+){0,2}))"
)
_SCALES = ("xs s m l xl xxl xxxl", "small medium large", "low medium high", "beginner intermediate expert")
_THOUSANDS = ("tb", "l", "liter", "k", "kg")
_SAME = re.compile(r"[^.!?;]*\b(?:same|unchanged)\b[^.!?;]*")
_DIFFERENT = re.compile(r"\b(?:different|another|any|new) \w+")


def traits_to_keep(menu: Menu, text: str) -> set[Words]:
    """Those named in a sentence such as "keep the same size and colour"."""
    return traits_named(menu, _DIFFERENT.sub("", " ".join(_SAME.findall(text))))


def traits_named(menu: Menu, text: str) -> set[Words]:
    said = set(words_of(text))
    return {trait for trait in _own(menu) if said.intersection(trait)}


def keeping(menu: Menu, options: Collection[int], traits: Collection[Words]) -> set[int]:
    wanted = {item for item in _own(menu).items() if item[0] in traits}
    return {option for option in options if wanted <= traits_of(menu.options[option].label).items()}


def other_traits(menu: Menu, stated: Collection[Words]) -> set[Words]:
    return {trait for trait in _own(menu) if trait not in stated}


def compared(menu: Menu, options: Collection[int], text: str) -> tuple[set[int], set[Words]]:
    """The options on offer that meet the text's comparisons, and the traits that those are about."""
    fitting, traits = set(options), set[Words]()
    for match in _COMPARISON.finditer(text):
        sign, measures = _ADJECTIVES.get(match["stem"] or match["word"], (0, ""))
        ranks = {trait: found for trait in _own(menu) if sign and (found := _ranks(menu, trait))}
        named = ([t for t in ranks if set(t) & set(words_of(each))] for each in (match["next"], measures))
        if len(about := next(filter(None, named), [])) != 1:
            continue
        own, *rank = (sign * each for each in ranks[about[0]])
        fitting = {option for option in fitting if menu.options[option].on_offer}
        if match["degree"] == "er" or match["word"] in ("more", "less"):
            fitting = {option for option in fitting if rank[option] > own}
            limit = min((rank[option] for option in fitting), default=0) if match["step"] else None
        else:
            limit = max((rank[option] for option in fitting), default=0)
        fitting = {option for option in fitting if limit in (None, rank[option])}
        traits.add(about[0])
    return fitting, traits


def priced_against_entry(menu: Menu, options: set[int], text: str, changes_a_trait: bool) -> set[int]:
    """Neither "a cheaper one" nor "the cheapest" costs more than the entry. "The cheapest blue one" may."""
    cue, own = cues.price_cue(text), price_of(menu.entry.label) if menu.entry else None
    if not cue or own is None or cues.NOT_THAT_ONE.search(text) or (cue.is_superlative and changes_a_trait):
        return options
    prices = ((option, price_of(menu.options[option].label)) for option in options)
    steps = {option: cue.sign * (price - own) for option, price in prices if price is not None}
    return {option for option, step in steps.items() if step > 0 or (step == 0 and cue.is_superlative)}


def _own(menu: Menu) -> dict[Words, Words]:
    return traits_of(menu.entry.label) if menu.entry else {}


def _ranks(menu: Menu, trait: Words) -> list[float] | None:
    """Of the entry and then of each option, if the trait's values can be put in order."""
    values = [_own(menu)[trait], *(traits_of(option.label).get(trait, ()) for option in menu.options)]
    for scale in map(str.split, _SCALES):
        if all(value[:1] and value[0] in scale for value in values):
            return [scale.index(value[0]) for value in values]
    if not all(value and re.fullmatch(r"\d+(?:\.\d+)?", value[0]) for value in values):
        return None
    return [float(value[0]) * (1000 if set(value[1:2]) & {*_THOUSANDS} else 1) for value in values]
