"""A server on 127.0.0.1 that behaves as the providers do, faults included."""

import hashlib
import threading
from collections import defaultdict
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

SEARCH = "/uniprotkb/search"
WEB_PAGE = b"<!DOCTYPE html>\n<html><body>Download BioGRID</body></html>\n"


class Provider(ThreadingHTTPServer):
    """Serves `files` by path, and the table at SEARCH in pages.

    Each request uses up one of `faults[path]`: None for none, a status, bytes to send instead,
    "cut" to hang up half way, or a function to call first.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.headers, self.faults, self.requests = {}, {}, defaultdict(list), []
        self.ranges, self.page_rows, self.release, self.extra_results = True, 2, "2026_04", 0
        self.lengths = True

    def serve(self, path, content):
        self.files[path] = content
        return self.url + path


@contextmanager
def running_provider():
    with Provider() as server:
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server
        finally:
            server.shutdown()
            thread.join()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        server.requests.append((self.path, self.headers))
        faults = server.faults[address.path]
        fault = faults.pop(0) if faults else None
        if callable(fault):
            fault = fault()
        if self.headers["User-Agent"].lower().startswith("python"):
            return self._send(403, b"")
        if isinstance(fault, int):
            return self._send(fault, b'{"messages": ["Sorry"]}')
        if address.path not in server.files:
            return self._send(404, WEB_PAGE)
        body = server.files[address.path]
        status, body, headers = (
            self._page(body, parse_qs(address.query))
            if address.path == SEARCH
            else self._file(body)
        )
        return self._send(
            status, fault if isinstance(fault, bytes) else body, headers, fault == "cut"
        )

    def _file(self, body):
        headers = {"ETag": f'"{hashlib.sha1(body).hexdigest()}"'}
        if not (self.server.ranges and self.headers["If-Range"] == headers["ETag"]):
            return 200, body, headers
        start = int(self.headers["Range"].removeprefix("bytes=").removesuffix("-"))
        if start >= len(body):
            return 416, b"", {"Content-Range": f"bytes */{len(body)}"}
        return 206, body[start:], {"Content-Range": f"bytes {start}-{len(body) - 1}/{len(body)}"}

    def _page(self, table, query):
        server = self.server
        heading, *rows = table.splitlines(keepends=True)
        start = int(query.get("cursor", [0])[0])
        end = start + server.page_rows
        headers = {
            "x-total-results": len(rows) + server.extra_results,
            "x-uniprot-release": server.release,
        }
        if end < len(rows):
            link = f"{server.url}{SEARCH}?fields={query['fields'][0]}&cursor={end}"
            headers["Link"] = f'<{link}>; rel="next"'
        return 200, heading + b"".join(rows[start:end]), headers

    def _send(self, status, body, headers=None, cut=False):
        self.send_response(status)
        length = {"Content-Length": len(body)} if self.server.lengths else {}
        for name, value in (length | (headers or {}) | self.server.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if cut else body)
        self.close_connection = cut or not length
