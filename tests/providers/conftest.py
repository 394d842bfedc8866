import pytest
from providers.loopback import running_provider

from nonet.io.ledger import Ledger
from nonet.providers.cache import Cache
from nonet.providers.client import Client
from nonet.providers.sources import obtain


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with running_provider() as server:
        yield server


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture
def client():
    return Client(attempts=3, connections=3, first_wait=0)


@pytest.fixture
def ledger():
    return Ledger("test")


@pytest.fixture
def fetch(tmp_path, cache, client):
    """Obtain a source for a study, and return the study's copy."""

    def fetch(source, url, *, study="one", organism="Homo_sapiens", refresh=None):
        copy = tmp_path / study / source
        settings = {"organism": organism, "refresh": refresh, "cache": cache, "client": client}
        obtain(source, url, copy, copy.with_suffix(".json"), **settings)
        return copy

    return fetch


@pytest.fixture
def saved(tmp_path):
    def saved(content, name="file"):
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return saved
