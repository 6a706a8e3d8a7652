// The host's floating-point mode, put aside while Wits computes.
#include "base/float_mode.h"

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

#define IS_ASIDE (UINT64_C(1) << 32)

// The library's only variable, as the mode belongs to a thread and to no object. It is zero whenever the host's code
// runs, so a callback may call Wits again, or come back on another thread as fibers do. For the sake of fibers too,
// these functions are never inlined: a caller would keep the variable's address.
static THREAD_LOCAL uint64_t host_mode;

NEVER_INLINE void wits_enter_strict_mode(void) {
    uint32_t mode = read_float_mode();
    host_mode = IS_ASIDE | mode;
    write_float_mode((mode & ~(uint32_t)MODE_BITS) | STRICT_MODE);
}

NEVER_INLINE uint64_t wits_resume_host_mode(void) {
    uint64_t put_aside = host_mode;
    if (LIKELY(!put_aside)) return 0;
    host_mode = 0;
    write_float_mode((uint32_t)put_aside);
    return put_aside;
}

// A callback that changed the mode is overruled, whatever the mode was before.
NEVER_INLINE void wits_resume_strict_mode(uint64_t put_aside) {
    uint32_t mode = read_float_mode();
    if (UNLIKELY(put_aside)) host_mode = put_aside;
    if (UNLIKELY(!is_strict_mode(mode))) write_float_mode((mode & ~(uint32_t)MODE_BITS) | STRICT_MODE);
}
