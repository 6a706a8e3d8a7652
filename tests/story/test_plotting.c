// The story planner against a search of every sequence of events, in small random story worlds.
#include "director/story/director.h"
#include "support/game.h"

// A state is a bit for each fact: two relations of a role, one of two roles, and one of a role and a place.
enum { ROLES = 4, PLAYER = 3, PLACES = 2, RELATIONS = 4, EVENTS = 6, LONGEST = 4, MOST_STATES = 1 << 16 };

static const uint32_t first_bit[RELATIONS] = {0, 4, 8, 24};

// Of a rule with the variables a, b and p. `first` is a or b; a second column is the other of them, or p.
typedef struct atom_t {
    uint32_t relation, first;
    bool is_negated, is_any; // the second column is `_`
} atom_t;

typedef struct toy_rule_t {
    atom_t needs[4], gives[3];
    uint32_t need_count, give_count;
    bool is_unlawful; // which role 0 will not do
} toy_rule_t;

// The last rule is the dilemma.
typedef struct toy_t {
    toy_rule_t rules[EVENTS + 1];
    uint32_t start;
} toy_t;

static atom_t random_atom(uint64_t *random, bool may_be_any, uint32_t negated_in_ten) {
    atom_t atom = {pick(random, RELATIONS), pick(random, 2), .is_negated = pick(random, 10) < negated_in_ten};
    atom.is_any = atom.relation >= 2 && (may_be_any || atom.is_negated) && !pick(random, 4);
    return atom;
}

static toy_t random_toy(uint64_t *random) {
    toy_t toy = {.start = 0};
    for (uint32_t bit = 0; bit < 32; bit++) toy.start |= (uint32_t)!pick(random, 5) << bit;
    for (uint32_t i = 0; i <= EVENTS; i++) {
        toy_rule_t *rule = &toy.rules[i];
        rule->need_count = i == EVENTS ? 3 + pick(random, 2) : 1 + pick(random, 2);
        rule->give_count = i == EVENTS ? 0 : 1 + pick(random, 3);
        rule->is_unlawful = i < EVENTS && !pick(random, 4);
        for (uint32_t k = 0; k < rule->need_count; k++) rule->needs[k] = random_atom(random, true, 2);
        for (uint32_t k = 0; k < rule->give_count; k++) rule->gives[k] = random_atom(random, false, k ? 5 : 0);
    }
    return toy;
}

static void write_atoms(text_t *text, const char *keyword, const atom_t *atoms, uint32_t count) {
    for (const atom_t *atom = atoms; atom < atoms + count; atom++) {
        const char *second = atom->relation < 2    ? ""
                             : atom->is_any        ? ", _"
                             : atom->relation == 3 ? ", p"
                             : atom->first         ? ", a"
                                                   : ", b";
        append(text, "  %s %sf%u(%c%s)\n", keyword, atom->is_negated ? "not " : "", atom->relation, "ab"[atom->first],
               second);
    }
}

static wits_program *compile_toy(const toy_t *toy) {
    text_t text = {0};
    append(
        &text,
        "allow unreachable\nallow unused\ncharacter anybody\nstory toy {\n  principles lawful\n"
        "  cast w \"W\" : anybody { holds lawful }\n  cast x \"X\" : anybody\n  cast y \"Y\" : anybody\n"
        "  player z \"Z\" : anybody\n  places { here \"here\"; there \"there\" }\n}\n"
        "relation f0(a: role)\nrelation f1(a: role)\nrelation f2(a: role, b: role)\nrelation f3(a: role, p: place)\n");
    for (uint32_t i = 0; i <= EVENTS; i++) {
        const toy_rule_t *rule = &toy->rules[i];
        append(&text,
               i < EVENTS ? "event e%u(a: role, b: role, p: place) {\n"
                          : "dilemma d%u(a: role, b: role, p: place) : betrayal {\n",
               i);
        write_atoms(&text, "needs", rule->needs, rule->need_count);
        write_atoms(&text, "gives", rule->gives, rule->give_count);
        if (rule->is_unlawful) append(&text, "  breaks lawful\n");
        if (i == EVENTS)
            append(&text, "  ask \"?\"\n  act \"Yes\" { worth a 1, b -1 }\n  refrain \"No\" { narrate \"No.\" }\n");
        append(&text, "}\n");
    }
    // The opening names every relation, so that the story has them all.
    append(&text, "opening start { gives f0(w), f1(w), f2(w, x), f3(w, here) }\nending end { narrate \"The end.\" }\n");
    wits_program *program = compile_text(text_in(&text));
    clear(&text);
    return program;
}

