"""Typed values to and from JSON, by pydantic."""

import json
import math
import operator
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BeforeValidator, Field, PlainSerializer, TypeAdapter

Kind = TypeVar("Kind")


def _unknown_as_nan(value: Any) -> Any:
    return math.nan if value is None else value


# JSON has no NaN: what is undefined is written as null.
Real = Annotated[float, BeforeValidator(_unknown_as_nan)]
# Money is exact in the program, and a plain number in results.json.
Amount = Annotated[Decimal, PlainSerializer(float, when_used="json")]
# For a key that is only written where it has something to say.
OPTIONAL = Field(exclude_if=operator.not_)

_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def dumped(value: object) -> Any:
    """A typed value as JSON values."""
    as_list = operator.methodcaller("tolist")
    return json.loads(_adapter(type(value)).dump_json(value, by_alias=True, warnings=False, fallback=as_list))


def loaded(kind: type[Kind], stored: Any) -> Kind:
    """JSON values as a typed value. Raises ValueError if they do not fit."""
    value: Kind = _adapter(kind).validate_python(stored)
    return value


def as_stored(value: Kind) -> Kind:
    """A value as it will be read back, without numpy's scalars, so that a report is the same whenever it is made."""
    return loaded(type(value), dumped(value))


def to_json(values: Any) -> str:
    """The text of a JSON file."""
    return json.dumps(values, ensure_ascii=False, indent=1, allow_nan=False) + "\n"
