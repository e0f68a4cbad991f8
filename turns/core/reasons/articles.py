"""Why help articles could not be loaded."""

from enum import nonmember

from turns.core.reasons.reason import Catalogue, gettext_noop


class ArticleReason(Catalogue):
    area = nonmember("articles")

    NONE_FOUND = gettext_noop("There is no Markdown, HTML or text file in it.")
    TOO_MANY = gettext_noop("A help centre has at most %(limit)s articles.")
    TOO_MUCH_TEXT = gettext_noop("A help centre has at most %(limit)s passages. Leave some articles out.")
    FILES_TOO_LARGE = gettext_noop("The articles' files take more than %(limit)s MB.")
    FILE_TOO_LARGE = gettext_noop("It is larger than %(limit)s MB. Split it into several articles.")
    UNREADABLE = gettext_noop("It cannot be read: %(why)s.")
    NOT_TEXT = gettext_noop("It is not text in a known encoding. Save it as UTF-8.")
    TOO_DEEP = gettext_noop("Its markup is nested too deeply.")
    EMPTY = gettext_noop("It has no text.")
    SAME_ID = gettext_noop("It would have the same id as %(other)s. Rename one of them.")
    BAD_NAME = gettext_noop("Its path is over %(limit)s characters, or has one that cannot be shown.")
    FRONT_MATTER_OPEN = gettext_noop("Its front matter has no closing line.")
    FRONT_MATTER = gettext_noop(
        "Its front matter cannot be read. Write lines of `name: value`, and quote a value that has a colon."
    )
    MISSPELT = gettext_noop("Its front matter has `%(name)s`. Did you mean `audience`?")
    AUDIENCE = gettext_noop("Its audience is “%(value)s”. Write `customers` or `staff`.")
    URL = gettext_noop("Its url must be a whole address that starts with https:// or http://.")
    TITLE_TOO_LONG = gettext_noop("Its title is longer than %(limit)s characters.")
