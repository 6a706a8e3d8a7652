// What every test includes: cmocka, and an allocator that counts and can fail.
#include "support/test.h"

enum { HEADER = 16 };

void stop_test(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

static void *counted_allocate(void *context, size_t bytes) {
    counted_t *counted = context;
    char *memory = ++counted->allocations == counted->fail_at ? NULL : malloc(HEADER + bytes);
    if (!memory) return NULL;
    memcpy(memory, &bytes, sizeof bytes);
    counted->live_bytes += bytes;
    return memset(memory + HEADER, 0xA5, bytes); // so that nothing leans on fresh memory being zero
}

static void counted_release(void *context, void *memory, size_t bytes) {
    counted_t *counted = context;
    size_t allocated;
    memcpy(&allocated, (char *)memory - HEADER, sizeof allocated);
    assert_int_equal(bytes, allocated);
    counted->live_bytes -= bytes;
    free((char *)memory - HEADER);
}

void counted_init(counted_t *counted) {
    *counted = (counted_t){.allocator = {sizeof(wits_allocator), counted, counted_allocate, counted_release}};
}

uint32_t pick(uint64_t *random, uint32_t bound) {
    return random_below(wits_random(random), bound);
}

float between(uint64_t *random, float low, float high) {
    return low + (high - low) * random_fraction(wits_random(random));
}
