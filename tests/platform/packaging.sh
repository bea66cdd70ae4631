#!/usr/bin/env bash
# usage: packaging.sh CASE BUILD_FOLDER LIBDIR [PROGRAM...]
# Builds and runs samples/minimal.c outside the checkout, in each way that a user can get clgl.
# LIBDIR is where libraries go under the prefix; the programs are those that must be in bin.
. "$(dirname "$0")/common.sh"

case=$1 build=$2 libdir=$3
programs=("${@:4}")
prefix=$work/prefix
unset LD_LIBRARY_PATH
[ -n "${DISPLAY:-}" ] || skip "the example needs a display"

cd "$work"
cp -r "$here/project" .
cp "$root/samples/minimal.c" project

install_and_move() {
    cmake --install "$build" --prefix "$work/elsewhere" >/dev/null
    mv "$work/elsewhere" "$prefix"
}

check_prefix() {
    local program found
    for program in "${programs[@]}"; do
        "$prefix/bin/$program" --help >/dev/null || fail "the installed $program does not run"
        found=$(ldd "$prefix/bin/$program" | awk '/libclgl/ { print $3 }')
        [[ -z $found || $found == "$prefix"/* ]] || fail "$program loads $found"
    done
    ! grep -rlF -e "$root/" -e "$build/" -e "$work/" "$prefix/$libdir"/{cmake,pkgconfig} ||
        fail "these files hold a path of this machine"
}

# The example checks its own result.
run_examples() {
    [[ $(readelf --dynamic "$1/with_clgl") == *libclgl.so* ]] || fail "not linked shared"
    [[ $(readelf --dynamic "$1/with_clgl_static") != *libclgl.so* ]] || fail "not linked static"
    "$1/with_clgl"
    "$1/with_clgl_static"
}

build_with_cmake() {
    cmake --log-level=NOTICE -S project -B out -Werror=dev "$@"
    cmake --build out --parallel 2
    run_examples out
}

has_inline() {
    [[ " ${programs[*]} " == *" clgl-cc "* && -e $build/lib/libclgl_inline.so ]]
}

# The cache is empty, so the tree's own compiler has to be found.
run_inline() {
    has_inline || return 0
    CLGL_CACHE_DIR=$work/cache CLGL_DEVICE=inline out/with_clgl
    [ -n "$(ls "$work/cache")" ] || fail "the inline device built nothing"
    cp out/with_clgl_static "$prefix/bin"
    CLGL_CACHE_DIR=$work/cache CLGL_DEVICE=inline "$prefix/bin/with_clgl_static"
}

build_against_prefix() {
    check_prefix
    build_with_cmake -DCMAKE_PREFIX_PATH="$prefix"
    run_inline
    grep -qF "clgl_DIR:PATH=$prefix/" out/CMakeCache.txt || fail "CMake found another clgl"
}

pack() {
    cpack -G "$1" -B "$work/packed" --config "$build/CPackConfig.cmake"
}

case_find_package() {
    install_and_move
    build_against_prefix
}

case_pkg_config() {
    install_and_move
    export PKG_CONFIG_PATH=$prefix/$libdir/pkgconfig
    pkg-config --atleast-version=1.0 clgl
    local cc=("${CC:-cc}" project/minimal.c $(pkg-config --libs --cflags glfw3 gl))
    "${cc[@]}" -o with_clgl $(pkg-config --cflags --libs clgl) \
        -Wl,-rpath,"$(pkg-config --variable=libdir clgl)"
    "${cc[@]}" -o with_clgl_static -Wl,--as-needed "$(pkg-config --variable=libdir clgl)/libclgl.a" \
        $(pkg-config --static --cflags --libs clgl)
    run_examples .
}

case_cpack_tgz() {
    pack TGZ
    mkdir "$prefix"
    tar -xf packed/clgl-*.tar.gz -C "$prefix" --strip-components=1
    build_against_prefix
}

case_cpack_deb() {
    need dpkg-shlibdeps
    pack DEB
    [[ $(dpkg-deb --field packed/clgl_*.deb Depends) == *libc6* ]] || fail "no dependencies are listed"
    dpkg-deb --extract packed/clgl_*.deb unpacked
    prefix=$work/unpacked/usr
    build_against_prefix
}

# Each program checks its own result. tests/python/install.sh runs the one in Python.
case_standalone() {
    install_and_move
    cp -r "$root/samples/standalone" .
    cmake --log-level=NOTICE -S standalone -B out -Werror=dev -DCMAKE_PREFIX_PATH="$prefix"
    cmake --build out
    local program
    for program in filter ring orbits; do
        [[ $(ldd "out/clgl-$program") == *"=> $prefix/"* ]] || fail "$program has another clgl"
        "out/clgl-$program"
        ! has_inline || CLGL_DEVICE=inline "out/clgl-$program"
    done
}

case_fetch_content() {
    snapshot_repository clgl.git
    build_with_cmake -DREPOSITORY="file://$work/clgl.git"
}

"case_$case"
