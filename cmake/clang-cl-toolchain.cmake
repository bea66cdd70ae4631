# Checks on Linux that the library builds in MSVC's way: with clang-cl, lld-link, MSVC's ABI and
# CMake's rules for MSVC. MinGW's headers and libraries stand in for Microsoft's.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER clang-cl-14)
set(CMAKE_LINKER lld-link-14)
set(CMAKE_AR llvm-lib-14)
set(CMAKE_RC_COMPILER llvm-rc-14)
set(CMAKE_DLLTOOL x86_64-w64-mingw32-dlltool)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CMAKE_HAVE_LIBC_PTHREAD ON) # a trial that does not link would find any thread library

set(mingw /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH ${mingw})
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)

# Those headers need a compiler that claims to be GCC.
set(CMAKE_C_FLAGS_INIT "/imsvc ${mingw}/include /clang:-fgnuc-version=12 /GS- /Zl")

execute_process(COMMAND x86_64-w64-mingw32-gcc -print-libgcc-file-name
    OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE)
set(runtime dllcrt2.o libmingw32.a libmingwex.a libmsvcrt.a libkernel32.a)
list(TRANSFORM runtime PREPEND ${mingw}/lib/)
list(JOIN runtime " " runtime)
set(CMAKE_C_STANDARD_LIBRARIES "${runtime} ${libgcc}" CACHE STRING "MinGW's C runtime")
string(JOIN " " CMAKE_SHARED_LINKER_FLAGS_INIT /lldmingw /manifest:no /nodefaultlib
    /entry:DllMainCRTStartup /alternatename:__image_base__=__ImageBase
    /alternatename:__chkstk=___chkstk_ms /alternatename:_fltused=__ImageBase)
