"""Writes this release's database beside the earlier ones: `python -m tests.releases.make_database`.

Run it once for a release that stores anything new. A released file is never made again.
"""

import lzma
import os
import tempfile
from importlib.metadata import version
from pathlib import Path

from django.core.management import call_command

from bench.scratch_site import scratch_site

SECRET_KEY = "a key that only the released databases of these tests were ever stored under"

if __name__ == "__main__":
    os.environ["WARRANT_SECRET_KEY"] = SECRET_KEY
    with scratch_site(), tempfile.TemporaryDirectory() as folder:
        from tests.releases.contents import fill

        fill()
        call_command("backup", copy := Path(folder, "copy"))
        with Path(__file__).with_name(f"{version('warrant-console')}.sqlite3.xz").open("xb") as kept:
            kept.write(lzma.compress(copy.read_bytes()))
