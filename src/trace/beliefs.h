// Beliefs as a recording has them, and replaying them. docs/formats.md gives the layout.
#ifndef WITS_TRACE_BELIEFS_H
#define WITS_TRACE_BELIEFS_H

#include <math.h>

#include "base/buffer.h"
#include "lang/type.h"
#include "wits/sense.h"

// ---- The layout

// The parts of a change to one prop, in the order in which they follow. With none, the prop is forgotten.
enum {
    SAYS_NEW = 1,
    SAYS_STATE = 2,
    SAYS_AGE = 4,
    SAYS_AWARENESS = 8,
    SAYS_MOTION = 16,
    SAYS_SCORES = 32,
    SAYS_FIELDS = 64
};

// A prop's state. Above these is a bit for each of the senses that had it last.
enum {
    BELIEF_SENSED = 1,
    BELIEF_WATCHED = 2,
    BELIEF_VISIBLE = 4,
    BELIEF_KNOWN = 8,
    BELIEF_IDENTIFIED = 16,
    BELIEF_GONE = 32,
    BELIEF_HOSTILE = 64,
    BELIEF_FRIENDLY = 128,
    BELIEF_FIRST_SENSE = 256,
};

// Awareness and scores are counted in these parts.
enum { THOUSANDTHS = 1000, MAX_TOLD_SENSES = 16 };

// In centimeters and seconds. It is told again only when the thing leaves this course.
typedef struct course_t {
    double position[3], velocity[3];
    double since;
} course_t;

static inline double reckon(const course_t *course, uint32_t axis, double time) {
    return floor(course->position[axis] + course->velocity[axis] * (time - course->since) / WITS_SECOND + 0.5);
}

// ---- Reading

// A member of a prop that is told as a plain value: its kind, say, a shown fact, or a memory per prop.
typedef struct told_field_t {
    const char *name;
    wits_id truth; // the other's own fact, or zero
    const type_t *type;
    wits_value preset;
} told_field_t;

typedef struct told_perception_t {
    wits_id position; // zero if the program has no perception
    wits_id fade_after, forget_after;
    wits_id *senses, *selections;
    told_field_t *fields;
    uint32_t sense_count, selection_count, field_count;
} told_perception_t;

typedef struct belief_t {
    wits_entity entity; // zero in a free slot
    uint32_t state, awareness;
    double sensed_at; // unless it is watched
    course_t course;
    uint64_t *scores; // as they are written
    reader_t *fields; // each at its value, or empty for the preset
} belief_t;

typedef struct told_beliefs_t {
    uint64_t looked; // the time of the agent's last look plus one, or zero while it looks in every step
    belief_t slots[WITS_MAX_PROPS];
} told_beliefs_t;

// Fails the reader if the bytes make no sense. Ids go up to `name_count`.
void wits_read_perception(reader_t *reader, bump_t *bump, uint32_t name_count, told_perception_t *perception);
// Applies an event of the step at `now`. False if the bytes make no sense.
bool wits_apply_beliefs(told_beliefs_t *beliefs, reader_t news, wits_duration now, const told_perception_t *perception,
                        bump_t *bump);

// What follows from a belief and the time.
typedef struct estimate_t {
    double age;         // in microseconds
    double position[3]; // in centimeters
    double awareness, confidence;
} estimate_t;

estimate_t wits_estimate(const told_beliefs_t *beliefs, const belief_t *belief, wits_duration now,
                         wits_duration fade_after, wits_duration forget_after);

// Of one that is not zero, which stands for a failed requirement.
static inline double score_of(uint64_t written) {
    return (written & 1 ? (double)(written >> 1) : -(double)(written >> 1)) / THOUSANDTHS;
}

#endif
