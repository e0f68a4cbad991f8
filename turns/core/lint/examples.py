"""Warn of tasks and answers that the classifier has too little to learn from. These never stop a load."""

from collections.abc import Iterator

from turns.core.playbook.model import Playbook
from turns.core.values.stems import terms_of

MIN_EXAMPLES = 3
_ALIKE = 0.75  # the share of their main words that two examples have in common


def example_warnings(playbook: Playbook) -> Iterator[str]:
    topics = {f"task `{name}`": task.examples for name, task in playbook.offered_tasks.items()}
    topics |= {f"answer `{name}`": answer.examples for name, answer in playbook.answers.items()}
    first_use: dict[frozenset[str], str] = {}
    for topic, examples in topics.items():
        distinct: list[frozenset[str]] = []
        for text in examples:
            terms = frozenset(terms_of(text) or [text])
            if len(distinct) < MIN_EXAMPLES and all(
                len(terms & o) < _ALIKE * len(terms | o) for o in distinct
            ):
                distinct.append(terms)
            if (other := first_use.setdefault(terms, topic)) != topic:
                yield f'The example "{text}" of {topic} has the same main words as one of {other}.'
        if len(examples) < MIN_EXAMPLES:
            yield f"The {topic} has fewer than {MIN_EXAMPLES} examples. Ten varied ones work well."
        elif len(distinct) < MIN_EXAMPLES:
            yield f"The examples of {topic} are too alike. Add some that use other words."
