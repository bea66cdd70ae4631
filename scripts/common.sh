# Shared by the scripts in this folder, which source it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

is_installed() {
    dpkg-query --show --showformat '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo. Run this as root, then try again: $*" >&2
        return 1
    fi
}

# install_packages GROUP...: installs those packages of packages.txt that are missing.
install_packages() {
    local wanted package missing=()
    wanted=$(awk -v groups=" $* " 'index(groups, " " $1 " ") { for (i = 2; i <= NF; i++) print $i }' \
        "$root/scripts/packages.txt" | sort -u)
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Going on as if it had the equivalents of:" $wanted >&2
        return
    fi
    for package in $wanted; do
        is_installed "$package" || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0

    echo "Installing ${missing[*]}"
    # One broken third-party source fails the update, yet the install may well work.
    as_root apt-get update -qq || true
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# configure FOLDER [CMAKE OPTION...]. A folder that exists keeps its generator.
configure() {
    CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja} cmake --log-level=NOTICE -S "$root" -B "$@"
}

# build FOLDER [OPTION OF cmake --build...]
build() {
    cmake --build "$@" --parallel "$(nproc)"
}

# configure_mingw FOLDER [CMAKE OPTION...]: the library for Windows.
configure_mingw() {
    configure "$@" -DCMAKE_TOOLCHAIN_FILE="$root/cmake/mingw-toolchain.cmake" \
        -DCLGL_BUILD_TOOLS=OFF -DCLGL_BUILD_SAMPLES=OFF -DCLGL_REQUIRE_ALL=ON
}

# ctest lists the tests that were skipped whole, but not the cases skipped inside one that passed.
report_skipped_cases() {
    awk '{ sub(/\r$/, "") }
         /^[0-9]+\/[0-9]+ Test: / { test = $3 }
         /^\[ +RUN +\]/ { running = $NF }
         /^\[ +SKIPPED +\]/ && $NF == running { cases[test] = cases[test] " " $NF; running = "" }
         END { for (test in cases) print "Skipped inside " test ":" cases[test] }' \
        "$1/Testing/Temporary/LastTest.log" | sort
}

# ctest_options: what every run of the tests has in common.
ctest_options=(--output-on-failure --no-tests=error --timeout 900 --parallel "$(nproc)")
