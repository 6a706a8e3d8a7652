// Random domains, as data and as source, and the reference planner.
#include "htn/reference.h"

#include "wits/relations.h"

static part_t random_part(uint64_t *random, flavor_t flavor, int task, int *steps) {
    uint32_t roll = pick(random, flavor == FLAVOR_LEADING ? 6 : flavor == FLAVOR_ASSUMING ? 9 : 11);
    if (roll < 4 && task + 1 < TASKS) return (part_t){PART_CALL, task + 1 + (int)pick(random, TASKS - task - 1)};
    if (roll < 6) return (part_t){PART_ACT, ++*steps};
    return (part_t){(part_kind_t)(PART_SET + roll - 6), (int)pick(random, roll == 9 ? TASKS : FACTS)};
}

domain_t random_domain(uint64_t *random, flavor_t flavor) {
    domain_t domain = {.flavor = flavor};
    for (int task = 0, steps = 0; task < TASKS; task++) {
        domain.way_counts[task] = 1 + (int)pick(random, MOST_WAYS);
        for (way_t *way = domain.ways[task]; way < domain.ways[task] + domain.way_counts[task]; way++) {
            way->source = flavor == FLAVOR_LEADING ? NO_SOURCE : (source_t)pick(random, 4);
            way->fact = (int)pick(random, FACTS);
            way->limit = 1 + (int)pick(random, VALUES);
            way->holds = flavor == FLAVOR_ANY && !pick(random, 4);
            way->continues = flavor == FLAVOR_ANY && !pick(random, 6);
            way->cools = flavor == FLAVOR_ANY && !pick(random, 4);
            way->part_count = flavor == FLAVOR_LEADING ? 1 : 1 + (int)pick(random, MOST_PARTS);
            for (int i = 0; i < way->part_count; i++) way->parts[i] = random_part(random, flavor, task, &steps);
        }
    }
    return domain;
}

static void write_part(text_t *source, part_t part, char value) {
    switch (part.kind) {
    case PART_ACT: append(source, "act(%d, %c)", part.number, value); break;
    case PART_CALL: append(source, "t%d(%c)", part.number, value); break;
    case PART_SET: append(source, "assume f%d = %c", part.number, value); break;
    case PART_ADD: append(source, "assume add r(%d, %c)", part.number, value); break;
    case PART_REMOVE: append(source, "assume remove r(%c, _)", value); break;
    case PART_LATER: append(source, "wait 100ms; later t%d((%c + 1) %% 4)", part.number, value); break;
    case PART_FALTER: append(source, "condition f%d != %c", part.number, value); break;
    }
}

static void write_way(text_t *source, const way_t *way, int number, bool binds_facts) {
    static const char *const sources[] = {"", "r(_, y)", "r(x, y)", "r(k, y)"};
    char value = way->source ? 'y' : 'x';
    if (way->continues) append(source, "  continue when running(b%d) and f%d < 3\n", number, way->fact);
    append(source, "  b%d: %s%s", number, way->source || binds_facts ? "for " : "", sources[way->source]);
    if (binds_facts) append(source, "%sseen = f%d", way->source ? ", " : "", way->fact);
    if (way->source == BEST_ROW) append(source, " by k");
    append(source, way->holds ? " while " : " when ");
    if (binds_facts)
        append(source, "(seen + %c) %% 4 < %d", value, way->limit);
    else
        append(source, "(f%d + %c) %% 4 < %d", way->fact, value, way->limit);
    if (way->cools) append(source, " cooldown 300ms per %c", value);
    for (int i = 0; i < way->part_count; i++) {
        append(source, i ? "; " : " { ");
        write_part(source, way->parts[i], value);
    }
    append(source, " }\n");
}

wits_program *compile_domain(const domain_t *domain, bool binds_facts) {
    text_t source = {0};
    append(&source, "fact f0: int\nfact f1: int\nfact f2: int\nrelation r(a: int, b: int)\n"
                    "action act(step: int, value: int)\ncharacter someone { runs mind }\n");
    append(&source, "behavior mind { %s }\n",
           domain->flavor == FLAVOR_ANY
               ? "priority { act(0, 0) while f0 + f1 + f2 == 9; t0(if f0 == 3 then 1 else 0); act(0, 1) }"
               : "t0(0)");
    for (int task = 0; task < TASKS; task++) {
        append(&source, "task t%d(x: int) {\n", task);
        for (int i = 0; i < domain->way_counts[task]; i++) write_way(&source, &domain->ways[task][i], i, binds_facts);
        append(&source, "}\n");
    }
    wits_program *program = compile_text(source.bytes);
    clear(&source);
    return program;
}

