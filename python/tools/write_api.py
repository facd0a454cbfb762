"""Turns penumbra.h into ctypes declarations: write_api.py HEADER OUTPUT.py

It reads only the plain C that the header uses, and fails on anything else.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PREAMBLE = '''"""Generated from penumbra.h."""

import ctypes as c
from typing import Any, ClassVar


class Result(c.c_uint32):
    pass


class Struct(c.Structure):
    """Starts as its PEN_*_INIT does."""

    _initial_: ClassVar[dict[str, Any]] = {}
    owner: object  # of the memory that it points to

    def __init__(self, **fields: Any) -> None:
        super().__init__(**{"struct_size": c.sizeof(self), **self._initial_, **fields})


FLT_MAX = 3.4028234663852886e38
UINT32_MAX = 2**32 - 1
'''

SCALARS = {
    "void": "None",
    "char": "c.c_char",
    "int": "c.c_int",
    "float": "c.c_float",
    "double": "c.c_double",
    "size_t": "c.c_size_t",
    "uint8_t": "c.c_uint8",
    "uint32_t": "c.c_uint32",
    "uint64_t": "c.c_uint64",
    "pen_result": "Result",
}


def class_name(name: str) -> str:
    return name.removeprefix("pen_").title().replace("_", "")


def expression(text: str) -> str:
    """A constant, or a list of them in braces."""
    text = re.sub(r"(?<=\d)[fu]\b", "", text.replace("PEN_", "").strip())
    return text.replace("{", "(").replace("}", ",)")


class Header:
    def __init__(self, text: str) -> None:
        text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL).replace("\\\n", "")
        self.macros = dict(re.findall(r"^#define PEN_(\w+) +(.+)$", text, re.MULTILINE))
        self.text = " ".join(re.sub(r"^#.*$", "", text, flags=re.MULTILINE).split())
        self.opaque = {"void", *re.findall(r"typedef struct \w+ (\w+);", self.text)}

    def ctype(self, base: str, stars: int) -> str:
        if stars and (base in self.opaque or base == "char"):
            result, stars = "c.c_char_p" if base == "char" else "c.c_void_p", stars - 1
        elif base.endswith("_id"):  # a struct of one uint64_t is passed as that is
            result = "c.c_uint64"
        else:
            result = class_name(base) if base.startswith("pen_") else SCALARS[base]
            result = SCALARS.get(base, result)
        return "c.POINTER(" * stars + result + ")" * stars

    def declared(self, declaration: str) -> Iterator[tuple[str, str, int, list[str]]]:
        """Each name of "const float *a, b[3]", with its base type, stars and lengths."""
        base, declarators = re.sub(r"\bconst\b", "", declaration).split(maxsplit=1)
        for declarator in declarators.split(","):
            name, *lengths = re.findall(r"\w+", declarator)
            yield name, base, declarator.count("*"), lengths

    def signature(self, returned: str, parameters: str) -> str:
        declarations = [f"{returned} result", *parameters.split(",")]
        return ", ".join(
            self.ctype(base, stars + len(lengths))
            for declaration in declarations
            if declaration != "void"
            for _, base, stars, lengths in self.declared(declaration)
        )

    def constants(self) -> Iterator[str]:
        for body in re.findall(r"enum \{(.*?)\};", self.text):
            yield from (expression(member) for member in body.split(",") if member.strip())
        for name, value in self.macros.items():
            if name != "API" and not name.endswith("_INIT"):
                yield f"{name} = {expression(value)}"

    def callbacks(self) -> Iterator[str]:
        for returned, name, parameters in re.findall(
            r"typedef (\w+) \(\*(\w+)\)\((.*?)\);", self.text
        ):
            yield f"{class_name(name)} = c.CFUNCTYPE({self.signature(returned, parameters)})"

    def struct(self, name: str, body: str) -> Iterator[str]:
        yield f"\n\nclass {class_name(name)}(Struct):"
        fields = []
        for declaration in body.split(";")[:-1]:
            for field, base, stars, lengths in self.declared(declaration):
                kind = " * ".join([self.ctype(base, stars), *map(expression, reversed(lengths))])
                fields.append(f'("{field}", {kind})')
                hint = "float" if kind == "c.c_float" else "int" if "c.c_uint" in kind else "Any"
                yield f"    {field}: {'Any' if stars or lengths else hint}"
        yield f"    _fields_ = [{', '.join(fields)}]"
        macro = self.macros.get(f"{name.removeprefix('pen_').upper()}_INIT", "")
        values = re.findall(r"\.(\w+) = +(\{.*?\}|[^,}]+)", macro)
        initial = [f'"{key}": {expression(text)}' for key, text in values if key != "struct_size"]
        yield f"    _initial_ = {{{', '.join(initial)}}}"

    def lines(self) -> Iterator[str]:
        yield PREAMBLE
        yield from self.constants()
        yield from self.callbacks()
        for name, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", self.text):
            if not name.endswith("_id"):
                yield from self.struct(name, body)
        yield "\n\nSIGNATURES: dict[str, list[Any]] = {"
        for returned, name, parameters in re.findall(r"PEN_API (.*?)(\w+)\((.*?)\);", self.text):
            yield f'    "{name}": [{self.signature(returned, parameters)}],'
        yield "}\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text("\n".join(Header(Path(sys.argv[1]).read_text()).lines()))
