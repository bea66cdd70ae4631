#!/usr/bin/env bash
# usage: symbols.sh SHARED_LIBRARY STATIC_LIBRARY [asserts]
# Names in exports.txt are kept for good: add to the list, never take from it.
. "$(dirname "$0")/common.sh"

defined() {
    nm --defined-only --extern-only "$@" | awk 'NF == 3 { print $3 }' | sort -u
}

defined --dynamic "$1" | diff -u "$here/exports.txt" - ||
    fail "the shared library's exports differ from exports.txt"

sed -nE 's/^CLGL_API .*[ *](clgl_[a-z_]+)\(.*/\1/p' "$root"/include/clgl/*.h | sort |
    diff -u "$here/exports.txt" - || fail "the headers' functions differ from exports.txt"

defined "$2" >"$work/static"
! grep -v '^clgl' "$work/static" || fail "these names in the static library can clash"
! comm -23 "$here/exports.txt" "$work/static" | grep . || fail "the static library lacks these"

# GL, the window system and Vulkan are found at run time. Before glibc 2.34, libdl and libpthread
# were files of their own.
readelf --dynamic "$1" | sed -nE 's/.*\(NEEDED\).*\[(.*)\]/\1/p' >"$work/needed"
grep -q '^libOpenCL\.so' "$work/needed" || fail "the OpenCL loader is not among the needed libraries"
! grep -vE '^(lib(OpenCL|c|dl|pthread)\.so|ld-linux)' "$work/needed" ||
    fail "the shared library must not need these"

nm --dynamic --undefined-only "$1" >"$work/imports"
! grep -E ' (_?exit|abort)(@|$)' "$work/imports" || fail "the library must never end the process"
if [ "${3:-}" = asserts ]; then
    grep -q ' __assert_fail' "$work/imports" || fail "this build should have the asserts"
else
    ! grep ' __assert_fail' "$work/imports" || fail "a release must not have the asserts"
fi
