"""The other systems, on loopback: a receiver that keeps its own booking log, a mail server and GitHub's API."""

import json
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from aiosmtpd.controller import Controller
from harness import ago
from servers import free_port


@dataclass
class Call:
    method: str
    path: str
    headers: dict
    body: str


class Endpoint:
    """`answer` gives a status, a body and headers; or None, to drop the connection."""

    def __init__(self):
        self.calls, self.port = [], 0
        self.after = lambda call: None  # once the call has taken effect, before it is answered

    def answer(self, call):
        return 200, "", {}

    def __enter__(self):
        endpoint = self

        class Handler(BaseHTTPRequestHandler):
            def serve(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                endpoint.calls.append(call := Call(self.command, self.path, self.headers, body))
                answer = endpoint.answer(call)
                endpoint.after(call)
                if answer:
                    status, text, headers = answer
                    with suppress(ConnectionError):
                        self.send_response_only(status)
                        for name, value in (headers | {"Content-Length": len(text.encode())}).items():
                            self.send_header(name, value)
                        self.end_headers()
                        self.wfile.write(text.encode())

            do_GET = do_POST = do_PUT = do_PATCH = serve

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Handler)
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class Receiver(Endpoint):
    def __init__(self, job):
        super().__init__()
        self.job, self.bookings = job, []
        self.locks_duplicates, self.reply = True, (201, "", {})
        job.booked()

    def book(self, key, log=True):
        self.bookings.append(key)
        if log:
            self.job.append("booked.csv", f"{key},{ago()},1")

    def answer(self, call):
        key = call.headers["Idempotency-Key"]
        if key and not (self.locks_duplicates and key in self.bookings) and (self.reply or [200])[0] < 300:
            self.book(key)
        return self.reply

    @property
    def keys(self):
        return [call.headers["Idempotency-Key"] for call in self.calls]


class GitHub(Endpoint):
    """Issues and comments, 30 a page whatever is asked for, with pull requests among the issues."""

    def __init__(self, older=0):
        super().__init__()
        self.issues, self.comments, self.refusals = [], {}, []
        for n in range(older):
            self._open({"title": "older", "body": None} | ({"pull_request": {}} if n % 2 else {}))

    def _open(self, fields):
        self.issues.append(issue := fields | {"number": len(self.issues) + 1, "state": "open"})
        self.comments[issue["number"]] = []
        return issue

    def answer(self, call):
        if self.refusals:
            return self.refusals.pop(0)
        if call.headers["Authorization"] != "Bearer gh-secret-token":
            return 401, "{}", {}
        address = urlsplit(call.path)
        query, (_, *rest) = dict(parse_qsl(address.query)), address.path.removeprefix("/repos/o/r/issues").split("/")
        if call.method == "GET":
            issues = [issue for issue in self.issues if query.get("state", "open") in ("all", issue["state"])]
            items = self.comments[int(rest[0])] if rest else issues[:: 1 if query.get("direction") == "asc" else -1]
            page = int(query.get("page", 1))
            link = f'<{self.url}{address.path}?{urlencode(query | {"page": page + 1})}>; rel="next"'
            return 200, json.dumps(items[page * 30 - 30 : page * 30]), {"Link": link} if items[page * 30 :] else {}
        fields = json.loads(call.body)
        if not rest:
            return 201, json.dumps(self._open(fields)), {}
        if call.method == "PATCH":
            self.issues[int(rest[0]) - 1].update(fields)
            return 200, "{}", {}
        self.comments[int(rest[0])].append(fields)
        return 201, "{}", {}


class Inbox(list):
    dead = ()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.dead:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return "250 OK"


@contextmanager
def mail_server():
    inbox = Inbox()
    server = Controller(inbox, "127.0.0.1", free_port(), server_hostname="localhost", ready_timeout=60)
    inbox.url = f"mailto://127.0.0.1:{server.port}?from=recon@example.com&smtp=127.0.0.1"
    server.start()
    try:
        yield inbox
    finally:
        server.stop()
