// A query at work. Its progress and its candidates are the agent's state; an inquiry_t is one slice's view of them.
#ifndef WITS_SPACE_QUERY_SEARCH_H
#define WITS_SPACE_QUERY_SEARCH_H

#include <float.h>

#include "move/ground.h"
#include "space/annotations/annotations.h"
#include "space/claims/positions.h"
#include "space/query/plan.h"
#include "space/visibility/visibility.h"

enum { KEPT_VIEWS = 16, MAX_PRICED = 256 };

// In units of work.
enum { RAY_WORK = 4, GROUND_WORK = 2, HOST_WORK = 2, PRICE_WORK = 8, ROWS_PER_UNIT = 8 };

// What has become of a candidate. Recordings have these numbers.
typedef enum standing_t {
    STANDING_WON,
    STANDING_SCORED,
    STANDING_FAILED,
    STANDING_CLAIMED,
    STANDING_OPEN, // in the end: it could not win
    STANDING_REFUTED,
    STANDING_UNREACHABLE,
    STANDING_OFF_GROUND,
    STANDING_OUT_OF_BOUNDS,
    STANDING_STALE,
    STANDING_COUNT
} standing_t;

// How far a candidate may be from the agent's own ground, in meters.
#define FOOTING_REACH 0.5f

#define UNTESTED (-1.0f)
#define UNPRICED (-1.0f)

// A candidate that is no terrain's has this for its cover.
#define UNKNOWN_COVER NONE

// A row. It goes on with a float for each factor: its share, or UNTESTED. A factor that is normalised has its plain
// value there until the candidates are ranked.
typedef struct candidate_t {
    uint64_t node;
    uint64_t queued; // the rows hold a heap in this column; it has nothing to do with the rest of its row
    wits_vec3 position, facing;
    float score; // the most that it can still come to
    float cost;  // of its path
    uint32_t cover, source, standing;
    uint32_t step; // how far along the attempt's order it is; once it has failed, at which factor
} candidate_t;

static inline float *shares_of(candidate_t *candidate) {
    return (float *)(candidate + 1);
}

typedef enum stage_t { STAGE_GENERATE, STAGE_SIFT, STAGE_MEASURE, STAGE_RANK, STAGE_CHOOSE, STAGE_DONE } stage_t;

// In the frames. Two floats for each factor follow, which are the ends of its scale if it is normalised; then the
// inputs as it started, and as they were at the last check against the present. After a load any of it may be nonsense.
typedef struct progress_t {
    uint32_t attempt, stage;
    uint32_t cursor;        // the next candidate; or while choosing, how many are in the heap
    uint32_t path_searches; // so far
    uint32_t was_cut_short; // there were more than MAX_CANDIDATES
    uint32_t resumptions;   // how often all its choices have been lost or stale
    uint32_t was_stale;     // so each further choice must be fit by the latest inputs
    uint32_t choice_count, choices[MAX_CHOICES];
} progress_t;

// A factor, with what is the same for all candidates.
typedef struct gauge_t {
    float weight, from, to;
    const uint32_t *subjects;
    uint32_t subject_count, subject_words;
} gauge_t;

typedef struct kept_view_t {
    uint32_t key[5];
    view_t view;
} kept_view_t;

typedef struct inquiry_t {
    uint32_t locals[LOCAL_WORDS]; // first, so that a hook can get here from the machine's frames
    think_t *think;
    uint32_t *frames; // the agent's own, which the locals stand in for meanwhile
    const query_t *query;
    const attempt_t *attempt;
    uint64_t owner; // the identity of the node whose rows it keeps
    progress_t *progress;
    uint32_t *scales, *inputs, *latest;

    uint32_t *rows;
    uint32_t count;
    gauge_t gauges[MAX_FACTORS];
    uint32_t work;
    uint32_t wanted; // choices; zero is as many as its bid needs

    const wits_terrain *terrain; // these two may be null
    const layer_t *layer;
    uint32_t up;
    float reach;
    wits_vec3 origin;
    bool is_confined; // to areas or a corridor
    bool has_start, is_on_ground;
    wits_nav_point start;

    // For the built-in tests.
    candidate_t *candidate;
    bool wants_truth;               // the tables are not to be believed
    bool defers_rays, has_deferred; // no ray is to be cast for now; an answer has been made up in place of one
    bool is_new;                    // capturing spends a random draw
    bool has_patch;
    patch_t patch;
    kept_view_t views[KEPT_VIEWS];
    uint32_t view_count;
} inquiry_t;

