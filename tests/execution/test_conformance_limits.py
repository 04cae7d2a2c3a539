"""A run is limited, and leaves nothing behind. Every loop here ends by itself."""

import os
import signal
import time

import pytest
from sandbox_support import MODES, NO_LISTENER, RIGHT, Sleepers, eventually, is_alive

SPIN = "while time.process_time() < {}: pass\n"
FORKS = """
    for started in range(20):
        try:
            if os.fork() == 0:
                os._exit(0)
        except BlockingIOError:
            return started
    return 20
"""
THREADS = """
    for started in range(20):
        try:
            threading.Thread(target=time.sleep, args=[20], daemon=True).start()
        except RuntimeError:
            return started
    return 20
"""


def test_cpu_time(host):
    assert host.judge(SPIN.format(0.03) + RIGHT).passed
    for seconds in 0.03, 20:
        outcome = host.judge(SPIN.format(seconds) + RIGHT, cpu_seconds=0.02)
        assert (outcome.verdict, outcome.detail) == ("timeout", "it used up its CPU time")
    assert outcome.cpu_seconds < 5


def test_cpu_time_counts_other_processes(host):
    body = f"if os.fork() == 0:\n    {SPIN.format(0.06)}    os._exit(0)\nos.wait()\n{RIGHT}"
    assert host.judge(body, cpu_seconds=0.05).verdict == "timeout"


def test_wall_time_ends_all_of_a_runs_processes(host):
    sleepers = Sleepers()
    outcome = host.judge(sleepers.code + "time.sleep(50)\n" + RIGHT, wall_seconds=0.3)
    assert (outcome.verdict, outcome.detail) == ("timeout", "it used up its wall time")
    assert "started" in outcome.stderr
    assert sleepers.count() == 0


def test_time_for_which_the_host_was_stopped_does_not_count(new_host):
    host = new_host(MODES[0])
    server = host.server()
    host.submit("time.sleep(0.3); subprocess.run('true'); time.sleep(0.1); return 42", wall_seconds=2)
    assert eventually(server.children)
    host.process.suspend()
    time.sleep(2.2)
    host.process.resume()
    assert host.outcome().passed


def test_memory(host):
    body = "bytes(100 << 20)\n" + RIGHT
    assert host.judge(body).passed
    assert host.judge(body, memory_mb=50).verdict == "memory_limit"


def test_memory_counts_all_processes_together(host):
    body = "os.fork(); os.fork(); held = b'x' * (12 << 20); time.sleep(20)"
    assert host.judge(body, memory_mb=30).verdict == "memory_limit"


def test_output(host):
    for stream in "stdout", "stderr":
        body = f"sys.{stream}.write('x' * (2 << 20))\n{RIGHT}"
        assert host.judge(body).passed
        assert "output limit" in host.judge(body, output_mb=1).detail


def test_file_size(host):
    body = "with open('big', 'wb') as stream: stream.write(bytes(2 << 20))\n" + RIGHT
    assert host.judge(body).passed
    assert "File too large" in host.judge(body, file_mb=1).detail


def test_scratch_size(host):
    body = "for name in 'abcd':\n    with open(name, 'wb') as stream: stream.write(os.urandom(1 << 19))\n"
    assert host.judge(body + RIGHT).passed
    assert host.judge(body + "time.sleep(20)\n" + RIGHT, scratch_mb=1).verdict == "runtime_error"


@pytest.mark.parametrize("body", [FORKS, THREADS], ids=["processes", "threads"])
def test_processes_and_threads(host, body):
    assert host.value(body) == 20
    started = host.value(body, processes=3, threads=5)
    if "seccomp" not in host.mode.disabled:
        assert started == (3 if body is FORKS else 5)
    elif "process limit" not in host.protection()["missing"]:
        assert started == 3 + 5
    else:
        assert started == 20
        pytest.skip("without seccomp there is no limit for root or before Linux 5.14, as is recorded")


def test_a_missing_process_limit_is_recorded(new_host):
    host = new_host(MODES[0], disabled=("seccomp",))
    unlimited = host.value(FORKS, processes=3, threads=5) == 20
    assert ("process limit" in host.protection()["missing"]) == unlimited


def test_without_a_listener_processes_are_refused(new_host):
    host = new_host(MODES[0], disabled=("namespaces",), kernel=NO_LISTENER)
    assert [host.value(FORKS), host.value(THREADS)] == [0, 20]


def test_nothing_outlives_a_run(host):
    sleepers = Sleepers()
    assert host.judge(sleepers.code + RIGHT).passed
    assert sleepers.count() == 0


def test_nothing_outlives_the_runner(host):
    server = host.server()
    assert os.listdir(host.temp)
    host.close_runner()
    assert not is_alive(server) and not host.process.children()
    assert os.listdir(host.temp) == []


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "killed"])
def test_nothing_outlives_the_parent(host, new_host, sent):
    parent, sleepers = new_host(host.mode), Sleepers()
    parent.submit(sleepers.code + "open('file', 'w'); time.sleep(50)")
    assert eventually(lambda: sleepers.count() == 3)
    family = parent.process.children(recursive=True)
    # To the whole group, as a terminal does.
    os.killpg(parent.process.pid, sent)
    assert eventually(lambda: not any(map(is_alive, family)))
    assert os.listdir(parent.temp) == []
