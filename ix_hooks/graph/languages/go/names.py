"""The names under which files offer what they declare, which is how a package spreads over files."""

import re

# Keys of a file's table. Each is a keyword or holds a space, so no identifier can clash with it.
PACKAGE, BUILD = "package", "go build"
IMPORTS, DOT_IMPORTS, ODD_IMPORTS = "plain imports", "dot imports", "odd imports"

# Flags of a type's shape.
STRUCT, INTERFACE = "struct", "interface"


def directory_of(path: str) -> str:
    return path.rpartition("/")[0]


def scope(path: str, package: str) -> str:
    """One directory can hold several packages: the real one, its external tests, and scripts."""
    return f"go:{directory_of(path)}:{package}"


def declared(package_scope: str, key: str) -> str:
    return f"{package_scope}:{key}"


def importable(directory: str) -> str:
    return f"go package:{directory}"


def module(module_path: str) -> str:
    return f"go module:{module_path}"


def wanting(method: str, arity: int) -> str:
    """Offered by a file with an interface that only types with this method can satisfy."""
    return f"go interface:{method}/{arity}"


def is_exported(name: str) -> bool:
    return name[:1].isupper()


def usual_name(import_path: str) -> str:
    """The name that a package most likely declares: `yaml` for `gopkg.in/yaml.v3` or `x/go-yaml/v2`."""
    last = re.sub(r"/v\d+$", "", import_path).rpartition("/")[2]
    return re.split(r"\W", re.sub(r"^go[-.]", "", last))[0]
