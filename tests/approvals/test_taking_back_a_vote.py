from tests.approvals.pages import TWO_PEOPLE, approve, card, words
from tests.world import KIM
from turns.core.contracts.inputs import WithdrawVote


def take_back(staff, chat):
    return staff.post(f"{card(chat)}withdraw-vote/", follow=True)


def test_a_vote_that_was_taken_back_does_not_count_and_can_be_cast_again(staff, ask, world):
    chat = ask(TWO_PEOPLE)
    assert "Take back my vote" in words(approve(staff, chat))
    for _ in range(2):
        assert "0 of 2 approvals" in words(take_back(staff, chat))
    assert "took back their vote" in words(staff.get(f"/conversations/{chat.id}/"))
    assert chat.act(WithdrawVote(approval=chat.approvals[0].id, by=KIM)) == "NOT_VOTED"
    chat.decide(by=KIM)
    assert (chat.approvals[0].status, world.shop.write_requests) == ("pending", 0)
    assert "Approved and done" in words(approve(staff, chat))


def test_it_is_too_late_once_the_second_person_has_approved(staff, ask):
    chat = ask(TWO_PEOPLE)
    approve(staff, chat)
    chat.decide(by=KIM)
    assert take_back(staff, chat).status_code == 409
    assert len(chat.approvals[0].approval.votes) == 2
