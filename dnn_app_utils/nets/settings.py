"""Layers and losses remember the arguments that made them, so a checkpoint can make them again."""

from copy import copy
from inspect import signature
from typing import Any, Self

Simple = int | float | str | None


class HasSettings:
    _arguments: tuple[list[Any], dict[str, Any]]

    # Python calls __new__ before __init__, so a subclass need not call anything.
    def __new__(cls, *args: Any, **options: Any) -> Self:
        def as_it_is_now(value: Any) -> Any:
            return copy(value) if isinstance(value, list | dict) else value

        self = super().__new__(cls)
        self._arguments = (
            [as_it_is_now(value) for value in args],
            {name: as_it_is_now(value) for name, value in options.items()},
        )
        return self

    def __init__(self) -> None:
        pass

    @property
    def settings(self) -> dict[str, Any]:
        """Each argument of __init__ by name, with the defaults filled in."""
        args, options = self._arguments
        call = signature(type(self).__init__).bind(self, *args, **options)
        call.apply_defaults()
        settings = dict(list(call.arguments.items())[1:])
        # An argument that is simply kept under its own name may have been changed since.
        for name, given in settings.items():
            now = vars(self).get(name, given)
            simple = isinstance(given, Simple) and isinstance(now, Simple)
            if simple and now != given and vars(self.from_settings(settings)).get(name) == given:
                settings[name] = now
        return settings

    @classmethod
    def from_settings(cls, settings: dict[str, Any]) -> Self:
        """The reverse of `settings`. It serves for a class that takes *args or **options too."""
        call = signature(cls.__init__).bind_partial(None)
        if unknown := set(settings) - set(call.signature.parameters):
            raise TypeError(f"{cls.__name__} takes no argument {', '.join(sorted(unknown))}")
        call.arguments.update(settings)
        call.apply_defaults()
        return cls(*call.args[1:], **call.kwargs)

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.settings.items())
        return f"{type(self).__name__}({settings})"
