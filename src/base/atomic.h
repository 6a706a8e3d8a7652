// The few atomic operations that Wits needs, all sequentially consistent. MSVC's C has no <stdatomic.h>.
#ifndef WITS_BASE_ATOMIC_H
#define WITS_BASE_ATOMIC_H

#include "base/common.h"

typedef struct shared_t {
    volatile uint32_t value;
} shared_t;

#if defined(__GNUC__)
static inline uint32_t shared_load(const shared_t *shared) {
    return __atomic_load_n(&shared->value, __ATOMIC_SEQ_CST);
}

static inline void shared_store(shared_t *shared, uint32_t value) {
    __atomic_store_n(&shared->value, value, __ATOMIC_SEQ_CST);
}

// Returns the value before.
static inline uint32_t shared_add(shared_t *shared, uint32_t amount) {
    return __atomic_fetch_add(&shared->value, amount, __ATOMIC_SEQ_CST);
}

static inline bool shared_swap_if(shared_t *shared, uint32_t expected, uint32_t value) {
    return __atomic_compare_exchange_n(&shared->value, &expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}
#else
static inline uint32_t shared_load(const shared_t *shared) {
    return (uint32_t)_InterlockedOr((volatile long *)&shared->value, 0);
}

static inline void shared_store(shared_t *shared, uint32_t value) {
    _InterlockedExchange((volatile long *)&shared->value, (long)value);
}

static inline uint32_t shared_add(shared_t *shared, uint32_t amount) {
    return (uint32_t)_InterlockedExchangeAdd((volatile long *)&shared->value, (long)amount);
}

static inline bool shared_swap_if(shared_t *shared, uint32_t expected, uint32_t value) {
    return (uint32_t)_InterlockedCompareExchange((volatile long *)&shared->value, (long)value, (long)expected) ==
           expected;
}
#endif

#endif
