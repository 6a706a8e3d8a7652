// A personality as it is compiled, and what the files that read, apply and record it share.
#ifndef WITS_MIND_MOTIVE_PERSONALITY_H
#define WITS_MIND_MOTIVE_PERSONALITY_H

#include "mind/motive/scores.h"
#include "world/compiler.h"

// In the order in which they are combined and shown. A personality's own follow them.
typedef enum motive_t {
    MOTIVE_PRIORITY,
    MOTIVE_PREFERENCES,
    MOTIVE_TIME,
    MOTIVE_SPACE,
    MOTIVE_OPPORTUNISM,
    MOTIVE_INERTIA,
    MOTIVE_ALTRUISM,
    MOTIVE_REPUTATION,
    MOTIVE_EMOTION,
    MOTIVE_COST,
    MOTIVE_MULTI_GOAL, // no factor of one alternative: it adds several up
    BUILT_IN_MOTIVES
} motive_t;

enum { MAX_OWN_MOTIVES = 16, MAX_MOTIVES = BUILT_IN_MOTIVES + MAX_OWN_MOTIVES, MAX_CREDITORS = 32 };

extern const char *const wits_motive_words[BUILT_IN_MOTIVES];

typedef enum combination_t { COMBINE_PRODUCT, COMBINE_SUM, COMBINE_MINIMUM, COMBINE_FORMULA } combination_t;

typedef struct leaning_t {
    const motive_name_t *name;
    const code_t *amount;
} leaning_t;

typedef ARRAY(leaning_t) leanings_t;

typedef struct personality_t {
    const motive_name_t *name;
    uint32_t motives; // a bit for each that it has
    uint32_t own_count;
    const code_t *codes[MAX_MOTIVES]; // a built-in one's strength, or the whole of one of its own
    const motive_name_t *own_names[MAX_OWN_MOTIVES];
    const code_t *rank; // or null
    leanings_t likes, emotions;
    const code_t **liking_by_name; // `likes` again; each may be null, and later names are not there
    uint32_t name_count;
    combination_t combination;
    const code_t *formula;
} personality_t;

// A character's part: its `personality` lines, and then its ancestors'.
typedef struct personality_line_t {
    const personality_t *personality;
    const code_t *when; // or null
    const character_t *owner;
    const struct personality_line_t *next;
} personality_line_t;

typedef struct personality_part_t {
    ARRAY(const motive_name_t *) names;
    map_t names_by_text;
    uint32_t credit_table;
    const variable_t *credit_signal; // null unless the program keeps credit
    // Only while compiling.
    map_t symbols;                  // of personalities, by a hash of the name
    ARRAY(const term_t *) mentions; // of abilities and goals
    const personality_t *combining; // whose formula is being read
} personality_part_t;

// Null if the program has no ability, goal or personality.
static inline personality_part_t *personality_part_of(const wits_program *program) {
    return program->parts[row_of(program, &wits_personality_system)];
}

personality_part_t *wits_need_personality_part(compiler_t *compiler);
// The name of an ability or a goal, which the program need not have.
const motive_name_t *wits_mention_faculty(checker_t *checker, const term_t *name);
void wits_warn_of_misspelt_faculties(compiler_t *compiler);

// ---- Scoring (scores.c)

typedef struct range_memo_t {
    float range, logarithm;
} range_memo_t;

// A thread's scratch: what `option` and `motive` stand for in the expression that is being worked out.
typedef struct weighing_t {
    const option_t *option;
    uint32_t motives; // a bit for each factor that is set
    float factors[MAX_MOTIVES];
    range_memo_t time, space, opportunism; // the last of each, on which no answer depends
} weighing_t;

extern const scratch_kind_t wits_weighing_kind;

// Sets the factor of each motive that the personality has, and returns their combination.
float wits_weigh_option(think_t *think, const personality_t *personality, weighing_t *weighing, const option_t *option);
bool wits_option_involves(const option_t *option, const motive_name_t *name);

static inline bool begin_alike(const option_t *a, const option_t *b) {
    return a->action == b->action && a->steps[0] == b->steps[0];
}

// ---- The language (personality.c, own_motives.c, credit.c)

extern const declaration_kind_t wits_personality_kind, wits_motive_kind;
extern const character_line_t wits_personality_line;
extern const node_kind_t wits_credit_kind;
extern const struct test_statement_t wits_credit_statement;
extern const function_t wits_credit_function;

void wits_survey_personalities(compiler_t *compiler);
// Declares `option`, `motive` and `involves`.
void wits_declare_option_words(checker_t *checker);
// Checks a term in which those may stand.
const expr_t *wits_check_about_option(checker_t *checker, const term_t *term, const type_t *type);
// The built-in or own motive of that name, or NONE.
uint32_t wits_find_motive(const personality_t *personality, const char *name, near_miss_t *miss);
// If so, its data is an action_t.
bool wits_is_native_motive(const symbol_t *symbol);
float wits_credit_of(think_t *think, wits_entity other);

// ---- Recording (scores_witness.c)

extern const struct witness_t wits_scores_witness;

void wits_record_choice(think_t *think, const node_t *node, const personality_t *personality, const option_t *options,
                        uint32_t count, const option_t *best);

#endif
