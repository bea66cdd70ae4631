"""scripts/check-rooms passes a good tree, and names the line that spoils one."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SCRIPT = Path(__file__).resolve().parents[2] / "scripts/check-rooms"
PAGE = """# Architecture

| Room | Job | Uses |
|---|---|---|
| `base/` | errors | |
| `api/` | calls, such as `clgl_create` | `base/` |
| `layer/` | the layer | `icd/`, `base/`, `api/embed.h` |
| `icd/` | not there yet | `base/` |
"""
GOOD = {
    "docs/architecture.md": PAGE,
    "src/CMakeLists.txt": "",
    "src/base/error.h": "#include <clgl/base.h>\n#include <stdio.h>\n",
    "src/api/bridge.h": '#include "base/error.h"\n#include "generated.cl.h"\n',
    "src/api/embed.h": '#include "base/error.h"\n',
    "src/layer/bridge.h": '#include "api/embed.h"\n',
    "src/layer/deep/layer.c": '#include "bridge.h"\n// #include "api/bridge.h"\n',
}


def check(changes: dict[str, str]) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (GOOD | changes).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        run = subprocess.run([sys.executable, SCRIPT, folder], capture_output=True, text=True)
    return run.returncode, run.stderr


class Rooms(unittest.TestCase):
    def refused(self, name: str, text: str, complaint: str) -> None:
        status, output = check({name: text})
        self.assertEqual((status, output.count("\n")), (1, 1), output)
        self.assertIn(name + complaint, output)

    def test_a_good_tree_passes(self) -> None:
        self.assertEqual(check({}), (0, ""))

    def test_a_room_above_is_refused_however_it_is_spelt(self) -> None:
        for name in '"api/embed.h"', '"../api/embed.h"', "<api/embed.h>", '"embed.h"':
            self.refused("src/base/log.c", f"\n#  include {name}\n",
                         ":2: base/ may not include api/embed.h")

    def test_the_layer_gets_one_header_of_api(self) -> None:
        self.refused("src/layer/memory.c", '#include "api/bridge.h"\n',
                     ":1: layer/ may not include api/bridge.h")

    def test_that_header_brings_in_no_more(self) -> None:
        self.refused("src/api/embed.h", '#include "bridge.h"\n',
                     ":1: layer/ may not include api/bridge.h")

    def test_a_loose_file_is_refused(self) -> None:
        self.refused("src/util.h", "", ": lies loose")

    def test_an_unlisted_room_is_refused(self) -> None:
        self.refused("src/misc/util.c", "", ": misc/ is not in the table")

    def test_a_table_that_cannot_be_read_is_refused(self) -> None:
        self.refused("docs/architecture.md", "# Architecture\n", ": there is no table")
        self.refused("docs/architecture.md", PAGE + "| `tools/` | programs | api, and below |\n",
                     ":9: a row must read")


if __name__ == "__main__":
    unittest.main()
