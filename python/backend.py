"""What pip calls to build the module (PEP 517). It needs no download, so it works offline.

The wheel holds the library, and the inline device and its compiler where those can be built.
`--config-settings prebuilt=FOLDER` takes them from a finished CMake build.
"""

import base64
import hashlib
import io
import os
import re
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VERSION = ".".join(re.findall(r"^#define CLGL_VERSION_[A-Z]+ (\d+)",
                              (ROOT / "include/clgl/base.h").read_text(encoding="utf-8"), re.M))
NAME = f"clgl-{VERSION}"
METADATA = f"""\
Metadata-Version: 2.1
Name: clgl
Version: {VERSION}
Summary: OpenCL kernels on an OpenGL renderer's buffers and textures
License: MIT
Classifier: Typing :: Typed
Requires-Python: >=3.10
Requires-Dist: numpy>=1.21
Requires-Dist: pyopencl>=2022.3
"""
LIBRARY = "lib/libclgl.so.1"
OPTIONAL = ["lib/libclgl_inline.so", "bin/clgl-cc"]
SOURCES = ["CMakeLists.txt", "LICENSE", "README.md", "pyproject.toml", "cmake", "include",
           "kernels", "python", "shaders", "src"]

Settings = dict[str, str] | None


def cmake(*arguments: str | Path) -> None:
    # With these, pip hides the installed packages from every Python, and so from glad.
    environment = {name: value for name, value in os.environ.items()
                   if name not in ("PYTHONPATH", "PYTHONNOUSERSITE")}
    try:
        status = subprocess.run(["cmake", *arguments], env=environment).returncode
    except FileNotFoundError:
        raise SystemExit("clgl is built with CMake 3.21 or later; install cmake") from None
    if status:
        raise SystemExit("CMake could not build clgl; its messages are above")


def build_library(folder: Path) -> None:
    unwanted = [f"-DCLGL_BUILD_{part}=OFF" for part in ("TOOLS", "LAYER", "SAMPLES", "TESTS")]
    cmake("-S", ROOT, "-B", folder, "-DCMAKE_INSTALL_LIBDIR=lib", *unwanted)
    cmake("--build", folder, "--parallel",
          os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or str(len(os.sched_getaffinity(0))))


def package(built: Path) -> dict[str, bytes]:
    if not (built / LIBRARY).exists():
        raise SystemExit(f"{built / LIBRARY} is missing; give the full path of a finished build")
    source = ROOT / "python/clgl"
    files = {path.name: path for path in [*sorted(source.glob("*.py")), source / "py.typed"]}
    files |= {name: built / name for name in [LIBRARY, *OPTIONAL] if (built / name).exists()}
    return {f"clgl/{name}": path.read_bytes() for name, path in files.items()}


def record(files: dict[str, bytes]) -> str:
    def digest(data: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")

    return "".join(f"{name},sha256={digest(data)},{len(data)}\n" for name, data in files.items())


def build_wheel(wheel_directory: str, config_settings: Settings = None,
                metadata_directory: str | None = None) -> str:
    if prebuilt := (config_settings or {}).get("prebuilt"):
        files = package(Path(prebuilt))
    else:
        with tempfile.TemporaryDirectory() as folder:
            build_library(Path(folder))
            files = package(Path(folder))

    tag = "py3-none-" + re.sub(r"[-.]", "_", sysconfig.get_platform())
    info = f"{NAME}.dist-info"
    files[f"{info}/METADATA"] = METADATA.encode()
    files[f"{info}/LICENSE"] = (ROOT / "LICENSE").read_bytes()
    files[f"{info}/WHEEL"] = ("Wheel-Version: 1.0\nGenerator: clgl\nRoot-Is-Purelib: false\n"
                              f"Tag: {tag}\n").encode()
    files[f"{info}/RECORD"] = f"{record(files)}{info}/RECORD,,\n".encode()

    wheel = f"{NAME}-{tag}.whl"
    with zipfile.ZipFile(Path(wheel_directory, wheel), "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if "/bin/" in name else 0o100644) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return wheel


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: Settings = None) -> str:
    """Lets pip find a missing dependency before the library is built, not after."""
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir(exist_ok=True)
    (info / "METADATA").write_text(METADATA)
    return info.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    with tarfile.open(Path(sdist_directory, f"{NAME}.tar.gz"), "w:gz") as archive:
        for name in SOURCES:
            archive.add(ROOT / name, f"{NAME}/{name}",
                        filter=lambda entry: None if "__pycache__" in entry.name else entry)
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(METADATA)
        archive.addfile(entry, io.BytesIO(METADATA.encode()))
    return f"{NAME}.tar.gz"
