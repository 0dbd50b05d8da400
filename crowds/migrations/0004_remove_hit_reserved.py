from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("crowds", "0003_seats_on_pages")]

    operations = [migrations.RemoveField(model_name="hit", name="reserved")]
