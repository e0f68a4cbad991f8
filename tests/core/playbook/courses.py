"""A school's playbook that uses times, records, earlier writes and long lists, with its back end."""

from functools import cache
from pathlib import Path

from console.demo.backends import Backend
from tests.console.demo.retail.visits import Visit
from tests.core.playbook.tutorial import checked

SOURCE = Path(__file__).with_name("courses.yaml").read_text("utf-8")


class School(Backend):
    def __init__(self, **course):
        vouchers = [
            {"id": "large", "limit": 50},
            {"id": "empty", "limit": 0},
            {"id": "small", "limit": 10.05},
        ]
        self.course = {"booked": "2026-03-01T16:00", "begun": False, "vouchers": vouchers} | course
        super().__init__(reads=[self.get_course], writes=[self.enrol, self.cancel_course, self.send_voucher])

    def get_course(self, course_id: str):
        return self.course

    def enrol(self, start: str, pupils: list, shares: list):
        return {"enrolled": len(pupils)}

    def cancel_course(self, course_id: str):
        return {"course_id": course_id}

    def send_voucher(self, course_id: str):
        return {"course_id": course_id}


@cache
def courses():
    return checked(SOURCE)


def visit(**course):
    """It is 15:00 on 2 March 2026, 23 hours after the course was booked."""
    return Visit(School(**course), courses())
