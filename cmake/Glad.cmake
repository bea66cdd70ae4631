# Generates GL and Vulkan loaders at build time, offline, from the specifications that glad ships.
find_program(CLGL_GLAD glad DOC "The glad 2 generator")
if(NOT CLGL_GLAD)
    message(FATAL_ERROR "clgl needs the glad 2 generator: install python3-glad, or glad2 from pip")
endif()

# clgl_generate_glad(<folder> <gl|vulkan> <apis> <extensions> [options of the C generator...])
# Writes <folder>/include/glad/<spec>.h and <folder>/src/<spec>.c.
function(clgl_generate_glad folder spec apis extensions)
    list(JOIN extensions "," extensions)
    add_custom_command(
        OUTPUT "${folder}/include/glad/${spec}.h" "${folder}/src/${spec}.c"
        COMMAND "${CLGL_GLAD}" --quiet --reproducible --merge --out-path "${folder}"
                --api "${apis}" --extensions "${extensions}" c ${ARGN}
        COMMENT "Generating the ${spec} loader"
        VERBATIM)
endfunction()
