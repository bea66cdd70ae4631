#!/usr/bin/env bash
# usage: under_weston.sh COMMAND...
# Runs the command with a Wayland compositor of its own and no X display. Weston runs in an X window,
# as SDL 2.26 crashes on the headless back end, which has no seat.
. "$(dirname "$0")/common.sh"
need weston
need xvfb-run

export XDG_RUNTIME_DIR=$work
"$root/scripts/with-xvfb" bash -c '
    weston --backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --no-config \
        --socket=compositor --idle-time=0 --log="$XDG_RUNTIME_DIR/log" &
    trap "kill $! && wait" EXIT
    for _ in $(seq 300); do
        [ -S "$XDG_RUNTIME_DIR/compositor" ] || sleep 0.1
    done
    env -u DISPLAY WAYLAND_DISPLAY=compositor "$@"' bash "$@" || fail "$(cat "$work/log")"
