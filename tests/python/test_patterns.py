"""Rings, readback and reductions."""

import signal
from concurrent.futures import ThreadPoolExecutor, wait

from fixture import Case, clgl, np, painted, read_buffer, read_texture, words


class Rings(Case):
    def fill(self, slot):
        self.kernels.number(self.queue, (4,), None, slot.object.mem, np.uint32(slot.frame))

    def test_one_thread_fills_ahead_and_draws_in_order(self):
        ring = self.bridge.create_buffer_ring(16, depth=3, access="overwrite")
        self.assertIsNone(ring.draw(timeout=0.001))
        objects: dict[int, clgl.Buffer] = {}
        for frame in range(8):
            filled = 0
            while slot := ring.fill(timeout=0):
                with slot:
                    self.fill(slot)
                filled += 1
            self.assertEqual(filled, 1 if frame else 3)
            with ring.draw() as slot:
                self.assertEqual(slot.frame, frame)
                self.assertIs(objects.setdefault(slot.index, slot.object), slot.object)
                self.assert_same(read_buffer(slot.object.gl_name), words(4) + frame)

    def test_a_thread_of_its_own_fills(self):
        def fill_all():
            for _ in range(20):
                with ring.fill(timeout=60) as slot:
                    self.fill(slot)

        with ThreadPoolExecutor() as pool, self.bridge.create_buffer_ring(16) as ring:
            filling = pool.submit(fill_all)
            for frame in range(20):
                with ring.draw(timeout=60) as slot:
                    self.assert_same(read_buffer(slot.object.gl_name), words(4) + frame)
            filling.result()

    def test_the_newest_texture_is_drawn_after_an_exception_too(self):
        ring = self.bridge.create_texture_ring("GL_RGBA8", (4, 2), mode="newest")
        for blue in 1, 2:
            with self.assertRaises(KeyError), ring.fill() as slot:
                self.kernels.paint(self.queue, (4, 2), None, slot.object.mem, np.uint32(blue))
                raise KeyError
        self.queue.finish()
        for _ in range(2):
            with ring.draw() as slot:
                self.assert_same(read_texture(slot.object.gl_name, (4, 2)), painted(4, 2, 2))

    def test_a_wait_ends_with_a_signal_or_a_close(self):
        ring = self.bridge.create_buffer_ring(16, depth=2)
        handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGALRM, handler)
        with self.assertRaises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            ring.draw()

        for _ in range(2):
            ring.fill().end()
        with ThreadPoolExecutor() as pool:
            waiting = pool.submit(ring.fill)
            self.assertFalse(wait([waiting], timeout=0.02).done)
            ring.close()
            with self.fails("NULL_ARGUMENT", "Ring cannot be used"):
                waiting.result()


class Readbacks(Case):
    def test_results_come_in_order_from_both_sides_and_are_copies(self):
        buffer = self.bridge.create_buffer(words(6))
        readback = self.bridge.create_readback(24, depth=2)
        self.assertIsNone(readback.take(timeout=0))
        readback.request(buffer, "2u4", frame=7)
        with self.bridge.acquire(buffer):
            self.advance(buffer)
            readback.request(buffer.range(4, 8), "u4", frame=7)
        with self.fails("FULL", "clgl_readback_request"):
            readback.request(buffer)
        first, second = readback.take(), readback.take(timeout=60)
        with self.fails("EMPTY", "clgl_readback_take"):
            readback.take()
        readback.close()
        self.assert_same(first.data, words(6).reshape(3, 2))
        self.assert_same(second.data, [12, 17])
        self.assertEqual((first.frame, second.frame, second.data.dtype), (7, 7, "u4"))

    def test_an_image_has_the_type_and_the_channels_of_its_format(self):
        readback = self.bridge.create_readback(1024)
        for channels, gl_type, dtype in [(4, "f1", "u1"), (2, "f2", "f2"), (1, "i2", "i2"),
                                         (4, "u4", "u4")]:
            texels = words(12 * channels).astype(dtype).reshape(3, 4, channels)
            image = self.bridge.wrap_texture(self.gl.texture((4, 3), channels, texels,
                                                             dtype=gl_type))
            for region, wanted in [((), texels), ([(1, 2)], texels[2:, 1:]),
                                   ([(1, 0), (2, 3)], texels[:, 1:3])]:
                readback.request_image(image, *region)
                data = readback.take().data
                self.assertEqual(data.dtype, dtype)
                self.assert_same(data, wanted)


class Reductions(Case):
    def test_in_gl_and_in_cl(self):
        values = self.bridge.create_buffer(np.array([5, -2, 9, 4, -7, 1, 3], "i4"))
        output = self.bridge.create_buffer(12)
        self.bridge.reduce("min", values, output, "i4", offset=4, stride=8)
        self.bridge.reduce("min", values, output, np.int32, count=5, output_offset=4)
        with self.bridge.acquire(output, read=[values]):
            self.bridge.reduce("sum", values, output, "i4", stride=12, output_offset=8)
        self.assert_same(read_buffer(output.gl_name, "i4"), [-2, -7, 12])

    def test_an_images_channel_with_no_cl_device(self):
        with clgl.Bridge(flags=clgl.Flag.GL_ONLY) as bridge:
            image = bridge.wrap_texture(self.gl.texture((2, 1), 2, np.float32([1, 2, 3, 4]),
                                                        dtype="f4"))
            output, readback = bridge.create_buffer(4), bridge.create_readback(4)
            bridge.reduce("sum", image, output, channel=1)
            readback.request(output, "f4")
            self.assert_same(readback.take().data, [6])
            self.assertIsNone(image.info.cl_format)
            with self.fails("NO_DEVICE", "GL_ONLY"):
                output.mem
            with self.fails("NO_DEVICE", "GL_ONLY"):
                bridge.queue
