"""Tell a customer's own words from what a mail program adds."""

import re

from turns.core.values.text import blanked, fold

_ATTRIBUTION = r"[ \t]*(?:on\b[^\n]{4,200}(?:\n[^\n]{0,100})?\bwrote|[^\n]{0,200}写道) ?:[ \t\r]*$"
_QUOTED = re.compile(
    # Where the quoted lines are marked, the customer may write below or between them.
    rf"^{_ATTRIBUTION}(?=\s{{0,9}}>)|^[ \t]*>.*"
    rf"|(?:^{_ATTRIBUTION}|^[ \t]*(?:-{{2,}} ?(?:original message|forwarded message|原始邮件|回复的原邮件)"
    r"|begin forwarded message|(?:from|发件人) ?:.*\n(?:sent|date|to|发送时间|日期|收件人) ?:|-- \r?$"
    r"|_{10,}\r?\n(?:from|发件人) ?:))[\s\S]*"
    r"|^[ \t]*(?:sent from my \w+(?: \w+)?|get outlook for \w+|发自我的 ?\w+)[ \t\r]*$",
    re.MULTILINE,
)
_AUTOMATIC = re.compile(
    r"\A\W{0,9}(?:(?:subject|re) ?: ?){0,2}(?:(?:auto(?:matic|mated)?[ -]?(?:reply|response)"
    r"|out of (?:the )?office(?: auto ?reply| reply)?|自动[回答]复|系统退信) ?[:\]】\n]"
    r"|delivery status notification|mail delivery (?:failed|subsystem))"
    r"|(?:^|[.!] )this is an auto(?:mated|matic|matically generated|-generated)?[ -]"
    r"(?:reply|response|message|e-?mail)(?=[.!]|$|,? (?:from|please do|do not)\b)"
    r"|[这此本](?:是一封|是|邮件[为是由]?)(?:系统)?自动(?:回复|发送)(?!的?吗)"
    r"|\bi(?:'m| am| will be) (?:currently )?"
    r"(?:out of (?:the )?office|away|on (?:\w+ )?(?:leave|vacation|holiday))"
    r"[^?]{0,200}\b(?:(?:will|'ll) (?:respond|reply) to your|return your (?:message|call|e-?mail)"
    r"|limited access to (?:my )?e-?mail)"
    r"|休假中[^?]{0,60}(?:无法|尽快)[^?]{0,8}回复[你您]",
    re.MULTILINE,
)


def own_words(text: str) -> str:
    """The text with spaces in place of quoted mail and signatures, so that positions still hold."""
    quoted = _QUOTED.finditer(fold(text)) if "\n" in text else ()
    return blanked(text, *(each.span() for each in quoted))


def is_automatic_reply(text: str) -> bool:
    return bool(_AUTOMATIC.search(fold(own_words(text))))
