"""The module's copy of the API agrees with the headers, and leaves none of it out."""

import ctypes
import logging
import re
import struct
import unittest
from pathlib import Path

import clgl
from clgl import _library, _log, _names, _structs

TESTS = Path(__file__).resolve().parent.parent
LAYOUT = (TESTS / "platform/layout.txt").read_text()
HEADERS = re.sub(r"//.*", "", "".join(map(Path.read_text, TESTS.glob("../include/clgl/*.h"))))
VALUES = {name: int(value) for name, value in re.findall(r"^CLGL_(\w+) = (\d+)", LAYOUT, re.M)}

# The short forms of clgl_create_object, and the names of enumerators.
NOT_NEEDED = {"clgl_create_buffer", "clgl_wrap_buffer", "clgl_create_texture", "clgl_wrap_texture",
              "clgl_wrap_renderbuffer", "clgl_status_name", "clgl_route_name", "clgl_sync_name"}


def ctype(declaration):
    if "char *" in declaration and "**" not in declaration:
        return ctypes.c_char_p
    name = declaration.split()[0]
    if "*" in declaration or name.startswith("cl_") or name.endswith("_callback"):
        return ctypes.c_void_p
    return {"void": None, "size_t": ctypes.c_size_t, "uint32_t": ctypes.c_uint32,
            "uint64_t": ctypes.c_uint64}.get(name, ctypes.c_int)


class Declarations(unittest.TestCase):
    def test_functions(self):
        wanted = {name: (ctype(result), *(ctype(one) for one in rest.split(",") if one != "void"))
                  for result, name, rest
                  in re.findall(r"^CLGL_API (.*?)(\w+)\((.*?)\);", HEADERS, re.M | re.S)
                  if name not in NOT_NEEDED}
        self.assertEqual({name: types for name, types in _library._FUNCTIONS.items()
                          if name.startswith("clgl_")}, wanted)

    @unittest.skipUnless(ctypes.sizeof(ctypes.c_void_p) == 8, "the record is of 64-bit systems")
    def test_structs(self):
        found = set()
        for mirror in vars(_structs).values():
            if hasattr(mirror, "_fields_") and (name := mirror.__doc__):
                found.add(f"{name}: {ctypes.sizeof(mirror)} bytes")
                for field, *_ in mirror._fields_:
                    place = getattr(mirror, field)
                    found.add(f"{name}.{field}: {place.size} at {place.offset}")
        self.assertEqual(found, set(re.findall(r"^clgl_(?!use\b).*", LAYOUT, re.M)))

        use = _structs.USE.pack(0, 1, 2, 3)
        self.assertIn(f"clgl_use: {len(use)} bytes", LAYOUT)
        for value, field in enumerate(["object", "access", "offset", "size"]):
            offset = int(re.findall(rf"clgl_use.{field}: \d at (\d+)", LAYOUT)[0])
            self.assertEqual(struct.unpack_from("I", use, offset), (value,))

    def test_enumerators(self):
        found = {"TO_CL": 0, "TO_GL": 1}
        found |= {("ERROR_" if status > 1 else "") + status.name: status for status in clgl.Status}
        found |= {name: flag for name, flag in clgl.Flag.__members__.items() if flag}
        found |= {f"LOG_{logging.getLevelName(to)}": level for level, to in _log.LEVELS.items()}
        for prefix, words in [("ROUTE_", _names.ROUTES), ("SYNC_", _names.SYNCS),
                              ("", _names.ACCESSES), ("", _names.KINDS),
                              ("RING_", _names.RING_MODES), ("REDUCE_", _names.REDUCE_OPS),
                              ("CONVERSION_", _names.CONVERSIONS), ("SCALAR_", _names.SCALARS)]:
            found |= {prefix + word.upper().removesuffix("32"): value
                      for value, word in enumerate(words)}
        self.assertEqual(found, VALUES)

    def test_measures_and_the_version(self):
        for names, fields in [(clgl.Stats._fields, _structs.Stats._fields_),
                              (clgl.Times._fields, _structs.Times._fields_)]:
            self.assertEqual([*names, "reserved"], [field[0] for field in fields])
        self.assertEqual(clgl.__version__.split("."), re.findall(r"VERSION_[A-Z]+ (\d+)", HEADERS))
