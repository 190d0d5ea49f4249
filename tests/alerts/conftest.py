"""The channels that alerts are delivered to."""

import pytest
from partners import Endpoint, GitHub, mail_server

from recon.alerts import github_channel


@pytest.fixture(autouse=True)
def no_pause_between_writes(monkeypatch):
    monkeypatch.setattr(github_channel, "_WRITE_GAP", 0)


@pytest.fixture
def inbox():
    with mail_server() as server:
        yield server


@pytest.fixture
def hook():
    with Endpoint() as server:
        yield server


@pytest.fixture
def stopped_hook():
    with Endpoint() as server:
        pass
    return server


@pytest.fixture
def github():
    with GitHub() as server:
        yield server
