"""Stands before the real server, and makes trouble when told to."""

import contextlib
import json
import threading
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx

forwarder = httpx.Client(timeout=60, trust_env=False)


class Proxy(ThreadingHTTPServer):
    """A fault is "hang", "trickle", "lose" (the answer, after the server acted), or (status, headers, body)."""

    def __init__(self, target):
        super().__init__(("127.0.0.1", 0), Handler)
        self.target = target
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.next_faults = deque()
        self.fault = None
        self.fault_on = b""
        self.paths = []
        self.bodies = []
        self.ended = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.ended.set()
        self.shutdown()
        self.server_close()


def problem(status, code, **headers):
    return (
        status,
        {name.replace("_", "-"): value for name, value in headers.items()},
        json.dumps({"code": code, "detail": code}).encode(),
    )


class Handler(BaseHTTPRequestHandler):
    def answer(self):
        proxy = self.server
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        proxy.paths.append(self.path)
        proxy.bodies.append(body)
        fault = proxy.next_faults.popleft() if proxy.next_faults else proxy.fault if proxy.fault_on in body else None
        with contextlib.suppress(ConnectionError):
            if fault == "hang":
                proxy.ended.wait()
            elif fault == "trickle":
                self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
                while not proxy.ended.wait(0.01):
                    self.wfile.write(b" ")
            elif isinstance(fault, tuple):
                self.reply(*fault)
            else:
                headers = {name: value for name, value in self.headers.items() if name.lower() != "host"}
                response = forwarder.request(self.command, proxy.target + self.path, headers=headers, content=body)
                if fault != "lose":
                    self.reply(response.status_code, {}, response.content)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def reply(self, status, headers, body):
        self.send_response(status)
        for name, value in {**headers, "content-length": len(body)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
