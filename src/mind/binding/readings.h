// What a piece of thinking has read, so that it is done again only when that has changed.
//
// It goes by the values, never by the signals, so the answer is the same whether or not agents sleep.
#ifndef WITS_MIND_BINDING_READINGS_H
#define WITS_MIND_BINDING_READINGS_H

#include "world/builder.h"

enum { READ_MASK_WORDS = 4 };

// Words of a frame or a row. Any values are safe, and all zero has changed.
typedef struct readings_t {
    uint32_t mask[READ_MASK_WORDS]; // bit (index % 128) of each variable or signal
    uint32_t digest[2];             // of their values
    uint32_t expiry[2];             // when it may change by itself
    uint32_t due[2];                // it is not looked at before this
} readings_t;

enum { READING_WORDS = sizeof(readings_t) / 4 };

// What the tick had read before, while it is set aside.
typedef struct earlier_reads_t {
    uint32_t mask[READ_MASK_WORDS];
    wits_duration alarm;
} earlier_reads_t;

// Saves digesting the same values again, for as long as none of the agent's variables, parameters or props changes. It
// starts as all zero.
typedef struct glance_t {
    bool is_taken;
    uint64_t own, values; // the digests of its parameters, and of those with the variables of the mask
    uint32_t mask[READ_MASK_WORDS];
    uint64_t props[3]; // their digest for each kind of change, or zero
} glance_t;

// Nothing has been read yet.
static inline void clear_reading(readings_t *reading) {
    *reading = (readings_t){.mask = {0}};
    store_wide(reading->expiry, INT64_MAX);
}

// All that is read through `evaluate` or a binder between these two is added to the reading, and does not wake the
// agent. Guards are not noted, so do not use `holds`. There may be many such stretches, as the slices of a job.
earlier_reads_t wits_begin_reading(think_t *think);
void wits_end_reading(think_t *think, const earlier_reads_t *earlier, readings_t *reading);
// After the last of them, with the values still as they were read. Sets when it is next looked at.
void wits_seal_reading(think_t *think, readings_t *reading, wits_duration due);

// Whether any of it is otherwise now. It pays no heed to `due`, and watches nothing.
bool wits_has_changed(think_t *think, const readings_t *reading);
// The same two, for several readings in a row.
void wits_seal_at_glance(think_t *think, glance_t *glance, readings_t *reading, wits_duration due);
bool wits_has_changed_at_glance(think_t *think, glance_t *glance, const readings_t *reading);
// For every tick of a running node: whether it is due and has changed. If not, the agent is woken when it may be. What
// has no signal of its own is looked at once a period, so this may move `due`.
bool wits_is_stale(think_t *think, readings_t *reading, wits_duration period);

// Adds READING_WORDS of fields, and returns the offset of the first.
uint32_t wits_add_reading_fields(builder_t *builder, draft_t *draft);
// The same fields for a row, in which the reading stands at `offset`.
void wits_describe_reading(field_t fields[READING_WORDS / 2], uint32_t offset);

#endif
