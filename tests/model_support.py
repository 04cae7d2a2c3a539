"""An OpenAI-compatible endpoint on loopback, for tests of whatever asks a model."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@contextmanager
def model_server(answer):
    """`answer(body)` gives a text, or (status, raw body, headers). Yields the URL and the calls seen."""
    calls = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            calls.append({"path": self.path, "key": self.headers.get("Authorization"), **body})
            reply = answer(body)
            if isinstance(reply, str):
                choice = {"message": {"content": reply}} if "messages" in body else {"text": reply}
                reply = 200, json.dumps({"choices": [choice] * body.get("n", 1)}), {}
            status, text, headers = reply
            self.send_response(status)
            for name, value in {"Content-Length": len(text.encode()), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(text.encode())

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}/v1", calls
    finally:
        server.shutdown()
        server.server_close()
