"""Where the library is, from this folder. That is so in a wheel; CMake writes its own file."""

LIBRARY = "lib/libclgl.so.1"
