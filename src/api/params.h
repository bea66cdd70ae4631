// The application's choices, and the user's.
#ifndef CLGL_API_PARAMS_H
#define CLGL_API_PARAMS_H

#include <clgl/bridge.h>

clgl_status clgli_params_check(const clgl_params *params);
clgl_status clgli_params_from_environment(clgl_params *params);
// Sets the route and the sync from the variables of these names, where those are set.
clgl_status clgli_params_read_method(const char *route_variable, const char *sync_variable,
                                     clgl_params *params);

#endif
