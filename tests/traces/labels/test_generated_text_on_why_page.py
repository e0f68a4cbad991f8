from tests.console.conversations.pages import words
from tests.traces.labels.scenarios import review
from turns.store.models import Message


def test_only_the_sentence_with_generated_text_says_so(world, model, signed_in, support):
    said, client = Message.objects.get(conversation_id=review(world).id, role="assistant"), signed_in(support)
    looked_up, generated = (words(client.get(f"/messages/{said.id}/why/{index}/")) for index in (0, 1))
    assert "verified fact" not in looked_up
    assert "It contains generated text" in generated
    assert "A model wrote this. It is not a verified fact. tip: Keep it clean and dry." in generated
