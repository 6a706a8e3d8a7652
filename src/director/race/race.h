// Races: dispatchers that keep the standings, and give their riders skills by a script. docs/races.md is the manual.
//
// All the work is done in a review, a few times a second. What it finds is kept as notes on each member, which `why`,
// the recording and the race's own behavior read. Skills reach a rider as a command.
#ifndef WITS_DIRECTOR_RACE_RACE_H
#define WITS_DIRECTOR_RACE_RACE_H

#include "trace/witness.h"
#include "world/chain/chain.h"
#include "world/chain/roots.h"
#include "world/mail/mail.h"

enum { MAX_RACE_SKILLS = 32, MAX_RACE_GROUPS = 64, MAX_AIM_POINTS = 64, MAX_LAP_BONUSES = 64 };

#define EVENT_RACE ((event_kind_t)61)

extern const system_t wits_race_system;

// ---- What is declared

typedef struct race_skill_t {
    const variable_t *memory;
    uint32_t note; // where a row of the roster has the rider's offset
    phrasing_t plain, with_offset;
} race_skill_t;

// The skills that a race sets, and the command that carries them.
typedef struct skill_set_t {
    ARRAY(const race_skill_t *) skills;
    const message_t *message;
} skill_set_t;

typedef struct aim_point_t {
    const code_t *meters, *share; // the share is null if it is the only point
} aim_point_t;

typedef struct race_group_t {
    const char *name;
    const code_t *riders, *spacing;
    ARRAY(aim_point_t) aims;
} race_group_t;

// The values of a race's lines.
typedef enum race_term_t {
    RACE_PROGRESS,
    RACE_IS_PLAYER,
    RACE_IS_OUT,
    RACE_DIFFICULTY,
    RACE_LAPS,
    RACE_LAP_LENGTH,
    RACE_IS_STARTED,
    RACE_IS_ENABLED,
    RACE_PERIOD,
    RACE_RANGE,
    RACE_SCALE,
    RACE_LOWEST,
    RACE_HIGHEST,
    RACE_RATE,
    RACE_FULL_START,
    RACE_BLEND,
    RACE_LAST_STRETCH,
    RACE_TERM_COUNT
} race_term_t;

// Its part of a program.
typedef struct races_t {
    uint32_t head_table, notes;
    map_t skills;  // by their variables
    map_t sources; // of each race, by its character; only while compiling
} races_t;

// The data of a race's root. Any code is null if it is not given. Code that reads `it` finds it in the first two words
// of the frames.
typedef struct race_t {
    const races_t *races;
    const code_t *terms[RACE_TERM_COUNT];
    const skill_set_t *skill_set; // null if it has no skills
    const code_t *offsets[MAX_RACE_SKILLS];
    ARRAY(const code_t *) lap_bonuses;
    ARRAY(race_group_t) groups;
    bool wraps, has_mind;
} race_t;

static inline const races_t *races_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_race_system)];
}

// ---- State. A save may hold anything here, so nothing in it is used as an index unchecked.

typedef struct race_head_t {
    wits_duration review_at, reviewed_at, started_at;
    uint32_t is_started, is_enabled;
    uint32_t laps;
    float lap_length;
    float boost; // how much of the way to 1 the start takes every skill
    uint32_t unused;
} race_head_t;

// In the order of the standings.
typedef enum racer_state_t { RACER_FINISHED, RACER_RACING, RACER_OUT, RACER_STATES } racer_state_t;

// What kept a rider's level from being the sum of its terms.
typedef enum restraint_t {
    UNRESTRAINED,
    BY_LIMITS,
    BY_RATE,
    BY_LAST_STRETCH,
    BY_FINISHED_PLAYER,
    RESTRAINT_COUNT
} restraint_t;

typedef struct racer_t {
    uint32_t place; // zero until its first review
    uint32_t state, is_player;
    uint32_t finished_at[2];
    float progress;
    uint32_t lap;
    uint32_t rival[2]; // the player that it races against, or nobody
    float gap;         // ahead of that player
    uint32_t seat;     // among the riders, from 1. The groups are runs of seats.
    uint32_t group;    // from 1
    float aim;
    uint32_t has_level;
    float level, difficulty, bonus, pull;
    uint32_t restraint;
} racer_t;

