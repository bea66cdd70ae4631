# Shared by the test scripts in this folder, which source it.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

need() {
    command -v "$1" >/dev/null || skip "there is no $1"
}

# snapshot_repository NAME: a repository of the working tree, in the folder `work`, so that changes
# not yet committed are tested too.
snapshot_repository() {
    need git
    git -C "$root" rev-parse --git-dir >/dev/null || skip "the source is not a git checkout"
    git init --quiet --bare --initial-branch=main "$work/$1"
    local git=(git --git-dir="$work/$1" --work-tree="$root" -C "$root")
    git -C "$root" ls-files -z --cached --others --exclude-standard |
        "${git[@]}" update-index --add --remove -z --stdin
    "${git[@]}" -c user.name=test -c user.email=test@example.invalid \
        commit --quiet --no-verify --no-gpg-sign --message snapshot
}
