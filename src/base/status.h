// Reporting a failure, and reading the caller's size-tagged structs.
#ifndef WITS_BASE_STATUS_H
#define WITS_BASE_STATUS_H

#include "base/common.h"

// Writes the message, unless `error` is null.
void wits_describe(wits_error *error, const char *format, ...) PRINTF_LIKE(2, 3);

// return FAIL(error, WITS_ERROR_DATA, "the file ends after %zu bytes", size);
#define FAIL(error, status, ...) (wits_describe(error, __VA_ARGS__), (wits_status)(status))

// Copies a caller's descriptor into ours. Fields that an older caller lacks become zero, and so does everything when
// `theirs` is null. Fails when its size was never set, or when a newer caller set a field that we do not know.
wits_status wits_read_descriptor(void *ours, size_t our_size, const void *theirs, const char *name, wits_error *error);

// Fills a caller's size-tagged struct from ours, as far as it reaches, and leaves its size alone.
wits_status wits_write_descriptor(void *theirs, const void *ours, size_t our_size);

#endif
