"""Misuse gets a clear error, and never reaches C as something else."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from fixture import Case, clgl, read_buffer


class Errors(Case):
    def test_the_message_is_the_librarys(self):
        buffer = self.bridge.create_buffer(4)
        with self.bridge.acquire(buffer), self.assertRaises(clgl.Error) as caught:
            self.bridge.acquire(buffer)
        for error in caught.exception, pickle.loads(pickle.dumps(caught.exception)):
            self.assertIs(error.status, clgl.Status.ALREADY_ACQUIRED)
            self.assertRegex(str(error), f"^clgl_acquire: GL buffer {buffer.gl_name} is already")

    def test_a_thread_without_a_context(self):
        with ThreadPoolExecutor() as pool, self.fails("NO_GL_CONTEXT", "^clgl_create: "):
            pool.submit(clgl.Bridge).result()

    def test_a_release_without_a_context_can_be_repeated(self):
        buffer = self.bridge.create_buffer(4)
        with self.bridge.acquire(buffer) as handoff:
            self.advance(buffer)
            with ThreadPoolExecutor() as pool, self.fails("NO_GL_CONTEXT", "^clgl_release: "):
                pool.submit(handoff.release).result()
        self.bridge.acquire(buffer).release()
        self.assert_same(read_buffer(buffer.gl_name), [7])

    def test_a_build_gives_its_log(self):
        with self.fails("BUILD", "größe"):
            self.bridge.build("#ifdef ASKED\n#error größe\n#endif", "-DASKED")

    def test_a_source_with_a_bom_and_crlf_builds(self):
        program = self.bridge.build("\ufeffkernel void f(global int *x)\r\n{ *x = 1; }\r\n")
        self.assertEqual(program.f.num_args, 1)

    def test_values_that_c_would_misread(self):
        bridge, buffer = self.bridge, self.bridge.create_buffer(8)
        image, readback = bridge.create_texture("GL_R8", (2, 2)), bridge.create_readback(8)
        released = self.gl.buffer(reserve=4)
        released.release()
        for status, message, call in [
            ("INVALID_ARGUMENT", "size is -1, which is negative", lambda: bridge.create_buffer(-1)),
            ("INVALID_ARGUMENT", "too large", lambda: buffer.resize(2**64 + 8)),
            ("INVALID_ARGUMENT", "too large", lambda: bridge.wrap_buffer(2**32 + buffer.gl_name)),
            ("INVALID_ARGUMENT", "width", lambda: image.resize((2**32 + 1, 1))),
            ("INVALID_ARGUMENT", "offset", lambda: buffer.range(-4)),
            ("INVALID_ARGUMENT", "count", lambda: bridge.reduce("sum", buffer, buffer, count=-1)),
            ("INVALID_ARGUMENT", "'min', 'max'", lambda: bridge.reduce("mean", buffer, buffer)),
            ("INVALID_ARGUMENT", "float64", lambda: bridge.reduce("sum", buffer, buffer, float)),
            ("INVALID_ARGUMENT", ">f4", lambda: bridge.reduce("sum", buffer, buffer, ">f4")),
            ("INVALID_ARGUMENT", "'external'", lambda: clgl.Bridge(route="fast")),
            ("INVALID_ARGUMENT", "null character", lambda: bridge.build("\0kernel")),
            ("INVALID_ARGUMENT", "timeout", lambda: readback.take(timeout=float("nan"))),
            ("INVALID_ARGUMENT", "whole items", lambda: readback.request(buffer, object)),
            ("INVALID_ARGUMENT", "width, height", lambda: bridge.create_texture("GL_R8", (4,))),
            ("UNSUPPORTED_FORMAT", "'rgba'", lambda: bridge.create_texture("rgba", (4, 4))),
            ("ZERO_SIZE", "empty", lambda: buffer.range(0, 0)),
            ("ZERO_SIZE", "clgl_", lambda: bridge.create_buffer(b"")),
            ("OUT_OF_RANGE", "clgl_acquire", lambda: bridge.acquire(buffer.range(4, 8))),
            ("OUT_OF_RANGE", "no region", lambda: readback.request_image(image, (0, 0), (0, 1))),
            ("NOT_A_BUFFER", "0 is no GL buffer", lambda: bridge.wrap_buffer(0)),
            ("NOT_A_BUFFER", "clgl_.*999999", lambda: bridge.wrap_buffer(999999)),
            ("NOT_A_BUFFER", "released", lambda: bridge.wrap_buffer(released)),
            ("NOT_A_TEXTURE", "moderngl.Buffer", lambda: bridge.wrap_texture(released)),
        ]:
            with self.subTest(message), self.fails(status, message):
                call()

    def test_wrong_types(self):
        bridge, buffer = self.bridge, self.bridge.create_buffer(8)
        for message, call in [
            ("must be an integer, not float", lambda: bridge.wrap_buffer(1.0)),
            ("must be an integer, not str", lambda: bridge.wrap_buffer("1")),
            ("wrap a GL object first", lambda: bridge.acquire(buffer.gl_name)),
            ("wrap a GL object first", lambda: bridge.reduce("sum", buffer.mem, buffer)),
            ("wrap a GL object first", lambda: bridge.acquire(read=buffer.gl_name)),
            ("Python objects", lambda: bridge.create_buffer(np.array([0.5, None]))),
            ("unpack it", lambda: bridge.acquire([buffer])),
            ("pyopencl.CommandQueue", lambda: bridge.acquire(buffer, queue=bridge.context)),
            ("pyopencl.Event", lambda: bridge.acquire(buffer, wait_for=[buffer.mem])),
            ("pyopencl.Context", lambda: clgl.Bridge(context=bridge.queue)),
            ("cannot be copied", lambda: copy.deepcopy(buffer)),
        ]:
            with self.subTest(message), self.assertRaisesRegex(TypeError, message):
                call()