static inline racer_t *racer_in(const races_t *races, roster_row_t *row) {
    return (racer_t *)((uint32_t *)row + races->notes);
}

// Null unless it is present and has been reviewed.
static inline racer_t *placed_racer(const races_t *races, roster_row_t *row) {
    return row && row->presence == MEMBER_PRESENT && racer_in(races, row)->place ? racer_in(races, row) : NULL;
}

static inline float *offset_in(const race_skill_t *skill, roster_row_t *row) {
    return (float *)((uint32_t *)row + skill->note);
}

// Small enough that no sum or product of a few overflows, and fit to store.
static inline float tame(float number) {
    return number > 0 ? MIN(number, 1e9f) : number < 0 ? MAX(number, -1e9f) : 0;
}

static inline float skill_from(float level, float offset, float boost) {
    float usual = CLAMP(tame(level + offset), 0, 1);
    return boost >= 1 ? 1 : tame(usual + (1 - usual) * boost);
}

// ---- Declaring (declare.c, read.c)

typedef ARRAY(const statement_t *) race_lines_t;

// A race's own lines, which are taken out of its block before that is read as a character's.
typedef struct race_source_t {
    race_lines_t lines;
    const skill_set_t *skill_set; // its own or its parent's
} race_source_t;

// Null unless it is declared with `race`.
static inline const race_source_t *source_of_race(const races_t *races, const character_t *character) {
    return character ? wits_map_get(&races->sources, scramble(character->index + 1)) : NULL;
}

extern const declaration_kind_t wits_race_kind;

void wits_survey_races(compiler_t *compiler);
void wits_check_races(compiler_t *compiler);
// Whether the line begins with a keyword of a race's. If not, `miss` is offered them.
bool wits_is_race_keyword(const term_t *term, near_miss_t *miss);
// `runs` may be null.
draft_t *wits_build_race(builder_t *builder, const character_t *character, const term_t *runs);

// ---- Running (state.c, node.c, standings.c, skills.c)

void wits_add_race_state(compiler_t *compiler, races_t *races);
void wits_declare_race_values(compiler_t *compiler);

extern const runner_t wits_race_runner, wits_race_group_runner;

void wits_add_race_handlers(builder_t *builder);

// A racer, in a review. Rows do not move while that lasts.
typedef struct entrant_t {
    member_id_t member;
    roster_row_t *row;
    racer_t *racer;
} entrant_t;

typedef struct race_review_t {
    think_t *think;
    const race_t *race;
    race_head_t *head;
    ARRAY(entrant_t) field, spare, players; // those who are out are not among the players
    ARRAY(bool) taken_seats;
    wits_duration elapsed; // since the last
} race_review_t;

static inline void look_at(const race_review_t *review, const entrant_t *entrant) {
    store_wide(review->think->machine.frames, entrant->member);
}

static inline uint32_t race_word(const race_review_t *review, const code_t *code, uint32_t preset) {
    return code ? *run_code(&review->think->machine, code) : preset;
}

static inline float race_number(const race_review_t *review, const code_t *code, float preset) {
    return tame(float_from_bits(race_word(review, code, float_bits(preset))));
}

static inline wits_duration race_duration(const race_review_t *review, race_term_t term, wits_duration preset) {
    const code_t *code = review->race->terms[term];
    wits_duration duration = code ? (wits_duration)load_wide(run_code(&review->think->machine, code)) : preset;
    return MAX(duration, 0);
}

static inline float share_done(const race_head_t *head, const racer_t *racer) {
    return racer->progress / (head->lap_length * (float)head->laps);
}

// Reads each racer's progress, puts the field in the order of the standings, and gives each rider a seat and a player.
void wits_keep_standings(race_review_t *review);
// Moves each rider's level, and posts the skills that have changed.
void wits_give_skills(race_review_t *review);

// ---- Explaining (explain.c, witness.c)

void wits_add_race_phrasings(compiler_t *compiler);
void wits_phrase_skill(compiler_t *compiler, race_skill_t *skill);
void wits_explain_race(think_t *think, const node_t *node);

extern const witness_t wits_race_witness;

#endif
