"""usage: commands.py BUILD_FOLDER [--long]

Runs the manual's `sh` blocks as they are written, with no display. The user has a copy of the
checkout, has installed the build into ~/.local, and has the files that the commands name. Commands
that build, benchmark or render for long run only with --long.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pages import ROOT, blocks, pages

# CI is these commands, so it has run them already.
WHOLE_TEST_RUNS = re.compile(
    r"(\.ci/run|scripts/test( -B build-asan .*)?|ctest --test-dir build -LE host) *(#.*)?$")
LONG = re.compile(r"scripts/|cmake |cpack |ctest |clgl-bench |clgl-\w+ --headless |.*\bvenv\b")
KERNELS = "kernel void count(global int *values) { values[get_global_id(0)]++; }\n"


def set_up(home, build):
    """Gives the user's folder, and their environment."""
    folder, prefix = home / "clgl", home / ".local"
    subprocess.run(["cmake", "--install", build, "--prefix", prefix], check=True,
                   stdout=subprocess.DEVNULL)
    builds = [path.parent.name for path in ROOT.glob("*/CMakeCache.txt")]
    shutil.copytree(ROOT, folder, symlinks=True,
                    ignore=lambda at, _: [".git", "build", *builds] if Path(at) == ROOT else [])
    (folder / "build").symlink_to(build)

    shutil.copy(ROOT / "samples/minimal.c", folder)
    shutil.copy(ROOT / "docs/images/dilate.jpg", folder / "photo.jpg")
    (folder / "kernels.cl").write_text(KERNELS)
    for name in ("program", "renderer"):
        (folder / name).write_text("#!/bin/sh\nexec scripts/with-xvfb build/bin/clgl-minimal\n")
        (folder / name).chmod(0o755)

    environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    environment.setdefault("XDG_CACHE_HOME", str(Path.home() / ".cache"))
    libraries = next(prefix.rglob("libclgl.so")).parent
    path = f"{prefix}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}"
    environment.update(HOME=str(home), PATH=path, PIP_NO_INDEX="1",
                       PKG_CONFIG_PATH=f"{libraries}/pkgconfig", LD_LIBRARY_PATH=str(libraries))
    return folder, environment


def commands():
    for page in sorted(pages()):
        for language, line, code in blocks(page):
            if language == "sh":
                for command in code.replace("\\\n", "").splitlines():
                    yield f"{page.relative_to(ROOT)}:{line}", command


def main(build, *flags):
    ran = skipped = failed = 0
    with tempfile.TemporaryDirectory() as home:
        folder, environment = set_up(Path(home), Path(build).resolve())
        for place, command in commands():
            if WHOLE_TEST_RUNS.match(command) or (LONG.match(command) and "--long" not in flags):
                print(f"{place}: skipped: {command}")
                skipped += 1
                continue
            # The scripts build into build/, which belongs to the real checkout.
            is_script = command.startswith("scripts/")
            start = time.monotonic()
            result = subprocess.run(["bash", "-o", "pipefail", "-c", command],
                                    cwd=ROOT if is_script else folder, env=environment,
                                    stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT, text=True, errors="replace")
            outcome = "FAILED" if result.returncode else f"{time.monotonic() - start:.0f} s"
            print(f"{place}: {outcome}: {command}", flush=True)
            ran += 1
            if result.returncode:
                print(result.stdout[-4000:])
                failed += 1
    print(f"{ran} commands ran, of which {failed} failed; {skipped} were skipped")
    return failed > 0 or ran == 0


sys.exit(main(*sys.argv[1:]) if len(sys.argv) > 1 else __doc__)
