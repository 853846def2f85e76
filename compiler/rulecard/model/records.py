"""Frozen dataclasses that cost almost nothing to declare, and little to make.

`dataclass` writes and compiles six methods for each class. With some 250 classes, most of them unused in any one
command, that was the greater part of start-up. A record gets each method when it first needs that one.
"""

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(field_specifiers=(field,), frozen_default=True)
def record(cls: type[T]) -> type[T]:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` would work one out from the signature
    dataclass(init=False, repr=False, eq=False)(cls)
    methods = {name: _on_first_use(cls, name) for name in _SOURCES}
    for name, method in (methods | {"__repr__": _repr, "__setattr__": _refuse, "__delattr__": _refuse}).items():
        setattr(cls, name, method)
    return cls


def _on_first_use(cls: Any, name: str) -> Callable[..., Any]:
    def method(*arguments: Any, **named: Any) -> Any:
        scope: dict[str, Any] = {"MISSING": MISSING, "_fields": cls.__dataclass_fields__, "_set": object.__setattr__}
        exec(_SOURCES[name](cls), scope)  # made of the names of the class's fields, and nothing else
        scope[name].__qualname__ = f"{cls.__qualname__}.{name}"
        setattr(cls, name, scope[name])
        return scope[name](*arguments, **named)

    return method


def _init_source(cls: Any) -> str:
    """Writing to the instance's dictionary takes a third of the time that `object.__setattr__` does.

    But Python then has to make that dictionary, at 64 bytes each, so a class that is `kept_in_bulk` does without.
    """
    in_bulk = getattr(cls, "kept_in_bulk", False)
    by_place, by_name, body = ["self"], list[str](), [] if in_bulk else ["_values = self.__dict__"]
    for each in fields(cls):
        parameter = value = name = each.name
        if each.default is not MISSING:
            parameter += f"=_fields[{name!r}].default"
        elif each.default_factory is not MISSING:
            parameter += "=MISSING"
            value = f"_fields[{name!r}].default_factory() if {name} is MISSING else {name}"
        (by_name if each.kw_only else by_place).append(parameter)
        body.append(f"_set(self, {name!r}, {value})" if in_bulk else f"_values[{name!r}] = {value}")
    return f"def __init__({', '.join([*by_place, '*', *by_name] if by_name else by_place)}): {'; '.join(body)}"


def _compared(cls: Any, whose: str) -> str:
    return f"({''.join(f'{whose}.{each.name}, ' for each in fields(cls) if each.compare)})"


def _eq_source(cls: Any) -> str:
    same = f"{_compared(cls, 'self')} == {_compared(cls, 'other')}"
    return f"def __eq__(self, other): return {same} if other.__class__ is self.__class__ else NotImplemented"


def _hash_source(cls: Any) -> str:
    return f"def __hash__(self): return hash({_compared(cls, 'self')})"


_SOURCES = {"__init__": _init_source, "__eq__": _eq_source, "__hash__": _hash_source}


def _repr(self: Any) -> str:
    shown = ", ".join([f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr])
    return f"{type(self).__qualname__}({shown})"


def _refuse(_: object, name: str, *__: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change {name!r}")
