#!/bin/sh
# run.sh CLGL_RUN LAYER TEST_PROGRAM OLD_LOADER_FOLDER
set -u
run=$1 layer=$(realpath "$2") program=$3 old_loader=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failures=0

# expect STATUS PATTERN COMMAND...: the pattern must match all of the output.
expect() {
    status=$1 pattern=$2
    shift 2
    output=$("$@" 2>&1)
    seen=$?
    case $seen:$output in
    $status:$pattern) ;;
    *)
        echo "FAILED: $* gave $seen: $output"
        failures=$((failures + 1))
        ;;
    esac
}

expect 0 "$layer" "$run" printenv OPENCL_LAYERS
expect 0 "$layer" "$run" "$run" -- printenv OPENCL_LAYERS
expect 0 "$layer:$work/other.so" env OPENCL_LAYERS="$work/other.so" "$run" printenv OPENCL_LAYERS
expect 3 "a b" "$run" sh -c 'echo "$0"; exit 3' "a b"
expect 0 "*PASSED*" "$run" "$program" egl buffers

expect 0 "usage: clgl-run*" "$run" --help
expect 125 "usage: clgl-run*" "$run" --inline
expect 125 "usage: clgl-run*" "$run"
expect 125 "*unknown option --fast*" "$run" --fast true
expect 127 "*cannot run $work/none*" "$run" "$work/none"
expect 0 "*$old_loader/libOpenCL.so.1, ignores layers*ran" \
    env LD_LIBRARY_PATH="$old_loader" "$run" echo ran
expect 0 "*no OpenCL platform*ran" env OCL_ICD_VENDORS="$work" "$run" echo ran

mkdir "$work/bin" "$work/lib"
cp "$run" "$work/bin"
expect 125 "*cannot find libclgl_layer.so*" "$work/bin/clgl-run" true
expect 125 "*cannot find libclgl_inline.so*" "$work/bin/clgl-run" --inline true
echo broken >"$work/lib/libclgl_inline.so"
expect 0 "*inline device cannot be loaded*" "$work/bin/clgl-run" --inline true
echo broken >"$work/lib/libclgl_layer.so"
expect 0 "*cannot be loaded*" "$work/bin/clgl-run" true

# The layer exports its two entry points, and takes nothing from the loader.
expect 0 "clGetLayerInfo?clInitLayer" nm -D --defined-only --format=just-symbols "$layer"
expect 1 "" sh -c 'nm -D --undefined-only "$0" | grep " cl[A-Z]"' "$layer"
expect 1 "" sh -c 'readelf -d "$0" | grep -E "NEEDED.*(OpenCL|GL|X11)"' "$layer"
exit $((failures > 0))
