// Reading a recording: its steps, the program that made them, and their events. Nothing in it is trusted.
#ifndef WITS_TRACE_RECORDING_H
#define WITS_TRACE_RECORDING_H

#include "trace/beliefs.h"
#include "trace/recorder.h"

// ---- The program, as a recording describes it

typedef struct told_override_t {
    wits_id id;
    bool is_setting;
    wits_value value;
} told_override_t;

typedef struct told_name_t {
    wits_kind kind; // zero if it was removed
    const char *name;
    const type_t *type; // these two for a fact, a memory or a parameter
    wits_value value;
    const type_t **arguments;
    uint32_t argument_count;
    wits_id parent; // these for a character
    uint32_t root;  // its statement, or NONE
    const told_override_t *overrides;
    uint32_t override_count;
} told_name_t;

// A statement's descendants follow it, up to `end`.
typedef struct told_statement_t {
    uint32_t parent, under; // earlier statements, or NONE
    uint32_t end, depth, rank, line;
    const char *name, *keyword, *waits, *file;
    const char *source; // its own text, without its block; not ended by a zero
    uint32_t source_length;
} told_statement_t;

typedef struct told_program_t {
    told_name_t *names; // by id - 1
    told_statement_t *statements;
    phrasing_t *phrasings;
    uint32_t name_count, statement_count, phrasing_count;
    reader_t parts[EVENT_KINDS]; // the witnesses'; empty where there is none
    told_perception_t perception;
} told_program_t;

// False if the bytes make no sense.
bool wits_read_program(reader_t reader, bump_t *bump, told_program_t *program);
// Its own step of a path, such as "reload#2"; and the whole path.
void wits_print_step(buffer_t *buffer, const told_statement_t *statement);
void wits_print_path(buffer_t *buffer, const told_program_t *program, uint32_t statement);

// ---- Steps and events

typedef struct told_step_t {
    uint64_t number;
    wits_duration time;
    bool is_key;
    uint32_t thought;
    uint64_t began;  // on the host's clock, or zero
    reader_t phases; // each a length and a name, and then a zero
    wits_spent spent;
    reader_t events;
    reader_t program;
} told_step_t;

typedef struct event_t {
    event_kind_t kind; // EVENT_KINDS if it is from a later Wits
    uint32_t agent;
    uint32_t generation; // of a spawn
    wits_entity entity;  // of a spawn
    wits_id id;          // of a spawn's character, or of a value
    wait_t wait;
    reader_t first;  // a name, a value, a tuning, a decision's shape, or the whole of a sized event
    reader_t second; // a decision's values
} event_t;

// False at the end, or if the bytes make no sense.
bool wits_read_event(reader_t *events, const told_program_t *program, event_t *event);
// Reads a frame, and checks its checksum. False if it is cut short or damaged.
bool wits_read_frame(reader_t *reader, frame_kind_t *kind, reader_t *payload);
bool wits_read_step(reader_t payload, told_step_t *step);

struct wits_recording {
    wits_allocator allocator;
    ARRAY(told_step_t) steps; // in order; those that a rollback undid are gone, and two may share a number
    size_t sound_bytes;
    bump_t bump; // these two are for the last answer
    buffer_t text;
};

#endif
