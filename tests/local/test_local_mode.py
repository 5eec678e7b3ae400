import os
import subprocess
import sys

import pytest

from b2c_miner.local import programs

USER = """
import sys, redis
from b2c_miner import local
from b2c_miner.storage.database import Database
with Database.open().transaction() as cursor:
    cursor.execute("INSERT INTO crawl.sites (key, name) VALUES (random()::text, '')"
                   " RETURNING id, current_setting('listen_addresses')")
    print(*cursor.fetchone(), redis.Redis.from_url(local.redis_url()).incr("visits"), flush=True)
sys.stdin.read()
"""


def test_processes_share_the_servers_and_the_last_stops_them_even_after_a_kill(tmp_path):
    # Private to its owner, with a space, and too long for a socket's path.
    home = tmp_path / ("my data " + "x" * 100)
    environment = os.environ | {"B2C_MINER_HOME": str(home)}

    def join():
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "-c", USER], env=environment, **pipes)

    def running():
        return [(home / pid_file).exists() for pid_file in ("postgres/data/postmaster.pid", "redis/pid")]

    with join() as killed, join() as first, join() as last:
        assert sorted(user.stdout.readline().split()[0] for user in (killed, first, last)) == ["1", "2", "3"]
        killed.kill()
        first.communicate()
        assert running() == [True, True]
        last.communicate()
    assert running() == [False, False]

    with join() as later:
        assert later.communicate()[0].split() == ["4", "4"], "data is kept, and Postgres listens on no address"


def test_a_missing_server_is_one_line_with_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(programs, "PRIVATE_FOLDERS", [tmp_path])
    with pytest.raises(programs.LocalServerError, match=r"^Redis is not installed\. Run `.* install redis.*$"):
        programs.find_redis()
    assert "redis-server" in programs.missing_packages()
