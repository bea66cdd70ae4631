#!/bin/sh
# window.sh PICTURE: works the keys and the mouse of real windows, on an X server of its own.
for tool in xvfb-run xdotool import; do
    command -v $tool >/dev/null || exit 77
done
here=$(dirname "$0")
[ -n "${OWN_SERVER:-}" ] || OWN_SERVER=1 exec "$here/../../scripts/with-xvfb" sh "$0" "$@"
. "$here/running.sh"

title_has() {
    xdotool getwindowname "$window" | grep -Eq "$1"
}

find_window() {
    window=$(xdotool search --name "route .*sync .*frame .*step .*switch")
}

open() {
    start "$@" --size 320x240 --verify --screenshot last.png
    await find_window
    xdotool windowfocus "$window"
}

# Steps with the pointer's input are verified too.
close() {
    xdotool key Escape
    await_exit 0
    cat log
}

picture() {
    import -silent -window "$window" rgb:- | cksum
}

shows() {
    [ "$(picture)" = "$1" ]
}

differs_from() {
    ! shows "$1"
}

point() {
    xdotool mousemove --window "$window" "$@"
}

pause() {
    xdotool key space
    await title_has paused
}

is_moving() {
    ! title_has paused
}

# On return a step has begun with all of the input so far, however slow the machine.
resume() {
    xdotool key space
    await is_moving
}

# Leaves in $still the picture one step after a reset, with the pointer where it is.
restart() {
    xdotool key r
    await differs_from "$1"
    still=$(picture)
}

# The pointer waits outside the window. A server that restarts between its clients forgets that.
xdotool mousemove 799 599
sleep 0.1
xdotool getmouselocation | grep -q "^x:799 y:599 " || fail "the X server restarted"

open clgl-particles --image "$1"
sleep 0.5
pause
paused=$(picture)
sleep 0.5
shows "$paused" || fail "the picture moves while paused"
restart "$paused"
untouched=$still
point 100 120 mousedown 1
restart "$untouched" # the pointer pushes
xdotool mouseup 1 mousemove 799 599 key r
await shows "$untouched"

point 100 120 mousedown 3
point 160 140 mouseup 3
await differs_from "$untouched"
orbited=$(picture)
xdotool click 4
await differs_from "$orbited"
xdotool windowsize "$window" 500 200
point 200 100
resume
close
[ "$(identify -format %wx%h last.png)" = 500x200 ] || fail "the picture kept its size"

open clgl-heightfield
await title_has "peak [0-9]"
point 160 120 mousedown 1 sleep 0.5 mouseup 1
pause
restart "$(picture)"
resume
close

open clgl-deferred
await title_has "[0-9] of 4096 towers"
pause
xdotool windowsize "$window" 201 333
resume
close
[ "$(identify -format %wx%h last.png)" = 201x333 ] || fail "the G-buffer kept its size"

command -v clgl-softbody >/dev/null || exit 0

# The body is the only red thing. This is true if there is none in the window's right half.
body_is_left() {
    [ "$(import -silent -window "$window" -crop 50%x100%+160+0 png:- |
        convert - -fx 'r > b + 0.2' -format '%[fx:maxima]' info:)" = 0 ]
}

open clgl-softbody
pause
restart "$(picture)"
! body_is_left || fail "the body does not start in the middle"
point 160 70 mousedown 1
resume
point 20 90
await body_is_left
xdotool mouseup 1
close
