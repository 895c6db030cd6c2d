"""Describes and calls the functions of ifcopenshell.api. Which may be called is the server's policy."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable
from functools import cache
from typing import Any

import ifcopenshell
import ifcopenshell.api

from bridge.authoring.api_arguments import to_argument, to_json
from bridge.authoring.lookup import about
from bridge.authoring.recording import authoring
from bridge.errors import CallerError

MODEL_PARAMETER = "file"
LONGEST_CAUSE = 500


def list_api() -> list[dict[str, Any]]:
    names = (module.name for module in pkgutil.iter_modules(ifcopenshell.api.__path__))
    return [_described(f"{module}.{name}", each) for module in names for name, each in _functions(module).items()]


def call_api(model: ifcopenshell.file, name: str, arguments: dict[str, Any]) -> Any:
    module, _, function_name = name.partition(".")
    is_module = any(each.name == module for each in pkgutil.iter_modules(ifcopenshell.api.__path__))
    function = _functions(module).get(function_name) if is_module else None
    if function is None:
        raise CallerError("not_found", f"ifcopenshell.api has no function {name!r}.", "Find one with search_ifc_api.")
    parameters = _parameters(function)
    _check_names(name, parameters, arguments)
    with authoring(model):
        try:
            given = {MODEL_PARAMETER: model} if MODEL_PARAMETER in inspect.signature(function).parameters else {}
            for key, value in arguments.items():
                with about(f"Argument `{key}` of {name}"):
                    given[key] = to_argument(model, value, _type_text(parameters[key]))
            return to_json(function(**given))
        except (CallerError, MemoryError):
            raise
        except Exception as error:
            # The library checks little, so a wrong argument surfaces as any kind of exception.
            raise CallerError(
                "edit_failed",
                f"{name} failed with {type(error).__name__}: {str(error)[:LONGEST_CAUSE]}",
                f"Check the arguments: {_signature(name, parameters)}.",
            ) from error


@cache
def _functions(module_name: str) -> dict[str, Callable[..., Any]]:
    module = importlib.import_module(f"ifcopenshell.api.{module_name}")
    exported = {name: getattr(module, name, None) for name in sorted(getattr(module, "__all__", ()))}
    return {name: each for name, each in exported.items() if inspect.isfunction(each)}


def _parameters(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    return {name: each for name, each in inspect.signature(function).parameters.items() if name != MODEL_PARAMETER}


def _check_names(name: str, parameters: dict[str, inspect.Parameter], arguments: dict[str, Any]) -> None:
    unknown = [key for key in arguments if key not in parameters]
    missing = [key for key, each in parameters.items() if each.default is each.empty and key not in arguments]
    if unknown or missing:
        fault = f"has no parameter {', '.join(unknown)}" if unknown else f"needs {', '.join(missing)}"
        raise CallerError("invalid_input", f"{name} {fault}.", f"Call it as {_signature(name, parameters)}.")


def _signature(name: str, parameters: dict[str, inspect.Parameter]) -> str:
    shown = (f"{key}{'' if p.default is p.empty else '?'}: {_type_text(p)}" for key, p in parameters.items())
    return f"{name}({', '.join(shown)})"


def _type_text(parameter: inspect.Parameter) -> str:
    annotation = parameter.annotation
    if annotation is parameter.empty:
        return "Any"
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.sub(r"\b(?:[a-z_]\w*\.)+(?=[A-Za-z])", "", text)


def _described(name: str, function: Callable[..., Any]) -> dict[str, Any]:
    documentation = inspect.getdoc(function) or ""
    notes = dict(re.findall(r"^:param (\w+):(.*(?:\n[ \t]+.*)*)", documentation, re.MULTILINE))
    paragraphs = re.split(r"\n\s*\n", re.split(r"^(?::\w|Example)", documentation, flags=re.MULTILINE)[0].strip())
    return {
        "name": name,
        "summary": _one_line(paragraphs[0]),
        "description": "\n\n".join(map(_one_line, paragraphs[1:])),
        "parameters": [
            {
                "name": key,
                "type": _type_text(parameter),
                "required": parameter.default is parameter.empty,
                "default": None if parameter.default is parameter.empty else to_json(parameter.default),
                "description": _one_line(notes.get(key, "")),
            }
            for key, parameter in _parameters(function).items()
        ],
    }


def _one_line(text: str) -> str:
    return " ".join(text.split())
