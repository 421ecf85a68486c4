"""Naming a function without importing its module, which would load NumPy."""

from functools import cached_property
from importlib import import_module
from typing import Any


class Deferred:
    """A function of a module that is imported at the first call."""

    def __init__(self, module: str, name: str) -> None:
        self._module, self._name = module, name

    @cached_property
    def target(self) -> Any:
        return getattr(import_module(self._module), self._name)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.target(*arguments, **keywords)


class DeferredModule:
    """Stands for a module. Each of its attributes is a `Deferred`."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, name: str) -> Deferred:
        if name.startswith("_"):
            raise AttributeError(name)
        return Deferred(self._name, name)
