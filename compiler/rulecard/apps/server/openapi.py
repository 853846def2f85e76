"""The OpenAPI document. Its schemas are those of `rulecard schema`, so that there is one account of each message."""

from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi

from rulecard.api.schemas import Schema, SchemaWriter
from rulecard.apps.server.messages import Failure
from rulecard.model.pack import Pack
from rulecard.version import __version__

_FAILURES = {
    400: "The request is not valid JSON, or has the wrong shape.",
    401: "The token is missing or unknown.",
    403: "The token does not open this, or the Host or Origin is foreign.",
    404: "There is no such game or route.",
    409: "The game is not ready for this, or its name or the idempotency key has had another use.",
    412: "The revision in If-Match is stale.",
    413: "The request is past the limit of 1 MB.",
    422: "The rules refuse the request, or a name or a value in it.",
    500: "The campaign file can't be read or written.",
    503: "The campaign file is locked. Try again.",
}
_WRITER = SchemaWriter("#/components/schemas/")


def documented(gives: Any, takes: Any = None, required: bool = False, fails: tuple[int, ...] = ()) -> dict[str, Any]:
    """A route's options. It `gives` a type as JSON, or else a media type. `fails` adds to the usual statuses."""
    statuses = {400, 401, 403, 404, 422, 500, 503, *fails, *([413] if takes else [])}
    responses = {
        200: {"description": "Done.", "content": {gives: {}} if isinstance(gives, str) else _json(gives)},
        **{status: {"description": _FAILURES[status], "content": _json(Failure)} for status in sorted(statuses)},
    }
    body = {"requestBody": {"required": required, "content": _json(takes)}} if takes else None
    return {"responses": responses, "openapi_extra": body}


def _json(kind: Any) -> Schema:
    return {"application/json": {"schema": _WRITER.of(kind)}}


def document(app: FastAPI, pack: Pack) -> dict[str, Any]:
    body = get_openapi(title="Rulecard", version=__version__, description=f"Games of {pack.title}.", routes=app.routes)
    body["components"] = {
        "schemas": dict(sorted(_WRITER.definitions.items())),
        "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
    }
    body["security"] = [{"token": []}]
    return body
