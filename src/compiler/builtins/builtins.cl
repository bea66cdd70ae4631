// The built-in functions that libclc lacks or gets wrong. The rest, which these call too, are its.
#include "primitives.cl"

#include "common.cl"

#include "async.cl"
#include "atomics.cl"
#include "convert.cl"
#include "edges.cl"
#include "elementary.cl"
#include "geometry.cl"
#include "half.cl"
#include "integer.cl"
#include "math.cl"
#include "version_3.cl"
#include "vload.cl"
#include "work_item.cl"

// In each of these lists, a file uses the one before.
#include "fma.cl"
#include "trigonometry.cl"

#include "texel.cl"
#include "sampler.cl"
#include "image.cl"
#include "depth.cl"