// ---- The reference

static uint32_t bits_of(atom_t atom, const uint32_t *values) {
    uint32_t who = values[atom.first], width = atom.relation < 2 ? 1 : atom.relation == 2 ? ROLES : PLACES;
    uint32_t second = atom.relation < 2 ? 0 : atom.relation == 2 ? values[!atom.first] : values[2];
    return (atom.is_any ? (1u << width) - 1 : 1u << second) << (first_bit[atom.relation] + who * width);
}

static bool toy_allows(const toy_t *toy, uint32_t number, const uint32_t *values, uint32_t state) {
    const toy_rule_t *rule = &toy->rules[number];
    if (values[0] == values[1] || (number < EVENTS && values[0] == PLAYER) || (rule->is_unlawful && !values[0]))
        return false;
    for (uint32_t i = 0; i < rule->need_count; i++) {
        if (!(state & bits_of(rule->needs[i], values)) != rule->needs[i].is_negated) return false;
    }
    return true;
}

static uint32_t state_after(const toy_rule_t *rule, const uint32_t *values, uint32_t state) {
    uint32_t added = 0;
    for (uint32_t i = 0; i < rule->give_count; i++) {
        if (rule->gives[i].is_negated)
            state &= ~bits_of(rule->gives[i], values);
        else
            added |= bits_of(rule->gives[i], values);
    }
    return state | added;
}

enum { CASTS = ROLES * ROLES * PLACES };

static scene_t scene_number(uint32_t rule, uint32_t cast) {
    return (scene_t){rule, {cast % ROLES, cast / ROLES % ROLES, cast / ROLES / ROLES}};
}

// Breadth first: for each cast of the dilemma, the fewest events that lead to it, or NONE. False if there are too many
// states.
static bool search_everything(const toy_t *toy, uint32_t *fewest) {
    static uint32_t states[MOST_STATES], slots[2 * MOST_STATES];
    uint32_t count = 1, at = 0;
    memset(slots, 0, sizeof slots);
    memset(fewest, 0xFF, CASTS * sizeof *fewest);
    states[0] = toy->start;
    for (uint32_t length = 0; length <= LONGEST; length++) {
        for (uint32_t end = count; at < end; at++) {
            for (uint32_t cast = 0; cast < CASTS; cast++) {
                scene_t scene = scene_number(0, cast);
                if (fewest[cast] == NONE && toy_allows(toy, EVENTS, scene.values, states[at])) fewest[cast] = length;
                for (uint32_t event = 0; length < LONGEST && event < EVENTS; event++) {
                    if (!toy_allows(toy, event, scene.values, states[at])) continue;
                    uint32_t next = state_after(&toy->rules[event], scene.values, states[at]);
                    uint32_t slot = random_below(scramble(next), COUNT_OF(slots));
                    while (slots[slot] && states[slots[slot] - 1] != next) slot = (slot + 1) % COUNT_OF(slots);
                    if (slots[slot]) continue;
                    if (count == MOST_STATES) return false;
                    states[count++] = next;
                    slots[slot] = count;
                }
            }
        }
    }
    return true;
}

// ---- The planner

