from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("reports", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="summary",
            name="kappa_name",
            field=models.CharField(default="Agreement", max_length=40),
        ),
    ]
