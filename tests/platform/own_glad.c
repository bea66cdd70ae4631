// The round trip with no window. CMake builds this for each kind of glad and of linking.
#include "context.h"
#include "round_trip.h"

#include <stdio.h>

int main(void)
{
    struct context *context = context_create(NULL);
    if (!context) {
        fprintf(stderr, "%s\n", context_error());
        return 1;
    }
    bool passed = round_trip(context_loader(context), NULL);
    context_destroy(context);
    return passed ? 0 : 1;
}
