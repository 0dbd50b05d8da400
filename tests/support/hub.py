"""Opens releases with the real `datasets`, which `./run test` installs apart, in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.conftest import missing

APART = Path(sys.prefix, "apart")
PROGRAM = """
import json, sys
import datasets

def opened(folder):
    splits = datasets.load_dataset(folder)
    assert len({str(split.features) for split in splits.values()}) == 1
    return {name: split.to_list() for name, split in splits.items()}

print(json.dumps([opened(folder) for folder in sys.argv[1:]]))
"""


def load_datasets(cache, *folders):
    """For each folder, the rows of each split."""
    if not (APART / "datasets").is_dir():
        missing("datasets")
    offline = {"HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "HF_HOME": str(cache), "USE_TORCH": "0"}
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM, *map(str, folders)],
        env=os.environ | offline | {"PYTHONPATH": str(APART)},
        capture_output=True,
        text=True,
        cwd=cache.parent,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return json.loads(done.stdout)
