"""usage: run.py [OPTION OF unittest...]

Runs the tests of the module that Python finds. fixture.py says what chooses the drivers.
"""

import faulthandler
import os
import sys
import unittest

if os.environ.get("CLGL_TEST_SYSTEM") == "glx" and not os.environ.get("DISPLAY"):
    print("skipped: GLX needs a display")
    sys.exit(77)

faulthandler.enable()
unittest.main(None, argv=["run.py", "discover", "-v", "-s", sys.path[0], *sys.argv[1:]])
