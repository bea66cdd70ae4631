// OpenCL's build options. A refusal prints its reason, and gives false.
#ifndef CLGL_COMPILER_OPTIONS_H
#define CLGL_COMPILER_OPTIONS_H

#include "compiler/words.h"

struct options {
    struct words for_clang; // each value is joined to its option, as in -Ifolder
    bool unsafe_math;
    bool int64_atomics;
    bool links; // set it first: they are then clLinkProgram's options
    bool makes_library, library_takes_options;
    const char *unsupported; // why a valid option fails the build, or NULL
};

// Takes the option at `*words`, with its value, and steps past them. The list ends in NULL.
bool options_take(struct options *options, char ***words);

// Takes them all from one text, as clBuildProgram has them.
bool options_parse(struct options *options, const char *text);

#endif
