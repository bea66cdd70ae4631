"""Closing, collecting and exiting, in any order."""

import gc
import subprocess
import sys
import weakref
from pathlib import Path

from fixture import GL, Case, clgl, read_buffer, words


def everything(bridge):
    """One of each thing that refers to memory of the library's, each in the middle of its use."""
    buffer, ring = bridge.create_buffer(words(4)), bridge.create_buffer_ring(16)
    readback = bridge.create_readback(16)
    chain = bridge.create_texture("GL_RGBA8", (2, 2), levels=2)
    handoff = bridge.acquire(buffer, chain.levels[1])
    readback.request(buffer)
    return {"bridge": bridge, "buffer": buffer, "ring": ring, "readback": readback, "chain": chain,
            "level": chain.levels[1], "handoff": handoff, "slot": ring.fill(), "mem": buffer.mem,
            "array": buffer.array("u4"), "queue": bridge.queue}


class Closing(Case):
    def test_every_use_after_the_bridge_has_closed_is_an_error(self):
        with clgl.Bridge(context=self.bridge.context) as bridge:
            made = everything(bridge)
        buffer, level, name = made["buffer"], made["level"], "its bridge has been closed"
        for call in [lambda: buffer.mem, lambda: buffer.gl_name, lambda: buffer.array("u4"),
                     lambda: buffer.resize(8), buffer.refresh, lambda: level.mem,
                     lambda: level.info, lambda: made["chain"].levels, made["array"].get,
                     lambda: made["slot"].object.mem, made["ring"].fill, made["ring"].draw,
                     made["readback"].take, lambda: self.bridge.acquire(buffer)]:
            with self.fails("NULL_ARGUMENT", name):
                call()
        for call in [lambda: bridge.queue, lambda: bridge.context, bridge.stats, bridge.acquire,
                     lambda: bridge.create_buffer(4), lambda: bridge.build(""), bridge.__enter__]:
            with self.fails("NULL_ARGUMENT", "Bridge cannot be used: it has been closed"):
                call()
        made["slot"].end()
        made["handoff"].release()
        bridge.close()
        self.assertTrue(buffer.closed and bridge.closed)

    def test_a_close_frees_at_once_although_an_array_lives(self):
        with self.another_bridge() as bridge:
            buffer = bridge.create_buffer(4)
            name, array = buffer.gl_name, buffer.array("u4")
        self.assertFalse(GL.glIsBuffer(name))
        self.assertEqual(array.shape, (1,))

    def test_a_close_inside_the_block_still_gives_gl_the_result(self):
        vbo = self.gl.buffer(words(4))
        shared = self.bridge.wrap_buffer(vbo)
        with self.bridge.acquire(shared):
            self.advance(shared)
            shared.close()
        self.assert_same(read_buffer(vbo.glo), 5 * words(4) + 7)

    def test_an_object_of_another_bridge_is_refused(self):
        with self.another_bridge() as other, self.fails("FOREIGN_OBJECT", "clgl_acquire"):
            other.acquire(self.bridge.create_buffer(4))


class Collecting(Case):
    def test_what_is_dropped_is_freed(self):
        self.assertFalse(GL.glIsBuffer(self.bridge.create_buffer(4).gl_name))
        self.assertFalse(GL.glIsTexture(self.bridge.create_texture("GL_R8", (1, 1)).gl_name))

    def test_an_object_keeps_its_bridge_and_its_moderngl_object(self):
        self.gl.gc_mode = "auto"
        self.addCleanup(setattr, self.gl, "gc_mode", None)
        bridge = self.another_bridge()
        shared, bridge = bridge.wrap_buffer(self.gl.buffer(words(4))), weakref.ref(bridge)
        gc.collect()
        with bridge().acquire(shared):
            self.assert_same(shared.array("u4").get(), words(4))
        name = shared.gl_name
        del shared
        self.assertIsNone(bridge())
        self.assertFalse(GL.glIsBuffer(name))

    def test_each_thing_may_go_first_and_may_go_last(self):
        for start in range(11):
            made = everything(self.another_bridge())
            name, keys = made["buffer"].gl_name, list(made)
            for key in keys[start:] + keys[:start]:
                del made[key]
            self.assertFalse(GL.glIsBuffer(name))

    def test_a_finaliser_in_the_same_cycle_gets_an_error_or_a_result(self):
        class User:
            made: dict

            def __del__(self):
                try:
                    outcomes.append(self.made["level"].size)
                except clgl.Error as error:
                    outcomes.append(error.status)
                self.made["handoff"].release()
                self.made["bridge"].close()

        outcomes: list[object] = []
        for user_first in True, False:
            user = User() if user_first else None
            made = everything(self.another_bridge())
            user = user or User()
            made["user"], user.made, name = user, made, made["buffer"].gl_name
            del made, user
            gc.collect()
            self.assertFalse(GL.glIsBuffer(name))
        self.assertEqual(len(outcomes), 2)
        self.assertLessEqual(set(outcomes), {(1, 1), clgl.Status.NULL_ARGUMENT})


class Exiting(Case):
    def run_to_its_end(self, ending):
        start = ("from fixture import *; from test_lifetime import everything\n"
                 "gl = make_context(); made = everything(clgl.Bridge())\n")
        run = subprocess.run([sys.executable, "-c", f"import sys; sys.path[:0] = sys.argv[1:]\n"
                              f"{start}{ending}", Path(__file__).parent],
                             capture_output=True, text=True, timeout=120)
        self.assertEqual(run.returncode, 0, run.stderr)
        self.assertNotIn("Exception ignored", run.stderr)

    def test_after_the_gl_context(self):
        self.run_to_its_end("""
made["queue"].finish()
gl.release()
assert made["bridge"].closed == (SYSTEM == "glx"), "a bridge closes with its X display"
made.clear()
""")

    def test_a_daemon_thread_frees_nothing_while_python_ends(self):
        self.run_to_its_end("""
import atexit, threading
from clgl._lifetime import Handle
held = [Handle(1, None, lambda address: os._exit(3))]
atexit._run_exitfuncs()
thread = threading.Thread(target=held.clear)
thread.start(), thread.join()
""")

    def test_with_work_in_flight_a_waiting_thread_and_a_forked_child(self):
        self.run_to_its_end("""
import signal, threading
gl.gc_mode = "auto"
big = made["bridge"].create_buffer(1 << 24)
made["bridge"].acquire(big)
cl.enqueue_fill_buffer(made["queue"], big.mem, np.uint32(1), 0, big.nbytes)
if not os.fork():
    signal.alarm(30)
    made["bridge"].close()
    os._exit(0)
assert os.wait()[1] == 0
ring = made["bridge"].create_buffer_ring(4, depth=2)
ring.fill().end(), ring.fill().end()
def wait():
    with contextlib.suppress(clgl.Error):
        ring.fill()
threading.Thread(target=wait, daemon=True).start()
""")
