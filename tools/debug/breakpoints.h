// Breakpoints. They are found in the recorded decisions, so the engine knows nothing of them.
#ifndef WITS_DEBUG_BREAKPOINTS_H
#define WITS_DEBUG_BREAKPOINTS_H

#include "backlog.h"
#include "command.h"
#include "trace/recording.h"

enum { MAX_BREAKPOINTS = 32 }; // a bit for each

// Bytes of the latest run of steps, which moves as it grows.
typedef struct slice_t {
    size_t at, size;
} slice_t;

typedef struct tracked_t {
    uint32_t generation;
    wits_id character;
    uint32_t running; // the breakpoints whose statements it is running
    slice_t name, shape;
} tracked_t;

typedef struct breakpoints_t {
    char paths[MAX_BREAKPOINTS][MAX_NAME_BYTES];
    uint32_t count;
    bump_t bump; // holds the next two
    told_program_t program;
    uint32_t *bits; // by statement; null while there is nothing to look for
    ARRAY(tracked_t) agents;
} breakpoints_t;

typedef struct hit_t {
    char agent[MAX_NAME_BYTES], node[MAX_NAME_BYTES];
} hit_t;

// Fails if the program has no such statement, or there are too many.
wits_status wits_set_breakpoint(breakpoints_t *points, const backlog_t *backlog, const char *path, bool on,
                                wits_error *error);
// Call it for each frame, once that is the last `size` bytes of the piece. True if an agent started a marked statement.
bool wits_check_breakpoints(breakpoints_t *points, const backlog_t *backlog, const piece_t *piece, size_t size,
                            hit_t *hit);
void wits_free_breakpoints(breakpoints_t *points, const wits_allocator *allocator);

#endif
