import annotation.models.study
import annotation.models.work
import django.db.models.deletion
import jobs.acting
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name='Dataset',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(max_length=80, unique=True)),
                ('kind', models.CharField(choices=[('texts', 'Texts'), ('pairs', 'Pairs')], max_length=10)),
                ('truth_name', models.CharField(blank=True, max_length=80)),
                ('files', models.JSONField(default=list)),
                ('settings', models.JSONField(default=dict)),
                ('funnel', models.JSONField(default=list)),
                ('notes', models.JSONField(default=list)),
                ('tables', models.JSONField(default=list)),
                ('item_count', models.PositiveIntegerField(default=0)),
                ('fingerprint', models.CharField(blank=True, editable=False, max_length=64)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('storing_at', models.DateTimeField(editable=False, null=True)),
                ('owner', models.ForeignKey(default=jobs.acting.acting_user_id, null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='datasets', to=settings.AUTH_USER_MODEL)),
            ],
        ),
        migrations.CreateModel(
            name='Item',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('thread', models.TextField(blank=True)),
                ('context', models.JSONField(default=list)),
                ('text', models.TextField(blank=True)),
                ('options', models.JSONField(default=list)),
                ('truth', models.TextField(blank=True)),
                ('explanation', models.TextField(blank=True, db_default='', default='')),
                ('split', models.CharField(blank=True, max_length=20)),
                ('gap_seconds', models.FloatField(help_text='Time between the two questions of a pair', null=True)),
                ('dataset', models.ForeignKey(db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, related_name='items', to='annotation.dataset')),
            ],
        ),
        migrations.CreateModel(
            name='Question',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('thread', models.TextField()),
                ('text', models.TextField()),
                ('answered', models.BooleanField()),
                ('asked_at', models.FloatField(help_text='Seconds since 1970', null=True)),
                ('facts', models.JSONField(default=dict)),
                ('dataset', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='questions', to='annotation.dataset')),
            ],
        ),
        migrations.CreateModel(
            name='Study',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('name', models.SlugField(max_length=80, unique=True)),
                ('state', models.CharField(choices=[('draft', 'Draft'), ('open', 'Open'), ('paused', 'Paused'), ('closed', 'Closed'), ('archived', 'Archived')], default='open', max_length=10)),
                ('link', models.CharField(default=annotation.models.study.new_link, max_length=32, unique=True)),
                ('revision', models.PositiveIntegerField(default=0)),
                ('created_at', models.DateTimeField(auto_now_add=True)),
                ('kind', models.CharField(max_length=10)),
                ('title', models.CharField(max_length=128)),
                ('description', models.TextField(blank=True)),
                ('instructions', models.TextField(blank=True, help_text='Markdown')),
                ('question', models.TextField(help_text='Asked under each item')),
                ('labels', models.JSONField()),
                ('discard_label', models.TextField(blank=True)),
                ('mask_handles', models.BooleanField(default=True)),
                ('votes_per_item', models.PositiveSmallIntegerField()),
                ('stop_early', models.BooleanField(default=False)),
                ('method', models.CharField(default='majority', max_length=20)),
                ('items_per_page', models.PositiveSmallIntegerField()),
                ('lease_seconds', models.PositiveIntegerField(help_text='How long a worker may hold a page')),
                ('drawing', models.JSONField(default=dict)),
                ('seed', models.BigIntegerField(default=0)),
                ('item_count', models.PositiveIntegerField(default=0)),
                ('page_count', models.PositiveIntegerField(default=0)),
                ('consent', models.TextField(blank=True, help_text='Markdown. If there is any, workers must agree to it')),
                ('quiz_pass', models.PositiveSmallIntegerField(default=80, help_text='Percent')),
                ('check_page_count', models.PositiveIntegerField(default=0)),
                ('check_every', models.PositiveSmallIntegerField(default=5, help_text='One page in so many is a check')),
                ('max_pages', models.PositiveIntegerField(blank=True, help_text='For each worker', null=True)),
                ('public_link', models.BooleanField(default=True)),
                ('id_parameter', models.CharField(blank=True, help_text="In which a panel passes a person's id", max_length=50)),
                ('completion_url', models.TextField(blank=True, help_text="Where a panel's workers go at the end")),
                ('seconds_per_item', models.PositiveIntegerField(default=15, help_text='An estimate, for working out pay')),
                ('reward', models.PositiveIntegerField(default=0, help_text='For one page, in cents or pence')),
                ('currency', models.CharField(default='USD', max_length=3)),
                ('country', models.CharField(blank=True, help_text='Where paid workers must live', max_length=2)),
                ('min_approval', models.PositiveSmallIntegerField(default=0, help_text='Percent, for paid workers')),
                ('dataset', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='studies', to='annotation.dataset')),
            ],
            options={
                'verbose_name_plural': 'studies',
            },
        ),
        migrations.CreateModel(
            name='Ruling',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.TextField()),
                ('by', models.TextField()),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='rulings', to='annotation.item')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='rulings', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Page',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('purpose', models.CharField(choices=[('work', 'Work'), ('check', 'Check'), ('practice', 'Practice'), ('quiz', 'Quiz')], db_default='work', default='work', max_length=10)),
                ('item_ids', models.JSONField()),
                ('ticket', models.PositiveBigIntegerField()),
                ('free_seats', models.PositiveIntegerField()),
                ('withheld_seats', models.PositiveSmallIntegerField(db_default=0, default=0)),
                ('settled', models.BooleanField(db_default=False, default=False)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='pages', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Member',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('role', models.PositiveSmallIntegerField(choices=[(1, 'Viewer'), (2, 'Collaborator'), (3, 'Owner')])),
                ('user', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='memberships', to=settings.AUTH_USER_MODEL)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='members', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Event',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('about', models.TextField()),
                ('by', models.TextField()),
                ('what', models.TextField()),
                ('at', models.DateTimeField(auto_now_add=True)),
                ('study', models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='events', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Assignment',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('state', models.CharField(choices=[('leased', 'Leased'), ('submitted', 'Submitted'), ('expired', 'Expired'), ('skipped', 'Skipped')], max_length=10)),
                ('seated', models.BooleanField()),
                ('shown', models.JSONField()),
                ('leased_at', models.DateTimeField()),
                ('expires_at', models.DateTimeField()),
                ('submitted_at', models.DateTimeField(null=True)),
                ('withdrawn', models.CharField(blank=True, db_default='', default='', max_length=10)),
                ('page', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.page')),
                ('study', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Thread',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('key', models.TextField()),
                ('title', models.TextField()),
                ('intro', models.TextField(blank=True)),
                ('started_at', models.FloatField(help_text='Seconds since 1970', null=True)),
                ('dataset', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='threads', to='annotation.dataset')),
            ],
        ),
        migrations.CreateModel(
            name='Worker',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('crowd', models.CharField(max_length=20)),
                ('outside_id', models.TextField()),
                ('pseudonym', models.TextField()),
                ('simulated', models.BooleanField(default=False)),
                ('arrived_at', models.DateTimeField(auto_now_add=True)),
                ('cursor', models.PositiveBigIntegerField(default=0)),
                ('pages_done', models.PositiveIntegerField(default=0)),
                ('stage', models.CharField(choices=[('consent', 'Consent'), ('instructions', 'Instructions'), ('practice', 'Practice'), ('quiz', 'Quiz'), ('work', 'Work'), ('failed quiz', 'Failed Quiz')], default='work', max_length=12)),
                ('consented_at', models.DateTimeField(null=True)),
                ('quiz_failures', models.PositiveSmallIntegerField(default=0)),
                ('page_limit', models.PositiveIntegerField(null=True)),
                ('exit_url', models.TextField(blank=True)),
                ('exit_code', models.TextField(blank=True)),
                ('finished', models.BooleanField(default=False)),
                ('link_version', models.PositiveIntegerField(default=annotation.models.work.new_link_version)),
                ('device', models.CharField(blank=True, max_length=16)),
                ('blocked', models.BooleanField(default=False)),
                ('excluded', models.BooleanField(default=False)),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='workers', to='annotation.study')),
            ],
        ),
        migrations.CreateModel(
            name='Vote',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('label', models.TextField()),
                ('shown', models.CharField(blank=True, max_length=10)),
                ('seconds', models.FloatField(help_text='The time on the page, shared among its items', null=True)),
                ('status', models.CharField(choices=[('counted', 'Counted'), ('late', 'Late'), ('expert', 'Expert'), ('rejected', 'Rejected'), ('returned', 'Returned'), ('excluded', 'Excluded'), ('check', 'Check'), ('practice', 'Practice'), ('quiz', 'Quiz')], max_length=10)),
                ('sampled', models.BooleanField(null=True)),
                ('assignment', models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name='votes', to='annotation.assignment')),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name='votes', to='annotation.item')),
                ('study', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='votes', to='annotation.study')),
                ('worker', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='votes', to='annotation.worker')),
            ],
        ),
        migrations.CreateModel(
            name='Remark',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('flag', models.CharField(blank=True, choices=[('broken', 'Broken'), ('upsetting', 'Upsetting')], max_length=10)),
                ('text', models.TextField(blank=True)),
                ('item', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='remarks', to='annotation.item')),
                ('worker', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='remarks', to='annotation.worker')),
            ],
        ),
        migrations.AddField(
            model_name='assignment',
            name='worker',
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='assignments', to='annotation.worker'),
        ),
        migrations.AddConstraint(
            model_name='item',
            constraint=models.UniqueConstraint(fields=('dataset', 'key'), name='item_once'),
        ),
        migrations.AddConstraint(
            model_name='question',
            constraint=models.UniqueConstraint(fields=('dataset', 'key'), name='question_once'),
        ),
        migrations.AddConstraint(
            model_name='ruling',
            constraint=models.UniqueConstraint(fields=('study', 'item'), name='one_ruling_per_item'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('free_seats__gt', 0)), fields=['study', 'ticket'], name='open_pages'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('free_seats', 0), ('settled', False), ('withheld_seats__gt', 0)), fields=['study'], name='pages_to_judge'),
        ),
        migrations.AddIndex(
            model_name='page',
            index=models.Index(condition=models.Q(('purpose__in', ['check', 'practice', 'quiz'])), fields=['study', 'purpose'], name='checks'),
        ),
        migrations.AddConstraint(
            model_name='page',
            constraint=models.UniqueConstraint(fields=('study', 'ticket'), name='ticket_once'),
        ),
        migrations.AddConstraint(
            model_name='member',
            constraint=models.UniqueConstraint(fields=('study', 'user'), name='member_once'),
        ),
        migrations.AddConstraint(
            model_name='thread',
            constraint=models.UniqueConstraint(fields=('dataset', 'key'), name='thread_once'),
        ),
        migrations.AddConstraint(
            model_name='worker',
            constraint=models.UniqueConstraint(fields=('study', 'crowd', 'outside_id'), name='worker_once'),
        ),
        migrations.AddIndex(
            model_name='vote',
            index=models.Index(fields=['study', 'id'], name='votes_in_order'),
        ),
        migrations.AddConstraint(
            model_name='vote',
            constraint=models.UniqueConstraint(fields=('worker', 'item'), name='one_vote_per_item'),
        ),
        migrations.AddConstraint(
            model_name='remark',
            constraint=models.UniqueConstraint(fields=('worker', 'item'), name='one_remark_per_item'),
        ),
        migrations.AddIndex(
            model_name='assignment',
            index=models.Index(condition=models.Q(('state', 'leased')), fields=['study', 'expires_at'], name='leases'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(fields=('worker', 'page'), name='page_once_per_worker'),
        ),
        migrations.AddConstraint(
            model_name='assignment',
            constraint=models.UniqueConstraint(condition=models.Q(('state', 'leased')), fields=('worker',), name='one_lease_at_a_time'),
        ),
    ]
