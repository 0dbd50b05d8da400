from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotation", "0011_fill_rounds")]

    operations = [migrations.RemoveField("ruling", "label")]
