// The drama manager: a director's state, and the parts of its turn. docs/drama.md is the manual.
//
// Its rows name rules and members by the hashes of their names, so they outlast a reload, and none is taken on trust.
#ifndef WITS_DIRECTOR_STORY_DIRECTOR_H
#define WITS_DIRECTOR_STORY_DIRECTOR_H

#include "director/story/model.h"
#include "director/story/situation.h"
#include "wits/story.h"
#include "world/chain/chain.h"
#include "world/mail/mail.h"

enum { MAX_STORY_LENGTH = 1000, MAX_STORY_MOVES = 1024, MAX_PLAYED_ENTRIES = 16384, MAX_STORY_BYTES = 4 << 20 };

// ---- State

typedef struct kept_scene_t {
    uint64_t rule; // zero for none
    uint32_t values[MAX_RULE_VARIABLES];
} kept_scene_t;

typedef enum story_stage_t {
    STAGE_CASTING,
    STAGE_CHOOSING,
    STAGE_PLOTTING, // the plan's events are being played
    STAGE_CUED,     // the first of them has been given to its doer
    STAGE_ASKING,
    STAGE_OVER,
} story_stage_t;

typedef enum cue_answer_t { CUE_UNANSWERED, CUE_DONE, CUE_FAILED } cue_answer_t;

// A director's one row.
typedef struct story_head_t {
    wits_duration next_at;  // of its next turn
    wits_duration since;    // the cue or the question
    wits_duration began_at; // the story
    wits_duration climax_at;
    kept_scene_t wish; // a dilemma that a test has asked for, with `wish_count` of its cast
    kept_scene_t goal; // the dilemma that it is working toward, or has put
    kept_scene_t move; // what the player is about to do
    uint32_t move_kind, move_outcome;
    uint32_t has_moved; // the last turn was the player's
    uint32_t stage, act, answer;
    uint32_t position;              // among the story's scenes
    uint32_t attempt;               // which of that position's aims it is trying
    uint32_t is_overtime, overtime; // the goal is a scene that puts the climax off; and how many have
    uint32_t dilemmas, players_dilemmas, replans;
    uint32_t setbacks, consequences;    // since the last dilemma
    uint32_t lapses;                    // of the player's dilemmas, in a row
    uint32_t told;                      // events and dilemmas
    uint32_t climax_told, tensest_told; // how many had been, with the climax and when the tension was highest
    float tension, tensest;
    float peak; // the highest stakes so far, but for the player's own events
    float prediction;
    uint32_t wish_count;
} story_head_t;

// One for each role, in order. The last two are derived, as a director may not read its members' rows while it thinks.
typedef struct role_row_t {
    uint64_t role;
    member_id_t member;
    uint32_t is_introduced, padding; // it has been given its first likings
    float likings[MAX_STORY_ROLES];
    float feelings[WITS_EMOTION_COUNT];
} role_row_t;

// An entry of the story so far.
typedef struct story_entry_t {
    kept_scene_t scene;
    wits_duration time;
    uint32_t kind, act, outcome, is_players, cause;
    uint32_t text; // where it begins among the bytes of the text table
    float stakes, prediction;
} story_entry_t;

// How often a rule or a wording has been told, and the count of entries when it last was.
typedef struct story_tally_t {
    uint64_t key;
    uint32_t count, last;
} story_tally_t;

typedef enum impression_kind_t { IMPRESS_APPRAISAL, IMPRESS_SET_LIKING, IMPRESS_ADD_LIKING } impression_kind_t;

// What one of the cast is to feel, once the director's level has thought.
typedef struct impression_t {
    member_id_t who, affected, other;
    uint64_t cause;
    float amount, praise;
    uint32_t kind, padding;
} impression_t;

typedef struct player_row_t {
    uint64_t traits[MAX_MODELED_TRAITS]; // the keys of their names
    union {
        player_model_t model;
        uint64_t padded[(sizeof(player_model_t) + 7) / 8];
    };
} player_row_t;

typedef enum story_table_t {
    STORY_HEAD,
    STORY_ROLES,
    STORY_PLOT,    // kept_scene_t: the events that are still to come
    STORY_SHUNNED, // uint64_t: scene_key of what has failed since the last dilemma
    STORY_ENTRIES,
    STORY_TEXT, // eight bytes a row
    STORY_TALLIES,
    STORY_IMPRESSIONS,
    STORY_PLAYER,
    STORY_TABLE_COUNT
} story_table_t;

// ---- The program's part

enum { PACING_LENGTH, PACING_SHARE, PACING_CHALLENGE, PACING_BEAT, PACING_PATIENCE, PACING_COUNT };
enum { TELL_CUE, TELL_CUE_CANCELED, REPORT_CUE_DONE, REPORT_CUE_FAILED, CUE_MESSAGE_COUNT };

