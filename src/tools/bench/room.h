// Whether a run fits in the memory that is free. Drivers allocate lazily, so one that does not
// would get the process killed, or leave the machine swapping.
#ifndef CLGL_BENCH_ROOM_H
#define CLGL_BENCH_ROOM_H

#include "run.h"

// The bytes that a run may take on the device.
uint64_t room_needed(const struct run_desc *desc);

// The bytes that are free now for the device's objects.
uint64_t room_free(const struct session *session);

// If not, `reason` names the size, what it needs and what is free.
bool room_fits(const struct session *session, const struct run_desc *desc,
               char reason[REASON_SIZE]);

#endif
