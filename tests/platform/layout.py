"""usage: layout.py C_COMPILER OPENCL_INCLUDE_FOLDER [--write]

Compares the public structs and enums with layout.txt, which compiled programs and other languages'
bindings rely on. Only new lines, and fields cut from reserved ones, are compatible changes; --write
records them.
"""

import difflib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"


def statements(header):
    text = re.sub(r"//.*", "", header.read_text())
    for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.S):
        yield f'printf("{struct}: %zu bytes\\n", sizeof({struct}));'
        for field in re.findall(r"(\w+)(?:\[\w+\])?[,;]", body):
            yield (f'printf("{struct}.{field}: %zu at %zu\\n", sizeof((({struct} *)0)->{field}), '
                   f'offsetof({struct}, {field}));')
    for body in re.findall(r"enum (?:\w+ )?\{(.*?)\}", text, re.S):
        for name in re.findall(r"^ *(CLGL_\w+)", body, re.M):
            yield f'printf("{name} = %d\\n", {name});'


def measure(compiler, opencl):
    body = [line for header in sorted(INCLUDE.glob("clgl/*.h")) for line in statements(header)]
    source = "\n".join(["#include <clgl/clgl.h>", "#include <stdio.h>",
                        "int main(void) {", *body, "}"])
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "layout")
        subprocess.run([compiler, "-I", INCLUDE, "-idirafter", opencl, "-x", "c", "-",
                        "-o", program], input=source, text=True, check=True)
        return subprocess.check_output([program], text=True)


def main(compiler, opencl, *flags):
    found, record = measure(compiler, opencl), HERE / "layout.txt"
    if "--write" in flags:
        record.write_text(found)
    difference = difflib.unified_diff(record.read_text().splitlines(True), found.splitlines(True),
                                      "layout.txt", "the headers")
    return "".join(difference) or 0


sys.exit(main(*sys.argv[1:]))
