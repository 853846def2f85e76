"""A client that knows nothing of a pack but its description, and plays it at random."""

import random

from jsonschema import Draft202012Validator


class Wanderer:
    def __init__(self, send, seed):
        self._send, self.random, self.traffic = send, random.Random(seed), []
        self.pack = self.send({"op": "describe"})["pack"]

    def send(self, request):
        self.traffic.append((request, reply := self._send(request)))
        return reply

    def wander(self, steps):
        for _ in range(steps):
            self.send(self.next_request())
        self.send({"op": "note", "text": "A word."})
        self.send({"op": "back"})
        return self.traffic

    def next_request(self):
        pick, state = self.random.choice, self.send({"op": "state"})
        player = {"player": pick(self.pack["players"])} if self.pack["players"] and self.random.random() < 0.6 else {}
        if question := state["question"]:
            if player:
                self.send({"op": "state", **player})
            return self._answer(question, state) if self.random.random() < 0.9 else {"op": "undo"}
        rows = [rule["ref"] for rule in self.pack["rules"] if rule["table"]] or ["none"]
        steps = ["next"] * 6 * ("sequence" in state)
        match pick(["roll"] * 3 * bool(self.pack["tables"]) + ["signal"] * 8 + ["set", "rule", "again", *steps]):
            case "roll":
                return {"op": "roll", "table": pick(self.pack["tables"])["name"], **player}
            case "signal":
                moment = pick(self.pack["moments"])
                fields = [each for each in moment["fields"] if each["required"] or self.random.random() < 0.3]
                data = {each["name"]: self._value(each["type"], state) for each in fields}
                return {"op": "signal", "moment": moment["name"], "data": data, **player}
            case "set" if self.pack["facts"]:
                fact = pick(self.pack["facts"])
                return {"op": "set", "facts": {fact["name"]: self._value(fact["type"], state)}, "override": "a test"}
            case "next":
                return {"op": "next", **player}
            case "rule":
                return {"op": pick(["use", "grant", "withdraw"]), "rule": pick(rows)}
        return {"op": pick(["undo", "redo", "state"]), "id": 1, **player}

    def _answer(self, question, state):
        if question["kind"] == "dice":
            faces = [self.random.randint(1, sides) for sides in question["sides"]]
            return self.random.choice([{"op": "answer", "value": faces}, {"op": "throw"}])
        if options := question.get("options"):
            return {"op": "answer", "value": self.random.choice(options)["value"]}
        return {"op": "answer", "value": self._value(question.get("type", "yes/no"), state)}

    def _value(self, kind, state):
        pick, grid = self.random.choice, self.pack["grid"]
        if kind.startswith("list of "):
            return [self._value(kind.removeprefix("list of "), state) for _ in range(pick([0, 1, 2]))]
        if kind == "space":
            return f"1-{chr(65 + self.random.randrange(grid['columns']))}{self.random.randint(1, grid['rows'])}"
        values = {"number": range(5), "modifier": range(-2, 3), "yes/no": [True, False], "text": ["words"]}
        values |= {each["name"]: [value["value"] for value in each["values"]] for each in self.pack["scales"]}
        values |= {each["name"]: [one["id"] for one in state["things"][each["plural"]]] for each in self.pack["things"]}
        return pick(values.get(kind, [rule["name"] for rule in self.pack["rules"]]) or [{}])


def strict(schema):
    """A validator that also refuses entries which the schema does not list. Clients are asked to ignore those."""

    def closed(part):
        if isinstance(part, list):
            return [closed(each) for each in part]
        if not isinstance(part, dict):
            return part
        shut = {"additionalProperties": False} if part.get("type") == "object" and "properties" in part else {}
        return shut | {key: closed(value) for key, value in part.items()}

    return Draft202012Validator(closed(schema))
