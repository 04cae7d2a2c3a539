from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from functools import cache

import pytest
from sandbox_support import MODES, UNCONFINED, Host, Mode, why_no_other_user

from snipbench.execution.sandbox import LAYERS


@cache
def _missing_layers(other_user):
    with closing(Host(Mode("probe", other_user=other_user, allow_unconfined=True))) as host:
        host.start()
        return host.protection()["missing"]


@contextmanager
def _open_host(mode):
    if mode.other_user and (reason := why_no_other_user()):
        pytest.skip(reason)
    for layer, cause in _missing_layers(mode.other_user).items():
        if layer in set(LAYERS) - set(mode.disabled):
            pytest.skip(f"this kernel gives no {layer}: {cause}")
        if layer == "subprocesses" and "seccomp" not in mode.disabled:
            pytest.skip(f"subprocesses are {cause}")
    with closing(Host(mode)) as host:
        host.start()
        yield host


@pytest.fixture(scope="session", params=MODES, ids=lambda mode: mode.name)
def host(request):
    """Shared by all tests of a mode, so each also shows that those before it did no harm."""
    with _open_host(request.param) as opened:
        yield opened


@pytest.fixture(scope="session")
def unconfined():
    """Shows that a probe works when nothing stops it."""
    with _open_host(UNCONFINED) as opened:
        yield opened


@pytest.fixture
def new_host():
    with ExitStack() as stack:
        yield lambda mode, **changes: stack.enter_context(_open_host(replace(mode, **changes)))
