"""Writes the Python functions that the engine runs.

No word of a pack is ever part of their text. Each stands there as a made-up key, and takes that key's place among the
constants once the text is compiled. So rules of one shape have one text, which is compiled once.
"""

from collections.abc import Callable, Iterable
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from rulecard.engine.run import Code
from rulecard.model import limits

Lines = list[str]
DEEPEST = 10
"""Python's parser has its own limits on nesting, so what lies deeper than this becomes a function of its own."""
_ROOM = 100  # names


class Source:
    """One function, as it is being written. In its text, `frame` is the clause in hand and `run` is the step."""

    def __init__(self, is_silent: bool = False, has_only_facts: bool = False) -> None:
        self.is_silent = is_silent  # its frame stands for the player, whose own rolls are no effects
        self.has_only_facts = has_only_facts  # it takes `facts`, in place of a frame
        self.depth = 0
        self._bound: dict[str, Any] = {}
        self._temporaries = 0
        self._calls: dict[str, Code] = {}  # by the line that does nothing but run one

    @property
    def has_room(self) -> bool:
        """Whether it is short enough to have another block written out in it."""
        return len(self._bound) + self._temporaries < _ROOM and self.depth < DEEPEST

    def name(self, value: object) -> str:
        """What stands for a value in the text."""
        if value is None or type(value) in (bool, int) or (type(value) is str and not value):
            return f"({value!r})"  # so a key is always true, as Python takes it to be when it compiles
        self._bound[key := f"k{len(self._bound)}"] = value
        return repr(key) if type(value) is str else key

    def temporary(self) -> str:
        self._temporaries += 1
        return f"t{self._temporaries}"

    def call(self, function: Callable[..., Any], *arguments: str) -> str:
        """Of a function that takes the frame first."""
        text = f"{self.name(function)}({', '.join(('frame', *arguments))})"
        if not arguments:
            self._calls[f"return {text}"] = function
        return text

    def run(self, code: Code) -> Lines:
        """A statement's code, which may give the extent that it leaves."""
        line = f"if unwind := {self.name(code)}(frame): return unwind"
        self._calls[line] = code
        return [line]

    def count(self, operations: str, checks: bool = True) -> Lines:
        lines = [f"run.operations += {operations}"]
        return [*lines, f"if run.operations > {limits.OPERATIONS}: run.count(0)"] if checks else lines

    def function(self, lines: Lines, parameters: str = "frame") -> Callable[..., Any]:
        if len(lines) == 1 and lines[0] in self._calls and parameters == "frame":
            return self._calls[lines[0]]
        opening = ["run = frame.run"] if "run" not in parameters and any("run" in each for each in lines) else []
        text = "\n".join([f"def code({parameters}):", *indented([*opening, *lines])])
        code = _compiled(text)
        return FunctionType(code.replace(co_consts=self._filled(code.co_consts)), self._bound)

    def _filled(self, constant: Any) -> Any:
        if isinstance(constant, tuple):
            return tuple(map(self._filled, constant))
        return self._bound.get(constant, constant) if isinstance(constant, str) else constant


def indented(lines: Iterable[str]) -> Lines:
    return [f" {each}" for each in lines] or [" pass"]


@lru_cache(maxsize=2048)
def _compiled(text: str) -> CodeType:
    return next(each for each in compile(text, "<rules>", "exec").co_consts if isinstance(each, CodeType))
