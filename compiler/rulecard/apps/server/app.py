"""The application: the routes behind the check on who is sending, with every failure made a refusal."""

import logging
from functools import cache

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.routing import compile_path
from starlette.types import ASGIApp, Receive, Scope, Send

from rulecard.api.draws import Drawer
from rulecard.api.errors import Refused
from rulecard.apps.server.access import Access
from rulecard.apps.server.openapi import document
from rulecard.apps.server.responses import refuse, respond
from rulecard.apps.server.routes import Served, router
from rulecard.engine.questions import Refusal
from rulecard.game import replies
from rulecard.game.store.campaign import Campaign
from rulecard.game.store.database import StoreError
from rulecard.language.diagnostics import plain
from rulecard.model.pack import Pack

_FAULTS_OF_THE_CALLER = ("bad-name", "exists", "no-game", "other-pack")


def create_app(pack: Pack, campaign: Campaign, access: Access) -> FastAPI:
    # FastAPI's own documentation pages would run scripts from a CDN, with the rights of this origin.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.served = Served(pack, campaign, access, Drawer(pack))
    app.include_router(router)
    app.openapi = cache(lambda: document(app, pack))  # type: ignore[method-assign]
    if access.origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=access.origins,
            allow_methods=("GET", "POST", "PUT"),
            allow_headers=("Authorization", "Idempotency-Key", "If-Match"),
            expose_headers=("ETag", "Idempotent-Replayed"),
        )
    app.add_middleware(_SenderCheck, access=access)

    @app.exception_handler(Refusal)
    async def refusal(_: Request, error: Refusal) -> Response:
        return respond(replies.refusal(pack, error))

    @app.exception_handler(Refused)
    async def refused(request: Request, error: Refused) -> Response:
        return await refusal(request, Refusal(error.code, str(error), error.rule))

    @app.exception_handler(StoreError)
    async def store_error(_: Request, error: StoreError) -> Response:
        if error.code in _FAULTS_OF_THE_CALLER:
            return refuse(error.code, str(error).replace(str(campaign.path), "this campaign"))
        logging.getLogger("uvicorn.error").error("%s", plain(str(error)))
        if error.code == "locked":
            return refuse("busy", "The campaign file is locked by another program. Nothing was changed. Try again.")
        return refuse("storage", "The campaign file can't be read or written. The server's output says why.")

    @app.exception_handler(RequestValidationError)
    async def bad_parameter(_: Request, error: RequestValidationError) -> Response:
        place, name = (first := error.errors()[0])["loc"][:2]
        wanted = 'It must be a revision, such as "3"' if name == "if-match" else first["msg"]
        return refuse("bad-request", f"`{name}` in the {place} is not valid. {wanted}.")

    @app.exception_handler(HTTPException)
    async def no_route(request: Request, error: HTTPException) -> Response:
        if error.status_code != 405:
            return refuse("not-found", "There is no such route. /openapi.json lists them.")
        allowed = ", ".join(_methods(app, request.scope["path"])) or "GET"
        return refuse("bad-method", f"This route takes only {allowed}.", headers={"Allow": allowed})

    return app


def _methods(app: FastAPI, path: str) -> list[str]:
    """The methods that a path takes. Starlette would name only those of the first route with this path."""
    paths = app.openapi()["paths"].items()
    return [method.upper() for form, methods in paths if compile_path(form)[0].match(path) for method in methods]


class _SenderCheck:
    """Middleware that refuses a foreign Host or Origin before any route sees the request."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self.app
        try:
            if scope["type"] == "http":
                self.access.check_sender(Headers(scope=scope))
        except Refusal as refusal:
            handler = refuse(refusal.code, refusal.message)
        await handler(scope, receive, send)
