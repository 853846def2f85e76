"""Responses. Every failure has the body of the protocol's refusal, under a status that fits its code."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import Response

STATUS = {
    "bad-json": 400,
    "bad-request": 400,
    "bad-token": 401,
    "foreign-host": 403,
    "foreign-origin": 403,
    "not-yours": 403,
    "no-game": 404,
    "not-found": 404,
    "bad-method": 405,
    "exists": 409,
    "key-reused": 409,
    "no-question": 409,
    "nothing-to-redo": 409,
    "nothing-to-undo": 409,
    "other-pack": 409,
    "question-open": 409,
    "would-lose": 409,
    "stale": 412,
    "too-large": 413,
    "storage": 500,
    "busy": 503,
}
REFUSED_BY_THE_RULES = 422
_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def respond(body: Mapping[str, Any], headers: Mapping[str, str] | None = None) -> Response:
    status = STATUS.get(body["error"]["code"], REFUSED_BY_THE_RULES) if "error" in body else 200
    tag = {"ETag": f'"{body["revision"]}"'} if "revision" in body else {}
    # ASCII, because a refusal may quote a lone surrogate that was sent, and UTF-8 has no form for one.
    return send_text(
        json.dumps(body), "application/json", status, {**tag, **_HEADERS.get(status, {}), **(headers or {})}
    )


def refuse(code: str, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return respond({"ok": False, "error": {"code": code, "message": message}}, headers)


def send_text(text: str, media_type: str, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # What a response shows depends on its token, so no cache may keep one.
    private = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
    return Response(text, status, {**private, **(headers or {})}, media_type)
