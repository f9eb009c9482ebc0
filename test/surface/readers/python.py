"""Prints the Python package's surface, as lines that `Surface.parse` reads."""

import dis
import importlib
import inspect
import json
import pkgutil
import typing

import somni

OURS = "somni"


def tell(name, *facts):
    print(f"{name}: {' | '.join(fact for fact in facts if fact)}")


def is_ours(thing):
    return getattr(thing, "__module__", "").split(".")[0] == OURS


def literals(annotation):
    parts = typing.get_args(annotation)
    if typing.get_origin(annotation) is typing.Literal:
        return [json.dumps(value) for value in parts]
    return [value for part in parts for value in literals(part)]


def read_arguments(name, function, skipped=0):
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    for position, parameter in enumerate(parameters, 1):
        is_many = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        is_positional = parameter.kind <= parameter.VAR_POSITIONAL
        tell(
            f"{name}({parameter.name})",
            is_many and "many",
            is_positional and f"position {position}",
            not is_many and parameter.default is parameter.empty and "required",
        )


def read_class(name, cls):
    ours = [base for base in cls.__mro__ if is_ours(base)]
    read_arguments(name, cls.__init__, skipped=1)
    members = {member for base in ours for member in [*vars(base), *inspect.get_annotations(base)]}
    # Attributes that a constructor sets are known only to its code.
    for base in (base for base in ours if "__init__" in vars(base)):
        members |= {step.argval for step in dis.get_instructions(base.__init__) if step.opname == "STORE_ATTR"}
    for member in members:
        value = getattr(cls, member, None)
        is_protocol = member.endswith(("enter__", "exit__"))
        if not member.startswith("_") or is_protocol:
            tell(f"{name}.{member}", inspect.iscoroutinefunction(value) and "async")
            if inspect.isfunction(value) and not is_protocol:
                read_arguments(f"{name}.{member}", value, skipped=1)


def read(name, thing):
    tell(name, *literals(thing))
    if typing.is_typeddict(thing):
        for key, annotation in thing.__annotations__.items():
            tell(f"{name}.{key}", *literals(annotation))
    elif inspect.isclass(thing) and is_ours(thing):
        read_class(name, thing)
    elif inspect.isfunction(thing):
        read_arguments(name, thing)


public = [found.name for found in pkgutil.iter_modules(somni.__path__) if not found.name.startswith("_")]
for module in [somni, *(importlib.import_module(f"{OURS}.{name}") for name in public)]:
    defined = [name for name, thing in vars(module).items() if getattr(thing, "__module__", "") == module.__name__]
    for name in getattr(module, "__all__", [name for name in defined if not name.startswith("_")]):
        read(f"{module.__name__}.{name}", getattr(module, name))
