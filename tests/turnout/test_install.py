"""Turnout installed as users install it, and run away from the checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest

from tests.conftest import ROOT
from tests.support.processes import serving

pytestmark = pytest.mark.install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_the_demo(tmp_path, source):
    if not (ROOT / ".git").exists() or not shutil.which("git"):
        pytest.skip("this is not a git checkout")
    if source == "wheel":
        subprocess.run(
            [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
        )
        [target] = tmp_path.glob("*.whl")
    else:
        target = f"git+{ROOT.as_uri()}"
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    # It borrows our libraries, which saves a download, but not the .pth file that leads to the checkout.
    [packages] = venv.glob("lib/*/site-packages")
    Path(packages, "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    pip = [venv / "bin/python", "-m", "pip", "install", "--quiet", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--ignore-installed", target], cwd=tmp_path, check=True)

    env = {**os.environ, "TURNOUT_HOME": str(tmp_path / "home"), "DATABASE_URL": "", "REDIS_URL": ""}
    with (
        serving(command=[venv / "bin/turnout", "demo"], cwd=tmp_path, env=env) as demo,
        httpx.Client(base_url=demo["url"], follow_redirects=True, trust_env=False) as client,
    ):
        assert [client.post(link).text.count('id="task"') for link in demo["links"].values()] == [1] * 4
        assert client.get("/static/turnout/task.css").status_code == 200
