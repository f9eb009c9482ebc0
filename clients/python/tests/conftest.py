import os
import re
import subprocess
import uuid
from pathlib import Path

import pytest
from proxy import Proxy

from somni import Somni

PROJECT = Path(__file__).parents[1]

# No tracing, no proxy, and none of the developer's own Somni.
for name in list(os.environ):
    if re.match(r"(SOMNI|LANGSMITH|LANGCHAIN)_|\w+_PROXY$", name, re.IGNORECASE):
        del os.environ[name]
os.environ.update(LANGSMITH_TRACING="false", SOMNI_API_KEY=uuid.uuid4().hex, PYTHONPATH=str(PROJECT / "src"))


@pytest.fixture(scope="session", autouse=True)
def url(tmp_path_factory):
    """The real server, as `npm run build` left it. Clients find it through the environment."""
    command = ["node", PROJECT.parents[1] / "dist/bin/somni.js", "serve", "--port", "0"]
    command += ["--data", tmp_path_factory.mktemp("somni")]
    with subprocess.Popen(
        command, env={**os.environ, "SOMNI_EMBEDDER": "none"}, stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())
            assert address, "The server did not start. Run `npm run build` first."
            os.environ["SOMNI_URL"] = address[0]
            yield address[0]
        finally:
            server.terminate()


@pytest.fixture
def space():
    return f"space-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def somni(space):
    # A busy machine must not look like a slow Somni.
    with Somni(space=space, timeout=30) as client:
        yield client


@pytest.fixture
def stored(somni):
    """A session's events as the server holds them, once all is sent."""

    def read(session, user=None):
        assert somni.flush(30)
        found = somni.get_session(session, user=user)
        assert found["conflicts"] == []
        return found["events"]

    return read


@pytest.fixture
def proxy(url):
    with Proxy(url) as running:
        yield running
