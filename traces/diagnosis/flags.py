"""Actions on a flag: raise it, answer its questions, look up a receipt and record the verdict."""

from django.db import transaction
from django.utils import timezone

from traces.diagnosis.diagnose import diagnose
from traces.diagnosis.execution import receipts_to_look_up
from traces.diagnosis.models import Answer, Flag, Lookup, Note
from traces.diagnosis.queries import SentenceRecords
from traces.diagnosis.report import Diagnosis
from turns.pipeline.ports import Tools
from turns.store import codecs
from turns.store.locks import release_connection
from turns.store.models import Message


@transaction.atomic
def raise_flag(message: Message, sentence: int, by: str, note: str = "") -> Flag:
    """A sentence has one flag. Flagging it again adds the note and reopens the flag."""
    flag, _created = Flag.objects.update_or_create(
        message=message,
        sentence=sentence,
        defaults={"verdict": ""},
        create_defaults={"conversation_id": message.conversation_id, "created_at": timezone.now()},
    )
    Note.objects.create(**_common_fields(flag, by), text=note)
    return flag


def diagnosis_of(flag: Flag, records: SentenceRecords) -> Diagnosis:
    answers = dict(Answer.objects.filter(flag=flag).values_list("question", "yes"))
    return diagnose(
        records, answers, (row.observation for row in Lookup.objects.filter(flag=flag).order_by("id"))
    )


def answer(flag: Flag, question: str, yes: bool | None, by: str) -> None:
    Answer.objects.update_or_create(
        flag=flag, question=question, defaults={**_common_fields(flag, by), "yes": yes}
    )


def clear_answers(flag: Flag) -> None:
    Answer.objects.filter(flag=flag).delete()


def look_up_receipts(flag: Flag, records: SentenceRecords, tools: Tools, by: str) -> None:
    """Look up receipts by idempotency key. This never resends a write."""
    for call in receipts_to_look_up(records):
        release_connection()
        seen = tools.look_up(call.name, call.tool, call.arguments, call.key or "")
        Lookup.objects.create(**_common_fields(flag, by), observation_json=codecs.OBSERVATION.encode(seen))


@transaction.atomic
def record_verdict(flag: Flag, verdict: str, defect: str, note: str, proposed: str, by: str) -> None:
    Flag.objects.filter(id=flag.id).update(verdict=verdict)
    Note.objects.create(
        **_common_fields(flag, by), text=note, verdict=verdict, defect=defect, proposed=proposed
    )


def _common_fields(flag: Flag, by: str) -> dict[str, object]:
    return {"conversation_id": flag.conversation_id, "flag": flag, "by": by, "created_at": timezone.now()}
