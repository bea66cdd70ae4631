"""Buffers and hand-offs."""

import ctypes

from fixture import GL, Case, Kernels, cl, clgl, np, read_buffer, words


class Sharing(Case):
    def test_gl_and_cl_take_turns_with_a_moderngl_buffer(self):
        wanted = words(1000)
        vbo = self.gl.buffer(wanted)
        shared = self.bridge.wrap_buffer(vbo)
        for frame in range(10):
            wanted[frame] = frame
            vbo.write(wanted[frame:frame + 1], offset=4 * frame)
            with self.bridge.acquire(shared):
                self.advance(shared)
            wanted = 5 * wanted + 7
            self.assert_same(np.frombuffer(vbo.read(), "u4"), wanted)

    def test_a_name_may_be_of_any_type_that_a_gl_binding_gives(self):
        class Vbo:
            def __int__(self):
                return int(name)

        name = GL.glGenBuffers(1)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, name)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, words(4), GL.GL_DYNAMIC_DRAW)
        wanted = words(4)
        for source in name, int(name), ctypes.c_uint(int(name)), Vbo():
            with self.bridge.wrap_buffer(source) as shared, self.bridge.acquire(shared):
                self.advance(shared)
            wanted = 5 * wanted + 7
            self.assert_same(read_buffer(name), wanted)

    def test_contents_may_be_a_size_bytes_or_any_array(self):
        grid = words(12).reshape(3, 4)
        pairs = np.array([(1, 2), (3, 4)], [("a", "u4"), ("b", "u4")])
        for contents, wanted in [(8, [0, 0]), (np.int64(4), [0]), (b"\7\0\0\0", [7]),
                                 (grid, grid.ravel()), (grid.T, grid.T.ravel()),
                                 (grid[:, 1], [1, 5, 9]), (pairs, [1, 2, 3, 4])]:
            buffer = self.bridge.create_buffer(contents)
            self.assert_same(read_buffer(buffer.gl_name), wanted)

    def test_each_list_has_its_access_and_all_cost_one_switch(self):
        source, target = (self.bridge.create_buffer(words(64) + n, route="copy") for n in (0, 100))
        self.bridge.reset_stats()
        with self.bridge.acquire(read=source.range(16, 32), overwrite=[target.range(64, 32)]):
            cl.enqueue_copy(self.queue, target.mem, source.mem, byte_count=32, src_offset=16,
                            dst_offset=64)
        wanted = words(64) + 100
        wanted[16:24] = range(4, 12)
        self.assert_same(read_buffer(target.gl_name), wanted)
        stats = self.bridge.stats()
        self.assertEqual((stats.acquires, stats.releases), (1, 1))
        self.assertGreater(stats.handoff_ns, 0)
        if source.route == "copy":
            self.assertEqual(stats.host_copy_bytes, 64)

    def test_an_exception_in_the_block_still_releases(self):
        buffer = self.bridge.create_buffer(words(4))
        with self.assertRaises(KeyboardInterrupt), self.bridge.acquire(buffer):
            self.advance(buffer)
            raise KeyboardInterrupt
        self.assert_same(read_buffer(buffer.gl_name), 5 * words(4) + 7)
        with self.fails("NOT_ACQUIRED", "^clgl_release: "):
            self.bridge.release(buffer)

    def test_one_that_cannot_go_back_does_not_hold_the_others(self):
        vbo = self.gl.buffer(words(4))
        lost, kept = self.bridge.wrap_buffer(vbo), self.bridge.create_buffer(words(4))
        with self.fails("RESPECIFIED", "clgl_release"), self.bridge.acquire(lost, kept):
            self.advance(kept)
            vbo.orphan(64)
        self.assert_same(read_buffer(kept.gl_name), 5 * words(4) + 7)
        lost.refresh()
        self.bridge.acquire(lost, kept).release()

    def test_objects_may_be_released_apart(self):
        first, second = (self.bridge.create_buffer(words(4)) for _ in range(2))
        self.bridge.acquire(first, second)
        self.bridge.release(first)
        self.advance(second)
        self.bridge.release(second)
        self.assert_same(read_buffer(second.gl_name), 5 * words(4) + 7)

    def test_another_queue_with_events(self):
        buffer = self.bridge.create_buffer(words(4))
        other = cl.CommandQueue(self.bridge.context)
        with self.bridge.acquire(buffer, queue=other, wait_for=[cl.enqueue_marker(self.queue)],
                                 event=True) as handoff:
            acquired = handoff.event
            done = self.kernels.advance(self.queue, (4,), None, buffer.mem, wait_for=[acquired])
            self.queue.flush()
            handoff.release(wait_for=[done])
        self.assertNotEqual(handoff.event, acquired)
        self.assertEqual(handoff.event.command_queue, other)
        handoff.event.wait()
        self.assert_same(read_buffer(buffer.gl_name), 5 * words(4) + 7)

    def test_a_queue_with_profiling_is_adopted(self):
        context = clgl.create_context()
        queue = cl.CommandQueue(context, properties=cl.command_queue_properties.PROFILING_ENABLE)
        with clgl.Bridge(queue=queue) as bridge:
            self.assertEqual((bridge.context, bridge.queue), (context, queue))
            self.assertEqual((bridge.device, bridge.route), (self.bridge.device, self.bridge.route))
            buffer = bridge.create_buffer(words(4))
            with bridge.acquire(buffer):
                event = Kernels(bridge).advance(queue, (4,), None, buffer.mem)
            self.assert_same(read_buffer(buffer.gl_name), 5 * words(4) + 7)
            event.wait()
            self.assertGreaterEqual(event.profile.end, event.profile.start)

    def test_the_method_is_told(self):
        self.assertIsNone(self.bridge.why_unavailable(self.bridge.route, self.bridge.syncs[0]))
        self.assertIn("semaphore", self.bridge.why_unavailable("copy", "semaphore") or "")
        with clgl.Bridge(device=self.bridge.device, route="copy", sync="finish") as bridge:
            buffer = bridge.create_buffer(4)
            self.assertEqual((buffer.route, buffer.syncs), (bridge.route, bridge.syncs))
            self.assertIsNone(buffer.reason(buffer.route))


