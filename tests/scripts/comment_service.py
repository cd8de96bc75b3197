"""A stand-in, on loopback, for the releases and the comments of GitHub and GitLab.

It follows docs.github.com/rest/issues/comments and docs.gitlab.com/api/notes: lists come in pages, of 30 or 20 unless
`per_page` asks for up to 100; GitHub lists the oldest first and updates by PATCH, GitLab the newest first and by PUT.
"""
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

TOKEN = "a-test-token"
LISTS = {"github": "/repos/acme/plans/issues/7/comments", "gitlab": "/api/v4/projects/42/merge_requests/7/notes"}
UPDATES = {("PATCH", "/repos/acme/plans/issues/comments"), ("PUT", LISTS["gitlab"])}


class Handler(BaseHTTPRequestHandler):
    def reply(self, status, content):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def is_known(self):
        if self.path.startswith("/api/v4/"):
            return self.headers["PRIVATE-TOKEN"] == TOKEN
        return self.headers["Authorization"] == f"Bearer {TOKEN}"

    def do_GET(self):
        url = urlsplit(self.path)
        if url.path in self.server.files:
            self.server.downloads += 1
            return self.reply(200, self.server.files[url.path])
        if url.path not in LISTS.values() or not self.is_known():
            return self.reply(404, {"message": "Not Found"})
        is_github = url.path == LISTS["github"]
        query = {key: int(values[0]) for key, values in parse_qs(url.query).items()}
        size, page = min(query.get("per_page", 30 if is_github else 20), 100), query.get("page", 1)
        comments = [{"id": number, "body": body} for number, body in enumerate(self.server.comments, 1)]
        self.reply(200, comments[::1 if is_github else -1][(page - 1) * size:page * size])

    def write(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["body"]
        folder, number = re.fullmatch(r"(.*?)(?:/(\d+))?", self.path).groups()
        if not self.is_known() or self.server.is_read_only:
            self.reply(403, {"message": "Forbidden"})
        elif len(body) > 65536:
            self.reply(422, {"message": "Body is too long"})
        elif self.command == "POST" and self.path in LISTS.values():
            self.server.comments.append(body)
            self.reply(201, {"id": len(self.server.comments), "body": body})
        elif (self.command, folder) in UPDATES and number:
            self.server.comments[int(number) - 1] = body
            self.reply(200, {"id": int(number), "body": body})
        else:
            self.reply(404, {"message": "Not Found"})

    do_POST = do_PATCH = do_PUT = write

    def log_message(self, *_):
        pass


class CommentService(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.comments, self.downloads, self.is_read_only = {}, [], 0, False
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()
