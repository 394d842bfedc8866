"""`launch.py FOLDER PYTHON SCRIPT` has the launcher in FOLDER run a script, and waits for it."""

import json
import os
import signal
import socket
import sys

if __name__ == "__main__":
    _, folder, *command = sys.argv
    if command[0] != sys.executable:  # The Python of a conda environment has other libraries.
        os.execvp(command[0], command)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    request = {"script": command[1], "folder": os.getcwd(), "environment": dict(os.environ)}  # noqa: PTH109
    os.chdir(folder)  # A socket's path may have only 108 bytes.
    with socket.socket(socket.AF_UNIX) as launcher:
        launcher.connect("socket")
        launcher.sendall(json.dumps(request).encode() + b"\n")
        sys.exit(launcher.recv(4) != b"done")
