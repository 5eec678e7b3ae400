"""Annotated functions as API operations: pydantic checks their arguments, writes their results and describes both."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from typing import Any, TypeVar, get_origin, get_type_hints

from flask import Blueprint, Response, abort, request
from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError, create_model
from pydantic.json_schema import JsonSchemaMode

from b2c_miner.web.context import member
from b2c_miner.web.security import csrf

Function = TypeVar("Function", bound=Callable[..., object])

blueprint = Blueprint("api", __name__, url_prefix="/api")
csrf.exempt(blueprint)


@dataclass(frozen=True, slots=True)
class Failure:
    """A mistake in a query also has `start`, `end` and `suggestion`."""

    error: str
    start: int | None = None
    end: int | None = None
    suggestion: str | None = None


class Operation:
    def __init__(self, method: str, path: str, function: Callable[..., object], *, private: bool) -> None:
        self.method, self.path, self.function, self.private = method, path, function, private
        hints = get_type_hints(function, include_extras=True)
        self.result: TypeAdapter[Any] = TypeAdapter(hints.pop("return"))
        fields: dict[str, Any] = {
            name: (hints[name], ... if parameter.default is parameter.empty else parameter.default)
            for name, parameter in inspect.signature(function).parameters.items()
        }
        title = function.__name__.title().replace("_", "")
        self.arguments: type[BaseModel] = create_model(title, __config__=ConfigDict(extra="forbid"), **fields)

    def answer(self, **path_values: object) -> Response:
        if self.private:
            member()
        try:
            if self.method == "POST":
                arguments = self.arguments.model_validate_json(request.get_data())
            else:
                arguments = self.arguments.model_validate(self._query_values() | path_values)
        except ValidationError as error:
            problems = (": ".join([*map(str, problem["loc"][:1]), problem["msg"]]) for problem in error.errors())
            abort(400, "; ".join(problems))
        return Response(self.result.dump_json(self.function(**dict(arguments))), mimetype="application/json")

    def describe(self, result: dict[str, Any], failure: dict[str, Any]) -> dict[str, Any]:
        summary, _, details = (inspect.getdoc(self.function) or "").partition("\n\n")
        described: dict[str, Any] = {
            "operationId": self.function.__name__,
            "summary": summary,
            "description": details,
            "security": [{"token": []}] if self.private else [],
            "responses": {
                "200": {"description": "The answer", **_as_json(result)},
                "default": {"description": "What went wrong", **_as_json(failure)},
            },
        }
        schema = self.arguments.model_json_schema()
        if self.method == "POST":
            return described | {"requestBody": {"required": True, **_as_json(schema)}}
        parameters = [
            {
                "name": name,
                "in": "path" if f"{{{name}}}" in self.path else "query",
                "required": name in schema.get("required", ()),
                "schema": parameter,
            }
            for name, parameter in schema["properties"].items()
        ]
        return described | {"parameters": parameters}

    def _query_values(self) -> dict[str, object]:
        lists = {name for name, field in self.arguments.model_fields.items() if get_origin(field.annotation) is list}
        return {name: values if name in lists else values[-1] for name, values in request.args.lists()}


_operations: list[Operation] = []


def operation(method: str, path: str, *, private: bool = False) -> Callable[[Function], Function]:
    """`path` names ids in braces. The other arguments come from the query string, or from the body of a POST."""

    def register(function: Function) -> Function:
        _operations.append(added := Operation(method, path, function, private=private))
        rule = re.sub(r"\{(\w+)\}", r"<id:\1>", path)
        blueprint.add_url_rule(rule, function.__name__, added.answer, methods=[method])
        return function

    return register


@blueprint.get("/openapi.json")
@cache
def description() -> dict[str, Any]:
    mode: JsonSchemaMode = "serialization"
    adapters = {each.function.__name__: each.result for each in _operations} | {"failure": TypeAdapter(Failure)}
    schemas, shared = TypeAdapter.json_schemas(
        [(name, mode, adapter) for name, adapter in adapters.items()], ref_template="#/components/schemas/{model}"
    )
    paths: dict[str, dict[str, object]] = {}
    for each in _operations:
        described = each.describe(schemas[each.function.__name__, mode], schemas["failure", mode])
        paths.setdefault(f"{blueprint.url_prefix}{each.path}", {})[each.method.lower()] = described
    return {
        "openapi": "3.1.0",
        "info": {"title": "b2c-miner", "version": version("b2c-miner"), "description": "Money is a string."},
        "paths": paths,
        "components": {"schemas": shared["$defs"], "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _as_json(schema: dict[str, Any]) -> dict[str, Any]:
    return {"content": {"application/json": {"schema": schema}}}
