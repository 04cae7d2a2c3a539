"""Starts a sandbox server. Run as a script: `python -S launch.py CONTROL_FD`."""

import os
import sys
import types

if __name__ == "__main__":
    # The package is mounted by hand: its parent folder must stay off the path that tasks import from.
    package = types.ModuleType("snipbench")
    package.__path__ = [os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))]
    sys.modules["snipbench"] = package
    del sys.path[0]

    from snipbench.execution.worker import server

    server.launch(int(sys.argv[1]))
