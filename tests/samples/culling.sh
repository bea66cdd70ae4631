#!/bin/sh
# Culling leaves out most of the towers, and changes no pixel.
set -eu
frame="clgl-deferred --headless --frames 1 --size 320x180"
towers=$($frame --screenshot culled.png | sed -E 's/.* ([0-9]+) of 4096 towers.*/\1/')
$frame --screenshot all.png --draw-all
echo "$towers towers are left"
[ "$towers" -gt 100 ]
[ "$towers" -lt 1024 ]
cmp culled.png all.png
