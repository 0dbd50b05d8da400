from celery import shared_task

from jobs import running


@shared_task(name="jobs.run")
def run_job(job_id: int) -> None:
    running.run(job_id)
