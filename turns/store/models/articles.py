"""Help articles. They hold no customer data, and only a load's row is ever changed."""

from functools import cached_property

from django.db import models

from turns.adapters.articles.passages import Article


class ArticleVersion(models.Model):
    id = models.CharField(primary_key=True, max_length=32)  # a digest of the content
    article_json = models.TextField()

    class Meta:
        default_permissions = ()

    @cached_property
    def article(self) -> Article:
        return Article.model_validate_json(self.article_json)


class ArticleSet(models.Model):
    """The articles that were loaded together."""

    id = models.CharField(primary_key=True, max_length=32)  # a digest of the playbook's name and the versions
    playbook = models.CharField(max_length=64)
    versions = models.TextField()  # ids, with spaces between them

    class Meta:
        default_permissions = ()


class HelpCentreVersion(models.Model):
    """A playbook's newest one is active."""

    playbook = models.CharField(max_length=64)
    number = models.PositiveIntegerField()
    articles = models.ForeignKey(ArticleSet, models.PROTECT, related_name="+", db_index=False)
    encoder = models.CharField(max_length=200, blank=True)  # the one that embedded its passages
    count = models.PositiveIntegerField()
    by = models.CharField(max_length=150)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(fields=["playbook", "number"], name="help_centres_are_numbered")
        ]


class ArticleLoad(models.Model):
    """A set that a job is embedding, and will then activate."""

    playbook = models.CharField(primary_key=True, max_length=64)
    articles = models.ForeignKey(ArticleSet, models.PROTECT, related_name="+", db_index=False)
    replaces = models.PositiveIntegerField()  # the number of the version that was active, or 0
    count = models.PositiveIntegerField()
    done = models.PositiveIntegerField()  # articles whose passages are embedded, in the set's order
    by_id = models.CharField(max_length=64)
    by = models.CharField(max_length=150)

    class Meta:
        default_permissions = ()


class PassageVector(models.Model):
    id = models.CharField(primary_key=True, max_length=32)  # a digest of the encoder's name and the text
    vector = models.BinaryField()  # little-endian float32

    class Meta:
        default_permissions = ()
