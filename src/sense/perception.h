// A program's perception: its senses, factions and selections, and the layout of a prop.
#ifndef WITS_SENSE_PERCEPTION_H
#define WITS_SENSE_PERCEPTION_H

#include <float.h>

#include "base/vec3.h"
#include "wits/sense.h"
#include "world/compiler.h"
#include "world/node.h"

enum { MAX_SENSES = 16, MAX_FACTIONS = 256, MAX_PROP_WORDS = 1024 };

// A sense reaches at most this far, and something of which nothing is known is this far away.
#define MAX_RANGE 1e6f
#define FAR_AWAY 1e9f

// ---- Props

enum {
    PROP_SENSED = 1,  // ever; without it the prop only holds memory, and `sensed_at` is when that was last set
    PROP_WATCHED = 2, // a sense had it at the last look
    PROP_VISIBLE = 4,
    PROP_KNOWN = 8,
    PROP_IDENTIFIED = 16,
    PROP_GONE = 32,
    PROP_HAS_MEMORY = 64,
    PROP_REPORTED =
        128,           // a percept has come since the last look; if it is watched, that look may overrule the position
    PROP_UNTOLD = 256, // hearsay that the agent has yet to pass on
};

// What one agent believes about one thing. It is a row of a table, and goes on with the program's own fields: a time
// for each sense, the facts that the senses show, memory per prop, and a score for each selection.
typedef struct prop_t {
    wits_entity entity;
    wits_duration sensed_at, seen_at;
    uint32_t flags;
    float awareness; // at `sensed_at`
    wits_vec3 position, velocity, last_seen;
    uint32_t faction; // kept from the first glimpse, to choose what to forget, but unreadable until it is identified
    uint64_t kind;    // its character's name
    wits_entity inside, part_of;
    wits_agent agent; // to tell one that has vanished from one that has left
    wits_duration noticed_at;
    float surprise;
} prop_t;

enum { PROP_WORDS = offsetof(prop_t, surprise) / 4 + 1 };

// The same fact of the one who is sensed, in a prop and in the index.
typedef struct shown_t {
    const variable_t *variable;
    uint32_t offset, body_offset;
} shown_t;

// ---- Senses

typedef enum stance_t { NEUTRAL, HOSTILE, FRIENDLY } stance_t;

typedef enum sense_kind_t { SIGHT, TOUCH, HEARING } sense_kind_t;

// A sense's parameters, word for word.
typedef struct acuity_t {
    wits_duration notice_after;
    float range, cone, blur;
    uint32_t needs_line, identifies;
} acuity_t;

enum { ACUITY_WORDS = 7 };

// An expression that speaks of `it`.
typedef struct about_t {
    const code_t *code;
    bool has_hooks; // without any it cannot read `it`
} about_t;

typedef struct sense_t {
    declared_t declared;
    sense_kind_t kind;
    uint32_t index;
    const variable_t *range;
    uint32_t acuity;  // where its parameters begin
    uint32_t time;    // its field in a prop
    uint32_t ignores; // a bit for each stance_t
    about_t filter;   // the code is null if it has none
    ARRAY(shown_t) shows;
} sense_t;

typedef struct selection_t {
    const variable_t *choice, *chosen_at;
    // Requirements that a prop's flags and stance decide are taken out of the bytecode, which most props then skip.
    uint32_t flags, stances; // all of these, and one of these
    about_t score;           // UNFIT for a prop that fails another requirement
    const code_t *margin, *keep;
    uint32_t offset;     // of the score in a prop
    bool is_of_it_alone; // a score depends on no other prop, and on no variable
} selection_t;

#define UNFIT (-FLT_MAX)

// ---- The whole

// The parameters of the block `perception`, word for word.
typedef struct retention_t {
    wits_duration fade_after, forget_after, predict_for, reconsider_after;
    int32_t capacity;
    float next_to;
} retention_t;

typedef enum body_fact_t {
    POSITION,
    FACING,
    EYE_HEIGHT,
    VISIBILITY,
    ALERTNESS,
    FACTION,
    DISGUISE,
    INSIDE,
    PART_OF,
    BODY_FACT_COUNT
} body_fact_t;

// Props change in three ways, each more often than the last, and an agent wakes only for those that it has read.
typedef enum belief_change_t { NEWS, MOTION, REFRESH, CHANGE_COUNT } belief_change_t;

typedef struct perception_t {
    const variable_t *facts[BODY_FACT_COUNT], *signals[CHANGE_COUNT];
    variable_t *reconsider_at; // when selections next weigh every prop; null if there are none
    uint32_t retention;        // where its parameters begin
    ARRAY(sense_t *) senses;
    ARRAY(selection_t *) selections;
    ARRAY(struct mirrored_entity_t *) subjects; // of the members that guards read
    ARRAY(const char *) memories;               // the names of those per prop
    ARRAY(shown_t) shown;
    uint32_t shown_words;
    const type_t *faction_type;
    uint8_t *stances; // toward the column's faction, of the row's
    map_t characters; // by the key of their names
    uint64_t *kinds;  // those keys, by character
    table_t prop_table;
    ARRAY(field_t) fields;
    ARRAY(uint32_t) blank;                 // a prop of which nothing is known
    uint32_t props, lines, percepts, rays; // tables
} perception_t;

extern const system_t wits_sense_system;

// Null if the program has none.
static inline perception_t *perception_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_sense_system)];
}

static inline stance_t stance_between(const perception_t *perception, uint32_t own, uint32_t other) {
    return perception->stances[own * perception->faction_type->count + other];
}

// ---- Compiling

// Adds a field to every prop, and returns its offset (declare.c).
uint32_t wits_add_prop_field(compiler_t *compiler, span_t span, const char *name, const type_t *type,
                             const uint32_t *preset);
// Null, with an error at the span, if the program has no perception.
perception_t *wits_need_perception(checker_t *checker, span_t span);
void wits_survey_perception(compiler_t *compiler);
void wits_finish_perception(compiler_t *compiler);
void wits_survey_senses(compiler_t *compiler, perception_t *perception);
void wits_survey_factions(compiler_t *compiler, perception_t *perception);
stance_t wits_take_stance(phrase_t *phrase);
// The sense that the term names; or null, with an error.
const sense_t *wits_check_sense(checker_t *checker, const term_t *term);

// Names the prop at hand `it`, until the checker's locals are put back (about.c).
void wits_name_it(checker_t *checker, span_t span, const about_t *about);
// The phrase stands after `require`. Returns `all`, which may be null, and its condition.
const expr_t *wits_add_requirement(checker_t *checker, const expr_t *all, phrase_t *phrase);
void wits_compile_about(compiler_t *compiler, about_t *about, const expr_t *expr);
// What the expression is `it` of, or null if it is something else.
const about_t *wits_it_of(const expr_t *expr);

// members.c
const expr_t *wits_use_belief(checker_t *checker, const expr_t *whole, const term_t *term);
extern const memory_keeper_t wits_prop_memory;

extern const declaration_kind_t wits_sense_kind, wits_faction_kind, wits_select_kind;
extern const function_t wits_count_function, wits_sensed_at_function, wits_is_a_function, wits_next_to_function;
extern const node_kind_t wits_forget_kind;
extern const struct test_statement_t wits_emit_statement, wits_wall_statement;
extern const table_t wits_line_table, wits_percept_table, wits_ray_table;

#endif
