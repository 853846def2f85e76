"""Reads the body of a request."""

from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.requests import ClientDisconnect

from rulecard.engine.questions import Refusal
from rulecard.game.requests import entry_types, read_request
from rulecard.game.values import quote
from rulecard.model import limits
from rulecard.model.diagnostics import listed


async def _content(request: Request) -> bytes:
    """Stops reading at the limit, whatever length was declared."""
    too_large = Refusal("too-large", "This request is past the limit of 1 MB.")
    if int(request.headers.get("content-length", 0)) > limits.REQUEST_BYTES:
        raise too_large
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > limits.REQUEST_BYTES:
                raise too_large
    except ClientDisconnect:
        raise Refusal("bad-request", "The request was cut short.") from None
    return bytes(content)


Content = Annotated[bytes, Depends(_content)]


def settings(content: bytes, shape: type) -> dict[str, Any]:
    """A body whose entries are all optional, so that it may also be left out."""
    body, entries = read_request(content) if content.strip() else {}, entry_types(shape)
    takes = listed(map(quote, entries))
    if not isinstance(body, dict):
        raise Refusal("bad-request", f"The body must be an object, which may have {takes}.")
    for name, value in body.items():
        if name not in entries:
            raise Refusal("bad-request", f"This route takes no {quote(name)}, only {takes}.")
        if not entries[name].fits(value):
            raise Refusal("bad-request", f"{quote(name)} must be {entries[name].words}, not {quote(value)}.")
    return body
