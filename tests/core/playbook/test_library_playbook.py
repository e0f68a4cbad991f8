"""A library's playbook, written from the tutorial and the reference, runs with no code of its own."""

from pathlib import Path

import pytest

from console.demo.backends.backend import find
from tests.console.demo.retail.visits import Visit
from tests.core.playbook.tutorial import assert_reported, checked, edited

SOURCE = Path(__file__).with_name("library.yaml").read_text("utf-8")
LAPSED = "Sorry, your membership has lapsed."


class Library:
    def __init__(self):
        loans = [
            {"barcode": "B-101", "title": "Middlemarch", "author": "George Eliot", "reserved": False},
            {"barcode": "B-102", "title": "Emma", "author": "Jane Austen", "reserved": False},
            {"barcode": "B-103", "title": "Persuasion", "author": "Jane Austen", "reserved": True},
        ]
        fines = [
            {"number": "F-1", "title": "Dracula", "days": 12, "amount": 6},
            {"number": "F-2", "title": "Ivanhoe", "days": 15, "amount": 7.5},
        ]
        self.members = {
            "L100001": {"status": "active", "loans": loans, "fines": fines},
            "L100002": {"status": "lapsed", "loans": [], "fines": []},
        }

    def get_member(self, card_number):
        return find(self.members, "member", card_number)

    def renew_loans(self, card_number, barcodes):
        return {"due": "2026-03-23"}

    def waive_fine(self, card_number, number, reason):
        member = self.members[card_number]
        member["fines"] = [fine for fine in member["fines"] if fine["number"] != number]
        return {}


@pytest.fixture(scope="module")
def playbook():
    return checked(SOURCE)


@pytest.fixture
def visit(playbook):
    return Visit(Library(), playbook)


def test_a_member_picks_books_and_renews_them(visit):
    assert "another reader is waiting" in visit.say("I'd like to renew my books", "L100001", "Persuasion")
    assert "The new due date is" in visit.say("both", "yes")
    assert visit.writes == [("renew_loans", {"card_number": "L100001", "barcodes": ["B-101", "B-102"]})]


def test_the_tasks_own_verb_leaves_nothing_out(visit):
    assert "Shall I renew Emma by Jane Austen?" in visit.say("can I keep Emma longer", "L100001")


def test_a_second_card_is_refused(visit):
    visit.say("my loans, L100001", "renew, card L100002")
    assert "ONE_CUSTOMER" in visit.reasons


def test_a_gate_refuses_in_its_own_words(visit):
    assert LAPSED in visit.say("renew my books, card L100002")
    assert "MEMBERSHIP_LAPSED" in visit.reasons


def test_a_second_waiver_passes_the_threshold_and_waits_for_staff(visit):
    assert "has been waived" in visit.say("waive my fine, L100001", "Dracula", "I was ill", "yes")
    assert "review" in visit.say("waive my fine", "it was shut", "yes")
    assert len(visit.writes) == 1
    assert "£7.50 has been waived" in visit.approve()


def test_the_lookup_that_identifies_is_read_again_before_a_write(visit):
    visit.say("waive my fine, L100001", "Dracula", "I was ill")
    visit.shop.members["L100001"]["status"] = "lapsed"
    assert (LAPSED in visit.say("yes"), visit.writes) == (True, [])


def test_a_refusal_that_names_an_action_gets_a_suggested_wording():
    deed = "Sorry, your membership was cancelled."
    assert_reported(edited(LAPSED, deed, source=SOURCE), deed, 'say that it "already" happened')
    checked(edited(LAPSED, "Sorry, your membership was already cancelled.", source=SOURCE))
