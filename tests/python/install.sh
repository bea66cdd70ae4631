#!/usr/bin/env bash
# usage: install.sh checkout | git | sdist PYTHON
#        install.sh prebuilt | cmake PYTHON BUILD_FOLDER
# Installs the module in a new environment, which has PYTHON's packages and no other clgl, and runs
# the Python sample there. It downloads nothing. The first three build the library from source.
. "$(dirname "$0")/../platform/common.sh"

case=$1 base=$2 build=${3:-}
venv="$work/an environment"
python=$venv/bin/python3
unset LD_LIBRARY_PATH PYTHONPATH
export PIP_NO_INDEX=1 PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_ROOT_USER_ACTION=ignore

cd "$work"
cp "$root/samples/standalone/ripples.py" .
"$base" -m venv --system-site-packages --without-pip "$venv"
"$python" -I -m pip --version >/dev/null || skip "there is no pip"
! "$python" -c 'import clgl' 2>/dev/null || skip "another clgl is installed"

pip() {
    "$python" -m pip --quiet "$@"
}

case_checkout() {
    pip install "$root"
}

case_git() {
    snapshot_repository clgl.git
    pip install "git+file://$work/clgl.git"
}

case_sdist() {
    PYTHONPATH=$root/python "$python" -c 'import backend; backend.build_sdist(".")'
    pip install ./clgl-*.tar.gz
}

case_prebuilt() {
    pip wheel --no-deps --config-settings prebuilt="$build" "$root"
    pip install ./clgl-*.whl
}

# Under another prefix, it works after a move too.
case_cmake() {
    cmake --install "$build" --prefix "$venv" >/dev/null
    cmake --install "$build" --prefix elsewhere >/dev/null
    mv elsewhere moved
    PYTHONPATH=moved/lib/python3/dist-packages check_loaded_from "$work/moved"
}

check_loaded_from() {
    "$python" - "$1" <<'END'
import os, sys, clgl
loaded = {line[line.index("/"):] for line in open("/proc/self/maps") if "libclgl" in line}
assert loaded and all(path.startswith(os.path.realpath(sys.argv[1])) for path in loaded), loaded
assert os.path.exists(os.path.join(clgl.__path__[0], "py.typed"))
END
}

"case_$case"
check_loaded_from "$venv"
"$python" ripples.py

# The cache is empty, so the installed compiler has to be found.
if [[ -z $build || ( -e $build/bin/clgl-cc && -e $build/lib/libclgl_inline.so ) ]]; then
    CLGL_CACHE_DIR=$work/cache CLGL_DEVICE=inline "$python" ripples.py
    [ -n "$(ls "$work/cache")" ] || fail "the inline device built nothing"
fi

if [ "$case" != cmake ]; then
    pip uninstall --yes clgl
    [ -z "$(find "$venv" -iname '*clgl*')" ] || fail "pip left files behind"
fi
