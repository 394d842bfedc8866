"""Start jobs as forks of one process that has their libraries loaded.

Importing pandas, numba, scikit-learn and torch takes longer than most jobs of a small study. Each
job is still a process of its own, so it reruns, fails and frees its memory on its own.
"""

import atexit
import gc
import json
import os
import re
import runpy
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from select import select
from socketserver import ForkingMixIn, StreamRequestHandler, UnixStreamServer
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from threadpoolctl import threadpool_limits

# Once a job has imported such a module, later jobs find it loaded. Of torch only the package
# itself is safe: a module that it loads on demand may start CUDA, which does not survive a fork.
_SHARED = re.compile(
    r"(matplotlib|networkx|numba|numpy|pandas|pyarrow|scipy|sklearn|snakemake)\b|torch$"
)


def start_launcher() -> str:
    """Return the words to put before a job's command. The launcher ends with this process."""
    if sys.platform != "linux":  # Elsewhere system libraries do not survive a fork.
        return ""
    launcher = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Thread pools do not survive a fork either, so none may start on import.
        env=os.environ | {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")},
        text=True,
    )
    atexit.register(launcher.communicate)
    assert launcher.stdout
    folder = launcher.stdout.readline().removesuffix("\n")
    client = Path(__file__).with_name("launch.py")
    return shlex.join([sys.executable, "-IS", str(client), folder]) if folder else ""


class _Job(StreamRequestHandler):
    def handle(self) -> None:
        imported = Path("imported").absolute()
        request = json.loads(self.rfile.readline())
        Thread(target=self._end_with_client, daemon=True).start()
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
        os.chdir(request["folder"])
        os.environ.clear()
        os.environ.update(request["environment"])
        _use_threads(int(os.environ["OMP_NUM_THREADS"]))
        before = set(sys.modules)
        try:
            runpy.run_path(request["script"], run_name="__main__")
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return
        with suppress(OSError), imported.open("a") as names:
            print(
                *(n for n in list(sys.modules) if n not in before and _SHARED.match(n)), file=names
            )
        sys.stdout.flush()
        self.wfile.write(b"done")

    def _end_with_client(self) -> None:
        """Snakemake stops a job by stopping the client."""
        self.request.recv(1)
        os._exit(1)


def _use_threads(threads: int) -> None:
    """Libraries that are loaded already no longer look at the environment."""
    if threads > 1:
        threadpool_limits(threads)
        if torch := sys.modules.get("torch"):
            torch.set_num_threads(threads)


class _Launcher(ForkingMixIn, UnixStreamServer):
    max_children = request_queue_size = socket.SOMAXCONN

    def process_request(self, *arguments: Any) -> None:
        for name in Path("imported").read_text().split():
            if name not in sys.modules:
                with suppress(ImportError):  # Some entries of `sys.modules` are no files.
                    import_module(name)
        gc.freeze()  # Or each job's first collection would copy all these pages.
        super().process_request(*arguments)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Only this user can enter the folder, and so reach the socket.
    with TemporaryDirectory(prefix="nonet-") as folder:
        os.chdir(folder)
        Path("imported").touch()
        with _Launcher("socket", _Job) as launcher:
            print(folder, flush=True)
            while sys.stdin not in select([launcher, sys.stdin], [], [])[0]:
                launcher.handle_request()
                launcher.service_actions()


if __name__ == "__main__":
    _serve()
