"""The `turnout` command."""

import io
import os
import sys

from turnout.home import home_folder

COMMANDS = {
    "demo": "Load four studies with simulated votes, and serve them",
    "serve": "Start the web server and the Celery workers",
    "import_reddit": "Build answered/unanswered question pairs from Reddit AMA files",
    "import_tweets": "Build question tweets, each with its prior tweet",
    "import_items": "Read items from a table",
    "import_outputs": "Make blind, balanced items from a table of systems' outputs",
    "import_votes": "Read votes that were collected elsewhere into a study",
    "import_predictions": "Read a model's labels, to set them against a study's votes",
    "remove": "List a study's uploads of votes and its models' runs, or remove one",
    "create_study": "Put a dataset to a crowd, open at once by link",
    "next_round": "Close a study's round, and open another",
    "rounds": "List a study's rounds; pool, grow or undo them, or edit the instructions",
    "study_file": "Write a study's design as a file, from which it can be made again",
    "words": "Print the words of the worker's pages, to translate in a study file",
    "match": "Match a dataset's known labels to a question's options",
    "share": "Give a researcher a role in a study",
    "publish": "Publish a study to a paid crowd, after showing its cost",
    "sync": "Fetch a paid crowd's work, and send what is decided",
    "review": "List a study's workers, and approve, reject, pay, block or exclude",
    "invite": "Make or revoke personal links to a study",
    "erase": "Erase a worker's data at their request",
    "stop": "Take a study off a paid crowd",
    "ledger": "List a study's payments",
    "train": "Train a model on a dataset",
    "predict": "Apply a trained model to a file",
    "apply": "Apply a trained model to another dataset's study",
    "rate": "Have a language model label a study's items",
    "tables": "Train all of a paper's models, and write its tables",
    "report": "Agreement among workers, and between people and models",
    "agreement": "Agreement and labels from any file of votes; stores nothing",
    "rank": "Rank systems by a study's votes, or by any file of votes",
    "export": "Write a study's votes or labels to a file",
    "release": "Write a study as a dataset to publish, with its splits and its card",
    "create_token": "Make a token for the JSON API",
    "create_key": "Make a key for the marketplace's MTurk API",
    "revoke_key": "Stop a marketplace key from working",
    "invite_worker": "Make a personal link to the marketplace for each worker",
    "payouts": "List what the marketplace's workers are owed",
    "mturk_run": "Run a boto3 script against the marketplace in place of MTurk",
    "doctor": "Check the stored votes, payments and jobs, and the set-up",
    "backup": "Copy everything into one archive, even while workers vote",
    "restore": "Bring a backup into an empty install",
    "worker": "Run one Celery worker, for a machine that serves no pages",
}


def overview() -> str:
    rows = "\n".join(f"  {name:<19} {purpose}" for name, purpose in COMMANDS.items())
    return (
        f"usage: turnout COMMAND [options]\n\n{rows}\n\n"
        "`turnout COMMAND --help` explains one. Django's own commands work too, such as createsuperuser."
    )


def main() -> None:
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"], ["help"]):
        print(overview())
        return
    if arguments == ["--version"]:
        from importlib.metadata import version

        print(version("turnout"))
        return
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or an ASCII locale, has no κ.
        sys.stdout.reconfigure(errors="backslashreplace")
    # What Turnout writes holds workers' data and keys.
    os.umask(0o077)
    os.environ["DJANGO_SETTINGS_MODULE"] = "turnout.settings"
    if arguments[0] in ("serve", "demo", "worker"):
        os.environ.setdefault("TURNOUT_LOG_LEVEL", "INFO")
    try:
        home_folder()
    except OSError as error:
        sys.exit(f"Cannot use {error.filename} as TURNOUT_HOME: {error.strerror}.")
    from django.core.management import execute_from_command_line

    execute_from_command_line(["turnout", *arguments])
