"""Other people's OpenCL programs and libraries, from Debian's packages.

Each of PROGRAMS runs on the only device that the process sees, and yields named arrays. Beside each
stands how far it may differ between devices, as a share of its largest value.
"""

import ctypes
import os
import subprocess
import tempfile
from ctypes import byref, c_double, c_float, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, clmath, clrandom, elementwise, reduction, scan

EXACT, FLOAT, DOUBLE = 0, 1e-5, 1e-13
COUNT = 100003
random = np.random.default_rng(1)


def open_queue():
    return cl.CommandQueue(cl.Context(cl.get_platforms()[0].get_devices()))


def numbers(shape, dtype):
    if np.issubdtype(dtype, np.integer):
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype)
    values = random.uniform(0.1, 2, shape)
    if np.issubdtype(dtype, np.complexfloating):
        values = values + 1j * random.uniform(-1, 1, shape)
    return values.astype(dtype)


def pyopencl_arrays():
    queue = open_queue()
    for dtype, bound in (np.int8, EXACT), (np.int64, EXACT), (np.float32, FLOAT), \
            (np.float64, DOUBLE), (np.complex64, FLOAT):
        a, b = (array.to_device(queue, numbers(COUNT, dtype)) for _ in range(2))
        name = np.dtype(dtype).name
        yield f"{name} arithmetic", (a * b - abs(a[::1]).astype(dtype) + dtype(3)).get(), bound
        if bound:
            yield f"{name} maths", (clmath.sin(a) * clmath.exp(b) / a ** b).get(), bound
    a = array.to_device(queue, numbers(COUNT, np.float32))
    places = array.to_device(queue, random.integers(0, COUNT, 5000, np.int32))
    yield "take", array.take(a, places).get(), EXACT
    yield "choice", array.if_positive(a > 1, a, -a).get(), EXACT
    yield "slices", array.concatenate([a[7:1000], array.zeros(queue, 5, a.dtype), a[-3:]]).get(), 0
    yield "range", array.arange(queue, 5, 90000, 7, dtype=np.int32).get(), EXACT
    yield "own kernel", elementwise_digits(queue), EXACT
    for generator in clrandom.PhiloxGenerator, clrandom.ThreefryGenerator:
        source = generator(queue.context, seed=1)
        yield f"{generator.__name__} uniform", source.uniform(queue, 9999, np.int32, b=999).get(), 0
        yield f"{generator.__name__} normal", source.normal(queue, 9999, np.float32).get(), FLOAT


def elementwise_digits(queue):
    values = array.to_device(queue, numbers(COUNT, np.uint64))
    sums = array.empty(queue, COUNT, np.uint8)
    elementwise.ElementwiseKernel(
        queue.context, "unsigned long *x, unsigned char *sum",
        "sum[i] = 0; for (ulong n = x[i]; n; n /= 10) sum[i] += n % 10")(values, sums)
    return sums.get()


def pyopencl_scans():
    queue = open_queue()
    context = queue.context
    for dtype, bound in (np.int32, EXACT), (np.int64, EXACT), (np.float64, DOUBLE):
        values = array.to_device(queue, numbers(COUNT, dtype))
        yield f"{np.dtype(dtype).name} inclusive", array.cumsum(values).get(), bound
    values = array.to_device(queue, numbers(COUNT, np.uint32))
    yield "exclusive", scan.ExclusiveScanKernel(context, np.uint32, "a^b", "0")(
        values.copy()).get(), EXACT
    sums = array.empty_like(values)
    scan.GenericScanKernel(
        context, np.uint32, "__global uint *x, __global uint *out", input_expr="x[i] % 100",
        scan_expr="across_seg_boundary ? b : a + b", neutral="0",
        is_segment_start_expr="x[i] % 500 == 0", output_statement="out[i] = item")(values, sums)
    yield "segmented", sums.get(), EXACT
    kept, count, _ = algorithm.copy_if(values, "ary[i] % 3 == 0")
    yield "copy_if", kept.get()[:count.get()], EXACT
    (ordered,), _ = algorithm.RadixSort(context, "uint *x", "x[i]", ["x"])(values, key_bits=32)
    yield "radix sort", ordered.get(), EXACT


def pyopencl_reductions():
    queue = open_queue()
    for dtype, bound in (np.int32, EXACT), (np.float32, FLOAT), (np.complex128, DOUBLE):
        a, b = (array.to_device(queue, numbers(COUNT, dtype)) for _ in range(2))
        name = np.dtype(dtype).name
        yield f"{name} sum", array.sum(a).get(), bound
        yield f"{name} dot", array.dot(a, b).get(), bound
    a = array.to_device(queue, numbers(COUNT, np.float32))
    yield "extremes", np.array([array.min(a).get(), array.max(a).get()]), EXACT
    pair, declaration = cl.tools.match_dtype_to_c_struct(
        queue.device, "pair", np.dtype([("value", np.float32), ("place", np.int64)]))
    least = reduction.ReductionKernel(
        queue.context, cl.tools.get_or_register_dtype("pair", pair), neutral="make(INFINITY, 0)",
        reduce_expr="a.value < b.value ? a : b", map_expr="make(x[i], i)",
        arguments="__global float *x",
        preamble=declaration + "pair make(float v, long i) { pair p = {v, i}; return p; }")
    yield "place of the least", least(a).get()["place"], EXACT


