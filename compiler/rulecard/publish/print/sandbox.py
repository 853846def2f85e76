"""Fills a text template. Users' templates get plain data, Jinja's sandbox, and a process with limits of its own."""

import json
import sys
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields
from functools import cache
from typing import Any

from jinja2 import Environment, TemplateNotFound, TemplateSyntaxError

from rulecard.publish.print.settings import PrintError
from rulecard.publish.templates import environment

SECONDS = 20
MEMORY_BYTES = 1_000_000_000


def as_json(data: Any) -> str:
    return json.dumps(data, default=_fields, ensure_ascii=False)


def _fields(record: Any) -> dict[str, Any]:
    """Not `asdict`, which copies all that it meets."""
    return {each.name: getattr(record, each.name) for each in fields(record)}


@cache
def _originals() -> Environment:
    """One for every page, since they share most of their templates and those are slow to compile."""
    return environment("print")


def filled(name: str, data: Mapping[str, Any], overrides: Mapping[str, str]) -> str:
    overrides = {each: text for each, text in overrides.items() if not each.endswith(".typ")}
    if not overrides:
        return _originals().get_template(name).render(data)
    import subprocess

    request = as_json({"name": name, "data": data, "overrides": overrides}).encode()
    try:
        # -P keeps the current folder, which may be a stranger's pack, off the import path.
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__], input=request, capture_output=True, timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise PrintError(f"The templates for {name} ran past the limit of {SECONDS} seconds.") from None
    if done.returncode:
        raise PrintError(done.stderr.decode(errors="replace").strip() or f"The templates for {name} could not be run.")
    return done.stdout.decode()


def _explained(error: Exception, name: str) -> str:
    if isinstance(error, TemplateSyntaxError):
        return f"Template {error.name}, line {error.lineno}: {error.message}"
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
    cause = str(error)
    if isinstance(error, TemplateNotFound):
        cause = f"there is no template {error.name}"
    elif isinstance(error, MemoryError):
        cause = f"it is past the limit of {MEMORY_BYTES // 10**9} GB of memory"
    elif isinstance(error, RecursionError):
        cause = 'it includes or extends itself. The original of a template is "rulecard/NAME"'
    return f"A template for {name} failed{f' at line {lines[-1]}' if lines else ''}: {cause}."


def _serve() -> None:
    request = json.load(sys.stdin.buffer)
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # macOS refuses this limit
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    try:
        template = environment("print", request["overrides"]).get_template(request["name"])
        sys.stdout.buffer.write(template.render(request["data"]).encode())
    except Exception as error:  # a template can raise anything
        sys.stderr.buffer.write(_explained(error, request["name"]).encode(errors="replace"))
        raise SystemExit(1) from None


if __name__ == "__main__":
    _serve()
