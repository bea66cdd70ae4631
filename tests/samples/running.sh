# For the scripts that drive a running sample. Its output goes to the file `log`.
set -eu
work=$(mktemp -d)
cd "$work"
pid=
: >log
trap 'status=$?; [ -z "$pid" ] || kill "$pid" || true; cat log; rm -rf "$work"; exit $status' EXIT

fail() {
    echo "FAILED: $*"
    exit 1
}

# The log is emptied first, or a caller could match the last run's before the new one has begun.
start() {
    : >log
    "$@" >log 2>&1 &
    pid=$!
}

# await COMMAND...: until it succeeds.
await() {
    for _ in $(seq 600); do
        "$@" && return
        kill -0 "$pid" || fail "the sample ended before: $*"
        sleep 0.1
    done
    fail "never came true: $*"
}

# await_exit STATUS
await_exit() {
    seen=0
    wait "$pid" || seen=$?
    pid=
    [ "$seen" -eq "$1" ] || fail "the sample exited with $seen, not $1"
}
