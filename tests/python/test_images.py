"""Textures, renderbuffers and chains."""

import os

from fixture import GL, Case, cl, clgl, np, painted, read_buffer, read_texture, words


class Images(Case):
    def paint(self, image, blue):
        self.kernels.paint(self.queue, image.size, None, image.mem, np.uint32(blue))

    def test_a_created_texture_is_painted_and_resized(self):
        image = self.bridge.create_texture("GL_RGBA8", (5, 3))
        self.assertIsInstance(image.mem, cl.Image)
        self.assertEqual(image.info[:6], (GL.GL_TEXTURE_2D, 0, GL.GL_RGBA8, 5, 3, 1))
        self.assertEqual(image.info.cl_format.channel_data_type, cl.channel_type.UNORM_INT8)
        self.assertEqual(image.levels, (image,))
        for size in (5, 3), (7, 9):
            image.resize(size)
            self.assertEqual((image.size, image.mem.width), (size, size[0]))
            with self.bridge.acquire(overwrite=[image]):
                self.paint(image, 9)
            self.assert_same(read_texture(image.gl_name, size), painted(*size, 9))

    def test_a_kernel_reads_the_depth_that_moderngl_cleared(self):
        depth = self.gl.depth_texture((4, 4))
        self.gl.framebuffer(depth_attachment=depth).clear(depth=0.25)
        shared = self.bridge.wrap_buffer(self.gl.buffer(np.arange(4, dtype="f4")))
        image = self.bridge.wrap_texture(depth)
        with self.bridge.acquire(shared, read=[image]):
            self.kernels.add_depth(self.queue, (4,), None, shared.mem, image.mem)
        np.testing.assert_allclose(read_buffer(shared.gl_name, "f4"), words(4) + 0.25, atol=1e-6)

    def test_a_renderbuffer_and_a_face_of_a_cube(self):
        color, cube = self.gl.renderbuffer((4, 4)), self.gl.texture_cube((4, 4), 4)
        with self.fails("INVALID_ARGUMENT", "face by face"):
            self.bridge.wrap_texture(cube)
        images = [self.bridge.wrap_renderbuffer(color),
                  self.bridge.wrap_texture(cube, GL.GL_TEXTURE_CUBE_MAP_POSITIVE_Y)]
        with self.bridge.acquire(overwrite=images):
            for image in images:
                self.paint(image, 1)
        self.assertEqual(self.gl.framebuffer(color).read(components=4), painted(4, 4, 1).tobytes())
        self.assertEqual(cube.read(2), painted(4, 4, 1).tobytes())

    def test_the_target_is_that_of_the_moderngl_object(self):
        texels = words(24).astype("f4")
        for texture, target in [(self.gl.texture3d, GL.GL_TEXTURE_3D),
                                (self.gl.texture_array, GL.GL_TEXTURE_2D_ARRAY)]:
            image = self.bridge.wrap_texture(texture((4, 3, 2), 1, texels, dtype="f4"))
            self.assertEqual((image.info.target, image.size), (target, (4, 3, 2)))
            readback = self.bridge.create_readback(96)
            with self.bridge.acquire(read=[image]):
                readback.request_image(image)
            self.assert_same(readback.take().data, texels.reshape(2, 3, 4, 1))
        layers = self.bridge.create_texture(GL.GL_R32F, (4, 3, 2), array=True)
        self.assertEqual(layers.info.target, GL.GL_TEXTURE_2D_ARRAY)

    def test_the_levels_of_a_chain_last_until_it_is_resized(self):
        chain = self.bridge.create_texture("GL_RGBA8", (8, 4), levels=clgl.ALL_LEVELS)
        old = chain.levels
        self.assertEqual([level.size for level in old], [(8, 4), (4, 2), (2, 1), (1, 1)])
        old[1].close()
        with self.bridge.acquire(overwrite=chain):
            for index, level in enumerate(old):
                self.paint(level, index)
        for index, level in enumerate(old):
            width, height = level.size
            self.assert_same(read_texture(chain.gl_name, level.size, index),
                             painted(width, height, index))
        chain.resize((2, 2))
        self.assertEqual([level.size for level in chain.levels], [(2, 2), (1, 1)])
        with self.fails("NULL_ARGUMENT", "read `levels` again"):
            self.bridge.acquire(old[1])

    def test_a_chain_that_is_refreshed_in_the_block_takes_its_levels_along(self):
        if os.environ.get("CLGL_ROUTE") == "native":
            self.skipTest("a forced `native` does not follow new storage")

        def allocate(size):
            GL.glBindTexture(GL.GL_TEXTURE_2D, name)
            for level in 0, 1:
                GL.glTexImage2D(GL.GL_TEXTURE_2D, level, GL.GL_RGBA8, size >> level, size >> level,
                                0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None)

        name = GL.glGenTextures(1)
        allocate(2)
        chain, buffer = self.bridge.wrap_texture(name, levels=2), self.bridge.create_buffer(4)
        with self.bridge.acquire(chain.levels[1], buffer):
            allocate(4)
            chain.refresh()
        with self.bridge.acquire(chain, buffer):
            self.assertEqual(chain.levels[1].mem.width, 2)

    def test_a_multisample_texture_is_shared_only_with_the_inline_device(self):
        texture = self.gl.texture((4, 2), 4, samples=4)
        if "inline" not in self.bridge.device.name:
            with self.fails("UNSUPPORTED_FORMAT", "multisample"):
                self.bridge.wrap_texture(texture)
            return
        image = self.bridge.wrap_texture(texture)
        self.assertEqual((image.info.samples, image.size, image.mem.width), (4, (4, 2), 4))
