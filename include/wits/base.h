// What every part of Wits shares: its version, statuses, memory, jobs and strict maths.
//
// These conventions hold for the whole API, unless a comment says otherwise.
//
// Failure. The library never aborts, prints or exits. A call that can fail returns a wits_status; it then has changed
// nothing, and its results are not to be used. A null pointer, an unknown id or index, and a number that is not finite
// or out of range give WITS_ERROR_ARGUMENT; an unknown name WITS_ERROR_NOT_FOUND; and a handle whose object is gone
// WITS_ERROR_STALE. A call on many agents skips those that are stale, serves the rest, and returns that.
//
// Ownership. A call keeps no pointer to a struct, an array or a text that it is given, but does keep a callback's
// `context`. An object that a call makes is the caller's to destroy, and every destroy accepts null. A text or an array
// that a call gives stays the library's.
//
// Threads. Any number of threads may pass an object as `const` at once. Otherwise use it from one thread at a time.
//
// Units. Text is UTF-8 and ends with a zero. Distances are meters, and angles radians. A truth is 0 or 1.
//
// Lists. `capacity` is the room in the caller's array, which may be null if that is zero. A `get` sets `*count` to how
// many there are in all, writes those that fit, and changes nothing. A `read` takes items off a queue and returns how
// many it took, so call it until it returns zero. On misuse it takes none, and wits_world_error says why.
//
// Growth. A later version may add fields at the end of a struct, add members to an enum, and raise a WITS_MAX_ limit.
// - If the struct begins with `size`, set that to its sizeof, whichever way it is passed. Zero the rest, with what is
//   `reserved`: zero always means the default.
// - If an array comes with a `stride`, that is the sizeof of its items. Wits may write all of those bytes.
// - Either way, fields that the caller lacks count as zero, and those that the library lacks are written as zero.
//   Setting one that the library lacks gives WITS_ERROR_VERSION.
// - A struct with neither never changes.
// - Pass over a kind of request, entry or the like that you do not know.
#ifndef WITS_BASE_H
#define WITS_BASE_H

#include <stddef.h>
#include <stdint.h>

#ifndef WITS_API
#if defined(__GNUC__)
#define WITS_API __attribute__((visibility("default")))
#else
#define WITS_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- The version

// Of these headers. The build and every package take theirs from this line.
#define WITS_VERSION "1.0.0"
// The same as major * 10000 + minor * 100 + patch, for comparing.
#define WITS_VERSION_NUMBER INT32_C(10000)

// The WITS_VERSION_NUMBER of the library that is running. It serves programs that were built with the headers of any
// earlier version that has the same major number.
WITS_API int32_t wits_version(void);

// ---- Statuses

typedef int32_t wits_status;
enum {
    WITS_OK = 0,
    WITS_ERROR_ARGUMENT = 1,  // a null pointer, an unknown id, a NaN, a value out of range
    WITS_ERROR_MEMORY = 2,    // the allocator returned null
    WITS_ERROR_STALE = 3,     // the handle names nothing that is alive
    WITS_ERROR_TYPE = 4,      // the value's type is not the declared one
    WITS_ERROR_NOT_FOUND = 5, // no such name, no ground near the point, no path
    WITS_ERROR_LIMIT = 6,     // past a limit in docs/limits.md, or the caller's buffer is too small
    WITS_ERROR_SOURCE = 7,    // the source has errors; the diagnostics list them
    WITS_ERROR_DATA = 8,      // the bytes or the geometry are damaged, of another kind, or unusable
    WITS_ERROR_VERSION = 9,   // the bytes or the struct come from a newer Wits
    WITS_ERROR_BUSY = 10,     // called from inside a callback of the same world
    WITS_ERROR_SYSTEM = 11,   // the operating system refused, for example to start a thread
};

// The cause of a failure in words. Calls that take one accept null, and write it only when they fail.
typedef struct wits_error {
    char message[512];
} wits_error;

// A few words for a status, such as "out of memory". Never null.
WITS_API const char *wits_status_text(wits_status status);

// ---- Memory

// The host's allocator. Each object keeps a copy of the one it was made with; null means malloc and free.
// With a job system, both functions may be called from several threads at once.
typedef struct wits_allocator {
    uint32_t size;
    void *context;
    void *(*allocate)(void *context, size_t bytes); // aligned as malloc's; null when there is no memory
    void (*release)(void *context, void *memory, size_t bytes);
} wits_allocator;

// ---- Jobs

typedef void wits_task(void *argument);

// The host's job system. Wits enqueues at most `threads - 1` tasks at a time, works on the calling thread too, and
// then finishes each of them. Results never depend on the thread count, nor on when or where a task runs.
typedef struct wits_jobs {
    uint32_t size;
    uint32_t threads; // counting the caller; 0 or 1 keeps all work on the calling thread
    void *context;
    // Arranges for task(argument) to run once. Returns a handle for `finish`, or null if there is nothing to wait for:
    // the task has already run, or was declined. Wits does the work of a declined task itself.
    void *(*enqueue)(void *context, wits_task *task, void *argument);
    // Returns when the task has ended. A task that has not begun may be withdrawn instead.
    void (*finish)(void *context, void *handle);
} wits_jobs;

// A thread pool, for hosts that have no job system. Any number of worlds and bakes may share one, at the same time.
typedef struct wits_pool wits_pool;

// `threads` is 1 to 64 and counts the caller, so 1 starts none. `allocator` may be null.
WITS_API wits_status wits_pool_create(uint32_t threads, const wits_allocator *allocator, wits_pool **pool);
// Everything that uses the pool must be destroyed first. Accepts null.
WITS_API void wits_pool_destroy(wits_pool *pool);
// The pool as a job system. The pointer lives as long as the pool; null gives null.
WITS_API const wits_jobs *wits_pool_jobs(const wits_pool *pool);

// ---- Strict maths
//
// C libraries disagree about these functions in the last bit. Wits's own give the same bits on every platform, within
// one unit in the last place of the true value. A host that wants a deterministic game can use them too.

typedef struct wits_vec3 {
    float x, y, z;
} wits_vec3;

// Accurate for angles up to a million radians; beyond that still repeatable and within -1..1.
WITS_API float wits_sin(float angle);
WITS_API float wits_cos(float angle);
// From -pi to pi.
WITS_API float wits_atan2(float y, float x);
// Both to the base e.
WITS_API float wits_exp(float x);
WITS_API float wits_log(float x);

// Advances `state`, which may begin as any seed, and returns 64 random bits.
WITS_API uint64_t wits_random(uint64_t *state);

#ifdef __cplusplus
}
#endif
#endif
