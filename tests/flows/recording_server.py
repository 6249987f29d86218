"""A server on 127.0.0.1 that stands in for a proxy or a site. It forwards nothing."""

import os
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CONTENT = b"hello world\n"


class _Handler(BaseHTTPRequestHandler):
    def parse_request(self):
        self.server.requests.append(self.raw_requestline.decode(errors="replace").strip())
        return super().parse_request()

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(CONTENT)

    def log_message(self, *_):
        pass


@contextmanager
def recording_server():
    """Yields a server with a `url`, and the first line of each of its `requests`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def with_proxies(env=os.environ, **variables):
    """The environment with these proxy settings in place of the developer's own."""
    return {name: env[name] for name in env if not name.lower().endswith("_proxy")} | variables
