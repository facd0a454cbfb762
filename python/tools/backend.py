"""What pip calls to build from a checkout or a git URL (PEP 517). It needs no Python package."""

import io
import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

from wheel_file import SOURCE, metadata, run, version, write_wheel


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: object = None
) -> str:
    # pip hides a prompt for a password, so only root gets the system's packages installed.
    purpose = "wheel" if os.geteuid() == 0 else "--no-system-packages"
    with tempfile.TemporaryDirectory() as build:
        options = ["-DPENUMBRA_PROGRAMS=OFF", *os.environ.get("CMAKE_FLAGS", "").split()]
        for command in (
            [str(SOURCE / "scripts/setup"), purpose],
            ["cmake", "-S", str(SOURCE), "-B", build, "-G", "Ninja", *options],
            ["cmake", "--build", build, "--target", "python_package"],
        ):
            subprocess.run(command, check=True, env={**os.environ, "PENUMBRA_WINDOW": "no"})
        return write_wheel(Path(build), Path(wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    root, about = f"penumbra-{version()}", metadata().encode()
    with tarfile.open(Path(sdist_directory, f"{root}.tar.gz"), "w:gz") as archive:
        for name in run("git", "-C", SOURCE, "ls-files").splitlines():
            archive.add(SOURCE / name, f"{root}/{name}")
        entry = tarfile.TarInfo(f"{root}/PKG-INFO")
        entry.size = len(about)
        archive.addfile(entry, io.BytesIO(about))
    return f"{root}.tar.gz"
