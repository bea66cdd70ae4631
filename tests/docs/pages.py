"""usage: pages.py extract FOLDER PAGE...
       pages.py compile KERNEL_BUILDER COMPILER [FLAG...]
       pages.py cpp COMPILER [FLAG...]
       pages.py python | links | statuses | names

Checks the repository's Markdown files, or writes the examples of some to FOLDER/PAGE.h and .cl.

The `c` blocks of a page make one source file after renderer.h, and its `opencl` blocks another. A
`c` block that defines no function is compiled as the body of one, with a `bridge` in scope. A block
with main() stands alone. A page's `cpp` blocks make one source file, and its `python` blocks one
program, which is run.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
FENCE = re.compile(r"^( *)```(\S*)\n(.*?)^\1```$", re.M | re.S)
LINK = re.compile(r"\]\(([^)\s]+)[^)]*\)|(?:src|href)=\"([^\"]+)\"|^\[[^]]+\]: *(\S+)", re.M)
LANGUAGES = {"c", "opencl", "cpp", "python", "sh", "", "cmake", "json", "text", "glsl"}


def pages():
    """Walks the tree, as an unpacked archive has no git."""
    for folder, folders, files in os.walk(ROOT):
        skipped = "CMakeCache.txt" in files and Path(folder) != ROOT
        folders[:] = [] if skipped else sorted(name for name in folders if name != ".git")
        yield from (Path(folder, name) for name in files if name.endswith(".md") and not skipped)


def read(path):
    return path.read_text(encoding="utf-8")


def blocks(page):
    """The language, first line and text of each fenced block."""
    text = read(page)
    return [(m[2], text.count("\n", 0, m.start(3)) + 1, m[3]) for m in FENCE.finditer(text)]


def is_program(code):
    return re.search(r"^int main\(", code, re.M)


def source(page, wanted):
    parts = []
    for language, line, code in blocks(page):
        if language != wanted or is_program(code):
            continue
        part = f'#line {line} "{page.as_posix()}"\n{code}'
        if language == "c" and not re.search(r"^\{$", code, re.M):
            body = f"{{ (void)bridge; {{\n{part}}} }}\n"
            part = f"static void line_{line}(clgl_bridge *bridge) {body}"
        parts.append(part)
    return "".join(parts)


def extract(folder, *names):
    for page in map(Path, names):
        Path(folder, f"{page.stem}.h").write_text(source(page, "c"), encoding="utf-8")
        Path(folder, f"{page.stem}.cl").write_text(source(page, "opencl"), encoding="utf-8")
    return []


def compile_examples(builder, *compiler):
    def run(page, command, code):
        print(f"{page}: {Path(command[0]).name}", flush=True)
        if subprocess.run(command, input=code.encode()).returncode:
            yield f"{page}: an example does not compile"

    with tempfile.TemporaryDirectory() as folder:
        cc = [*compiler, "-Werror", "-c", "-o", f"{folder}/example.o", "-x", "c", "-"]
        for page in pages():
            for language, line, code in blocks(page):
                looks_like_c = not language and re.search(r"\);$", code, re.M)
                if looks_like_c or language not in LANGUAGES:
                    yield f"{page}:{line}: mark the block as c, cpp, opencl or python"
                elif language == "c" and is_program(code):
                    yield from run(page, cc, code)
                    if page.name == "README.md" and code != read(ROOT / "samples/minimal.c"):
                        yield f"{page}:{line}: the program differs from samples/minimal.c"
            if code := source(page, "c"):
                yield from run(page, [*cc, "-Wno-unused", "-include", HERE / "renderer.h"], code)
            if code := source(page, "opencl"):
                yield from run(page, [builder], code)


def feed(language, *command):
    programs = {page: code for page in pages() if (code := source(page, language))}
    if not programs:
        yield f"no page has a block of {language}"
    for page, code in programs.items():
        if subprocess.run([*command, "-"], input=code.encode()).returncode:
            yield f"{page}: the {language} example fails"


def compile_cpp(*compiler):
    return feed("cpp", *compiler, "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", "-x", "c++")


def run_python():
    return feed("python", sys.executable)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", read(page)), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links():
    for page in pages():
        prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", read(page)))
        for link in map("".join, LINK.findall(prose)):
            if re.match(r"[a-z]+:", link):
                continue
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            if not target.exists():
                yield f"{page}: {link} does not exist"
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield f"{page}: {link} names no heading"


def statuses():
    defined = set(re.findall(r"(CLGL_\w+) = [1-9]", read(ROOT / "include/clgl/base.h")))
    page = read(ROOT / "docs/troubleshooting.md")
    explained = set(re.findall(r"^\| `(CLGL_\w+)` \|", page, re.M))
    return [f"{name} is in only one of base.h and troubleshooting.md"
            for name in defined ^ explained]


def names():
    """Each name of clgl's in the manual is in the sources, and each quirk is in the manual."""
    name = re.compile(r"\b(?:clgl|CLGL)_\w+")
    folders = ("include", "src", "cmake", "python")
    sources = [ROOT / "CMakeLists.txt", *(path for f in folders for path in (ROOT / f).rglob("*"))]
    text = "".join(path.read_text("latin-1") for path in sources if path.is_file())
    known = set(name.findall(text))
    for page in pages():
        yield from (f"{page}: there is no {word}" for word in set(name.findall(read(page))) - known)
    drivers = read(ROOT / "docs/drivers.md")
    for quirk in re.findall(r"\{OF_[GC]L\((\w+)\)", read(ROOT / "src/driver/quirks.c")):
        if f"`{quirk}`" not in drivers:
            yield f"docs/drivers.md lacks the quirk {quirk}"


COMMANDS: dict[str, Callable[..., Iterable[str]]] = {
    "extract": extract, "compile": compile_examples, "links": links, "statuses": statuses,
    "names": names, "cpp": compile_cpp, "python": run_python}

if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    sys.exit("\n".join(COMMANDS[sys.argv[1]](*sys.argv[2:])) or None)