typedef struct rule_pace_t {
    float weight; // its stakes, or those of a consequence that it may set off
    float rank;   // of a dilemma's stakes among all, from 0 to 1
} rule_pace_t;

typedef struct directing_t {
    uint32_t tables[STORY_TABLE_COUNT];
    const variable_t *parameters[PACING_COUNT];
    const variable_t *draws;
    const variable_t *signal; // it has had a turn
    const message_t *messages[CUE_MESSAGE_COUNT];
    const fact_shape_t *shapes;
    const plan_domain_t *domain;
    map_t rules;        // by key
    rule_pace_t *paces; // by rule
    float reserve;      // stakes from this up are kept for the climax
    float top;          // the highest of a dilemma that may be the climax
} directing_t;

// ---- Rows (state.c)

// One director, outside its turn or in it.
typedef struct director_at_t {
    const state_t *state;
    const story_t *story;
    block_t *block;
    uint32_t lane;
} director_at_t;

static inline rows_t story_rows(director_at_t at, story_table_t table) {
    return wits_rows(at.block, at.lane, at.story->directing->tables[table]);
}

static inline const char *entry_text(director_at_t at, const story_entry_t *entry) {
    rows_t text = story_rows(at, STORY_TEXT);
    return entry->text / 8 < text.count ? (const char *)text.items + entry->text : "";
}

void wits_add_director_tables(compiler_t *compiler, directing_t *directing);
bool wits_mend_directors(state_t *state);
// False if that agent tells no story.
bool wits_find_director(const state_t *state, uint32_t index, director_at_t *at);
kept_scene_t wits_keep_scene(const story_t *story, const scene_t *scene);
// False if the program has no such rule or member.
bool wits_recall_scene(const story_t *story, const kept_scene_t *kept, scene_t *scene);
story_tally_t wits_tally_of(director_at_t at, uint64_t key);

// ---- A turn (turn.c)

typedef struct direction_t {
    think_t *think;
    director_at_t at;
    const story_t *story;
    const directing_t *directing;
    situation_t *situation;
    story_head_t head; // a copy, as rows move
} direction_t;

// Reads the director's head, facts and cast. False if memory runs out.
bool wits_open_direction(think_t *think, direction_t *direction);
// Null if memory runs out, which the step will report.
static inline void *add_story_row(const direction_t *direction, story_table_t table) {
    return add_row(direction->think, direction->directing->tables[table]);
}

static inline const uint32_t *pacing_of(const direction_t *direction, uint32_t parameter) {
    return direction->think->machine.parameters + direction->directing->parameters[parameter]->place;
}

// `runs` may be null.
draft_t *wits_build_director(builder_t *builder, const term_t *runs);

// ---- The loop (loop.c)

void wits_direct(direction_t *direction);

// Why a plan was given up.
typedef enum setback_t {
    SETBACK_UPSET,    // a need no longer holds, or would not
    SETBACK_UNCAST,   // somebody has gone, or it is now against his principles
    SETBACK_REFUSED,  // the doer has reported that he failed
    SETBACK_TOO_SLOW, // or has not reported in time
} setback_t;

// ---- The cast (troupe.c)

// Null unless somebody who is present plays it.
const roster_row_t *wits_actor_of(director_at_t at, uint32_t role);
// Spawns whoever is missing, and gives newcomers their first likings. False while anybody has no entity.
bool wits_gather_cast(direction_t *direction);
// Outside the parallel phases: copies what the cast feels.
void wits_look_at_cast(director_at_t at);
// Before a level: that, and gives roles to members that have joined. After it: makes the impressions.
void wits_watch_casts(wits_world *world, uint32_t level);
void wits_impress_casts(wits_world *world, uint32_t level);
// Whoever gains or loses by it, and the doer, are to appraise it.
void wits_impress(direction_t *direction, const scene_t *scene, uint32_t outcome);
void wits_impress_liking(direction_t *direction, const story_literal_t *effect, const uint32_t *values);

// ---- Making things happen (telling.c)

// Unless it has been. One whose plans all come to nothing is never announced.
void wits_announce_act(direction_t *direction);
// Tells it, and applies its effects if it has any. An act is announced just before its first scene.
void wits_tell_scene(direction_t *direction, wits_entry_kind kind, const scene_t *scene, uint32_t outcome);
// Whether the director may use it in that act, and it is not used up.
bool wits_is_available(const direction_t *direction, const story_rule_t *rule, story_act_t act);
// One of the casts with which it can happen, each as likely as any other. Its first value is `first`, unless that is
// NONE.
bool wits_draw_scene(direction_t *direction, const story_rule_t *rule, uint32_t first, scene_t *scene);
// Begins the situation's hopes, with the choices behind them.
void wits_recall_causes(direction_t *direction);

