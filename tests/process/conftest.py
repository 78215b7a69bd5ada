import os
import subprocess
import sys

import pytest


@pytest.fixture
def firefight(tmp_path):
    """Run the command in an empty folder, with none of this machine's settings."""

    def run(*args, stdin=b"", program=(sys.executable, "-m", "bot"), **settings):
        inherited = {
            k: v for k, v in os.environ.items() if not k.startswith(("DISCORD", "FIREFIGHT"))
        }
        done = subprocess.run(
            [*program, *args],
            input=stdin,
            capture_output=True,
            cwd=tmp_path,
            env=inherited | {"PYTHONIOENCODING": "utf-8"} | settings,
            timeout=120,
            check=False,
        )
        return done.returncode, done.stdout.decode(), done.stderr.decode()

    return run
