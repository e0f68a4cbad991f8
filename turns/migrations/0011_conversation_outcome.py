from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("turns", "0010_help_articles"),
    ]

    operations = [
        migrations.AddField(
            model_name="conversation",
            name="outcome",
            # For the rows that exist, until `warrant reindex` works their outcomes out.
            field=models.CharField(blank=True, default="unindexed", max_length=16),
            preserve_default=False,
        ),
        migrations.AddIndex(
            model_name="conversation",
            index=models.Index(fields=["outcome", "created_at"], name="conversation_by_outcome"),
        ),
    ]
