"""The real settings, in a throwaway home and cut off from the developer's environment."""

import atexit
import os
import shutil
import tempfile

for name in list(os.environ):
    if name.startswith(("WARRANT_", "_WARRANT_", "OPENAI_", "OTEL_")) or name in (
        "DATABASE_URL",
        "CELERY_BROKER_URL",
    ):
        del os.environ[name]

os.environ["WARRANT_HOME"] = tempfile.mkdtemp(prefix="warrant-test-")
atexit.register(shutil.rmtree, os.environ["WARRANT_HOME"], ignore_errors=True)
# The tests in tests/pipeline/identity turn verification on.
os.environ["WARRANT_TYPED_IDENTITY"] = "trust"
# Tests that need the encoder ask for the `encoder` fixture.
os.environ["WARRANT_ENCODER"] = "none"
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")

from console.site.settings import *  # noqa: E402, F403
from console.site.settings import DATABASES, WARRANT_HOME  # noqa: E402

# A process that a test starts must not inherit the database from which the test database is made.
if not os.environ.pop("DATABASE_URL"):
    # A file, because threads cannot share an in-memory database as they share a real one.
    DATABASES["default"]["TEST"] = {"NAME": str(WARRANT_HOME / "test.sqlite3")}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Looks each file up when asked, instead of listing them all for every test client.
WHITENOISE_AUTOREFRESH = True