// ---- Choosing (pacing.c and appeal.c)

// What kind of scene is wanted.
typedef struct story_aim_t {
    story_act_t act;
    float floor, ceiling; // its stakes lie strictly between, and those of its events below the second
    float rank;           // of the stakes that would be best
    uint32_t horizon;     // the most events that may lead to it
    bool may_repeat;
    bool is_overtime;
} story_aim_t;

// Why a dilemma is out.
typedef enum verdict_on_dilemma_t {
    DILEMMA_FITS,
    DILEMMA_USED_UP,
    DILEMMA_WRONG_ACT,
    DILEMMA_TOO_HIGH,
    DILEMMA_TOO_LOW,
    DILEMMA_TOO_SOON,
    DILEMMA_OUT_OF_REACH, // no cast, but those that it has had or been tried with, can be brought to it
} verdict_on_dilemma_t;

typedef enum appeal_term_t {
    APPEAL_PACE,      // its stakes suit the act
    APPEAL_CAUSE,     // it grows out of an earlier choice
    APPEAL_VARIETY,   // the dilemma, its kind and its people have not been seen lately
    APPEAL_TURN,      // it is the player's turn, or the others'
    APPEAL_CHALLENGE, // it would be hard for whoever decides
    APPEAL_PROMISE,   // it may lead to a climax, and does not use up the last
    APPEAL_ECONOMY,   // few events lead to it
    APPEAL_WHIM,
    APPEAL_TERM_COUNT
} appeal_term_t;

typedef struct prospect_of_dilemma_t {
    scene_t scene;
    float score, terms[APPEAL_TERM_COUNT];
} prospect_of_dilemma_t;

enum { MAX_SHORTLIST = 12 };

typedef struct shortlist_t {
    prospect_of_dilemma_t items[MAX_SHORTLIST]; // best first
    uint32_t count;
    uint8_t verdicts[MAX_STORY_RULES]; // for each rule that is a dilemma
} shortlist_t;

void wits_work_out_paces(bump_t *bump, const story_t *story, directing_t *directing);
// The next aim to try, which may move the story on to a later position. False if it is time for the ending.
bool wits_take_aim(direction_t *direction, story_aim_t *aim);
// An event or a dilemma is being told.
void wits_feel_stakes(direction_t *direction, float stakes);
// From -1 to 1: how well the tension would suit the story, if that many quiet events led to those stakes.
float wits_judge_tension(const direction_t *direction, const story_aim_t *aim, uint32_t events, float stakes);
// After a dilemma, or after giving up on one.
void wits_pass_scene(direction_t *direction);
// Says what plans may be made of, and spreads the hopes.
void wits_survey_means(direction_t *direction, const story_aim_t *aim);
// After that: the dilemmas that might be planned for, with their best casts.
void wits_shortlist_dilemmas(direction_t *direction, const story_aim_t *aim, shortlist_t *shortlist);

// ---- Deciding (deciding.c)

void wits_frame_quandary(const situation_t *situation, const scene_t *scene, quandary_t *quandary);
// The outcome that one of the cast chooses.
uint32_t wits_decide_for(direction_t *direction, const scene_t *scene);
// That of a stranger, until he has chosen.
const player_model_t *wits_player_model(director_at_t at);
// The same, to be changed. Null if memory runs out.
player_model_t *wits_need_player_model(director_at_t at);
// How torn the decider would be, and for the player how likely he is to act.
forecast_t wits_foresee(const direction_t *direction, const scene_t *scene);
void wits_learn_from(direction_t *direction, const scene_t *scene, uint32_t outcome);

// ---- The player's moves (moves.c)

typedef struct story_move_t {
    wits_entry_kind kind;
    scene_t scene;
    uint32_t outcome;
} story_move_t;

// True to stop.
typedef bool move_visitor_t(void *context, const story_move_t *move);

// Whether a dilemma waits for his answer, and which.
bool wits_is_asking(director_at_t at, scene_t *goal);
// Outside a step. False if memory runs out.
bool wits_open_director(wits_world *world, uint32_t index, direction_t *direction);
void wits_visit_moves(direction_t *direction, move_visitor_t *visit, void *context);
void wits_submit_move(direction_t *direction, const story_move_t *move);

// ---- The language (values.c and statements.c)

void wits_declare_story_values(compiler_t *compiler, const story_t *story);
// The symbol of the rule that the term names; or null, with an error.
const symbol_t *wits_find_story_rule(checker_t *checker, const term_t *name);
extern const struct test_statement_t wits_decide_statement, wits_play_statement, wits_aim_statement;

#endif
