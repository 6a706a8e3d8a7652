// Styles, which forbid statements and skew parameters, and the part of an order that does the latter.
//
// An agent's state is the style and the order that it has been given. Its style in force and its parameters follow.
#ifndef WITS_WORLD_STYLES_H
#define WITS_WORLD_STYLES_H

#include "world/builder.h"
#include "world/test_statement.h"

enum { MAX_STYLES = 63 };

typedef enum skew_kind_t { SKEW_SET, SKEW_ADD, SKEW_SUBTRACT, SKEW_SCALE } skew_kind_t;

typedef struct skew_t {
    const variable_t *parameter;
    skew_kind_t kind;
    const uint32_t *words; // of the parameter's type, or a float to scale by; they live as long as the program
} skew_t;

// A line's `forbid` or `allow` of one path. It lasts as long as the compilation.
typedef struct ban_t {
    const term_t *path;
    bool forbids, has_matched;
} ban_t;

// A style or an order. Its parent's skews and bans come first, and the last ban that matches a statement decides.
typedef struct style_t {
    const char *name;
    uint32_t number; // from 1, among the styles, the orders or the rules
    ARRAY(skew_t) skews;
    ARRAY(ban_t *) bans;
    span_t first_given; // while compiling: a line that gives it to someone, if there is one
} style_t;

typedef struct style_list_t {
    ARRAY(style_t *) all; // by number - 1
    ARRAY(const char *) names;
    type_t type;             // an enum of those names, so that a save goes by them
    const variable_t *given; // zero for none
} style_list_t;

// It forbids, beside any style, for as long as an agent's variable is true.
typedef struct prohibition_t {
    style_t style; // its name and its bans
    const variable_t *in_force;
    phrasing_t banned, banned_by_order;
} prohibition_t;

// What may forbid a statement.
typedef struct bans_t {
    uint64_t styles; // bit n for the style whose number is n
    ARRAY(const prohibition_t *) rules;
} bans_t;

typedef struct styling_t {
    ARRAY(const prohibition_t *) rules;
    style_list_t styles, orders;
    const variable_t *in_force; // derived: the style that was given, or else the character's
    phrasing_t banned, banned_by_order;
    map_t verdicts; // while compiling: by tree, what each style and each rule leaves of it
} styling_t;

// ---- Compiling (styles.c)

extern const declaration_kind_t wits_style_kind;
extern const test_statement_t wits_style_statement;

void wits_survey_styles(compiler_t *compiler);
// For a line that gives it to someone. Null, with an error, if there is none.
const style_t *wits_find_style(checker_t *checker, const term_t *name);
// Reads a character's `style NAME`, and says whether the line was that.
bool wits_read_own_style(checker_t *checker, character_t *character, const statement_t *line);
// The name lives as long as the program.
style_t *wits_add_order(compiler_t *compiler, const char *name);
// `in_force` is a bool. Give the result its bans before any tree is built.
style_t *wits_add_rule(compiler_t *compiler, const char *name, const variable_t *in_force);
// Reads `forbid PATH, ...` or `allow PATH, ...`, and says whether the line was that.
bool wits_read_bans(checker_t *checker, style_t *style, const statement_t *line);
void wits_add_skew(compiler_t *compiler, style_t *style, skew_t skew);
// Reads `BLOCK.PARAMETER = CONSTANT`, or the same with +=, -= or *=.
void wits_read_skew(checker_t *checker, style_t *style, const statement_t *line);

// ---- Forbidding (bans.c)

// Those of the builder's current place, or null if there are none.
const bans_t *wits_bans_here(builder_t *builder);
// Puts a node around the statement that fails, and halts it, under those bans.
draft_t *wits_apply_bans(builder_t *builder, const bans_t *bans, draft_t *inner);
// Those under any one of which a draft cannot succeed, or null if there are none.
const bans_t *wits_fatal_bans(builder_t *builder, const draft_t *draft);
// If so, it is noted of the node. A change of style wakes the agent.
bool wits_is_banned(think_t *think, const node_t *node, const bans_t *bans);
void wits_judge_styles(compiler_t *compiler, const tree_t *tree, const draft_t *root);
// When every tree is built: reports names that match nothing, and characters that are left nothing to do.
void wits_check_styles(compiler_t *compiler);

// ---- An agent's (skews.c)

void wits_skew_characters(compiler_t *compiler);
// A null style is its character's, and a null order is none. False if memory runs out, and then nothing has changed.
bool wits_give_style(const state_t *state, block_t *block, uint32_t lane, const style_t *style, const style_t *order);
// The same in the agent's own turn, where it is an effect.
void wits_take_style(think_t *think, const style_t *style, const style_t *order);
// Those in force, or null.
const style_t *wits_style_of(const state_t *state, const block_t *block, uint32_t lane);
const style_t *wits_order_of(const state_t *state, const block_t *block, uint32_t lane);

#endif
