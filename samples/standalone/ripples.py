"""usage: python3 ripples.py [PICTURE.ppm]

A PyOpenCL kernel moves the points of a moderngl vertex buffer, which moderngl then draws. NumPy
checks the points. It needs no window.
"""

import sys

import moderngl
import numpy as np

import clgl

SIDE, FRAMES, SIZE = 256, 10, (640, 360)

KERNEL = """
kernel void ripple(global float *xyz, float time)
{
    size_t i = get_global_id(0);
    float3 point = vload3(i, xyz); // a float3 pointer would step by four floats
    float radius = length(point.xz);
    point.y = 0.25f * cos(20 * radius - time) / (1 + 8 * radius);
    vstore3(point, i, xyz);
}"""

VERTEX_SHADER = """#version 330
in vec3 point;
out vec3 color;
void main()
{
    vec3 turned = mat3(0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8) * point;
    gl_Position = vec4(0.7 * turned.x, 2 * turned.y + 0.6 * turned.z, 0.5 * turned.z, 1);
    color = mix(vec3(0, 0.1, 0.5), vec3(0.7, 1, 1), clamp(0.4 + 7 * point.y, 0, 1));
}"""

FRAGMENT_SHADER = """#version 330
in vec3 color;
out vec4 pixel;
void main() { pixel = vec4(color, 1); }"""


def main() -> int:
    # NVIDIA gives just the version that is asked for, and the inline device is fast from 4.3 on.
    gl = moderngl.create_standalone_context(require=430, backend="egl")
    target = gl.simple_framebuffer(SIZE)
    target.use()
    gl.enable(moderngl.DEPTH_TEST)
    gl.point_size = 2

    steps = np.linspace(-1, 1, SIDE, dtype="f4")
    x, z = (grid.ravel() for grid in np.meshgrid(steps, steps))
    vbo = gl.buffer(np.stack([x, 0 * x, z], axis=1))
    program = gl.program(vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER)
    vao = gl.vertex_array(program, vbo, "point")

    with clgl.Bridge() as bridge:
        points = bridge.wrap_buffer(vbo)
        ripple = bridge.build(KERNEL).ripple
        for frame in range(FRAMES):
            time = np.float32(0.7 * frame)
            with bridge.acquire(points):  # CL has the buffer inside the block, and GL outside
                ripple(bridge.queue, x.shape, None, points.mem, time)
            target.clear()
            vao.render(moderngl.POINTS)

    radius = np.hypot(x, z)
    wanted = np.stack([x, 0.25 * np.cos(20 * radius - time) / (1 + 8 * radius), z], axis=1)
    found = np.frombuffer(vbo.read(), "f4").reshape(-1, 3)
    right = np.count_nonzero(np.all(abs(found - wanted) < 1e-4, axis=1))
    print(f"{right} of {x.size} points are right")

    if len(sys.argv) > 1:
        rows = np.frombuffer(target.read(), "u1").reshape(SIZE[1], -1)
        with open(sys.argv[1], "wb") as file:
            file.write(b"P6 %d %d 255\n" % SIZE + rows[::-1].tobytes())  # GL's row 0 is the bottom
    return 0 if right == x.size else 1


if __name__ == "__main__":
    sys.exit(main())
