import crowds.models
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('annotation', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Publication',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('crowd', models.CharField(max_length=20)),
                ('endpoint', models.TextField()),
                ('options', models.JSONField(default=dict)),
                ('state', models.CharField(choices=[('open', 'Open'), ('paused', 'Paused'), ('stopped', 'Stopped')], default='open', max_length=10)),
                ('key', models.CharField(default=crowds.models.new_key, max_length=16, unique=True)),
                ('remote_id', models.TextField(blank=True)),
                ('places', models.PositiveIntegerField(default=0)),
                ('reward', models.PositiveIntegerField(default=0)),
                ('fee', models.PositiveIntegerField(default=0)),
                ('budget', models.PositiveBigIntegerField(default=0)),
                ('synced_at', models.DateTimeField(null=True)),
                ('next_sync_at', models.DateTimeField(null=True)),
                ('problem', models.TextField(blank=True)),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='publications', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Hit',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('planned', 'Planned'), ('live', 'Live'), ('ended', 'Ended'), ('deleted', 'Deleted')], default='planned', max_length=10)),
                ('remote_id', models.TextField(blank=True)),
                ('max_assignments', models.PositiveIntegerField(default=0)),
                ('reserved', models.PositiveIntegerField(default=0)),
                ('counters', models.TextField(blank=True)),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='hits', to='annotation.page')),
                ('publication', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='hits', to='crowds.publication')),
            ],
        ),
        migrations.CreateModel(
            name='Submission',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('remote_id', models.TextField()),
                ('status', models.CharField(choices=[('working', 'Working'), ('submitted', 'Submitted'), ('approved', 'Approved'), ('rejected', 'Rejected'), ('returned', 'Returned'), ('timed out', 'Timed Out')], max_length=10)),
                ('set_aside', models.TextField(blank=True)),
                ('answer', models.TextField(blank=True)),
                ('warning', models.TextField(blank=True)),
                ('seconds', models.FloatField(null=True)),
                ('assignment', models.OneToOneField(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='submission', to='annotation.assignment')),
                ('hit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='submissions', to='crowds.hit')),
                ('publication', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='submissions', to='crowds.publication')),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='submissions', to='annotation.worker')),
            ],
        ),
        migrations.CreateModel(
            name='Entry',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('action', models.CharField(choices=[('draft', 'Draft'), ('publish', 'Publish'), ('extend', 'Extend'), ('approve', 'Approve'), ('reject', 'Reject'), ('bonus', 'Bonus'), ('block', 'Block'), ('unblock', 'Unblock'), ('pause', 'Pause'), ('resume', 'Resume'), ('stop', 'Stop'), ('delete', 'Delete')], max_length=10)),
                ('state', models.CharField(choices=[('intended', 'Intended'), ('unknown', 'Unknown'), ('done', 'Done'), ('failed', 'Failed'), ('cancelled', 'Cancelled')], default='intended', max_length=10)),
                ('amount', models.PositiveBigIntegerField(default=0)),
                ('fee', models.PositiveBigIntegerField(default=0)),
                ('places', models.PositiveIntegerField(default=0)),
                ('remote_id', models.TextField(blank=True)),
                ('reason', models.TextField(blank=True)),
                ('error', models.TextField(blank=True)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('sent_at', models.DateTimeField(null=True)),
                ('hit', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='crowds.hit')),
                ('publication', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='crowds.publication')),
                ('submission', models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='entries', to='crowds.submission')),
            ],
            options={
                'verbose_name_plural': 'entries',
            },
        ),
        migrations.AddConstraint(
            model_name='publication',
            constraint=models.UniqueConstraint(fields=('study', 'crowd'), name='published_once'),
        ),
        migrations.AddConstraint(
            model_name='hit',
            constraint=models.UniqueConstraint(fields=('publication', 'page'), name='one_hit_per_page'),
        ),
        migrations.AddConstraint(
            model_name='submission',
            constraint=models.UniqueConstraint(fields=('publication', 'remote_id'), name='submission_once'),
        ),
        migrations.AddIndex(
            model_name='entry',
            index=models.Index(fields=['publication', 'state'], name='entries_by_state'),
        ),
        migrations.AddConstraint(
            model_name='entry',
            constraint=models.UniqueConstraint(fields=('publication', 'key'), name='entry_once'),
        ),
    ]
