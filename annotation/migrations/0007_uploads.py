import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0006_drop_single_labels'),
    ]

    operations = [
        migrations.AddField(
            model_name='vote',
            name='cast_at',
            field=models.DateTimeField(null=True),
        ),
        migrations.CreateModel(
            name='Upload',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('by', models.TextField(blank=True)),
                ('at', models.DateTimeField(null=True)),
                ('files', models.JSONField(default=list)),
                ('reading', models.JSONField(default=dict)),
                ('tool', models.TextField(blank=True)),
                ('vote_count', models.PositiveIntegerField(default=0)),
                ('worker_count', models.PositiveIntegerField(default=0)),
                ('item_count', models.PositiveIntegerField(default=0)),
                ('added', models.PositiveIntegerField(default=0)),
                ('rejections', models.JSONField(default=list)),
                ('title', models.TextField(blank=True)),
                ('truths', models.JSONField(default=dict)),
                ('excluded', models.JSONField(default=list)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='uploads', to='annotation.study')),
            ],
        ),
        migrations.AddField(
            model_name='vote',
            name='upload',
            field=models.ForeignKey(db_constraint=False, db_index=False, null=True, on_delete=django.db.models.deletion.DO_NOTHING, related_name='+', to='annotation.upload'),
        ),
        migrations.CreateModel(
            name='VoteVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('answers', models.JSONField()),
                ('traces', models.JSONField()),
                ('status', models.CharField(max_length=10)),
                ('seconds', models.FloatField(null=True)),
                ('sampled', models.BooleanField(null=True)),
                ('cast_at', models.DateTimeField(null=True)),
                ('upload', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='versions', to='annotation.upload')),
                ('vote', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, related_name='versions', to='annotation.vote')),
            ],
            options={
                'constraints': [models.UniqueConstraint(fields=('vote', 'upload'), name='version_once')],
            },
        ),
    ]
