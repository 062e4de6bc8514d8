"""What pip calls to build irc_mlir (PEP 517). It needs only Python and a C compiler, so it works with no network."""
import base64
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from io import BytesIO
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
HERE = ROOT / "compiler/python"
SOURCES = ["README.md", "pyproject.toml", "compiler", "runtime", "scripts/build"]

VERSION = re.findall(r'#define IRC_VERSION "(.*)"', (ROOT / "compiler/driver/driver.h").read_text())[0]
STEM = f"irc_mlir-{VERSION}"
# The libraries use only the stable part of CPython's ABI.
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())


def _metadata() -> bytes:
    # Python 3.10 has no TOML reader, but these values are also JSON.
    project = {key: json.loads(value)
               for key, value in re.findall(r"^([\w-]+) = (.*)", (ROOT / "pyproject.toml").read_text(), re.MULTILINE)}
    fields = [("Metadata-Version", "2.2"), ("Name", project["name"]), ("Version", VERSION),
              ("Summary", project["description"]), ("Requires-Python", project["requires-python"]),
              *(("Requires-Dist", each) for each in project["dependencies"]),
              ("Description-Content-Type", "text/markdown")]
    return "".join(f"{key}: {value}\n" for key, value in fields).encode() + b"\n" + (ROOT / "README.md").read_bytes()


def _libraries() -> dict[str, bytes]:
    if os.name != "posix":
        raise RuntimeError("irc_mlir needs a POSIX system; on Windows, use WSL")

    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["sh", ROOT / "scripts/build", folder, "--libirc"], check=True)
        libirc = Path(folder, "libirc.1.dylib" if sys.platform == "darwin" else "libirc.so.1")

        native = Path(folder, "libirc_python.so")
        compiler = shlex.split(f"{os.environ.get('CC') or 'cc'} -std=c11 -O2 {os.environ.get('CFLAGS', '')}")
        late_binding = ["-undefined", "dynamic_lookup"] if sys.platform == "darwin" else []
        subprocess.run([*compiler, "-shared", "-fPIC", "-pthread", *late_binding, f"-I{ROOT}",
                        *sorted(HERE.glob("native/*.c")), "-o", native], check=True)
        return {"irc_mlir/libirc.so": libirc.read_bytes(), "irc_mlir/libirc_python.so": native.read_bytes()}


def _record(files: dict[str, bytes]) -> bytes:
    def digest(contents: bytes) -> str:
        return base64.urlsafe_b64encode(hashlib.sha256(contents).digest()).decode().rstrip("=")

    lines = [f"{name},sha256={digest(contents)},{len(contents)}\n" for name, contents in files.items()]
    return "".join([*lines, f"{STEM}.dist-info/RECORD,,\n"]).encode()


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    folder = Path(metadata_directory, f"{STEM}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_bytes(_metadata())
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    files = {path.relative_to(HERE).as_posix(): path.read_bytes() for path in sorted(HERE.glob("irc_mlir/**/*.py"))}
    files["irc_mlir/py.typed"] = b""
    files["irc_mlir/interface.h"] = (ROOT / "compiler/api/interface.h").read_bytes()
    files.update(_libraries())
    files[f"{STEM}.dist-info/METADATA"] = _metadata()
    about = f"Wheel-Version: 1.0\nGenerator: irc\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    files[f"{STEM}.dist-info/WHEEL"] = about.encode()
    files[f"{STEM}.dist-info/RECORD"] = _record(files)

    name = f"{STEM}-{TAG}.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        for path, contents in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"{STEM}.tar.gz"
    with tarfile.open(Path(sdist_directory, name), "w:gz") as archive:
        for source in SOURCES:
            archive.add(ROOT / source, f"{STEM}/{source}",
                        filter=lambda each: None if "__pycache__" in each.name else each)
        entry, metadata = tarfile.TarInfo(f"{STEM}/PKG-INFO"), _metadata()
        entry.size = len(metadata)
        archive.addfile(entry, BytesIO(metadata))
    return name
