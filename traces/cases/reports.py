"""Results of running cases, for the console, the terminal and JUnit XML."""

import re
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from traces.cases.model import CaseLayer
from turns.core.contracts.base import Record

_LAYER_NAMES = {
    CaseLayer.UNDERSTANDING: gettext_lazy("understanding"),
    CaseLayer.STATE: gettext_lazy("state"),
    CaseLayer.DECISION: gettext_lazy("decision"),
    CaseLayer.WORDING: gettext_lazy("wording"),
    CaseLayer.EXECUTION: gettext_lazy("execution"),
}
# Control characters and surrogates, which are invalid in XML and unsafe in a terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class StepFailure(Record):
    step: int
    line: int
    layer: CaseLayer
    expected: str
    got: str

    @property
    def layer_name(self) -> str:
        return str(_LAYER_NAMES[self.layer])


class CaseResult(Record):
    name: str
    file: str
    passed_checks: tuple[CaseLayer, ...] = ()  # the layer of each
    failures: tuple[StepFailure, ...] = ()
    error: str | None = None  # why it could not be run
    notes: tuple[str, ...] = ()

    @property
    def passed(self) -> bool:
        return not self.failures and self.error is None

    @property
    def details(self) -> str:
        failures = (
            f"{self.file}:{each.line}: step {each.step}, {each.layer}\n"
            f"  expected {each.expected}\n  got      {each.got}"
            for each in self.failures
        )
        return printable("\n".join([*filter(None, [self.error]), *failures, *self.notes]))


class LayerCount(NamedTuple):
    layer: str
    passed: int
    failed: int


class CaseReport(Record):
    results: tuple[CaseResult, ...]

    @property
    def passed(self) -> bool:
        return all(result.passed for result in self.results)

    @property
    def headline(self) -> str:
        total = len(self.results)
        if not total:
            return _("There is no case to run.")
        text = ngettext("%(count)d of %(total)d case passes.", "%(count)d of %(total)d cases pass.", total)
        return text % {"count": sum(result.passed for result in self.results), "total": total}

    @property
    def layers(self) -> list[LayerCount]:
        """Checks by layer. A step's layers after the one that failed are not counted."""
        passed = [layer for result in self.results for layer in result.passed_checks]
        failed = [failure.layer for result in self.results for failure in result.failures]
        return [
            LayerCount(str(name), passed.count(layer), failed.count(layer))
            for layer, name in _LAYER_NAMES.items()
        ]

    def junit(self) -> bytes:
        counts = {
            "name": "warrant evaluate",
            "tests": str(len(self.results)),
            "failures": str(sum(bool(result.failures) for result in self.results)),
            "errors": str(sum(result.error is not None for result in self.results)),
        }
        root = Element("testsuites", counts)
        suite = SubElement(root, "testsuite", counts)
        for result in self.results:
            file = printable(result.file)
            case = SubElement(suite, "testcase", name=printable(result.name), classname=file, file=file)
            if result.error is not None:
                SubElement(case, "error", message=result.details.partition("\n")[0]).text = result.details
            elif result.failures:
                first = result.failures[0]
                message = printable(f"{first.layer}: expected {first.expected}, got {first.got}")
                SubElement(case, "failure", type=first.layer.value, message=message).text = result.details
            elif result.notes:
                SubElement(case, "system-out").text = result.details
        indent(root)
        xml: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
        return xml + b"\n"


def printable(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)
