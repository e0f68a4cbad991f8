import lzma
import os
import subprocess
import sys
from pathlib import Path

import pytest

from console.site.home import DATABASE_FILE
from tests.releases.make_database import SECRET_KEY

FOLDER = Path(__file__).parent


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_what_a_release_stored_opens_verifies_and_carries_on(release, tmp_path, database_url):
    (tmp_path / DATABASE_FILE).write_bytes(lzma.decompress((FOLDER / f"{release}.sqlite3.xz").read_bytes()))
    environment = os.environ | {
        "WARRANT_HOME": str(tmp_path),
        "WARRANT_SECRET_KEY": SECRET_KEY,
        "DATABASE_URL": database_url,
        "DJANGO_SETTINGS_MODULE": "console.site.settings",
    }
    del environment["WARRANT_TYPED_IDENTITY"]  # an upgrade gets the default
    opened = subprocess.run(
        [sys.executable, "-m", "tests.releases.open_database", release],
        env=environment,
        cwd=FOLDER.parents[1],
        capture_output=True,
        text=True,
    )
    assert opened.returncode == 0, opened.stdout + opened.stderr
