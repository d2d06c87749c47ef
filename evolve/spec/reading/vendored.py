"""The scanner and parser that strictyaml vendors.

Importing them would first run strictyaml's two `__init__` files, which load validators, emitters and
dateutil: 30 ms, half as much again as a whole proposal. The parser needs none of that, so both packages are
imported lazily, as in importlib's recipe. Its `LazyLoader` will not do: importing a submodule sets it off.
"""

import sys
from importlib.util import find_spec, module_from_spec

__all__ = ["MarkedYAMLError", "Parser", "Scanner", "events", "tokens"]


def _import_lazily(name: str) -> None:
    """The package's `__init__` runs when something first asks for a name that it defines."""
    if name in sys.modules or not (spec := find_spec(name)) or not (loader := spec.loader):
        return
    package = sys.modules[name] = module_from_spec(spec)

    def load(attribute: str) -> object:
        del package.__dict__["__getattr__"]
        loader.exec_module(package)
        return getattr(package, attribute)

    package.__dict__["__getattr__"] = load
    if "." in name:
        parent, _, child = name.rpartition(".")
        setattr(sys.modules[parent], child, package)


_import_lazily("strictyaml")
_import_lazily("strictyaml.ruamel")

from strictyaml.ruamel.error import MarkedYAMLError  # noqa: E402, I001
from strictyaml.ruamel.parser import Parser  # noqa: E402
from strictyaml.ruamel.scanner import Scanner  # noqa: E402
from strictyaml.ruamel import events, tokens  # noqa: E402  # last: by now the parser has loaded both
