#!/usr/bin/env bash
# With only what the library needs, a configure says what it leaves out, unless it must leave
# nothing out.
. "$(dirname "$0")/common.sh"

configure() {
    PKG_CONFIG_LIBDIR=$work PKG_CONFIG_PATH='' cmake -S "$root" -B "$work/build" \
        -DCMAKE_DISABLE_FIND_PACKAGE_{glfw3,assimp,cJSON}=ON "$@" >"$work/log" 2>&1
}

expect_in_log() {
    grep -qE "$1" "$work/log" || fail "$(cat "$work/log")"$'\n'"Nothing above matches: $1"
}

configure || fail "$(cat "$work/log")"
for package in libglfw3-dev libcjson-dev libcmocka-dev; do
    expect_in_log "leaving out .*$package"
done

! configure -DCLGL_REQUIRE_ALL=ON || fail "CLGL_REQUIRE_ALL let parts be left out"
expect_in_log "Cannot build the tests"

configure -DCLGL_REQUIRE_ALL=OFF -DCMAKE_DISABLE_FIND_PACKAGE_X11=ON || fail "$(cat "$work/log")"
expect_in_log "leaving out .*libx11-dev"
