"""usage: headers.py SOURCE_FOLDER COMPILE_COMMANDS

Compiles each header in the folder alone, and included twice, with the flags of the nearest source
file of its room. tests/platform/headers.sh checks the public headers.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

SKIP = 77


def command_for(header: Path, source: Path, command: str) -> list[str]:
    words = shlex.split(command)
    flags = words[:words.index("-o")]
    language = "c" if source.suffix == ".c" else "c++"
    return [*flags, "-fsyntax-only", "-include", str(header), "-include", str(header),
            "-x", language, "-"]


def main(src: Path, database: Path) -> int:
    entries = {Path(entry["file"]).resolve(): entry for entry in json.loads(database.read_text())}
    headers = sorted([*src.rglob("*.h"), *src.rglob("*.hpp")])
    failed = skipped = 0
    for header in headers:
        room = src / header.relative_to(src).parts[0]
        sources = [source for source in entries if room in source.parents]
        if not sources:
            print(f"skipped {header}: its room is not in this build")
            skipped += 1
            continue
        source = max(sources, key=lambda path: len(os.path.commonprefix([path, header])))
        # ISO C forbids an empty file, which a header of macros would make.
        run = subprocess.run(command_for(header, source, entries[source]["command"]), text=True,
                             input="typedef int not_empty;\n", cwd=entries[source]["directory"])
        if run.returncode:
            print(f"{header} does not compile alone", flush=True)
            failed += 1
    print(f"{len(headers) - failed - skipped} of {len(headers)} headers compile alone")
    return 1 if failed or not headers else SKIP if skipped else 0


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2])))
