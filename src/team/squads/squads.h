// Squads: dispatchers that give orders, pass on sightings and march. docs/squads.md is the manual.
//
// All of it is nodes and handlers. A squad's tree has a root that keeps its values, and under that its own behavior
// and its orders, which are states. A member has a handler for each command, and reports before it thinks.
#ifndef WITS_TEAM_SQUADS_SQUADS_H
#define WITS_TEAM_SQUADS_SQUADS_H

#include "sense/perception.h"
#include "team/squads/formation.h"
#include "world/chain/chain.h"
#include "world/chain/roots.h"
#include "world/mail/mail.h"
#include "world/styles.h"

enum { MAX_ORDERS = 1024, MAX_ORDER_AREAS = 8, MAX_SIGNALS = 64 };

// Member zero of the enum `order`.
enum { NO_ORDER = 0 };

// How often a squad looks at where its members are.
#define MUSTER_PERIOD (WITS_SECOND / 4)

// The rules come first, so that these number a rule's bits too.
typedef enum squad_value_t {
    ORDER_HOLD_FIRE,
    ORDER_STEALTH,
    ORDER_NO_VEHICLES,
    ORDER_CURRENT,
    ORDER_HAS_SLOT,
    ORDER_BEGAN_AT,
    ORDER_LOSSES,
    SQUAD_SIZE,
    SQUAD_LOSSES,
    SQUAD_CENTER,
    SQUAD_SEES_ENEMY,
    SQUAD_SAW_ENEMY,
    SQUAD_FIRED_ON,
    SQUAD_ARRIVED,
    SQUAD_VALUE_COUNT,
    RULE_COUNT = ORDER_CURRENT
} squad_value_t;

typedef enum squad_parameter_t {
    SIGHTINGS_SHARED,
    SIGHTINGS_EVERY,
    FORMATION_SPACING,
    FORMATION_PACE,
    FORMATION_SLACK,
    FORMATION_PATIENCE,
    SQUAD_PARAMETER_COUNT
} squad_parameter_t;

typedef enum squad_message_t {
    TAKE_ORDER, // to a squad
    TELL_ORDER, // to a member, like the next three
    TELL_RULES,
    TELL_SIGHTING,
    TELL_SLOT,
    REPORT_SIGHTING,
    REPORT_FIRED_ON,
    REPORT_NO_WAY,
    REPORT_MARCHING, // in answer to a slot, with his speed
    SQUAD_MESSAGE_COUNT
} squad_message_t;

typedef struct squad_order_t {
    const symbol_t *symbol; // only while compiling
    const style_t *style;   // or null
    style_t *skews;
    uint32_t areas[1 + MAX_ORDER_AREAS]; // a list
    uint32_t rules;                      // a bit for each
    const formation_t *formation;        // or null
    bool has_move;
} squad_order_t;

// A program's part.
typedef struct squads_t {
    const type_t *order_type;
    squad_order_t *orders; // by their members of that enum
    const variable_t *values[SQUAD_VALUE_COUNT], *parameters[SQUAD_PARAMETER_COUNT], *fired_on_at;
    const variable_t *position;                     // null if the program has none
    const message_t *messages[SQUAD_MESSAGE_COUNT]; // those for sightings are null without perception
    const perception_t *perception;                 // or null
    ARRAY(const message_t *) signals;               // the commands that triggers wait for
    uint32_t squad_table, post_table, trail_table;
    uint32_t slot_note, late_note, speed_note, answer_note, task_note, order_note;
    // Only while compiling. The last two have a bit for each squad_value_t.
    bool has_built_orders;
    uint32_t bound_rules, read_rules;
} squads_t;

// The one row of a squad.
typedef struct squad_row_t {
    wits_duration muster_at, relay_at, sees_until;
    uint64_t signals;                    // those that have come under this order, and that its triggers have not seen
    uint32_t must_tell, must_tell_rules; // the order has changed in this tick; a rule has been lifted
    uint32_t has_marchers, is_blocked;
} squad_row_t;

// The arguments of TELL_SLOT. A speed of zero takes the slot away.
typedef struct formation_slot_t {
    wits_vec3 place;
    float speed;
} formation_slot_t;

// The one row of a squad's member.
typedef struct squad_post_t {
    wits_duration seen_until, report_at, fired_on_at; // what it has reported, and when it next may
    formation_slot_t slot;
    uint32_t number;      // its place among the members
    uint32_t owes_answer; // to his last slot
} squad_post_t;

extern const system_t wits_squads_system;

// Null if the program has none.
static inline squads_t *squads_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_squads_system)];
}

// ---- The agent at hand

