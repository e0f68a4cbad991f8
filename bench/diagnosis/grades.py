"""Runs diagnosis on a drill, answering its questions from the drill's known facts."""

from dataclasses import dataclass

from bench.diagnosis.scripts import FullScript
from console.demo.backends import RefusalError
from console.demo.drills.catalogue import DrillSpec
from console.demo.drills.run import ThrowawayShop, play, throwaway_shop
from traces.diagnosis import flags
from traces.diagnosis.layers import Layer
from traces.diagnosis.queries import SentenceRecords
from traces.diagnosis.report import Question, QuestionDetail


@dataclass(frozen=True)
class Grade:
    sentence: str
    named: Layer | None
    looked_up: bool
    questions: int


def grade(drill: DrillSpec, script: FullScript) -> Grade:
    """Diagnosis sees only the flagged sentence and the answers to its questions, never the drill."""
    with throwaway_shop() as shop:
        flag = play(drill, script, shop)
        case = SentenceRecords(flag.message, flag.sentence)
        diagnosis, looked_up = flags.diagnosis_of(flag, case), False
        if diagnosis.layer is None:
            flags.look_up_receipts(flag, case, shop.tools, "drill")
            diagnosis = flags.diagnosis_of(flag, case)
            looked_up = diagnosis.layer is not None
        while question := diagnosis.question:
            flags.answer(flag, question.key, _true_answer(question, drill, script, shop), "drill")
            diagnosis = flags.diagnosis_of(flag, case)
    return Grade(flag.text, diagnosis.layer, looked_up, len(diagnosis.answered))


def _true_answer(question: Question, drill: DrillSpec, script: FullScript, shop: ThrowawayShop) -> bool:
    """Answer from what the question shows, without using the drill's expected layer."""
    points = question.details
    match question.layer:
        case Layer.EXTRACTION:
            assert question.words
            intended, read = drill.intended.get(question.words.text, {}), {x.subject: x.value for x in points}
            # An `ask_first` question is about one extracted value. The others are about the whole message.
            return all(read.get(x) == intended[x] for x in intended if x in read or not question.ask_first)
        case Layer.GATE:
            return all(str(point.value) in script.playbook for point in points)
        case Layer.POLICY:
            return all(point.value != script.unwanted_wording for point in points)
        case Layer.RENDERING:
            return all(point.value not in (script.no_such_order, script.invented_value) for point in points)
        case _:
            return all(_shop_agrees(point, shop) for point in points)


def _shop_agrees(point: QuestionDetail, shop: ThrowawayShop) -> bool:
    call = point.value
    assert isinstance(call, dict)
    succeeded, arguments, result = call["status"] == "success", call["arguments"], call["result"]
    assert isinstance(arguments, dict)
    if call["key"]:
        return succeeded == bool(shop.server.ledger)
    try:
        record = shop.backend.call(point.subject, arguments)
    except RefusalError:
        return not succeeded
    return isinstance(result, dict) and all(result.get(x) == record.get(x) for x in ("status", "user_id"))