static inline inquiry_t *search_of(machine_t *machine) {
    return (inquiry_t *)machine->frames;
}

static inline candidate_t *candidate_at(const inquiry_t *search, uint32_t index) {
    return (candidate_t *)(search->rows + (size_t)index * search->query->row_words);
}

// For loops over many, in which candidate_at would read the search again after each store.
static inline candidate_t *row_after(candidate_t *candidate, size_t row_words) {
    return (candidate_t *)((uint32_t *)candidate + row_words);
}

static inline const uint32_t *words_from(inquiry_t *search, const code_t *code) {
    return run_code(&search->think->machine, code);
}

static inline float float_from(inquiry_t *search, const code_t *code) {
    return float_from_bits(*words_from(search, code));
}

// ---- Its state (state.c)

// Adds the fields that a search needs to the node.
void wits_add_search_fields(builder_t *builder, draft_t *draft, const query_t *query);
// Until it is closed, no code but the query's may run.
void wits_open_search(inquiry_t *search, think_t *think, const query_t *query, uint64_t owner, uint32_t offset);
void wits_close_search(const inquiry_t *search);
// Reads the agent's present facts and beliefs into the locals and the subjects' rows. The arguments are in the locals.
void wits_capture_inputs(inquiry_t *search);
// The same for a check against the present: into `latest`, and the rows of the attempt's requirements.
void wits_capture_latest(inquiry_t *search);
// Puts `inputs` or `latest` into the locals.
void wits_use_inputs(inquiry_t *search, const uint32_t *inputs);
// Forgets the last attempt's candidates.
void wits_begin_attempt(inquiry_t *search, uint32_t attempt);
// After the last, for the caller to fill. Null if memory runs out, or there is room for no more.
candidate_t *wits_add_candidates(inquiry_t *search, uint32_t *count);
void wits_drop_search(think_t *think, const query_t *query, uint64_t owner);

// ---- Its stages (generate.c, search.c)

void wits_generate(inquiry_t *search);
// Whether it is in the areas and the corridor that the agent is kept to.
bool wits_is_within_limits(inquiry_t *search, wits_vec3 position);
// Puts generated points on the ground, and gives them their facings, until it has done `quota` units, which is more
// than it has. Returns the end of those that it came to.
uint32_t wits_place_candidates(inquiry_t *search, uint32_t first, uint32_t quota);
// Works until it has done `quota` units, or has come to the stage.
void wits_search(inquiry_t *search, uint32_t quota, stage_t until);
// Keeps the choices that are fit by the inputs in the locals: in bounds, in reach, and meeting the requirements.
void wits_drop_stale_choices(inquiry_t *search);
// Makes ready to find further choices, and more of them. Any that it still has were lost to others.
void wits_resume_search(inquiry_t *search);

// ---- Tests of one candidate (judge.c)

// The value of a factor that has a `sign`.
static inline float signed_distance(float sign, wits_vec3 from, wits_vec3 to) {
    float distance = vec3_distance(from, to);
    return sign * MIN(distance, FLT_MAX) + 0.0f;
}

// Of the candidate at hand.
float wits_value_of(inquiry_t *search, uint32_t index);
bool wits_can_be_reached(inquiry_t *search, const candidate_t *candidate);
// Finds the costs of their paths in one search. That of one which cannot be reached is FLT_MAX.
void wits_price(inquiry_t *search, const uint32_t *indices, uint32_t count);

// ---- The built-in tests (tests.c)

// Of unit length, or zero.
wits_vec3 wits_level_direction(uint32_t up, wits_vec3 offset);

// ---- Explaining (report.c)

void wits_add_query_phrasings(compiler_t *compiler);
// For an agent that is being recorded. The choice of that rank has won, if there is one, and those above it were lost.
void wits_report_search(inquiry_t *search, const node_t *node, uint32_t rank);
extern const phrasing_t wits_stale_phrasing;

#endif