static inline uint32_t squad_value(const think_t *think, const squads_t *squads, squad_value_t value) {
    return think->machine.columns[(size_t)squads->values[value]->place * LANES];
}

// It is an effect only if the value changes.
static inline void put_variable(think_t *think, const variable_t *variable, const uint32_t *words) {
    uint32_t before[3];
    read_variable(think->block, think->lane, variable, before);
    if (!memcmp(before, words, variable->declared.type->words * sizeof *words)) return;
    commit(think);
    assign(think, &(target_t){.variable = variable}, words);
}

static inline void put_squad_value(think_t *think, const squads_t *squads, squad_value_t value, uint32_t word) {
    put_variable(think, squads->values[value], (const uint32_t[3]){word});
}

static inline float squad_number(const think_t *think, const squads_t *squads, squad_parameter_t parameter) {
    return float_from_bits(think->machine.parameters[squads->parameters[parameter]->place]);
}

static inline wits_duration squad_duration(const think_t *think, const squads_t *squads, squad_parameter_t parameter) {
    wits_duration duration = (wits_duration)load_wide(think->machine.parameters + squads->parameters[parameter]->place);
    return MAX(duration, 0);
}

static inline wits_vec3 vector_at(const block_t *block, uint32_t lane, const variable_t *variable) {
    uint32_t words[3] = {0};
    if (variable) read_variable(block, lane, variable, words);
    return load_vec3(words);
}

// ---- Declaring (declare.c, values.c)

extern const declaration_kind_t wits_squad_kind, wits_objectives_kind;
extern const character_line_t wits_first_order_line, wits_task_line;

// Whether it, or an ancestor, is declared with `squad`.
bool wits_is_squad(const character_t *character);
void wits_survey_squads(compiler_t *compiler);
void wits_declare_squad_values(compiler_t *compiler, squads_t *squads, span_t span);

// ---- A squad's root (squad.c), and its orders (read_order.c, orders.c)

extern const table_t wits_squad_table;
extern const declaration_kind_t wits_order_kind, wits_rule_kind, wits_take_order_kind;

// `runs` may be null.
draft_t *wits_build_squad(builder_t *builder, const term_t *runs);
draft_t *wits_build_orders(builder_t *builder);
void wits_survey_orders(compiler_t *compiler, squads_t *squads);
// The count of the enum's members, if it has none of that name.
uint32_t wits_find_order(const type_t *type, const char *name);
// Its member of the enum; or NO_ORDER, with an error.
uint32_t wits_check_order(checker_t *checker, const term_t *term);
// The rule that the line begins with, whose words it takes; or RULE_COUNT.
uint32_t wits_take_rule(phrase_t *phrase);
extern const char *const wits_rule_names[RULE_COUNT];
// The squad at hand changes to that order, unless it has it already. NO_ORDER is the one that it begins with.
void wits_begin_order(think_t *think, const squads_t *squads, uint32_t order);
// Neither needs the squad to be thinking, or ever to have thought.
void wits_tell_order(think_t *think, const squads_t *squads, member_id_t member);
void wits_tell_rules(think_t *think, const squads_t *squads, member_id_t member);

// ---- Members (members.c)

extern const table_t wits_post_table;

void wits_make_member(compiler_t *compiler, const character_t *character);
uint32_t wits_report_to_squads(const wits_world *world, think_t *think, uint32_t number, uint64_t lanes);
void wits_enlist(wits_world *world, uint32_t dispatcher, uint32_t agent, uint64_t member);
bool wits_discharge(wits_world *world, uint32_t dispatcher, uint32_t agent, uint64_t member);
void wits_recast_member(wits_world *world, uint32_t index, const character_t *before);
bool wits_mend_members(state_t *state);

// ---- Sightings (sightings.c)

void wits_declare_sightings(compiler_t *compiler, squads_t *squads);
void wits_report_sightings(think_t *think, const squads_t *squads);
// The squad's handler, and the member's.
letter_handler_t wits_gather_sighting, wits_believe_sighting;
void wits_relay_sightings(think_t *think, const squads_t *squads);

// ---- Moving (march.c, walks.c)

extern const table_t wits_trail_table;
extern const node_kind_t wits_march_kind;
extern const declaration_kind_t wits_keep_formation_kind, wits_go_to_areas_kind;

// Whether its tree, which has been built, calls keep_formation().
bool wits_keeps_formation(const character_t *character);
// The phrase stands at `to`.
draft_t *wits_build_march(builder_t *builder, phrase_t *phrase);
// Takes the slots away, if no march is running.
void wits_dismiss_marchers(think_t *think, const squads_t *squads);

// ---- Objectives (objectives.c)

draft_t *wits_build_objectives(builder_t *builder, const symbol_t *symbol, const term_t *runs);

#endif
