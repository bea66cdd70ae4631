#!/bin/sh
# reload.sh SAMPLES_FOLDER PICTURE cl|gl
. "$(dirname "$0")/running.sh"
picture=$2 backend=$3
[ "$backend" = cl ] && kernel=stir.cl || kernel=stir.comp
cp -r "$1/particles" "$1/harness" .
cp "particles/$kernel" good

# A run takes a while to begin, and what is saved before that is simply its first version.
nudge() {
    touch particles/develop.glsl
    grep -q "reloaded ./particles/develop.glsl" log
}

begin() {
    start clgl-particles --headless --frames 1000000000 --size 64x36 --verify --sources . \
        --image "$picture" --backend "$backend"
    await nudge
}

end() {
    kill -INT "$pid"
    await_exit "$1"
}

# Through broken files the old programs keep running, so the run is still right.
begin
sed 's/velocity += DT/velocity += no_such_name/' good >"particles/$kernel"
await grep -q "$kernel does not compile, so the old one stays" log
await grep -q no_such_name log
cp particles/splat.glsl splat
echo "not a shader" >>particles/splat.glsl
await grep -q "splat.glsl does not compile" log
cp good renamed
mv renamed "particles/$kernel"
mv splat particles/splat.glsl
await grep -q "reloaded ./particles/$kernel" log
touch harness/common.glsl
await grep -q "reloaded ./particles/splat.glsl" log
end 0

# A kernel that does something else takes effect, so the run is no longer right.
begin
sed 's/offset + DT \* velocity/offset + 1/' good >"particles/$kernel"
await grep -q "reloaded ./particles/$kernel" log
end 1