static void add_row(situation_t *situation, int a, int b) {
    int row = 0;
    while (row < situation->row_count && (situation->rows[row][0] != a || situation->rows[row][1] != b)) row++;
    situation->row_count += row == situation->row_count;
    situation->rows[row][0] = a;
    situation->rows[row][1] = b;
    situation->is_absent[row] = false;
}

situation_t random_situation(uint64_t *random) {
    situation_t situation = {.row_count = 0};
    for (int i = 0; i < FACTS; i++) situation.facts[i] = (int32_t)pick(random, VALUES);
    for (uint32_t i = pick(random, 9); i--;) {
        int a = (int)pick(random, VALUES);
        add_row(&situation, a, (int)pick(random, VALUES));
    }
    return situation;
}

void set_situation(wits_world *world, const wits_program *program, wits_agent agent, const situation_t *situation) {
    static const char *const names[FACTS] = {"f0", "f1", "f2"};
    for (int i = 0; i < FACTS; i++)
        assert_ok(wits_set_ints(world, id_of(program, WITS_KIND_FACT, names[i]), &agent, &situation->facts[i], 1));
    wits_value values[2 * MOST_ROWS];
    uint32_t count = (uint32_t)situation->row_count;
    for (uint32_t i = 0; i < 2 * count; i++) values[i] = *INT_VALUE(situation->rows[i / 2][i % 2]);
    assert_ok(wits_set_rows(world, id_of(program, WITS_KIND_RELATION, "r"), &agent, &count, 1, values));
}

// ---- Planning

// What is left to do: the rest of a branch, and then of those above it.
typedef struct agenda_t {
    const way_t *way;
    int next, value, depth;
    const struct agenda_t *outer;
} agenda_t;

static bool decompose(const domain_t *domain, situation_t now, int task, int x, const agenda_t *rest, answer_t *answer);

static bool go_through(const domain_t *domain, situation_t now, agenda_t agenda, answer_t *answer) {
    while (agenda.next == agenda.way->part_count) {
        if (!agenda.outer) return true;
        agenda = *agenda.outer;
    }
    part_t part = agenda.way->parts[agenda.next++];
    if (part.kind == PART_CALL) return decompose(domain, now, part.number, agenda.value, &agenda, answer);
    if (part.kind == PART_SET) now.facts[part.number] = agenda.value;
    if (part.kind == PART_ADD) add_row(&now, part.number, agenda.value);
    for (int i = 0; part.kind == PART_REMOVE && i < now.row_count; i++)
        now.is_absent[i] |= now.rows[i][0] == agenda.value;
    if (part.kind == PART_ACT && !answer->first_step) {
        answer->first_step = part.number;
        answer->first_value = agenda.value;
    }
    return go_through(domain, now, agenda, answer);
}

static int list_values(const way_t *way, const situation_t *now, int x, int *values) {
    int count = 0;
    if (!way->source) values[count++] = x;
    for (int key = way->source == BEST_ROW ? VALUES - 1 : 0; way->source && key >= 0; key--) {
        for (int i = 0; i < now->row_count; i++) {
            bool fits = way->source == ANY_ROW || now->rows[i][0] == (way->source == OWN_ROW ? x : key);
            if (fits && !now->is_absent[i]) values[count++] = now->rows[i][1];
        }
    }
    return count;
}

static bool decompose(const domain_t *domain, situation_t now, int task, int x, const agenda_t *rest,
                      answer_t *answer) {
    int at = answer->count, first_step = answer->first_step, depth = rest ? rest->depth + 1 : 0;
    for (int number = 0; number < domain->way_counts[task]; number++) {
        const way_t *way = &domain->ways[task][number];
        int values[MOST_ROWS], count = list_values(way, &now, x, values);
        for (int i = 0; i < count; i++) {
            if ((now.facts[way->fact] + values[i]) % VALUES >= way->limit) continue;
            answer->choices[at].task = task;
            answer->choices[at].way = number;
            answer->choices[at].depth = depth;
            answer->count = at + 1;
            answer->first_step = first_step;
            if (go_through(domain, now, (agenda_t){way, 0, values[i], depth, rest}, answer)) return true;
        }
    }
    answer->count = at;
    return false;
}

answer_t plan_by_reference(const domain_t *domain, const situation_t *situation) {
    answer_t answer = {.count = 0};
    decompose(domain, *situation, 0, 0, NULL, &answer);
    return answer;
}
