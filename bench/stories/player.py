"""A language model that plays a customer. It sees its story and the chat, and nothing else."""

import os
import re

from openai import OpenAI
from openai.types.chat import ChatCompletionMessageParam

from bench.stories.run import MAX_MESSAGES, Run, StepError

INSTRUCTIONS = """\
You are a customer in a support chat. Your story is below. Write one short message at a time.
Use your own words.
Tell the assistant only what it needs for the step at hand, and invent nothing that the story leaves out.
A line that begins with an id in brackets is a button. To press one, answer only `PRESS id`.
Agree only to what your story wants. When everything is done or cannot be done, answer only `END`.

"""
_PRESS = re.compile(r"(?i:(?:PRESS:? )?\[|PRESS:? )(c\d+-\d+)")
_END = re.compile(r"[\s`*]*\bEND[.!`*]*$")


class ModelPlayer:
    def __init__(self) -> None:
        self.model = os.environ["STORIES_MODEL"]
        self.client = OpenAI(
            base_url=os.environ["STORIES_BASE_URL"],
            api_key=os.environ.get("STORIES_API_KEY") or "none",
            timeout=120,
            max_retries=5,
        )

    def play(self, run: Run, number: int) -> None:
        chat: list[ChatCompletionMessageParam] = [
            {"role": "system", "content": INSTRUCTIONS + run.story(number)},
            {"role": "user", "content": "(The chat is open. Write your first message.)"},
        ]
        for _ in range(MAX_MESSAGES):
            answer = self._answer(run, chat)
            text, ends = _END.subn("", answer)
            if text or not ends:
                try:
                    press = _PRESS.match(text)
                    reply = run.press(number, press[1]) if press else run.say(number, text)
                except StepError as error:
                    reply = f"({error})"
                # Some providers refuse a message with no content.
                chat += [{"role": "assistant", "content": text or "..."}, {"role": "user", "content": reply}]
            if ends or run.plays[number].with_person:
                break
        run.end(number)

    def _answer(self, run: Run, chat: list[ChatCompletionMessageParam]) -> str:
        answer = self.client.chat.completions.create(model=self.model, messages=chat)
        run.player.update(calls=1)
        if usage := answer.usage:
            run.player.update(input=usage.prompt_tokens, output=usage.completion_tokens)
        text = answer.choices[0].message.content if answer.choices else ""
        return (text or "").rpartition("</think>")[2].strip(" \n`*")
