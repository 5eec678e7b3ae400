import os
import signal
import socket
import subprocess
import time

import pytest


@pytest.fixture
def free_port():
    def take():
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]

    return take


@pytest.fixture
def start(tmp_path):
    """Starts a process that ends with the test, and its children too. What they print is shown if the test fails."""
    started = []

    def run(command, **options):
        started.append(subprocess.Popen(command, start_new_session=True, **{"cwd": tmp_path} | options))

    yield run
    for process in reversed(started):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGTERM)
        process.wait(60)


@pytest.fixture
def wait_until():
    def wait(condition):
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            time.sleep(0.2)
        return result

    return wait
