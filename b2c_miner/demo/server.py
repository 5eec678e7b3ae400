"""Serves the demo sites, each on a loopback port of its own."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, date, datetime
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import Thread
from typing import Any

from b2c_miner.demo.catalogue import profiles
from b2c_miner.demo.site import DemoSite, DemoWeb

HOST = "127.0.0.1"
SHUTDOWN_POLL_SECONDS = 0.03


@contextmanager
def serve(
    keys: Iterable[str] | None = None, *, today: date | None = None, stable_ports: bool = False
) -> Iterator[DemoWeb]:
    """Serves the named sites, or all that need no browser.

    A loopback site is known by its port, so `stable_ports` lets a later run meet the same sites.
    """
    if keys is None:
        keys = [key for key, profile in profiles().items() if not profile.scripted]
    web = DemoWeb(today or datetime.now(UTC).date())
    with ExitStack() as stack:
        for key in keys:
            profile = profiles()[key]
            server = stack.enter_context(_bind(profile.port if stable_ports else 0))
            server.site = web.sites[key] = DemoSite(profile, f"http://{HOST}:{server.server_address[1]}", web)
            Thread(target=server.serve_forever, args=[SHUTDOWN_POLL_SECONDS], daemon=True).start()
            stack.callback(server.shutdown)
        yield web


class _Server(ThreadingTCPServer):
    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128
    site: DemoSite

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # A crawler may hang up whenever it likes.
            super().handle_error(request, client_address)


def _bind(port: int) -> _Server:
    with suppress(OSError):  # Taken, so any free port will have to do.
        return _Server((HOST, port), _Handler)
    return _Server((HOST, 0), _Handler)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        body, content_type, status = self.server.site.get(self.path)
        etag = f'"{sha256(body).hexdigest()[:16]}"'
        if status == HTTPStatus.OK and self.headers["If-None-Match"] == etag:
            status, body = HTTPStatus.NOT_MODIFIED, b""
        self.server.site.requests.append((self.path, int(status)))
        self.send_response(status)
        self.send_header("ETag", etag)
        if body:
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: Any) -> None:
        """Requests are kept in `DemoSite.requests`, and stay off the terminal."""
