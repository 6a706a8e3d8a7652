// Small random missions: as source, and for an exhaustive search that shares nothing with the planner.
#ifndef WITS_TESTS_MISSIONS_MODEL_H
#define WITS_TESTS_MISSIONS_MODEL_H

#include "support/game.h"

enum { UNITS = 3, SPOTS = 4, OPERATIONS = 4, MISSIONS = 4, METHODS = 3, STEPS = 10, NO_PLAN = INT32_MAX };

// operation oN(a: member, b: member, x: int)
typedef struct model_operation_t {
    int booked; // none, a, or both
    int base, per_spot, risk;
    int barred_spot; // from which `a` cannot do it, or -1
    bool moves;      // `a` to x
} model_operation_t;

typedef enum model_role_t { CALL_OPERATION, CALL_MISSION, SEQUENCE, TOGETHER_BLOCK, CONVERGE, FOR_EACH } model_role_t;
// A member is the parameter u, the method's m, or the e of a `for each`.
typedef enum model_member_t { GIVEN, CHOSEN, EACH } model_member_t;
// A number is 0 to SPOTS - 1 itself, the parameter x, the method's y, or the output of a step.
enum { NUMBER_X = SPOTS, NUMBER_Y, NUMBER_OF_STEP };

// The first step of a method is its block. The others are in written order.
typedef struct model_step_t {
    model_role_t role;
    int parent, callee, after; // `after` is zero for none
    model_member_t a, b;
    int number;
    bool is_in_each;
} model_step_t;

typedef struct model_method_t {
    bool binds_member;
    int ys[2], y_count;
    int least_strength;   // of m
    bool wants_elsewhere; // u is not at y, where earlier operations leave it
    int risk, preference;
    int given; // a number
    model_step_t steps[STEPS];
    int step_count;
} model_method_t;

// mission mN(u: member, x: int). It calls only later ones.
typedef struct model_mission_t {
    bool gives, is_bounded;
    model_method_t methods[METHODS];
    int method_count;
} model_mission_t;

typedef struct model_t {
    int spots[UNITS], strengths[UNITS];
    model_operation_t operations[OPERATIONS];
    model_mission_t missions[MISSIONS];
} model_t;

model_t make_model(uint64_t *random);
// `settings` are lines for the first mission, which the dispatcher `boss` calls once.
text_t source_of(const model_t *model, const char *settings);

// In seconds, or NO_PLAN. False if there are more than `most` ways to try.
bool find_least_cost(const model_t *model, int most, int *cost);

#endif
