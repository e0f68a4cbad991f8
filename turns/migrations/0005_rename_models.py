"""Renames three models. Their tables keep their names, so no table or row changes."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("turns", "0004_format_2")]

    operations = [
        migrations.AlterModelTable(name="caution", table="turns_caution"),
        migrations.RenameModel(old_name="Caution", new_name="ForcedApproval"),
        migrations.AlterModelTable(name="handing", table="turns_handing"),
        migrations.RenameModel(old_name="Handing", new_name="DeliveryReceipt"),
        migrations.AlterModelTable(name="trouble", table="turns_trouble"),
        migrations.RenameModel(old_name="Trouble", new_name="DestinationHealth"),
    ]
