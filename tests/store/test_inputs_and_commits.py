import pytest

from tests.pipeline.steps import refund
from turns.core.contracts.events import DropDraft
from turns.core.contracts.inputs import CustomerMessage
from turns.core.contracts.trace import Result, Stages
from turns.pipeline.submit import MAX_TEXT, MAX_WAITING, BacklogError, BadTextError
from turns.store.commit import Commit, ConflictError, commit
from turns.store.locks import locked
from turns.store.models import Input, Job, Version


def commit_on(chat, base, stored=None):
    change = Commit(
        base, "trn_1", stored, Result.COMMITTED, Stages(warrant="", playbook=base.playbook), (DropDraft(),)
    )
    with locked(chat.id) as conversation:
        commit(conversation, change, chat.world.time)


def test_a_commit_on_a_version_that_is_no_longer_current_is_refused(world):
    chat = world.chat()
    base = chat.state
    commit_on(chat, base)
    with pytest.raises(ConflictError, match="planned on version 0"):
        commit_on(chat, base)
    assert Version.objects.count() == 2


def test_inputs_are_processed_once_and_in_order(world):
    chat = world.chat()
    first, second = chat.post("one"), chat.post("two")
    with pytest.raises(ConflictError):
        commit_on(chat, chat.state, second)
    commit_on(chat, chat.state, first)
    with pytest.raises(ConflictError, match="used up"):
        commit_on(chat, chat.state, first)

    assert Job.objects.count() == 1
    commit_on(chat, chat.state, second)
    assert Job.objects.count() == 0


def test_what_a_message_has_seen_is_set_by_the_store_not_the_sender(world):
    chat = refund(world)
    assert chat.post(CustomerMessage(text="yes", seen=99)).arrival.payload.seen == 1


def test_bad_text_and_a_backlog_are_refused_and_store_nothing(world):
    chat = world.chat()
    for text, cause in ((" \u200b", "empty"), ("a\x00", "NUL"), ("a" * (MAX_TEXT + 1), "limit")):
        with pytest.raises(BadTextError, match=cause):
            chat.post(text)
    for _ in range(MAX_WAITING):
        chat.post("hello")
    with pytest.raises(BacklogError):
        chat.post("hello")
    assert Input.objects.count() == MAX_WAITING


def test_stored_state_does_not_grow_with_closed_requests(world):
    chat = refund(world, 10)
    sizes = []
    for _ in range(3):
        chat.say("yes")
        sizes.append(len(chat.state.model_dump_json()))
        chat.say("refund $10 on order W1000003")
    assert max(sizes) - min(sizes) < 10
    assert [request.lifecycle for request in chat.requests] == ["completed"] * 3 + ["open"]
