// Making random missions, and writing them as source.
#include "missions/model.h"

static int below(uint64_t *random, int bound) {
    return (int)pick(random, (uint32_t)bound);
}

static model_member_t any_member(uint64_t *random, const model_method_t *method, bool is_in_each) {
    if (is_in_each && below(random, 3)) return EACH;
    return method->binds_member && below(random, 2) ? CHOSEN : GIVEN;
}

static int plain_number(uint64_t *random, const model_method_t *method) {
    return method->y_count && below(random, 2) ? NUMBER_Y : below(random, NUMBER_X + 1);
}

static void add_steps(uint64_t *random, model_method_t *method, int mission, int parent, int depth) {
    bool is_in_each = method->steps[parent].is_in_each || method->steps[parent].role == FOR_EACH;
    for (int count = below(random, 8) ? 1 + below(random, 3) : 0; count-- && method->step_count < STEPS;) {
        int index = method->step_count++, kind = below(random, depth < 2 ? 10 : 7);
        model_step_t *step = &method->steps[index];
        *step = (model_step_t){CALL_OPERATION, parent, below(random, OPERATIONS), .is_in_each = is_in_each};
        step->a = any_member(random, method, is_in_each);
        step->b = any_member(random, method, is_in_each);
        step->number = plain_number(random, method);
        if (kind >= 7) {
            step->role = (model_role_t)(SEQUENCE + below(random, is_in_each ? 3 : 4));
            add_steps(random, method, mission, index, depth + 1);
        } else if (kind < (mission ? 2 : 5) && mission + 1 < MISSIONS) {
            step->role = CALL_MISSION;
            step->callee = mission + 1 + below(random, MISSIONS - mission - 1);
        }
    }
}

static bool gives(const model_t *model, const model_step_t *step) {
    return step->role == CALL_MISSION && !step->is_in_each && model->missions[step->callee].gives;
}

// Links go to any step, earlier or later, that comes before this one in a random order, so they make no ring.
static void link_steps(uint64_t *random, const model_t *model, model_method_t *method) {
    int ranks[STEPS];
    for (int i = 0; i < method->step_count; i++) ranks[i] = below(random, 100);
    for (int i = 1; i < method->step_count; i++) {
        model_step_t *step = &method->steps[i];
        for (int other = 1; other < method->step_count; other++) {
            if (gives(model, &method->steps[other]) && ranks[other] < ranks[i] && below(random, 2))
                step->number = NUMBER_OF_STEP + other;
        }
        if (gives(model, step) && below(random, 2)) method->given = NUMBER_OF_STEP + i;
        int after = below(random, i), around = i;
        while (around > after) around = method->steps[around].parent;
        if (around != after && !method->steps[after].is_in_each && below(random, 2)) step->after = after;
    }
}

static model_method_t make_method(uint64_t *random, const model_t *model, int mission) {
    model_method_t method = {.binds_member = !below(random, 3), .step_count = 1};
    method.y_count = below(random, 2) ? 0 : 1 + below(random, 2);
    for (int i = 0; i < method.y_count; i++) method.ys[i] = below(random, SPOTS);
    method.least_strength = below(random, 3);
    method.wants_elsewhere = method.y_count && !model->missions[mission].gives && below(random, 2);
    method.risk = below(random, 2) * below(random, 8);
    method.preference = below(random, 3) ? 0 : below(random, 10);
    method.given = plain_number(random, &method);
    method.steps[0].role = (model_role_t)(SEQUENCE + below(random, 3));
    add_steps(random, &method, mission, 0, 0);
    link_steps(random, model, &method);
    return method;
}

model_t make_model(uint64_t *random) {
    model_t model = {0};
    for (int i = 0; i < UNITS; i++) {
        model.spots[i] = below(random, SPOTS);
        model.strengths[i] = below(random, 3);
    }
    for (model_operation_t *operation = model.operations; operation < model.operations + OPERATIONS; operation++) {
        operation->booked = below(random, 6) ? 1 + below(random, 2) : 0;
        operation->base = 1 + below(random, 6);
        operation->per_spot = below(random, 4);
        operation->risk = below(random, 2) * below(random, 3);
        operation->barred_spot = below(random, 4) ? -1 : below(random, SPOTS);
        operation->moves = below(random, 2);
    }
    for (int i = MISSIONS; i--;) {
        model_mission_t *mission = &model.missions[i];
        mission->gives = below(random, 2);
        mission->is_bounded = below(random, 3);
        mission->method_count = 1 + below(random, METHODS);
        for (int m = 0; m < mission->method_count; m++) mission->methods[m] = make_method(random, &model, i);
    }
    return model;
}

// ---- True lower bounds

typedef struct model_bound_t {
    int seconds, risk;
} model_bound_t;

static model_bound_t bound_of_mission(const model_t *model, int index);

