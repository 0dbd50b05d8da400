import os
import subprocess
import sys

import pytest

from tests.support.processes import TURNOUT
from turnout.cli import COMMANDS


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_explains_itself_and_takes_json(name):
    from django.core.management import load_command_class

    assert "--json" in load_command_class("turnout", name).create_parser("turnout", name).format_help()


def test_a_mistake_on_an_empty_home_is_one_sentence(tmp_path):
    env = {**os.environ, "TURNOUT_HOME": str(tmp_path / "new"), "DATABASE_URL": ""}
    done = subprocess.run([*TURNOUT, "report", "nothing", "--json"], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "no study named 'nothing'" in done.stderr


def test_the_web_process_loads_no_model_library():
    probe = "import sys, turnout.wsgi, turnout.urls; print({'torch', 'sklearn', 'pandas'} & set(sys.modules))"
    env = {**os.environ, "DJANGO_SETTINGS_MODULE": "turnout.settings"}
    assert subprocess.check_output([sys.executable, "-c", probe], env=env, text=True) == "set()\n"


def test_the_migrations_match_the_models(db):
    from django.core.management import call_command

    assert not call_command("makemigrations", "--check", "--dry-run", verbosity=0)


def test_a_terminal_without_greek_letters_still_gets_the_figures(tmp_path):
    (tmp_path / "v.csv").write_text("item,worker,label\n1,a,x\n1,b,x\n2,a,y\n2,b,y\n")
    env = {**os.environ, "TURNOUT_HOME": str(tmp_path), "DATABASE_URL": "", "PYTHONIOENCODING": "ascii"}
    printed = subprocess.check_output([*TURNOUT, "agreement", tmp_path / "v.csv"], env=env, text=True)
    assert "Fleiss' \\u03ba" in printed
