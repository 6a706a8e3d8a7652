// Lets the host's profiler see inside a step. docs/performance.md lists the zones.
#ifndef WITS_PROFILE_H
#define WITS_PROFILE_H

#include "wits.h"

#ifdef __cplusplus
extern "C" {
#endif

// `name` is a string literal, such as "senses" or "plans". Later versions may add names.
typedef void wits_zone_function(void *context, const char *name);

// Each `enter` is followed by a `leave` with the same name on the same thread, and zones nest. The job system's threads
// call them too. They may not call Wits.
typedef struct wits_profiler {
    uint32_t size;
    wits_zone_function *enter, *leave;
    void *context;
} wits_profiler;

// Null is no profiler. It changes no decision, no snapshot or save holds it, and it outlasts a reload.
WITS_API wits_status wits_set_profiler(wits_world *world, const wits_profiler *profiler);

#ifdef __cplusplus
}
#endif
#endif
