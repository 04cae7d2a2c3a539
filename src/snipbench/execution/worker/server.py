"""The fork server: loads libraries once, then forks one confined child per run.

It only passes file descriptors on and never reads a job or a result, so no child can find an earlier
run's data in the memory that it inherits.
"""

from __future__ import annotations

import gc
import importlib
import json
import os
import select
import signal
import site
import socket
import sys
import traceback
from contextlib import suppress
from typing import Any, NoReturn

from snipbench.execution.worker import child, folders, kernel, namespaces, values
from snipbench.execution.worker.confinement import Confinement

MESSAGE_BYTES = 1 << 20
STOP = b"stop"


def launch(control_descriptor: int) -> NoReturn:
    """Forks the server, and stays behind to clean up however it ends."""
    control = socket.socket(fileno=control_descriptor)
    config = json.loads(control.recv(MESSAGE_BYTES))
    kernel.adopt_orphans()
    try:
        if "namespaces" not in config["disabled"]:
            namespaces.enter()
    except OSError as error:
        _send(control, {"no_namespaces": str(error.strerror)})
    else:
        if (server := os.fork()) == 0:
            _run_server(control, config)
        control.close()
        os.waitpid(server, 0)
        _kill_orphans()
    folders.empty(config["home"])
    os.rmdir(config["home"])
    os._exit(0)


def _run_server(control: socket.socket, config: dict[str, Any]) -> NoReturn:
    try:
        kernel.die_with_parent()
        kernel.adopt_orphans()
        sys.path += config["packages"]
        sys.dont_write_bytecode = True
        # Now, because the sandbox hides snipbench's own files.
        importlib.import_module(config["jobs"])
        try:
            confinement = Confinement(config["home"], config["disabled"])
        except OSError as error:
            if "namespaces" in config["disabled"]:
                raise
            _send(control, {"no_namespaces": str(error.strerror)})
            os._exit(0)
        _load(config, confinement)
        confinement.seal()
        listener = [] if confinement.listener is None else [confinement.listener]
        socket.send_fds(control, [json.dumps({"missing": confinement.missing}).encode()], listener)
        for descriptor in listener:
            os.close(descriptor)
        _serve(control, confinement)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def _load(config: dict[str, Any], confinement: Confinement) -> None:
    sys.argv[:] = ["solution.py"]
    site.setquit()
    site.sethelper()
    os.umask(0o022)
    os.environ.update(HOME=confinement.scratch, TMPDIR=confinement.scratch)
    values.compile_types(config["types"])
    confinement.open_scratch(64)
    for module in config["preload"]:
        importlib.import_module(module)
    confinement.close_scratch()
    # Children then copy fewer pages.
    gc.collect()
    gc.freeze()


def _serve(control: socket.socket, confinement: Confinement) -> None:
    # With no handler, the first process of a namespace cannot be signalled from inside it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    while True:
        message, descriptors, _, _ = socket.recv_fds(control, 4096, child.DESCRIPTORS)
        if not message:
            return
        if message != STOP:
            limits = json.loads(message)
            confinement.open_scratch(limits["scratch_mb"])
            report = _run_child(control, confinement, limits, descriptors)
            _send(control, report)
            confinement.close_scratch()


def _run_child(
    control: socket.socket, confinement: Confinement, limits: dict[str, Any], descriptors: list[int]
) -> dict[str, Any]:
    # The child closes this pipe before untrusted code runs, so that code cannot feign a fault of ours.
    faults, fault_writer = os.pipe()
    if (pid := os.fork()) == 0:
        child.run(confinement, limits, descriptors, fault_writer)
    for descriptor in (*descriptors, fault_writer):
        os.close(descriptor)
    ended = os.pidfd_open(pid)
    # Any word from the host, or its death, ends the run.
    select.select([ended, control.fileno()], [], [])
    os.kill(pid, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.kill(-1 if os.getpid() == 1 and confinement.has_namespaces else -pid, signal.SIGKILL)
    _, status, usage = os.wait4(pid, 0)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    with suppress(ChildProcessError):
        while True:
            _, _, usage = os.wait4(-1 if confinement.has_namespaces else -pid, 0)
            cpu_seconds += usage.ru_utime + usage.ru_stime
    if not confinement.has_namespaces and "seccomp" in confinement.missing:
        _kill_orphans()
    fault = os.read(faults, 2000).decode(errors="replace")
    os.close(faults)
    os.close(ended)
    return {"exit_code": os.waitstatus_to_exitcode(status), "cpu_seconds": cpu_seconds, "fault": fault}


def _kill_orphans() -> None:
    """Ends the processes that this one adopted."""
    with suppress(ChildProcessError):
        while True:
            os.waitpid(-1, os.WNOHANG)
            for name in filter(str.isdigit, os.listdir("/proc")):
                with suppress(OSError), open(f"/proc/{name}/stat", "rb") as stream:
                    if int(stream.read().rpartition(b")")[2].split()[1]) == os.getpid():
                        os.kill(int(name), signal.SIGKILL)


def _send(control: socket.socket, message: dict[str, Any]) -> None:
    control.send(json.dumps(message).encode())