static void set_up(situation_t *situation, const wits_allocator *allocator, const story_t *story, uint32_t state) {
    assert_true(wits_clear_situation(situation, allocator, story, story->directing->shapes));
    situation->present = (1u << ROLES) - 1;
    for (uint32_t i = 0; i < story->rules.count; i++) situation->is_usable[i] = i < EVENTS;
    for (uint32_t i = 0; i < ROLES * MAX_STORY_ROLES; i++)
        facts_in(situation)->memory.items[PLOT_LIKINGS + i] = float_bits(1);
    for (uint32_t number = 0; number < RELATIONS; number++) {
        uint32_t relation = (uint32_t)(story->relations.items[number]->call.declared.name[1] - '0');
        uint32_t width = relation < 2 ? 1 : relation == 2 ? ROLES : PLACES;
        for (uint32_t i = 0; i < ROLES * width; i++) {
            uint32_t fact = i / width | i % width << 8;
            if (state >> (first_bit[relation] + i) & 1) wits_add_fact(facts_in(situation), number, &fact);
        }
    }
    wits_begin_hopes(situation);
    wits_spread_hopes(situation, LONGEST);
}

typedef struct record_t {
    uint32_t possible[LONGEST + 1], found, shortest, impossible;
} record_t;

static void compare(situation_t *situation, const toy_t *toy, scene_t goal, uint32_t fewest, record_t *record) {
    const story_t *story = situation->story;
    matching_t hope = {situation, rule_of(story, &goal)->needs, .is_hopeful = true, .horizon = fewest, .scene = goal};
    require(fewest == NONE || wits_match_literals(&hope, 7), "the hopes leave out what %u events reach", fewest);
    plot_t plot;
    bool is_found = wits_plan_plot(situation, story->directing->domain, &goal, LONGEST, &plot);
    record->impossible += fewest == NONE;
    if (fewest != NONE) record->possible[fewest]++;
    require(is_found || fewest > 2, "no plan, where %u events would do", fewest);
    if (!is_found) return;
    uint32_t state = toy->start;
    for (const scene_t *event = plot.events; event < plot.events + plot.count; event++) {
        require(toy_allows(toy, event->rule, event->values, state), "an event of the plan cannot happen");
        state = state_after(&toy->rules[event->rule], event->values, state);
    }
    require(toy_allows(toy, EVENTS, goal.values, state), "the plan does not lead to its dilemma");
    record->found++;
    record->shortest += plot.count == fewest;
}

TEST(plans_are_sound_and_nearly_always_the_shortest_that_there_are) {
    static situation_t situation;
    counted_t counted;
    record_t record = {.found = 0};
    uint64_t random = 11;
    counted_init(&counted);
    for (uint32_t round = 0; round < ROUNDS(120); round++) {
        toy_t toy = random_toy(&random);
        uint32_t fewest[CASTS];
        if (!search_everything(&toy, fewest)) continue;
        wits_program *program = compile_toy(&toy);
        situation.salt = scramble(round);
        set_up(&situation, &counted.allocator, story_of(program), toy.start);
        for (uint32_t cast = 0; cast < CASTS; cast++) {
            scene_t goal = scene_number(EVENTS, cast);
            if (goal.values[0] != goal.values[1]) compare(&situation, &toy, goal, fewest[cast], &record);
        }
        wits_program_destroy(program);
    }
    wits_free_situation(&counted.allocator, &situation);
    assert_int_equal(counted.live_bytes, 0);
    uint32_t possible = 0;
    for (uint32_t length = 0; length <= LONGEST; length++) {
        assert_true(record.possible[length] > 0);
        possible += record.possible[length];
    }
    print_message("%u plans exist, and %u do not; %u were found, and %u of those are shortest\n", possible,
                  record.impossible, record.found, record.shortest);
    assert_true(record.impossible > 0);
#ifndef SANITIZED // whose sample is too small for shares so near the whole
    assert_true(record.found * 100 >= possible * 98 && record.shortest * 100 >= record.found * 98);
#endif
}

RUN_TESTS(CASE(plans_are_sound_and_nearly_always_the_shortest_that_there_are))
