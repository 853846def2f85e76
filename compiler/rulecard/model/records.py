"""Frozen dataclasses that cost almost nothing to declare.

`dataclass` writes and compiles six methods for each class. With some 150 classes, most of them unused in any one
command, that was the greater part of start-up. A record gets those methods when it first needs one.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import FrozenInstanceError, dataclass, field, fields, make_dataclass
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")

_GENERATED = ("__init__", "__repr__", "__eq__", "__hash__")


@dataclass_transform(field_specifiers=(field,), frozen_default=True)
def record(cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out from the signature
    dataclass(init=False, repr=False, eq=False)(cls)
    methods = {name: _on_first_use(cls, name) for name in _GENERATED} | {"__setattr__": _refuse, "__delattr__": _refuse}
    for name, method in methods.items():
        setattr(cls, name, method)
    return cls


def _on_first_use(cls: Any, wanted: str) -> Callable[..., Any]:
    def method(*arguments: Any, **named: Any) -> Any:
        twin = make_dataclass(cls.__name__, [(each.name, each.type, copy(each)) for each in fields(cls)], frozen=True)
        for name in _GENERATED:
            setattr(cls, name, vars(twin)[name])
        return vars(twin)[wanted](*arguments, **named)

    return method


def _refuse(_: object, name: str, *__: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r}")