class Arrays(Case):
    def test_pyopencl_computes_in_place(self):
        buffer = self.bridge.create_buffer(np.arange(12, dtype="f4"))
        with self.bridge.acquire(buffer):
            array = buffer.array("f4")
            array[4:] += array[:4].get().sum()
            doubled = array + array
        wanted = np.arange(12.0) + ([0] * 4 + [6] * 8)
        self.assert_same(read_buffer(buffer.gl_name, "f4"), wanted)
        buffer.close()
        self.assert_same(doubled.get(), 2 * wanted)

    def test_shapes_and_offsets(self):
        buffer = self.bridge.create_buffer(words(12))
        with self.bridge.acquire(read=buffer):
            self.assert_same(buffer.array("u4", (2, 3), offset=8).get(), [[2, 3, 4], [5, 6, 7]])
            self.assert_same(buffer.array("3u4").get(), words(12).reshape(4, 3))
            self.assert_same(buffer.array("u4", 2).get(), [0, 1])
        with self.fails("OUT_OF_RANGE", "past the 48 bytes"):
            buffer.array("u4", 12, offset=4)
        with self.fails("OUT_OF_RANGE", "past the 48 bytes"):
            buffer.array("u4", offset=52)
        with self.fails("INVALID_ARGUMENT", "44 bytes do not make whole items of float64"):
            buffer.array("f8", offset=4)


class NewStorage(Case):
    def check_resize(self, buffer):
        buffer.resize(1 << 20)
        self.assertEqual((buffer.nbytes, buffer.mem.size), (1 << 20, 1 << 20))
        with self.bridge.acquire(buffer):
            self.advance(buffer)
        wanted = np.full(1 << 18, 7)
        wanted[:1 << 16] += 5 * words(1 << 16)
        self.assert_same(read_buffer(buffer.gl_name), wanted)

    def test_mem_follows_a_resize(self):
        buffer = self.bridge.create_buffer(words(1 << 16))
        self.assertIs(buffer.mem, buffer.mem)
        self.check_resize(buffer)

    def test_an_old_array_and_its_slices_are_refused(self):
        buffer = self.bridge.create_buffer(words(1 << 16))
        array = buffer.array("u4")
        part = array[8:16].reshape(2, 4)
        with self.fails("ZERO_SIZE", "clgl_resize_buffer"):
            buffer.resize(0)
        with self.bridge.acquire(buffer):
            self.assert_same(part.get(), [[8, 9, 10, 11], [12, 13, 14, 15]])
        self.check_resize(buffer)
        for old in array, part:
            with self.fails("RESPECIFIED", r"call its array\(\) again"):
                old.get()

    def test_an_old_mem_keeps_memory_that_is_the_hosts(self):
        buffer = self.bridge.create_buffer(words(1 << 16), route="mapped")
        if buffer.route != "mapped":
            self.skipTest("the buffer is not on `mapped`")
        old, name = buffer.mem, buffer.gl_name
        with self.bridge.acquire(buffer), self.fails("ALREADY_ACQUIRED", "clgl_release"):
            buffer.resize(4)
        self.check_resize(buffer)
        self.assertTrue(GL.glIsBuffer(name))
        self.kernels.advance(self.queue, (1 << 16,), None, old).wait()
        del old
        self.assertFalse(GL.glIsBuffer(name))

    def test_mem_follows_a_refresh_and_a_rewrap(self):
        vbo = self.gl.buffer(words(4))
        shared = self.bridge.wrap_buffer(vbo)
        self.assertEqual(shared.mem.size, 16)
        vbo.orphan(32)
        vbo.write(words(8))
        with self.fails("RESPECIFIED", "was 16 bytes.* now 32"):
            self.bridge.acquire(shared)
        shared.refresh()
        other = self.gl.buffer(words(12))
        for buffer in vbo, other:
            self.assertEqual((shared.gl_name, shared.mem.size), (buffer.glo, buffer.size))
            with self.bridge.acquire(shared):
                self.advance(shared)
            self.assert_same(read_buffer(buffer.glo), 5 * words(buffer.size // 4) + 7)
            shared.rewrap(other)
