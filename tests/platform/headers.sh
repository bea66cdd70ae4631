#!/usr/bin/env bash
# usage: headers.sh C_COMPILER C++_COMPILER OPENCL_INCLUDE_FOLDER
# Each public header compiles alone, and twice, in both languages, and brings in no GL header.
. "$(dirname "$0")/common.sh"

flags=(-Wall -Wextra -Wpedantic -Wundef -Werror -I "$root/include" -idirafter "$3" -fsyntax-only)
for header in "$root"/include/clgl/*.h; do
    name=clgl/${header##*/}
    printf '#include <%s>\n' "$name" "$name" >"$work/alone.c"
    "$1" -std=c11 -Wstrict-prototypes "${flags[@]}" -MD -MF "$work/included" "$work/alone.c"
    "$2" -std=c++11 -x c++ "${flags[@]}" "$work/alone.c"

    grep -qF "$name" "$work/included" || fail "the compiler did not list $name"
    ! grep -E '/(GL|GLES[0-9]*|EGL|glad|vulkan|X11)/' "$work/included" ||
        fail "$name brings in a graphics header"
    [ "$name" = clgl/clgl.h ] || grep -qF "<$name>" "$root/include/clgl/clgl.h" ||
        fail "clgl.h leaves out $name"
    if grep -q '^CLGL_API' "$header"; then
        grep -q '^extern "C"' "$header" || fail "$name lacks extern \"C\""
    fi
done

printf '#include <clgl/clgl.hpp>\n%.0s' 1 2 >"$work/alone.cpp"
"$2" -std=c++17 "${flags[@]}" -MD -MF "$work/included" "$work/alone.cpp"
! grep -F opencl.hpp "$work/included" || fail "clgl.hpp brings in opencl.hpp"
