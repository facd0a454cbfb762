"""Writes the types of the keywords from the library's tables: write_keys.py PACKAGE"""

import ctypes
import runpy
import sys
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Any

PREAMBLE = '''"""Generated from the library's tables of options."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from .camera import Camera
'''

HINTS = {
    "SWITCH": "bool",
    "INTEGER": "int",
    "NUMBERS": "ArrayLike",
    "COLOR": "ArrayLike | PathLike[str]",
    "SIZE": "tuple[int, int] | str",
    "TEXT": "str | int",
    "PATH": "str | PathLike[str]",
    "REPEATED": "str | Mapping[str, Any] | Iterable[str | Mapping[str, Any]]",
}


def fields(package: Path, table: str) -> Iterator[tuple[str, str, str]]:
    """Each row's name, type and help. The package itself would need NumPy to be imported."""
    api: dict[str, Any] = runpy.run_path(str(package / "_api.py"))
    list_options = ctypes.CDLL(str(package / "lib/libpenumbra.so.0")).pen_list_options
    list_options.argtypes = api["SIGNATURES"]["pen_list_options"][1:]
    length = ctypes.c_size_t()
    list_options(api[f"OPTIONS_{table}"], None, 0, length)
    rows = (api["OptionInfo"] * length.value)(api["OptionInfo"]())
    list_options(api[f"OPTIONS_{table}"], rows, len(rows), length)
    hints = {api[f"OPTION_{kind}"]: hint for kind, hint in HINTS.items()}
    for row in rows:
        name = row.name.decode().replace("-", "_")
        words = [word.decode() for word in takewhile(bool, map(row.words.__getitem__, count()))]
        is_number = row.kind == api["OPTION_NUMBERS"] and row.count == 1
        choices = [
            "float" if is_number else hints.get(row.kind),
            words and f"Literal{words}",
            name == "camera" and "Camera",
            name == "env" and "ArrayLike",
            table == "STAGE" and "None",
        ]
        yield name, " | ".join(map(str, filter(None, choices))), row.help.decode()


def lines(package: Path) -> Iterator[str]:
    yield PREAMBLE
    tables = {"Options": "STAGE", "LightKeys": "LIGHT", "MaterialKeys": "MATERIAL"}
    for name, table in tables.items():
        yield f"class {name}(TypedDict, total=False):"
        for field, hint, description in fields(package, table):
            yield f"    {field}: {hint}\n    {description!r}"
        yield ""


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    (folder / "_keys.pyi").write_text("\n".join(lines(folder)))
