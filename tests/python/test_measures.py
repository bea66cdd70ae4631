"""The frame timer and the log."""

import gc
import logging

from fixture import GL, Case, Kernels, clgl


class Timer(Case):
    def time_frames(self, bridge):
        buffer, advance = bridge.create_buffer(4096), Kernels(bridge).advance
        self.assertIsNone(bridge.take_times())
        for _ in range(3):
            with self.assertRaises(KeyError), bridge.timing(), bridge.acquire(buffer):
                advance(bridge.queue, (1024,), None, buffer.mem)
                raise KeyError
        bridge.queue.finish()
        self.gl.finish()
        times = bridge.take_times()
        self.assertEqual(times.frames, 3)
        return times

    def test_the_parts_add_up_to_the_frame(self):
        with clgl.Bridge(flags=clgl.Flag.PROFILING) as bridge:
            times = self.time_frames(bridge)
        self.assertIsNone(times.reason)
        self.assertGreater(times.kernel_ns, 0)
        self.assertAlmostEqual(times.gl_ns + times.kernel_ns + times.copy_ns + times.switch_ns,
                               times.frame_ns, delta=4)

    def test_a_time_that_cannot_be_known_is_none(self):
        if "inline" in self.bridge.device.name:
            self.skipTest("the inline device needs no profiling")
        times = self.time_frames(self.bridge)
        self.assertIsNone(times.kernel_ns)
        self.assertIn("PROFILING", times.reason)

    def test_frames_do_not_nest_and_a_close_ends_one(self):
        with self.another_bridge() as bridge, bridge.timing():
            with self.fails("OUT_OF_TURN", "clgl_begin_timing"), bridge.timing():
                pass
            bridge.close()


class Log(Case):
    def setUp(self):
        self.addCleanup(clgl.set_log_callback, None)

    def log_something(self):
        """The log names an object that is not on the usual route."""
        buffer = self.bridge.create_buffer(4, route="copy")
        if buffer.route == self.bridge.route:
            self.skipTest("a route is forced, or `copy` is the only one")
        return buffer.gl_name

    def test_messages_go_to_a_logger_until_it_is_taken_away(self):
        logger = logging.getLogger("clgl")
        clgl.set_log_callback(logger.log)
        with self.assertLogs(logger, logging.INFO) as logs:
            name = self.log_something()
        self.assertRegex(logs.output[0], f"^INFO:clgl:.*buffer {name} is on copy")
        clgl.set_log_callback(None)
        with self.assertNoLogs(logger):
            self.log_something()

    def test_a_collection_inside_the_callback_waits_for_the_next(self):
        def drop(level, message):
            dropped.clear()
            gc.collect()

        dropped = [self.bridge.create_buffer(4)]
        name = dropped[0].gl_name
        clgl.set_log_callback(drop)
        self.log_something()
        self.assertFalse(dropped)
        gc.collect()
        self.assertFalse(GL.glIsBuffer(name))
