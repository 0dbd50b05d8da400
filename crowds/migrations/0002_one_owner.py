from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0002_one_owner'),
        ('crowds', '0001_initial'),
    ]

    operations = [
        migrations.AlterModelOptions(
            name='publication',
            options={'permissions': [('spend', "Can spend with this install's keys for paid crowds")]},
        ),
        migrations.RemoveConstraint(
            model_name='hit',
            name='one_hit_per_page',
        ),
        migrations.AddField(
            model_name='hit',
            name='pending',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AddField(
            model_name='hit',
            name='replaced',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='hit',
            name='takes_letters',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='publication',
            name='remote_state',
            field=models.CharField(blank=True, default='', max_length=40),
        ),
        migrations.AlterField(
            model_name='entry',
            name='action',
            field=models.CharField(choices=[('draft', 'Draft'), ('publish', 'Publish'), ('extend', 'Extend'), ('approve', 'Approve'), ('reject', 'Reject'), ('bonus', 'Bonus'), ('block', 'Block'), ('unblock', 'Unblock'), ('exclude', 'Exclude'), ('include', 'Include'), ('pause', 'Pause'), ('resume', 'Resume'), ('stop', 'Stop'), ('delete', 'Delete')], max_length=10),
        ),
        migrations.AddIndex(
            model_name='hit',
            index=models.Index(fields=['publication', 'state'], name='hits_by_state'),
        ),
        migrations.AddConstraint(
            model_name='hit',
            constraint=models.UniqueConstraint(condition=models.Q(('replaced', False)), fields=('publication', 'page'), name='one_current_hit_per_page'),
        ),
    ]
