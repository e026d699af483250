"""A scripted model provider on loopback. It speaks Anthropic's, OpenAI's and Google's wire formats."""

import inspect
import json
import sys
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "scripted-key-5f1c9a"
NAMES = {
    "ANTHROPIC": "claude-sonnet-5-5",
    "OPENAI": "gpt-6.1-terra",
    "GOOGLE": "gemini-3.5-flash-lite",
    "OPENAI_COMPATIBLE": "local-model",
}


@dataclass
class Call:
    """A request, in the terms that the three formats share."""

    wire: type
    path: str
    headers: dict
    body: dict
    at: float = field(default_factory=time.monotonic)

    def __post_init__(self):
        self.key, self.instructions, self.prompt, self.schema = self.wire.read(self)


@dataclass
class Answer:
    text: str = ""
    ending: str = "stop"  # Or "length" or "refusal".
    tokens: tuple | None = (1000, 200)


@dataclass
class Failure:
    status: int
    message: str = "Something went wrong."
    retry_after: int | None = None


@dataclass
class Raw:
    body: str
    content_type: str = "text/html"
    status: int = 200
    headers: dict = field(default_factory=dict)


def _text(content):
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content or [])


def _bearer(call):
    return call.headers.get("authorization", "").removeprefix("Bearer ")


class Anthropic:
    @staticmethod
    def read(call):
        body = call.body
        schema = body.get("output_config", {}).get("format", {}).get("schema")
        prompt = _text(body["messages"][-1]["content"])
        return call.headers.get("x-api-key") or _bearer(call), _text(body.get("system")), prompt, schema

    @staticmethod
    def answer(call, answer):
        tokens = answer.tokens or (0, 0)
        return {
            "id": "msg_1",
            "type": "message",
            "role": "assistant",
            "model": call.body["model"],
            "content": [{"type": "text", "text": answer.text}] if answer.text else [],
            "stop_reason": {"stop": "end_turn", "length": "max_tokens", "refusal": "refusal"}[answer.ending],
            "usage": {"input_tokens": tokens[0], "output_tokens": tokens[1]},
        }

    @staticmethod
    def failure(failure):
        kinds = {401: "authentication_error", 404: "not_found_error", 429: "rate_limit_error"}
        kind = kinds.get(failure.status, "api_error" if failure.status >= 500 else "invalid_request_error")
        return failure.status, {"type": "error", "error": {"type": kind, "message": failure.message}}


class OpenAI:
    @staticmethod
    def read(call):
        messages = call.body["messages"]
        schema = call.body.get("response_format", {}).get("json_schema", {}).get("schema")
        system = "".join(
            _text(each["content"]) for each in messages if each["role"] in ("system", "developer")
        )
        return _bearer(call), system, _text(messages[-1]["content"]), schema

    @staticmethod
    def answer(call, answer):
        refused = answer.ending == "refusal"
        message = {"content": None, "refusal": "I cannot help."} if refused else {"content": answer.text}
        choice = {
            "index": 0,
            "message": {"role": "assistant"} | message,
            "finish_reason": "stop" if refused else answer.ending,
        }
        body = {"id": "c1", "object": "chat.completion", "created": 1, "model": call.body["model"]}
        if tokens := answer.tokens:
            body["usage"] = {
                "prompt_tokens": tokens[0],
                "completion_tokens": tokens[1],
                "total_tokens": sum(tokens),
            }
        return body | {"choices": [choice]}

    @staticmethod
    def failure(failure):
        code = {401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded"}.get(
            failure.status
        )
        return failure.status, {"error": {"message": failure.message, "type": "error", "code": code}}


class OpenAIResponses(OpenAI):
    """Only ever streamed."""

    @staticmethod
    def read(call):
        key = call.headers.get("authorization", "").removeprefix("Bearer ")
        return key, call.body.get("instructions"), _text(call.body["input"][-1].get("content")), None


