// Keeping the host's floating-point mode out of Wits's arithmetic, and Wits's out of the host's.
//
// A thread may round another way, flush tiny numbers to zero, or trap. Wits computes in the strict mode, which does
// none of these and is the one that a program starts in.
#ifndef WITS_BASE_FLOAT_MODE_H
#define WITS_BASE_FLOAT_MODE_H

#include "base/common.h"

// The register as it is, status flags and all. `MODE_BITS` are those that matter, and `STRICT_MODE` is their value.
// GCC takes its own intrinsics for pure, and might move them, hence the assembly.
#if defined(__GNUC__) && (defined(__x86_64__) || defined(__i386__))
enum { MODE_BITS = 0xFFC0, STRICT_MODE = 0x1F80 };

static inline uint32_t read_float_mode(void) {
    uint32_t mode = 0;
    __asm__ volatile("stmxcsr %0" : "=m"(mode));
    return mode;
}

static inline void write_float_mode(uint32_t mode) {
    __asm__ volatile("ldmxcsr %0" : : "m"(mode) : "memory");
}
#elif defined(_M_X64) || defined(_M_IX86)
#include <xmmintrin.h>
enum { MODE_BITS = 0xFFC0, STRICT_MODE = 0x1F80 };

static inline uint32_t read_float_mode(void) {
    return _mm_getcsr();
}

static inline void write_float_mode(uint32_t mode) {
    _mm_setcsr(mode);
}
#elif defined(__GNUC__) && defined(__aarch64__)
enum { MODE_BITS = 0x03C09F07, STRICT_MODE = 0 };

static inline uint32_t read_float_mode(void) {
    uint64_t mode = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return (uint32_t)mode;
}

static inline void write_float_mode(uint32_t mode) {
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)mode) : "memory");
}
#elif defined(_M_ARM64)
enum { MODE_BITS = 0x03C09F07, STRICT_MODE = 0, FPCR_REGISTER = 0x5A20 };

static inline uint32_t read_float_mode(void) {
    return (uint32_t)_ReadStatusReg(FPCR_REGISTER);
}

static inline void write_float_mode(uint32_t mode) {
    _WriteStatusReg(FPCR_REGISTER, mode);
}
#else
// WebAssembly has only the strict mode. On other processors it is for the host to keep to it.
enum { MODE_BITS = 1, STRICT_MODE = 0 };

static inline uint32_t read_float_mode(void) {
    return STRICT_MODE;
}

static inline void write_float_mode(uint32_t mode) {
    (void)mode;
}
#endif

static inline bool is_strict_mode(uint32_t mode) {
    return (mode & MODE_BITS) == STRICT_MODE;
}

// Only the macros below use these.
void wits_enter_strict_mode(void);
uint64_t wits_resume_host_mode(void);
void wits_resume_strict_mode(uint64_t put_aside);

// The first statement of every public function, and of every task; scripts/check-floats.sh sees to that. `call` is the
// function calling itself with its own parameters, which it does once, in the strict mode, if the thread is in another.
#define STRICT_FLOATS(type, call)                                                                \
    do {                                                                                         \
        if (UNLIKELY(!is_strict_mode(read_float_mode()))) {                                      \
            wits_enter_strict_mode();                                                            \
            type volatile strict_result = call; /* NOLINT(bugprone-macro-parentheses): a type */ \
            wits_resume_host_mode();                                                             \
            return strict_result;                                                                \
        }                                                                                        \
    } while (0)

#define STRICT_FLOATS_VOID(call)                            \
    do {                                                    \
        if (UNLIKELY(!is_strict_mode(read_float_mode()))) { \
            wits_enter_strict_mode();                       \
            call;                                           \
            wits_resume_host_mode();                        \
            return;                                         \
        }                                                   \
    } while (0)

// Goes round every call of a function of the host's. The statement must do no arithmetic on floats itself.
#define IN_HOST_MODE(statement)                       \
    do {                                              \
        uint64_t put_aside = wits_resume_host_mode(); \
        statement;                                    \
        wits_resume_strict_mode(put_aside);           \
    } while (0)

#endif
