"""The public class of each named prior, which is made from its declaration."""

from dataclasses import make_dataclass
from inspect import Parameter, Signature
from typing import ClassVar

from explorer.api.arguments import permitted
from explorer.api.distributions import Distribution, Moments
from explorer.families import named
from explorer.families.named.kind import Named
from explorer.families.named.normal import NORMAL


class NamedPrior(Moments):
    """A prior that takes its parameters by their names in a link, and has the limits that it has there."""

    kind: ClassVar[Named]
    __signature__: ClassVar[Signature]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__([cls.kind.tag])
        arguments = (Parameter(key.name, Parameter.POSITIONAL_OR_KEYWORD) for key in cls.kind.parameters)
        cls.__signature__ = Signature(list(arguments))

    def __init__(self, *by_place: float, **by_name: float) -> None:
        given = self.__signature__.bind(*by_place, **by_name).args
        self._hold(self.kind.build(*map(permitted, self.kind.parameters, given)))

    @property
    def parameters(self) -> dict[str, float]:
        return {name: float(value) for name, value in self.belief.parameters.items()}

    def __repr__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.parameters.items())
        return f"{type(self).__name__}({arguments})"


def _public_class(kind: Named) -> type[Distribution]:
    # An attribute called `sd` would hide the distribution's own SD.
    fields = [("scale" if key.name == "sd" else key.name, float) for key in kind.parameters]
    namespace = {"kind": kind, "__doc__": kind.about}
    made = make_dataclass(
        kind.public_name, fields, bases=(NamedPrior,), namespace=namespace, init=False, repr=False, frozen=True
    )
    made.__module__ = "explorer"  # where pickle will look for it
    return made


# The normal is a conjugate prior too, so its class is with those.
PUBLIC_CLASSES = {kind.public_name: _public_class(kind) for kind in named.NAMED if kind is not NORMAL}
