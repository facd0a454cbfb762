"""Penumbra, a lighting renderer: pictures, depth and labels as NumPy arrays.

    frame = penumbra.render("chair.glb", size=(512, 512), background="white", outputs=["depth"])

Options are the command's, with underscores for hyphens; options() lists them.
"""

from ._native import decode as _decode
from ._native import lib as _lib
from .camera import Camera, transform
from .errors import (
    ArgumentError,
    BadFileError,
    DeviceError,
    Error,
    FileError,
    InUseError,
    LimitError,
    OutOfMemoryError,
    PenumbraWarning,
    StaleError,
    TimeLimitError,
    UnsupportedError,
)
from .frame import Frame, Label
from .keys import Option, options
from .lights import Light, Lights
from .materials import Material, Texture
from .meshes import Instance, Instances
from .models import Model
from .renderer import Adapter, Renderer, adapters
from .scene import Scene, render

__version__ = _decode(_lib.pen_version())

__all__ = [
    "Adapter",
    "ArgumentError",
    "BadFileError",
    "Camera",
    "DeviceError",
    "Error",
    "FileError",
    "Frame",
    "InUseError",
    "Instance",
    "Instances",
    "Label",
    "Light",
    "Lights",
    "LimitError",
    "Material",
    "Model",
    "Option",
    "OutOfMemoryError",
    "PenumbraWarning",
    "Renderer",
    "Scene",
    "StaleError",
    "Texture",
    "TimeLimitError",
    "UnsupportedError",
    "adapters",
    "options",
    "render",
    "transform",
]
