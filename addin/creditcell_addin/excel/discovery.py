"""Finding what the modules of a folder declare, so that there is no list to keep."""

from importlib import import_module
from pkgutil import iter_modules
from typing import TypeVar

T = TypeVar("T")


def declared_in(package: str, kind: type[T]) -> list[T]:
    """Every module-level object of that kind, by module name and then in order of declaration."""
    modules = iter_modules(import_module(package).__path__)
    return [
        value
        for module in modules
        for value in vars(import_module(f"{package}.{module.name}")).values()
        if isinstance(value, kind)
    ]
