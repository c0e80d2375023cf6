"""Errors that are meant to be read by whoever gave the input."""

from functools import partial


class InputError(ValueError):
    """Bad input. The template and its values stay apart, so that the message can be translated."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template.format(**values))
        self.template = template
        self.values = values

    def __reduce__(self) -> tuple[object, ...]:
        """To another process it goes as template and values too: the finished message may hold braces."""
        return partial(type(self), **self.values), (self.template,), vars(self)


class FormulaError(InputError):
    """A formula that cannot be read. `position` indexes the typed text, where one place is to blame."""

    def __init__(self, template: str, /, position: int | None = None, **values: object) -> None:
        super().__init__(template, **values)
        self.position = position


class DataError(InputError):
    """A table that cannot be read or fitted."""
