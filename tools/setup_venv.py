"""Set up .venv from requirements.lock, unless it is up to date. Needs only Python."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")


def pip_install(*arguments: str) -> None:
    command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--no-deps", *arguments]
    environment = {**os.environ, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
    if subprocess.run(command, cwd=ROOT, env=environment, stdout=sys.stderr).returncode:
        sys.exit("error: pip could not set up .venv; its message is above.")


def make_source_path_relative() -> None:
    """Python 3.11 reads .pth files in the locale's encoding, so under LC_ALL=C it cannot even
    start if one names a folder in Japanese. A relative path is plain ASCII."""
    for file in VENV.glob("[Ll]ib/**/site-packages/*claimdiff*.pth"):
        file.write_text(os.path.relpath(ROOT / "src", file.parent) + "\n")


def main() -> None:
    inputs = [(ROOT / name).read_bytes() for name in ("requirements.lock", "pyproject.toml")]
    wanted = hashlib.sha256(b"".join([*inputs, os.fsencode(ROOT)])).hexdigest()
    stamp = VENV / "ready"
    VENV.mkdir(exist_ok=True)
    with (VENV / "setup.lock").open("w") as lock:
        if sys.platform != "win32":
            import fcntl

            fcntl.flock(lock, fcntl.LOCK_EX)
        if not (PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted):
            print("Setting up .venv from requirements.lock (a minute or two).", file=sys.stderr)
            if not PYTHON.exists() or not list(VENV.glob("[Ll]ib/**/site-packages/pip")):
                venv.create(VENV, with_pip=True, symlinks=sys.platform != "win32")
            make_source_path_relative()
            pip_install("--requirement", "requirements.lock")
            pip_install("--no-build-isolation", "--editable", ".")
            make_source_path_relative()
        stamp.write_text(wanted)


if __name__ == "__main__":
    if not (3, 11) <= sys.version_info[:2] <= (3, 13):
        sys.exit("error: claimdiff needs Python 3.11 to 3.13. Try: make PYTHON=python3.13")
    main()
