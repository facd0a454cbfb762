"""Packs a build as one wheel with all its libraries: wheel_file.py BUILD_FOLDER"""

import base64
import hashlib
import platform
import re
import shutil
import subprocess
import sys
import tempfile
import tomllib
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]

# What the manylinux policy leaves to the system. A second libstdc++ would clash with the host's.
SYSTEM = re.compile(r"ld-linux|lib(c|m|mvec|dl|rt|pthread|stdc\+\+|gcc_s|z)\.so")
# Debian's packages whose headers are compiled in.
COMPILED_IN = ["libcglm-dev", "libstb-dev"]


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.strip()


def version() -> str:
    versions = re.findall(
        r"project\(penumbra VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text()
    )
    return str(versions[0])


def metadata() -> str:
    project = tomllib.loads((SOURCE / "pyproject.toml").read_text())["project"]
    lines = [
        "Metadata-Version: 2.1",
        f"Name: {project['name']}",
        f"Version: {version()}",
        f"Summary: {project['description']}",
        f"License: {project['license']['text']}",
        f"Requires-Python: {project['requires-python']}",
        *(f"Requires-Dist: {dependency}" for dependency in project["dependencies"]),
        "Description-Content-Type: text/markdown",
    ]
    return "\n".join([*lines, "", (SOURCE / project["readme"]).read_text()])


def find_library(build: Path, name: str) -> Path:
    ours = build / "lib" / name
    return ours if ours.exists() else Path(run("cc", f"-print-file-name={name}")).resolve()


def copy_libraries(build: Path, folder: Path) -> list[Path]:
    """Gives where they came from.

    Those that are opened by name keep it. The others get one of their own, since a process has one
    library of each name, and ours must neither replace another package's nor be replaced by it.
    """
    denoiser = sorted(path.name for path in build.glob("lib/libOpenImageDenoise*"))
    if not denoiser:
        sys.exit(f"wheel: {build} lacks Open Image Denoise, so its pictures would differ")
    opened = ["libpenumbra.so.0", *denoiser]
    names, sources = list(opened), []

    def renamed(name: str) -> str:
        return name if name in opened else name.replace(".so", "-penumbra.so", 1)

    folder.mkdir()
    for name in names:  # which grows
        sources.append(find_library(build, name))
        copy = shutil.copyfile(sources[-1], folder / renamed(name))
        needs = [n for n in run("patchelf", "--print-needed", copy).split() if not SYSTEM.match(n)]
        names += [needed for needed in needs if needed not in names]
        for needed in needs:
            run("patchelf", "--replace-needed", needed, renamed(needed), copy)
        run("patchelf", "--set-soname", copy.name, copy)
        run("patchelf", "--force-rpath", "--set-rpath", "$ORIGIN", copy)
    return sources


def copy_licenses(build: Path, libraries: list[Path], folder: Path) -> None:
    shutil.copytree(build / "package-files/licenses", folder)
    shutil.copyfile(SOURCE / "LICENSE", folder / "LICENSE")
    if not shutil.which("dpkg-query"):
        print("wheel: add the system libraries' licences before you pass it on", file=sys.stderr)
        return
    from_system = [
        path.resolve() for path in libraries if path.resolve().is_relative_to("/usr/lib")
    ]
    owners = [run("dpkg-query", "-S", f"*/{path.name}").split(":")[0] for path in from_system]
    for package in [*owners, *COMPILED_IN]:
        # Slim container images leave these out.
        if (copyright_file := Path("/usr/share/doc", package, "copyright")).exists():
            shutil.copyfile(copyright_file, folder / f"{package}.txt")
        else:
            print(f"wheel: add the licence of {package} before you pass it on", file=sys.stderr)


def pack(tree: Path, record: str, wheel: Path) -> None:
    rows = []
    with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in sorted(path for path in tree.rglob("*") if path.is_file()):
            name, content = path.relative_to(tree).as_posix(), path.read_bytes()
            digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=")
            rows.append(f'"{name}",sha256={digest.decode()},{len(content)}\n')
            archive.write(path, name)
        archive.writestr(record, "".join([*rows, f"{record},,\n"]))


def write_wheel(build: Path, folder: Path) -> Path:
    """`build` holds CMake's target python_package."""
    glibc = platform.libc_ver()[1].replace(".", "_")
    tag = f"py3-none-manylinux_{glibc}_{platform.machine()}"
    wheel = folder / f"penumbra-{version()}-{tag}.whl"
    with tempfile.TemporaryDirectory() as temporary:
        tree = Path(temporary)
        package, info = tree / "penumbra", tree / f"penumbra-{version()}.dist-info"
        left_out = shutil.ignore_patterns("lib", "__pycache__")
        shutil.copytree(build / "python/penumbra", package, ignore=left_out)
        copy_licenses(build, copy_libraries(build, package / "lib"), info / "licenses")
        (info / "METADATA").write_text(metadata())
        (info / "WHEEL").write_text(
            f"Wheel-Version: 1.0\nGenerator: penumbra\nRoot-Is-Purelib: false\nTag: {tag}\n"
        )
        pack(tree, f"{info.name}/RECORD", wheel)
    return wheel


if __name__ == "__main__":
    print(write_wheel(Path(sys.argv[1]), Path(sys.argv[1])))
