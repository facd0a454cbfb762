"""What Penumbra raises and warns of."""

from . import _api


class PenumbraWarning(UserWarning):
    """A part of a file was left out or mended, or a picture is likely not what was meant."""


class Error(Exception):
    """A call into the library failed, and changed nothing."""


class ArgumentError(Error, ValueError):
    """An unknown option, a value out of range, or an array of the wrong shape."""


class StaleError(Error, LookupError):
    """The object was removed or closed, or is of another scene."""


class InUseError(Error):
    """Something else in the scene still refers to it."""


class FileError(Error, OSError):
    """A file could not be read or written."""


class BadFileError(Error, ValueError):
    """A file's content is wrong."""


class UnsupportedError(Error):
    """It is valid, but not something that this version does."""


class LimitError(Error):
    """It is past a limit of Penumbra or of the adapter."""


class TimeLimitError(LimitError, TimeoutError):
    """The work took longer than the option `timeout` allows."""


class OutOfMemoryError(Error, MemoryError):
    """The memory ran out."""


class DeviceError(Error):
    """There is no such adapter, or it failed. Make a new renderer; scenes are unharmed."""


BY_RESULT: dict[int, type[Error]] = {
    _api.ERROR_INVALID_ARGUMENT: ArgumentError,
    _api.ERROR_STALE_ID: StaleError,
    _api.ERROR_OUT_OF_MEMORY: OutOfMemoryError,
    _api.ERROR_IO: FileError,
    _api.ERROR_BAD_FILE: BadFileError,
    _api.ERROR_UNSUPPORTED: UnsupportedError,
    _api.ERROR_LIMIT: LimitError,
    _api.ERROR_IN_USE: InUseError,
    _api.ERROR_NO_ADAPTER: DeviceError,
    _api.ERROR_DEVICE_LOST: DeviceError,
    _api.ERROR_GPU: DeviceError,
}
