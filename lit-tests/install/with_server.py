"""Runs a command while a private sccache or distcc server listens on a loopback port.

Usage: with_server.py sccache|distcc FOLDER COMMAND...

The server keeps its files in FOLDER, and its log in FOLDER/server.log.
"""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

from toolchain import LLVM_VERSION

LOOPBACK = "127.0.0.1"
START_SECONDS = 20


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def main() -> int:
    kind, name, *command = sys.argv[1:]
    directory, port = Path(name).resolve(), free_port()
    directory.mkdir(exist_ok=True)
    settings = directory / "settings"
    if kind == "sccache":
        settings.write_text("")
        os.environ.update(
            SCCACHE_CONF=str(settings), SCCACHE_DIR=str(directory / "cache"), SCCACHE_SERVER_PORT=str(port)
        )
        start = ["env", "SCCACHE_START_SERVER=1", "SCCACHE_NO_DAEMON=1", "sccache"]
    else:
        settings.write_text(f"{shutil.which(f'clang-{LLVM_VERSION}')}\n")
        os.environ.update(DISTCC_DIR=str(directory), DISTCC_HOSTS=f"{LOOPBACK}:{port}", DISTCC_FALLBACK="0")
        start = ["env", f"DISTCC_CMDLIST={settings}", "distccd", "--daemon", "--no-detach", "--jobs=1"]
        start += [f"--listen={LOOPBACK}", f"--allow={LOOPBACK}", f"--port={port}", "--log-stderr", "--log-level=info"]

    with (directory / "server.log").open("w") as log, subprocess.Popen(start, stdout=log, stderr=log) as server:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not is_listening(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    sys.exit(f"{kind} did not start; see {log.name}")
                time.sleep(0.05)
            return subprocess.call(command)
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
