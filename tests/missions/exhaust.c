// The exhaustive search: it builds every whole decomposition, and only then judges it, as a graph of operations.
#include "missions/model.h"

enum { MAX_CALLS = 64, MAX_DONE = 64 };

// A mission, with its way chosen.
typedef struct model_call_t {
    const model_method_t *method;
    const struct model_call_t *caller;
    int step;                  // in the caller's method
    int u, m, y;               //
    int callees[STEPS][UNITS]; // by the member of the `for each`, or in the first
} model_call_t;

typedef struct trial_t {
    const model_t *model;
    int picks[MAX_CALLS], ways[MAX_CALLS]; // an odometer, with a wheel for each call
    model_call_t calls[MAX_CALLS];
    int call_count;
    bool is_too_large, is_barred;
    int spots[UNITS], toll;
    int ends[MAX_DONE], done;
    uint64_t booked[UNITS]; // sets of operations, as are the other masks
} trial_t;

static int ways_of(const model_method_t *method) {
    return (method->binds_member ? UNITS : 1) * MAX(method->y_count, 1);
}

static int member_in(const model_call_t *call, model_member_t member, int each) {
    return member == GIVEN ? call->u : member == CHOSEN ? call->m : each;
}

static int decompose(trial_t *trial, int mission_index, const model_call_t *caller, int step, int u) {
    const model_mission_t *mission = &trial->model->missions[mission_index];
    trial->is_too_large |= trial->call_count == MAX_CALLS;
    if (trial->is_too_large) return 0;
    int index = trial->call_count++, way = trial->picks[index];
    const model_method_t *method = mission->methods;
    trial->ways[index] = 0;
    for (int i = 0; i < mission->method_count; i++) trial->ways[index] += ways_of(&mission->methods[i]);
    for (; way >= ways_of(method); method++) way -= ways_of(method);
    int ys = MAX(method->y_count, 1);
    model_call_t *call = &trial->calls[index];
    *call = (model_call_t){method, caller, step, u, way / ys, .y = method->ys[way % ys]};
    for (int i = 1; i < method->step_count; i++) {
        const model_step_t *inner = &method->steps[i];
        for (int each = 0; inner->role == CALL_MISSION && each < (inner->is_in_each ? UNITS : 1); each++) {
            if (!inner->is_in_each || trial->model->strengths[each] > 0)
                call->callees[i][each] = decompose(trial, inner->callee, call, i, member_in(call, inner->a, each));
        }
    }
    return index;
}

static int number_in(const trial_t *trial, const model_call_t *call, int number) {
    if (number >= NUMBER_OF_STEP) {
        const model_call_t *provider = &trial->calls[call->callees[number - NUMBER_OF_STEP][0]];
        return number_in(trial, provider, provider->method->given);
    }
    if (number != NUMBER_X) return number == NUMBER_Y ? call->y : number;
    return call->caller ? number_in(trial, call->caller, call->caller->method->steps[call->step].number) : 1;
}

static uint64_t operate(trial_t *trial, const model_operation_t *operation, const int units[2], int x,
                        uint64_t before) {
    trial->is_too_large |= trial->done == MAX_DONE;
    if (trial->is_too_large) return before;
    uint64_t own = UINT64_C(1) << trial->done;
    for (int i = 0; i < operation->booked; i++) before |= trial->booked[units[i]];
    for (int i = 0; i < operation->booked; i++) trial->booked[units[i]] |= own;
    int start = 0, *spot = &trial->spots[units[0]];
    for (int i = 0; i < trial->done; i++) start = before >> i & 1 ? MAX(start, trial->ends[i]) : start;
    trial->ends[trial->done++] = start + operation->base + abs(*spot - x) * operation->per_spot;
    trial->is_barred |= *spot == operation->barred_spot;
    trial->toll += operation->risk;
    if (operation->moves) *spot = x;
    return before | own;
}

static uint64_t play_call(trial_t *trial, const model_call_t *call, uint64_t before);

// Takes the operations that must end before the step starts, and gives those that have when it ends.
static uint64_t play_step(trial_t *trial, const model_call_t *call, int index, int each, uint64_t before,
                          uint64_t *ended) {
    const model_step_t *steps = call->method->steps, *step = &steps[index];
    if (step->after) before |= ended[step->after];
    if (step->role == CALL_MISSION)
        return ended[index] =
                   play_call(trial, &trial->calls[call->callees[index][step->is_in_each ? each : 0]], before);
    if (step->role == CALL_OPERATION)
        return ended[index] = operate(trial, &trial->model->operations[step->callee],
                                      (int[]){member_in(call, step->a, each), member_in(call, step->b, each)},
                                      number_in(trial, call, step->number), before);
    bool is_each = step->role == FOR_EACH;
    uint64_t all = before;
    for (int turn = 0; turn < (is_each ? UNITS : 1); turn++) {
        if (is_each && !trial->model->strengths[turn]) continue;
        uint64_t so_far = steps[step->parent].role == SEQUENCE ? all : before;
        for (int i = index + 1; i < call->method->step_count; i++) {
            if (steps[i].parent != index) continue;
            so_far |= play_step(trial, call, i, is_each ? turn : each,
                                is_each || step->role == SEQUENCE ? so_far : before, ended);
        }
        all |= so_far;
    }
    return ended[index] = all;
}

static uint64_t play_call(trial_t *trial, const model_call_t *call, uint64_t before) {
    const model_method_t *method = call->method;
    uint64_t ended[STEPS] = {0};
    trial->is_barred |= method->binds_member && trial->model->strengths[call->m] < method->least_strength;
    trial->is_barred |= method->wants_elsewhere && trial->spots[call->u] == call->y;
    trial->toll += method->risk - method->preference;
    return play_step(trial, call, 0, 0, before, ended);
}

static int cost_of_trial(trial_t *trial) {
    trial->call_count = trial->done = trial->toll = 0;
    trial->is_barred = false;
    memset(trial->booked, 0, sizeof trial->booked);
    memcpy(trial->spots, trial->model->spots, sizeof trial->spots);
    decompose(trial, 0, NULL, 0, 0);
    if (!trial->is_too_large) play_call(trial, trial->calls, 0);
    int duration = 0;
    for (int i = 0; i < trial->done; i++) duration = MAX(duration, trial->ends[i]);
    return trial->is_barred ? NO_PLAN : duration + trial->toll;
}

bool find_least_cost(const model_t *model, int most, int *cost) {
    trial_t trial = {.model = model};
    *cost = NO_PLAN;
    while (most--) {
        int own = cost_of_trial(&trial), wheel = trial.call_count - 1;
        if (trial.is_too_large) return false;
        *cost = MIN(*cost, own);
        for (; wheel >= 0 && ++trial.picks[wheel] == trial.ways[wheel]; wheel--) trial.picks[wheel] = 0;
        if (wheel < 0) return true;
    }
    return false;
}
