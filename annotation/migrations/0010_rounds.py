import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0009_media'),
    ]

    operations = [
        migrations.AddField("page", "votes_wanted", models.PositiveSmallIntegerField(default=0), preserve_default=False),
        migrations.AddField("ruling", "answer", models.JSONField(null=True)),
        migrations.AddField("ruling", "at", models.DateTimeField(null=True)),
        migrations.CreateModel(
            name='Comment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('by', models.TextField(blank=True)),
                ('text', models.TextField()),
                ('at', models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name='InstructionsVersion',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveIntegerField()),
                ('text', models.TextField(blank=True, help_text='Markdown')),
                ('by', models.TextField(blank=True)),
                ('at', models.DateTimeField(auto_now_add=True)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Lesson',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('question', models.TextField()),
                ('kind', models.CharField(choices=[('practice', 'practice item'), ('example', 'example in the instructions')], max_length=10)),
                ('round', models.PositiveSmallIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name='Round',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('number', models.PositiveSmallIntegerField()),
                ('draw', models.CharField(choices=[('fresh', 'Fresh'), ('same', 'Same'), ('disputed', 'Disputed'), ('chosen', 'Chosen'), ('all', 'All')], default='fresh', max_length=10)),
                ('among', models.JSONField(null=True)),
                ('given_away', models.JSONField(default=list)),
                ('repeats', models.JSONField(default=dict)),
                ('started_at', models.DateTimeField(auto_now_add=True)),
                ('pool', models.PositiveSmallIntegerField()),
                ('in_final_labels', models.BooleanField(default=True)),
                ('settings', models.JSONField(default=dict)),
            ],
            options={
                'ordering': ['number'],
            },
        ),
        migrations.CreateModel(
            name='Share',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('moved', models.BooleanField(db_default=False, default=False)),
            ],
        ),
        migrations.CreateModel(
            name='Team',
            fields=[
                ('study', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, primary_key=True, related_name='+', serialize=False, to='annotation.study')),
                ('shares_equally', models.BooleanField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name='ruling',
            name='one_ruling_per_answer',
        ),
        migrations.RemoveConstraint(
            model_name='vote',
            name='one_vote_per_item',
        ),
        migrations.RemoveIndex(
            model_name='page',
            name='open_pages',
        ),
        migrations.AddField(
            model_name='assignment',
            name='saw_others',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='edit',
            name='instructions_version',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='edit',
            name='round',
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name='page',
            name='round',
            field=models.PositiveSmallIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name='ruling',
            name='reason',
            field=models.TextField(blank=True),
        ),
        migrations.AddField(
            model_name='ruling',
            name='replaced',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='ruling',
            name='round',
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name='study',
            name='instructions_version',
            field=models.PositiveIntegerField(default=1),
        ),
        migrations.AddField(
            model_name='study',
            name='overlap',
            field=models.PositiveSmallIntegerField(default=100),
        ),
        migrations.AddField(
            model_name='study',
            name='round',
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name='study',
            name='ruling_changes',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='vote',
            name='instructions_version',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='vote',
            name='round',
            field=models.PositiveSmallIntegerField(db_default=1, default=1),
        ),
        migrations.AddField(
            model_name='worker',
            name='has_left',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='worker',
            name='instructions_version',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AddField(
            model_name='worker',
            name='pages_before',
            field=models.PositiveIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name='worker',
            name='revoked',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name='worker',
            name='share_size',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name='ruling',
            name='at',
            field=models.DateTimeField(default=django.utils.timezone.now, null=True),
        ),
        migrations.AlterField(
            model_name='ruling',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='all_rulings', related_query_name='rulings', to='annotation.study'),
        ),
        migrations.AlterField(
            model_name='vote',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='all_votes', related_query_name='votes', to='annotation.study'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('was_skipped', True)), fields=['study'], name='skips'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('free_seats__gt', 0)), fields=['study', 'round', 'ticket'], name='open_pages'),
        ),
        migrations.AddConstraint(
            model_name='ruling',
            constraint=models.UniqueConstraint(fields=('study', 'item', 'question', 'round'), name='one_ruling_per_answer'),
        ),
        migrations.AddConstraint(
            model_name='vote',
            constraint=models.UniqueConstraint(fields=('worker', 'item', 'round'), name='one_vote_per_item'),
        ),
        migrations.AddField(
            model_name='comment',
            name='item',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='annotation.item'),
        ),
        migrations.AddField(
            model_name='comment',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='comment',
            name='worker',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='comments', to='annotation.worker'),
        ),
        migrations.AddField(
            model_name='instructionsversion',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='instructions_versions', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='lesson',
            name='item',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='lessons', to='annotation.item'),
        ),
        migrations.AddField(
            model_name='lesson',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='lessons', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='round',
            name='study',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rounds', to='annotation.study'),
        ),
        migrations.AddField(
            model_name='share',
            name='page',
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='shares', to='annotation.page'),
        ),
        migrations.AddField(
            model_name='share',
            name='worker',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='shares', to='annotation.worker'),
        ),
        migrations.AddIndex(
            model_name='comment',
            index=models.Index(fields=['study', 'item'], name='comments_by_item'),
        ),
        migrations.AddConstraint(
            model_name='instructionsversion',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='instructions_version_once'),
        ),
        migrations.AddConstraint(
            model_name='lesson',
            constraint=models.UniqueConstraint(fields=('study', 'item', 'question', 'kind'), name='lesson_once'),
        ),
        migrations.AddConstraint(
            model_name='round',
            constraint=models.UniqueConstraint(fields=('study', 'number'), name='round_once'),
        ),
        migrations.AddConstraint(
            model_name='share',
            constraint=models.UniqueConstraint(fields=('worker', 'page'), name='share_once'),
        ),
    ]
