"""usage: compare.py BUILD_FOLDER [PROGRAM...]

Runs each of programs.py under `clgl-run --inline` and on PoCL, and compares what they give.
$REFERENCE_ICD names another driver in place of PoCL.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from programs import PROGRAMS

TIMEOUT = 900


def record(name, path):
    import pyopencl
    Path(path).write_bytes(pickle.dumps((pyopencl.get_platforms()[0].name, [*PROGRAMS[name]()])))


def results_of(name, build, is_inline):
    with tempfile.TemporaryDirectory() as folder:
        environment = {"CLGL_CACHE_DIR": folder, **os.environ, "XDG_CACHE_HOME": folder,
                       "OCL_ICD_VENDORS": os.environ.get("REFERENCE_ICD", "pocl.icd"),
                       "BOOST_COMPUTE": str(build / "bin/boost_compute")}
        runner = [build / "bin/clgl-run", "--inline"] if is_inline else []
        path = Path(folder, "results")
        subprocess.run([*runner, sys.executable, __file__, "--record", name, path],
                       env=environment, check=True, timeout=TIMEOUT)
        platform, results = pickle.loads(path.read_bytes())
    assert ("inline" in platform) == is_inline, f"it ran on {platform}"
    return results


def difference(ours, theirs, bound):
    """What is wrong, or None."""
    if ours.shape != theirs.shape or not theirs.any():
        return f"has the shape {ours.shape} against {theirs.shape}, or the reference is all zero"
    if np.array_equal(ours, theirs):
        return None
    error = np.abs(ours.astype(complex) - theirs).max() / np.abs(theirs).max()
    return None if bound and error <= bound else f"differs by {error:.3g}, past {bound}"


def check(name, build):
    try:
        with ThreadPoolExecutor() as pool:
            ours, theirs = pool.map(lambda side: results_of(name, build, side), (True, False))
    except subprocess.SubprocessError as error:
        print(f"{name}: {error}", flush=True)
        return False
    faults = [f"    {label} {fault}\n"
              for (label, values, bound), (_, reference, _) in zip(ours, theirs, strict=True)
              if (fault := difference(values, reference, bound))]
    print(f"{name}: {len(ours) - len(faults)} of {len(ours)} results agree")
    print(*faults, sep="", end="", flush=True)
    return bool(ours) and not faults


def main(arguments):
    if arguments[:1] == ["--record"]:
        return record(*arguments[1:])
    if not arguments or not set(arguments[1:]) <= set(PROGRAMS):
        return f"{__doc__}\nThe programs: {' '.join(PROGRAMS)}"
    build = Path(arguments[0]).resolve()
    return 0 if all([check(name, build) for name in arguments[1:] or PROGRAMS]) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
