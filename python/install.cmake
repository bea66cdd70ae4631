# Installs `sources` as the module, in `python_dir`, to load `library`. It runs at install time, as
# `cmake --install --prefix` may choose another prefix, with another Python.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE)

# The first folder under the prefix in which a Python looks. A virtual environment has its own.
foreach(python IN ITEMS "${prefix}/bin/python3" python3 /usr/bin/python3)
    if(python_dir)
        break()
    endif()
    execute_process(COMMAND "${python}" -c [[
import os, site, sys
folders = [*site.getsitepackages(), site.getusersitepackages()]
inside = [os.path.relpath(folder, sys.argv[1]) for folder in folders]
print(next((folder for folder in inside if folder.startswith("lib")), ""), end="")]] "${prefix}"
        OUTPUT_VARIABLE python_dir ERROR_QUIET)
endforeach()
# Debian's place under /usr, which suits any version of Python.
if(NOT python_dir)
    set(python_dir lib/python3/dist-packages)
endif()

get_filename_component(module "${python_dir}/clgl" ABSOLUTE BASE_DIR "${prefix}")
get_filename_component(library "${library}" ABSOLUTE BASE_DIR "${prefix}")
file(INSTALL ${sources} DESTINATION "${module}")

# Relative, so that the tree can be moved.
file(RELATIVE_PATH library "${module}" "${library}")
file(WRITE "$ENV{DESTDIR}${module}/_location.py" "LIBRARY = \"${library}\"\n")
list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${module}/_location.py")
