import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('marketplace', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='worker',
            name='may_have_been_paid',
            field=models.BooleanField(default=False),
        ),
        migrations.CreateModel(
            name='Payout',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('amount', models.BigIntegerField()),
                ('earned', models.BigIntegerField()),
                ('state', models.CharField(choices=[('listed', 'Listed'), ('paid', 'Paid'), ('undone', 'Undone')], max_length=10)),
                ('listed_at', models.DateTimeField(db_index=True, null=True)),
                ('recorded_at', models.DateTimeField(null=True)),
                ('recorded_by', models.TextField(blank=True)),
                ('worker', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='payouts', to='marketplace.worker')),
            ],
        ),
    ]
