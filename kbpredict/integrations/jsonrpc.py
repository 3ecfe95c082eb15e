"""JSON-RPC 2.0, one message a line, for functions whose annotations say what they take.

No error message repeats a value from the request, since that may be typed text.
"""

import inspect
import json
import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, BinaryIO, Literal, Union, get_args, get_origin

from kbpredict.errors import InputError, KbpredictError

MAX_LINE = 1 << 24  # bytes
MAX_BATCH = 1000
MAX_INTEGER = 2**31 - 1

# https://www.jsonrpc.org/specification#error_object
PARSE_ERROR, INVALID_REQUEST, NO_SUCH_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR, FAILED = -32603, -32000

Methods = Mapping[str, Callable[..., object]]

_BUGS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
_SURROGATE = re.compile("[\ud800-\udfff]")
_KINDS = {
    str: "a string with no lone surrogate",
    int: f"a whole number up to {MAX_INTEGER}",
    bool: "true or false",
}
_signature = cache(inspect.signature)


def read_lines(stream: BinaryIO) -> Iterator[bytes]:
    """Each line that is not blank. Of one that is too long, only enough is kept to tell."""
    while line := stream.readline(MAX_LINE + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_LINE)
        if len(line) > MAX_LINE or not line.isspace():
            yield line


def parse(line: bytes) -> object:
    """The request or batch in a line."""
    if len(line) > MAX_LINE:
        raise InputError(f"the line is over {MAX_LINE >> 20} MB; send less at once")
    try:
        return json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise InputError("the line is not UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"the line is not JSON: {error.msg} (column {error.pos + 1})") from None
    except (RecursionError, ValueError):
        raise InputError("the line is nested too deeply, or has too long a number") from None


def answer(message: object, methods: Methods) -> object | None:
    """The reply to a request or a batch. None for notifications, which ask for no reply."""
    if not isinstance(message, list):
        return _answer_request(message, methods)
    if not 0 < len(message) <= MAX_BATCH:
        return failure(INVALID_REQUEST, f"a batch holds from 1 to {MAX_BATCH} requests")
    return [reply for request in message if (reply := _answer_request(request, methods))] or None


def failure(code: int, message: str) -> dict[str, object]:
    return {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": message}}


def _answer_request(request: object, methods: Methods) -> dict[str, object] | None:
    if not isinstance(request, dict) or not _is_id(request.get("id")):
        return failure(INVALID_REQUEST, "a request is an object, and its id a string or a number")
    name, params = request.get("method"), request.get("params", [])
    if request.get("jsonrpc") != "2.0" or not isinstance(name, str):
        reply = failure(INVALID_REQUEST, 'a request needs "jsonrpc": "2.0" and a "method"')
        return reply | {"id": request.get("id")}
    reply = _call(methods, name, params)
    return reply | {"id": request["id"]} if "id" in request else None


def _is_id(value: object) -> bool:
    return type(value) in (str, int, NoneType) or (type(value) is float and math.isfinite(value))


def _call(methods: Methods, name: str, params: object) -> dict[str, object]:
    if name not in methods:
        return failure(NO_SUCH_METHOD, f"no such method; choose from {', '.join(methods)}")
    try:
        arguments = _bind(methods[name], params)
        result = methods[name](*arguments.args, **arguments.kwargs)
    except InputError as error:
        return failure(INVALID_PARAMS, str(error))
    except (KbpredictError, OSError) as error:
        return failure(FAILED, str(error))
    except _BUGS as error:  # one request is lost, rather than the client's whole session
        return failure(INTERNAL_ERROR, f"{name} failed with {type(error).__name__}; report it")
    return {"jsonrpc": "2.0", "id": None, "result": _encode(result)}


def _bind(function: Callable[..., object], params: object) -> inspect.BoundArguments:
    """The arguments for a call. In an object of params, a list stands for `*words`."""
    signature = _signature(function)
    try:
        if isinstance(params, dict):
            starred = [p.name for p in signature.parameters.values() if p.kind is p.VAR_POSITIONAL]
            if starred and list(params) == starred:
                params = params[starred[0]]
        if not isinstance(params, list | dict):
            raise TypeError
        bound = signature.bind(*params) if isinstance(params, list) else signature.bind(**params)
    except TypeError:
        wanted = (str(p.replace(annotation=p.empty)) for p in signature.parameters.values())
        raise InputError(f"the params of this method are ({', '.join(wanted)})") from None
    for name, value in bound.arguments.items():
        parameter = signature.parameters[name]
        if parameter.kind is parameter.VAR_POSITIONAL:
            bound.arguments[name] = [_decode(item, parameter.annotation, name) for item in value]
        else:
            bound.arguments[name] = _decode(value, parameter.annotation, name)
    return bound


def _decode(value: Any, annotation: Any, name: str) -> object:
    """A JSON value as the annotated type: a string, an integer, a flag, a list or a named tuple."""
    if get_origin(annotation) in (Union, UnionType):
        options = get_args(annotation)
        return None if value is None and NoneType in options else _decode(value, options[0], name)
    if get_origin(annotation) is Literal:
        if value not in get_args(annotation):
            raise InputError(f"{name} must be one of {', '.join(get_args(annotation))}")
        return value
    if get_origin(annotation) is list:
        if not isinstance(value, list):
            raise InputError(f"{name} must be a list")
        return [_decode(item, get_args(annotation)[0], f"each of {name}") for item in value]
    if annotation not in _KINDS:
        if not isinstance(value, dict):
            raise InputError(f"{name} must be an object")
        fields = annotation.__annotations__
        if not fields.keys() - annotation._field_defaults.keys() <= value.keys() <= fields.keys():
            raise InputError(f"the fields of {name} are {', '.join(fields)}")
        return annotation(**{k: _decode(v, fields[k], f"{name}.{k}") for k, v in value.items()})
    if (
        type(value) is not annotation
        or (annotation is int and abs(value) > MAX_INTEGER)
        or (annotation is str and not value.isascii() and _SURROGATE.search(value))
    ):
        raise InputError(f"{name} must be {_KINDS[annotation]}")
    return value


def _encode(value: Any) -> object:
    """A result with each named tuple as an object, which `json` would write as a list."""
    if isinstance(value, list):
        return [_encode(item) for item in value]
    if hasattr(value, "_fields"):
        return {name: _encode(item) for name, item in zip(value._fields, value, strict=True)}
    return value
