import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='assignment',
            name='was_skipped',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='dataset',
            name='source',
            field=models.CharField(choices=[('table', 'Table'), ('votes', 'Votes'), ('posts', 'Posts')], default='table', max_length=10),
        ),
        migrations.AddField(
            model_name='item',
            name='mirrored',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='page',
            name='reserved_seats',
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name='study',
            name='imported',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='study',
            name='parent',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='children', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='study',
            name='last_lettered_assignment',
            field=models.BigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='worker',
            name='erased',
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name='assignment',
            name='state',
            field=models.CharField(choices=[('leased', 'Leased'), ('submitted', 'Submitted'), ('expired', 'Expired'), ('skipped', 'Skipped'), ('imported', 'Imported')], max_length=10),
        ),
        migrations.AlterField(
            model_name='worker',
            name='stage',
            field=models.CharField(choices=[('instructions', 'Instructions'), ('practice', 'Practice'), ('quiz', 'Quiz'), ('work', 'Work'), ('failed quiz', 'Failed Quiz')], default='work', max_length=12),
        ),
        migrations.CreateModel(
            name='ImportedRejection',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('digest', models.CharField(max_length=32)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='imported_rejections', to='annotation.study')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('study', 'digest'), name='rejection_once')],
            },
        ),
    ]