def boost_compute():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([os.environ["BOOST_COMPUTE"], folder], check=True)
        for path in sorted(Path(folder).iterdir()):
            yield path.name, np.fromfile(path, np.uint8), EXACT


def load(name):
    """A function that calls the library, with OpenCL's handles for PyOpenCL's objects."""
    library = ctypes.CDLL(name)

    def call(function, *arguments):
        status = getattr(library, function)(*(
            handle(each) if hasattr(each, "int_ptr") else each for each in arguments))
        assert status == 0, f"{function} gave {status}"
    return call


def handle(cl_object):
    return c_void_p(cl_object.int_ptr)


def clfft():
    queue = open_queue()
    call = load("libclFFT.so.2")
    call("clfftSetup", None)
    for shape, dtype in ((1024,), np.complex64), ((3 * 5 * 7 * 11,), np.complex64), \
            ((1 << 16,), np.complex64), ((96, 64), np.complex128), ((8, 20, 16), np.complex64):
        values = array.to_device(queue, numbers(shape, dtype) - dtype(1))
        is_double = dtype == np.complex128
        plan = c_size_t()
        call("clfftCreateDefaultPlan", byref(plan), queue.context, len(shape),
             (c_size_t * len(shape))(*reversed(shape)))
        call("clfftSetPlanPrecision", plan, 2 if is_double else 1)
        for name, direction in ("forward", -1), ("back", 1):
            call("clfftEnqueueTransform", plan, direction, 1, byref(handle(queue)), 0, None, None,
                 byref(handle(values.data)), None, None)
            yield f"{shape} {name}", values.get(), DOUBLE if is_double else FLOAT
        call("clfftDestroyPlan", byref(plan))
    call("clfftTeardown")


def clblast():
    queue = open_queue()
    call = load("libclblast.so.1")
    row_major, plain, transposed, lower, non_unit = 101, 111, 112, 122, 131
    zero, one, end = c_size_t(0), c_size_t(1), (byref(handle(queue)), None)
    m, n, k = c_size_t(130), c_size_t(70), c_size_t(90)
    for letter, dtype, real, bound in ("S", np.float32, c_float, FLOAT), \
            ("D", np.float64, c_double, DOUBLE):
        a, b, c = (array.to_device(queue, numbers(130 * 130, dtype)) for _ in range(3))
        call(f"CLBlast{letter}gemm", row_major, plain, transposed, m, n, k, real(1.5),
             a.data, zero, k, b.data, zero, k, real(0.5), c.data, zero, n, *end)
        yield f"{letter}gemm", c.get(), bound
        call(f"CLBlast{letter}gemv", row_major, plain, m, n, real(2), a.data, zero, n,
             b.data, zero, one, real(1), c.data, zero, one, *end)
        yield f"{letter}gemv", c.get(), bound
        call(f"CLBlast{letter}nrm2", c_size_t(a.size), c.data, zero, a.data, zero, one, *end)
        yield f"{letter}nrm2", c.get()[:1], bound
        a = array.to_device(queue, numbers((70, 70), dtype) + 70 * np.eye(70, dtype=dtype))
        call(f"CLBlast{letter}trsv", row_major, lower, plain, non_unit, n, a.data, zero, n,
             b.data, zero, one, *end)
        yield f"{letter}trsv", b.get()[:70], bound


def ffmpeg():
    # A device may round a texel that it stores either way.
    one_level = 1 / 200
    both = "split[a][b];[b]hwdownload,format=yuv420p,negate,hwupload[c];[a][c]"
    for pixels, graph, bound in (
            ("yuv420p", "avgblur_opencl=3", one_level),
            ("yuv420p", "unsharp_opencl=lx=7:la=1.5", one_level),
            ("yuv420p", "sobel_opencl", one_level),
            ("yuv420p", "nlmeans_opencl=s=10:p=3:r=5", one_level),
            ("yuv420p", both + "xfade_opencl=fade:duration=0.1", one_level),
            ("yuv420p", "split[a][b];[b]transpose_opencl[c];[a][c]overlay_opencl=40:16", EXACT),
            ("gray16", "erosion_opencl", EXACT),
            ("rgba", "colorkey_opencl=red:0.3:0.2", one_level),
            ("rgba", "pad_opencl=200:140:8:4:blue", EXACT)):
        frames = subprocess.check_output([
            "ffmpeg", "-nostdin", "-v", "error", "-init_hw_device", "opencl=device:0.0",
            "-filter_hw_device", "device", "-f", "lavfi", "-i", "testsrc2=160x120", "-frames", "3",
            "-vf", f"format={pixels},hwupload,{graph},hwdownload,format={pixels}",
            "-f", "rawvideo", "-"])
        yield graph, np.frombuffer(frames, np.uint16 if "16" in pixels else np.uint8), bound


PROGRAMS = {program.__name__: program for program in (
    pyopencl_arrays, pyopencl_scans, pyopencl_reductions, boost_compute, clfft, clblast, ffmpeg)}
