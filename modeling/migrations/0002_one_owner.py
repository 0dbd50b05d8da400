import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0002_one_owner'),
        ('modeling', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='run',
            name='study',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='runs', to='annotation.study'),
        ),
    ]
