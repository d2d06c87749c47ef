"""The scanner and parser that strictyaml vendors, without the rest of strictyaml.

Its two `__init__` files load validators, emitters and dateutil, a quarter of a command's time. The parser
needs none of them, so it is imported under packages whose `__init__` has not run.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec, module_from_spec

__all__ = ["MarkedYAMLError", "Parser", "Scanner", "events", "tokens"]


@contextmanager
def _bare_packages() -> Iterator[None]:
    if "strictyaml" in sys.modules:
        yield
        return
    try:
        for package in ("strictyaml", "strictyaml.ruamel"):
            if found := find_spec(package):
                sys.modules[package] = module_from_spec(found)
        yield
    finally:  # so that a later `import strictyaml` gets the whole of it
        for name in [name for name in sys.modules if name.partition(".")[0] == "strictyaml"]:
            del sys.modules[name]


with _bare_packages():
    from strictyaml.ruamel import events, tokens
    from strictyaml.ruamel.error import MarkedYAMLError
    from strictyaml.ruamel.parser import Parser
    from strictyaml.ruamel.scanner import Scanner
