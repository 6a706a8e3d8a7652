// Random trees of tasks, played in a world, against a reference that sorts every pair.
#include "move/field.h"
#include "support/command.h"
#include "wits/chain.h"
#include "wits/squads.h"

enum { TASKS = 9, SQUADS = 7, FIRST_SQUAD = 1, ROUNDS = 12, NO_TASK = -1 };

typedef struct model_task_t {
    int parent, depth, capacity;
    int rank; // a digit for each level of the tree
    bool has_order, is_active;
    float x;
} model_task_t;

typedef struct model_t {
    model_task_t tasks[TASKS];
    int sizes[SQUADS], given[SQUADS];
    float xs[SQUADS];
} model_t;

static void write_tasks(text_t *source, const model_t *model, int parent) {
    for (int i = 0; i < TASKS; i++) {
        const model_task_t *task = &model->tasks[i];
        if (task->parent != parent) continue;
        int priority = task->rank / (task->depth == 0 ? 100 : task->depth == 1 ? 10 : 1) % 10;
        append(source, "task t%d priority %d capacity %d at vec3(%d, 0, 0) when open%d {\n", i, priority,
               task->capacity, (int)task->x, i);
        if (task->has_order) append(source, "order o%d\n", i);
        write_tasks(source, model, i);
        append(source, "}\n");
    }
}

static text_t make_tasks(model_t *model, uint64_t *random) {
    text_t source = {0};
    append(&source,
           "allow unused\nfact goal: vec3\ncharacter soldier { moving.radius = 0 }\nsquad team { leads soldier }\n");
    for (int i = 0; i < TASKS; i++) {
        int parent = (int)pick(random, (uint32_t)i + 2) - 2;
        if (parent < 0 || model->tasks[parent].depth == 2) parent = NO_TASK;
        model_task_t above = parent == NO_TASK ? (model_task_t){.depth = -1} : model->tasks[parent];
        int rank = above.rank + (1 + (int)pick(random, 2)) * (above.depth < 0 ? 100 : above.depth == 0 ? 10 : 1);
        model->tasks[i] = (model_task_t){parent, above.depth + 1, 1 + (int)pick(random, 8), rank,
                                         true,   false,           (float)pick(random, 200)};
        if (parent != NO_TASK) model->tasks[parent].has_order = pick(random, 2);
        append(&source, "fact open%d: bool\norder o%d {}\n", i, i);
    }
    append(&source, "objectives plan {\nleads team\n");
    write_tasks(&source, model, NO_TASK);
    append(&source, "}\n");
    return source;
}

typedef struct pair_t {
    int squad, task, rank;
    bool is_held;
    float cost;
} pair_t;

static int compare_pairs(const void *first, const void *second) {
    const pair_t *a = first, *b = second;
    if (a->rank != b->rank) return b->rank - a->rank;
    if (a->is_held != b->is_held) return b->is_held - a->is_held;
    return a->is_held ? a->squad - b->squad : (a->cost > b->cost) - (a->cost < b->cost);
}

static void deal_by_sorting(model_t *model) {
    pair_t pairs[TASKS * SQUADS];
    int taken[TASKS] = {0};
    for (int i = 0; i < TASKS * SQUADS; i++) {
        int squad = i / TASKS, task = i % TASKS;
        pairs[i] = (pair_t){squad, task, model->tasks[task].rank, model->given[squad] == task,
                            fabsf(model->xs[squad] - model->tasks[task].x)};
    }
    qsort(pairs, COUNT_OF(pairs), sizeof *pairs, compare_pairs);
    for (int i = 0; i < SQUADS; i++) model->given[i] = NO_TASK;
    for (const pair_t *pair = pairs; pair < pairs + COUNT_OF(pairs); pair++) {
        int size = model->sizes[pair->squad];
        bool fits = size && model->given[pair->squad] == NO_TASK && model->tasks[pair->task].has_order;
        for (int at = pair->task; at != NO_TASK; at = model->tasks[at].parent)
            fits &= model->tasks[at].is_active && taken[at] + size <= model->tasks[at].capacity;
        for (int at = pair->task; fits && at != NO_TASK; at = model->tasks[at].parent) taken[at] += size;
        if (fits) model->given[pair->squad] = pair->task;
    }
}

static void add_squads(field_t *field, model_t *model, uint64_t *random) {
    add_walker(field, "plan", (wits_vec3){0}, (wits_vec3){0});
    for (uint32_t i = 0; i < SQUADS; i++) {
        uint32_t squad = add_walker(field, "team", (wits_vec3){0}, (wits_vec3){0});
        assert_ok(wits_join(field->world, field->agents[squad], field->agents[0]));
    }
    for (uint32_t i = 0; i < SQUADS; i++) {
        model->xs[i] = between(random, 0, 200);
        model->sizes[i] = 1 + (int)pick(random, 4);
        model->given[i] = NO_TASK;
        for (int k = 0; k < model->sizes[i]; k++) {
            uint32_t member = add_walker(field, "soldier", (wits_vec3){model->xs[i], 0, 0}, (wits_vec3){0});
            assert_ok(wits_join(field->world, field->agents[member], field->agents[FIRST_SQUAD + i]));
        }
    }
}

static void change_something(field_t *field, model_t *model, uint64_t *random, bool is_loss) {
    uint32_t squad = pick(random, SQUADS), count;
    wits_agent member;
    assert_ok(wits_get_members(field->world, field->agents[FIRST_SQUAD + squad], &member, 1, &count));
    if (is_loss && count) {
        assert_ok(wits_despawn(field->world, member));
        model->sizes[squad]--;
    }
    for (int i = 0; !is_loss && i < TASKS; i++) {
        if (!pick(random, 3)) model->tasks[i].is_active = pick(random, 4);
        wits_id fact = id_of(field->program, WITS_KIND_FACT, text_of("open%d", i));
        assert_ok(wits_set_bools(field->world, fact, field->agents, &(uint8_t){model->tasks[i].is_active}, 1));
    }
}

TEST(squads_get_the_tasks_that_the_reference_gives_them) {
    uint32_t with_task = 0, moved = 0;
    for (uint64_t seed = 1; seed <= 60; seed++) {
        uint64_t random = seed;
        model_t model = {0};
        text_t source = make_tasks(&model, &random);
        field_t *field = open_field(text_in(&source), NULL, 0, NULL);
        add_squads(field, &model, &random);
        assert_ok(wits_step(field->world, STEP));
        for (uint32_t round = 0; round < ROUNDS; round++) {
            model_t before = model;
            change_something(field, &model, &random, round % 3 == 2);
            deal_by_sorting(&model);
            for (uint32_t step = 0; step < 3; step++) assert_ok(wits_step(field->world, STEP));
            for (uint32_t i = 0; i < SQUADS; i++) {
                wits_squad squad = {.size = sizeof squad};
                assert_ok(wits_get_squad(field->world, field->agents[FIRST_SQUAD + i], &squad));
                int task = squad.order ? squad.order[1] - '0' : NO_TASK;
                require(task == model.given[i], "seed %d, round %u: squad %u has task %d, not %d, in\n%s", (int)seed,
                        round, i, task, model.given[i], text_in(&source));
                with_task += task != NO_TASK;
                moved += task != NO_TASK && before.given[i] != NO_TASK && task != before.given[i];
            }
        }
        clear(&source);
        close_field(field);
    }
    require(with_task > 1000 && moved > 100, "%u had a task, and %u were moved", with_task, moved);
}

RUN_TESTS(CASE(squads_get_the_tasks_that_the_reference_gives_them))
