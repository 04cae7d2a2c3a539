"""A loopback server that follows the Stack Exchange API's published rules, with a clock of its own."""

import gzip
import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

DAY = 86_400
NEW_YEAR_2020 = 1_577_836_800
SITES = ("stackoverflow", "es.stackoverflow", "ja.stackoverflow", "ru.stackoverflow")


def item(number, site="stackoverflow", **changes):
    """Question `number` has that score, and was asked at noon that many days into 2020."""
    return {
        "question_id": number,
        "title": "How to sort a &quot;list&quot;",
        "body": "<p>q</p>",
        "tags": ["python"],
        "score": number,
        "answer_count": 1,
        "creation_date": NEW_YEAR_2020 + number * DAY + DAY // 2,
        "link": f"https://{site}.com/questions/{number}/slug",
        "owner": {"user_id": 5, "display_name": "Ren&#233;"},
    } | changes


def answer_item(number, parent, **changes):
    body = "<pre><code>sorted(x)</code></pre>"
    return {"answer_id": number, "question_id": parent, "body": body, "is_accepted": True} | changes


class Api:
    def __init__(self):
        self.questions, self.quota, self.backoff, self.key = [], 300, None, "s3cret+key"
        self.faults = []
        """Each answers one call: a status and a body."""
        self.calls, self.violations = [], []
        self.now, self._allowed = 0.0, {}

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds

    def reply(self, path, given):
        method = "answers" if path[-1] == "answers" else "questions"
        self.calls.append((self.now, method, given))
        if self.now < self._allowed.get(method, 0):
            self.violations.append("backoff")
        if self.faults:
            return self.faults.pop(0)
        ids = [int(number) for number in path[1].split(";")] if len(path) > 1 else None
        page, size = int(given["page"]), int(given["pagesize"])
        if given.get("key", self.key) != self.key:
            return error(400, f"`key` {given['key']} is unknown")
        if given["site"] not in SITES or page < 1 or size > 100 or len(ids or []) > 100:
            return error(400, "bad parameter")
        if page > 25 and "key" not in given:
            self.violations.append("page")
            return error(403, "page above 25 requires access token or app key")
        if not self.quota:
            return error(502, "too many requests from this IP, more requests available in 70000 seconds")
        self.quota -= 1
        found = self._answers(ids) if method == "answers" else self._questions(ids, given)
        items = found[(page - 1) * size : page * size]
        if given.get("filter") != "withbody":
            items = [{key: value for key, value in post.items() if key != "body"} for post in items]
        reply = {"items": items, "has_more": len(found) > page * size, "quota_remaining": self.quota}
        if self.backoff:
            self._allowed[method], reply["backoff"] = self.now + self.backoff, self.backoff
        return 200, json.dumps(reply)

    def _questions(self, ids, given):
        tags = set(given["tagged"].split(";")) if "tagged" in given and not ids else set()
        return [
            post | {"link": post["link"].replace("stackoverflow", given["site"])}
            for post in sorted(self.questions, key=lambda post: -post["score"])
            if tags <= set(post["tags"])
            and (not ids or post["question_id"] in ids)
            and (given["sort"] != "votes" or post["score"] >= int(given.get("min", -99)))
            and int(given.get("fromdate", 0)) <= post["creation_date"] <= int(given.get("todate", 2**40))
        ]

    def _answers(self, ids):
        counts = {post["question_id"]: post["answer_count"] for post in self.questions}
        return [answer_item(10_000 * parent + n, parent) for parent in ids for n in range(counts[parent])]


def error(number, message):
    return 400, json.dumps({"error_id": number, "error_name": "name", "error_message": message})


@contextmanager
def serving(api):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            status, text = api.reply(unquote(url.path).split("/")[2:], dict(parse_qsl(url.query)))
            self.send_response(status)
            if status == 200:
                self.send_header("Content-Encoding", "gzip")
            self.end_headers()
            self.wfile.write(gzip.compress(text.encode()) if status == 200 else text.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/2.3"
        finally:
            server.shutdown()
