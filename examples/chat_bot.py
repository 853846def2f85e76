"""The heart of a chat bot, over `rulecard serve`: a message in, messages out. Each channel has a game of its own.

Call `handle` from your chat library's message event, and post what it returns. To try it in a terminal:

    rulecard serve tft --campaign chat.db
    python chat_bot.py http://127.0.0.1:8000

    !roll    !signal wave count=3    !set in_formation=no    !answer yes    !use luck 1    !undo    !rules
"""

import json
import os
import re
import sys
import time
import uuid
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

LONGEST = 1_999  # Discord's limit is 2,000 characters
HELP = "Try !roll [TABLE], !signal MOMENT FIELD=VALUE, !set FACT=VALUE, !answer VALUE, !use RULE, !undo or !rules."


class Bot:
    def __init__(self, server, token=""):
        self.server, self.token = server.rstrip("/"), token

    def handle(self, channel, message_id, text):
        """The messages to post. A chat message that is delivered twice acts once, because its id is the key."""
        if not text.startswith("!"):
            return []
        command, *words = text[1:].split() or [""]
        game = f"/games/{quote(f'channel {channel}', safe='')}"
        try:
            if not (request := self.request_for(command.lower(), words)):
                return [HELP]
            self.call("PUT", game, {})  # starts the game if there is none
            reply = self.call("POST", f"{game}/requests", request, key=str(message_id))
        except (OSError, HTTPException):
            return ["The rules server is not answering. When it is back, !rules shows how the game stands."]
        return split([escaped(line) for line in lines_of(reply, request["op"])])

    def request_for(self, command, words):
        pairs = {name: value_of(value) for name, _, value in (word.partition("=") for word in words) if value}
        match command, words:
            case "roll", []:
                tables = self.call("GET", "/pack").get("tables") or [{"name": ""}]
                return {"op": "roll", "table": tables[0]["name"]}
            case "roll", [table]:
                return {"op": "roll", "table": table}
            case "signal", [moment, *fields] if len(fields) == len(pairs):
                return {"op": "signal", "moment": moment, "data": pairs}
            case "set", [_, *_] if len(words) == len(pairs):
                return {"op": "set", "facts": pairs}
            case "answer", [_, *_]:
                return {"op": "answer", "value": value_of(" ".join(words))}
            case "use", [_, *_]:
                return {"op": "use", "rule": " ".join(words)}
            case "undo" | "rules", []:
                return {"op": "undo" if command == "undo" else "state"}
        return None

    def call(self, method, path, body=None, key="", waits=(0.5, 1, 2)):
        """Tries again when no reply comes. The key makes that safe."""
        headers = {"Content-Type": "application/json"}
        headers |= {"Authorization": f"Bearer {self.token}"} if self.token else {}
        headers |= {"Idempotency-Key": key} if key else {}
        data = None if body is None else json.dumps(body).encode()
        try:
            with urlopen(Request(self.server + path, data, headers, method=method), timeout=10) as response:
                return json.load(response)
        except (OSError, HTTPException) as error:
            if isinstance(error, HTTPError) and error.code < 500:
                return json.load(error)  # a refusal, with a message for people
            if not waits:
                raise
        time.sleep(waits[0])
        return self.call(method, path, body, key, waits[1:])


def value_of(word):
    try:
        return {"yes": True, "no": False}[word.lower()] if word.lower() in ("yes", "no") else json.loads(word)
    except ValueError:
        return word


def lines_of(reply, op):
    if not reply["ok"]:
        return [reply["error"]["message"]]
    lines = [effect["text"] for effect in reply["effects"]]
    if op == "state":
        lines += [f"{rule['title']} ({rule['ref']}): {rule['status']}" for rule in reply["rules"]] or ["No rules yet."]
    if question := reply["question"]:
        lines += [effect["text"] for effect in question["so_far"]] + [question["text"]]
        lines += [f"!answer {each['value']} for {each['label']}" for each in question.get("options", [])]
    return lines or ["Done."]


def escaped(line):
    """A pack's words, or a user's, must not format the message or ping anyone."""
    return re.sub(r"([\\*_~`|<>#\[\]])", r"\\\1", line).replace("@", "@\u200b")


def split(lines):
    """Breaks between lines where it can, else between words, and else within one."""
    messages = [""]
    for line in lines:
        for piece in [line] if size(line) < LONGEST else re.findall(r"(?:\\.|\S){1,400} ?| ", line):
            if size(messages[-1] + piece) > LONGEST:
                messages.append("")
            messages[-1] += piece
        messages[-1] += "\n"
    return [message.strip() for message in messages if message.strip()]


def size(text):
    return len(text.encode("utf-16-le", "replace")) // 2  # some services count an emoji as two


if __name__ == "__main__":
    bot = Bot(sys.argv[1] if sys.argv[1:] else "http://127.0.0.1:8000", os.environ.get("RULECARD_TOKEN", ""))
    for typed in sys.stdin:
        print(*bot.handle("terminal", uuid.uuid4(), typed.strip()), sep="\n", flush=True)