static model_bound_t bound_of_step(const model_t *model, const model_method_t *method, int index) {
    const model_step_t *step = &method->steps[index];
    if (step->role == CALL_MISSION) return bound_of_mission(model, step->callee);
    if (step->role == CALL_OPERATION)
        return (model_bound_t){model->operations[step->callee].base, model->operations[step->callee].risk};
    model_bound_t sum = {0};
    for (int i = index + 1; i < method->step_count && step->role != FOR_EACH; i++) {
        if (method->steps[i].parent != index) continue;
        model_bound_t part = bound_of_step(model, method, i);
        sum.seconds = step->role == SEQUENCE ? sum.seconds + part.seconds : MAX(sum.seconds, part.seconds);
        sum.risk += part.risk;
    }
    return sum;
}

static model_bound_t bound_of_mission(const model_t *model, int index) {
    model_bound_t least = {INT32_MAX, INT32_MAX};
    for (int i = 0; i < model->missions[index].method_count; i++) {
        const model_method_t *method = &model->missions[index].methods[i];
        model_bound_t bound = bound_of_step(model, method, 0);
        least = (model_bound_t){MIN(least.seconds, bound.seconds), MIN(least.risk, bound.risk + method->risk)};
    }
    return least;
}

// ---- Source

static void write_number(text_t *source, int number) {
    if (number >= NUMBER_OF_STEP)
        append(source, "s%d.out", number - NUMBER_OF_STEP);
    else if (number >= NUMBER_X)
        append(source, "%c", number == NUMBER_X ? 'x' : 'y');
    else
        append(source, "%d", number);
}

static const char *const blocks[] = {"",         "",         "sequence",
                                     "together", "converge", "for each e in members where e.strength > 0"};

static void write_steps(text_t *source, const model_method_t *method, int parent) {
    for (int i = parent + 1; i < method->step_count; i++) {
        const model_step_t *step = &method->steps[i];
        if (step->parent != parent) continue;
        append(source, "s%d: %s", i, blocks[step->role]);
        if (step->role == CALL_OPERATION) append(source, "o%d(%c, %c, ", step->callee, "ume"[step->a], "ume"[step->b]);
        if (step->role == CALL_MISSION) append(source, "m%d(%c, ", step->callee, "ume"[step->a]);
        if (step->role < SEQUENCE) write_number(source, step->number);
        if (step->role < SEQUENCE) append(source, ")");
        if (step->after) append(source, " after s%d", step->after);
        append(source, step->role < SEQUENCE ? "\n" : " {\n");
        write_steps(source, method, i);
        if (step->role >= SEQUENCE) append(source, "}\n");
    }
}

static void write_method(text_t *source, const model_method_t *method, bool has_output) {
    if (method->binds_member) append(source, "for m in members");
    if (method->y_count) append(source, "%s y in [%d", method->binds_member ? "," : "for", method->ys[0]);
    if (method->y_count) append(source, method->y_count > 1 ? ", %d]" : "]", method->ys[1]);
    append(source, " when true%s", method->wants_elsewhere ? " and u.spot != y" : "");
    if (method->binds_member) append(source, " and m.strength >= %d", method->least_strength);
    append(source, " risk %d prefer %d %s {\n", method->risk, method->preference, blocks[method->steps[0].role]);
    write_steps(source, method, 0);
    if (has_output) append(source, "give out = ");
    if (has_output) write_number(source, method->given);
    append(source, "\n}\n");
}

text_t source_of(const model_t *model, const char *settings) {
    text_t source = {0};
    append(&source, "allow unused\nfact spot: int\nfact strength: int\nfact tempo: int = 1\ncharacter unit\n"
                    "derived one = 1 + count(e in members, e.spot > 8)\n"
                    "behavior lead { force success { m0(members[0], 1) }; wait }\n"
                    "dispatcher boss { leads unit; runs lead }\n");
    for (int i = 0; i < OPERATIONS; i++) {
        const model_operation_t *operation = &model->operations[i];
        append(&source, "operation o%d(a: member, b: member, x: int) {\nrisk %d\n", i, operation->risk);
        if (operation->booked) append(&source, "books a%s\n", operation->booked > 1 ? ", b" : "");
        append(&source, "takes (%d * count(e in members, e == a and tempo == 1) * one", operation->base);
        if (operation->per_spot) append(&source, " + abs(a.spot - x) * %d", operation->per_spot);
        append(&source, ") * 1s\nrequire a.spot != %d\n%s}\n", operation->barred_spot,
               operation->moves ? "assume a.spot = x\n" : "");
    }
    for (int i = 0; i < MISSIONS; i++) {
        const model_mission_t *mission = &model->missions[i];
        model_bound_t bound = bound_of_mission(model, i);
        append(&source, "mission m%d(u: member, x: int) {\n%s\n%s", i, i ? "" : settings,
               mission->gives ? "gives out: int\n" : "");
        if (mission->is_bounded) append(&source, "at_least %ds risk %d\n", bound.seconds, bound.risk);
        for (int m = 0; m < mission->method_count; m++) {
            append(&source, "way%d: ", m);
            write_method(&source, &mission->methods[m], mission->gives);
        }
        append(&source, "}\n");
    }
    return source;
}
