from django.db import migrations

GONE = {
    "item": ["context", "text", "options"],
    "study": ["kind", "question", "labels", "discard_label"],
    "vote": ["label", "shown"],
}


class Migration(migrations.Migration):
    dependencies = [("annotation", "0005_fill_questions")]

    operations = [migrations.RemoveField(model, field) for model, fields in GONE.items() for field in fields]
