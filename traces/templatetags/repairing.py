from django import template

from traces.correction_impact import repairs
from turns.core.contracts.inputs import Compensation
from turns.store.models import AttemptRecord, Input, Message

register = template.Library()


@register.inclusion_tag("traces/repairs.html")
def repair_notices(conversation: str, turn: str) -> dict[str, object]:
    """Links a turn to what has repaired it, and a repair to what it repaired."""
    repaired = repairs(conversation)
    own = {"conversation_id": conversation, "pk__in": repaired}
    turns = dict(Message.objects.filter(**own).values_list("pk", "turn"))
    turns |= dict(AttemptRecord.objects.filter(**own).values_list("pk", "turn"))
    return {
        "later": [
            _link(repair, repair.turn) for subject, repair in repaired.items() if turns.get(subject) == turn
        ],
        "earlier": [
            _link(repair, turns[subject])
            for subject, repair in repaired.items()
            if repair.turn == turn and subject in turns
        ],
    }


def _link(repair: Input, turn: str) -> tuple[bool, str]:
    return isinstance(repair.arrival.payload, Compensation), turn
