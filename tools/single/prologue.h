// Results are the same everywhere only if floats are computed as they are written, whatever flags this file is given.
#include <float.h>

#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "Wits needs exact floats: compile wits.c with -fno-fast-math after your other flags"
#endif
#if FLT_EVAL_METHOD == 1 || FLT_EVAL_METHOD == 2
#error "Wits needs floats without extra precision: compile wits.c with -msse2 -mfpmath=sse"
#endif

// Some functions are only for the tools, which are not here.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunused-function"
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma float_control(precise, on)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC diagnostic ignored "-Wunused-function"
// Inlining across all the files shows GCC paths that cannot be taken: a read of what a false flag guards, or a copy
// from an array that is null and so is empty. The normal build keeps these warnings.
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wnonnull"
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma float_control(precise, on)
#pragma fp_contract(off)
#endif

// For the tables that files share. C cannot declare an array static before it knows its length.
#if defined(__GNUC__) && !defined(_WIN32)
#define WITS_HIDDEN __attribute__((visibility("hidden")))
#else
#define WITS_HIDDEN
#endif