class Google:
    @staticmethod
    def read(call):
        body = call.body
        schema = body.get("generationConfig", {}).get("responseJsonSchema")
        system = _text(body.get("systemInstruction", {}).get("parts"))
        return call.headers.get("x-goog-api-key"), system, _text(body["contents"][-1]["parts"]), schema

    @staticmethod
    def answer(call, answer):
        reason = {"stop": "STOP", "length": "MAX_TOKENS", "refusal": "SAFETY"}[answer.ending]
        content = {"role": "model", "parts": [{"text": answer.text}] if answer.text else []}
        body = {"candidates": [{"content": content, "finishReason": reason}]}
        if tokens := answer.tokens:
            body["usageMetadata"] = {"promptTokenCount": tokens[0], "candidatesTokenCount": tokens[1]}
        return body

    @staticmethod
    def failure(failure):
        """Google answers a wrong key with 400, and says how long to wait in the body."""
        status, details = failure.status, []
        if status == 401:
            status = 400
            details = [{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID"}]
        if failure.retry_after:
            delay = f"{failure.retry_after}s"
            details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay}]
        name = {400: "INVALID_ARGUMENT", 404: "NOT_FOUND", 429: "RESOURCE_EXHAUSTED"}.get(status, "INTERNAL")
        error = {"code": status, "message": failure.message, "status": name, "details": details}
        return status, {"error": error}


def verdict(call, score=4, fixes=("Say what to do when the input is empty.",), **lines):
    """A judge's answer that gives each line asked for `score`, unless it is named."""
    asked = [line for line in call.schema["properties"] if line != "fixes"]
    scores = {line: {"reason": f"About {line}.", "score": lines.get(line, score)} for line in asked}
    return Answer(json.dumps(scores | {"fixes": list(fixes)}))


class Provider(ThreadingHTTPServer):
    """`with Provider() as provider:`. `script` answers each `Call` with an `Answer`, `Failure` or `Raw`.

    It runs in the request's own thread, so it may sleep or wait. A generator of `Raw`s is sent as a stream.
    """

    request_queue_size = 64

    def __init__(self, script=verdict):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.script, self.calls = script, []
        self.at_once = self.most_at_once = 0
        self._counting = threading.Lock()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """A caller that was killed has hung up. Any other error is the script's."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)

    def model(self, provider="OPENAI_COMPATIBLE", **values):
        """The input of `modelAdd`. A call costs $0.002 with an `Answer`'s usual tokens."""
        return {
            "provider": provider,
            "name": NAMES[provider],
            "baseUrl": f"{self.url}/v1" if provider.startswith("OPENAI") else self.url,
            "apiKey": KEY,
            "inputUsdPerMillion": 1,
            "outputUsdPerMillion": 5,
        } | values

    def reply_to(self, call):
        with self._counting:
            self.calls.append(call)
            self.at_once += 1
            self.most_at_once = max(self.most_at_once, self.at_once)
        try:
            return self.script(call) if call.key == KEY else Failure(401, f"Incorrect API key: {call.key}")
        finally:
            with self._counting:
                self.at_once -= 1


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def do_POST(self):
        wire = Anthropic if "/messages" in self.path else OpenAI if "/chat/" in self.path else Google
        wire = OpenAIResponses if self.path.endswith("/responses") else wire
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        call = Call(wire, self.path, {name.lower(): value for name, value in self.headers.items()}, body)
        reply = self.server.reply_to(call)
        if isinstance(reply, Answer):
            reply = Raw(json.dumps(wire.answer(call, reply)), "application/json")
        elif isinstance(reply, Failure):
            status, body = wire.failure(reply)
            wait = {"retry-after": str(reply.retry_after)} if reply.retry_after and wire is not Google else {}
            reply = Raw(json.dumps(body), "application/json", status, wait)
        self._send(reply if inspect.isgenerator(reply) else [reply])

    def _send(self, pieces):
        for place, piece in enumerate(pieces):
            if place == 0:
                self.send_response(piece.status)
                framing = {"content-type": piece.content_type, "transfer-encoding": "chunked"}
                for name, value in (framing | piece.headers).items():
                    self.send_header(name, value)
                self.end_headers()
            if data := piece.body.encode():
                self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")
