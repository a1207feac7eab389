"""The subcommand `serve`."""

import json
import re
import shutil
import subprocess
import sys
import time
from urllib.request import urlopen

import pytest

from dmlexplainer.builder.output.server import bind_server

from support.built_site import read_directory
from support.cli import get_cli_error, run_cli_successfully
from support.example_scenes import EXAMPLE_DIRECTORY

REBUILD_TIMEOUT_SECONDS = 90
PRINT_WINDOWS_SOCKET_OPTIONS = """
import concurrent.futures.process, http.server, socket, sys, watchfiles
sys.platform = "win32"
from dmlexplainer.builder.output.server import bind_server
server_socket = bind_server(".", 0).socket
options = socket.SO_REUSEADDR, socket.SO_REUSEPORT
print([server_socket.getsockopt(socket.SOL_SOCKET, option) for option in options])
"""


def test_busy_port_is_refused_before_the_build(tmp_path):
    with bind_server(tmp_path, 0) as server:
        message = get_cli_error("serve", "--port", server.server_port, cwd=tmp_path, in_process=True)
    assert "Choose another --port" in message
    assert read_directory(tmp_path) == {}


def test_server_does_not_share_its_port_on_windows():
    assert (
        subprocess.check_output([sys.executable, "-c", PRINT_WINDOWS_SOCKET_OPTIONS], text=True) == "[0, 0]\n"
    )


def test_custom_scene_is_served_runs_live_and_is_rebuilt_after_an_edit(site, tmp_path, open_page):
    shutil.copytree(EXAMPLE_DIRECTORY, tmp_path / "scenes")
    run_arguments = ["run", "coaching", "--scenes", EXAMPLE_DIRECTORY, "--set", "seed=5", "--json"]
    native_readouts = json.loads(run_cli_successfully(*run_arguments, in_process=True))["readouts"]
    command = [sys.executable, "-m", "dmlexplainer", "serve", "--port", "0", "--scenes", "scenes"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(match[0] for line in server.stdout if (match := re.search(r"http://127\S+", line)))
            scene = open_page(f"{url}scenes/coaching.html?seed=5&step=2").get_scene().wait_until_live()
            assert scene.readouts == pytest.approx(native_readouts, abs=1e-6)
            assert scene.readouts["naive_mean"] > 0.3 > abs(scene.readouts["adjusted_mean"])
            assert scene.find_text_defects() == []

            text_file = tmp_path / "scenes" / "coaching" / "scene.md"
            text_file.write_text(text_file.read_text().replace("Does coaching work?", "A new title"))
            deadline = time.monotonic() + REBUILD_TIMEOUT_SECONDS
            while b"A new title" not in urlopen(f"{url}teach.html").read():
                assert time.monotonic() < deadline
                time.sleep(0.3)
        finally:
            server.terminate()
