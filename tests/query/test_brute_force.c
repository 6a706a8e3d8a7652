// Random queries, against a reference that runs every test on every candidate.
#include <float.h>

#include "query/stage.h"
#include "space/terrain/terrain.h"

enum { LEVELS = 3, QUERIES = 150, THREATS = 3, MOST_LINES = 6, MOST_POINTS = 2000 };

// The first five are conditions, and the first three of those go by sight.
typedef enum test_t { FIRE, HIDDEN, COVER, HOST, IN_RANGE, DISTANCE, HEIGHT, PATH, TEST_COUNT } test_t;
typedef enum fold_t { FIRST, EVERY, ANY, NO, COUNT, MEAN, WORST, BEST } fold_t;

typedef struct line_t {
    test_t test;
    fold_t fold;
    bool is_required, is_scaled;
    float from, to, weight;
} line_t;

typedef struct point_t {
    wits_vec3 position;
    float limit, cost;
    uint32_t low_cover;
    bool is_spot, is_measured, is_eligible, is_refuted;
    double score;
} point_t;

typedef struct trial_t {
    const level_t *level;
    uint64_t random;
    text_t source;
    wits_vec3 origin, threats[THREATS];
    line_t lines[MOST_LINES];
    point_t points[MOST_POINTS];
    uint32_t line_count, point_count;
} trial_t;

// ---- Making a query, and its candidates

static void add_point(trial_t *trial, point_t point) {
    require(trial->point_count < MOST_POINTS, "too many candidates");
    trial->points[trial->point_count++] = point;
}

static void add_positions(trial_t *trial, float radius, float limit) {
    wits_position at = {.size = sizeof at};
    for (uint32_t i = 0; !wits_terrain_get_position(trial->level->terrain, i, &at); i++) {
        if (vec3_length(vec3_subtract(at.position, trial->origin)) <= radius)
            add_point(trial, (point_t){at.position, limit, .low_cover = at.low_cover, .is_spot = true});
    }
}

static void add_grounded(trial_t *trial, wits_vec3 offset) {
    wits_vec3 asked = vec3_add(trial->origin, offset);
    wits_nav_point ground;
    if (wits_nav_nearest(trial->level->scene.navmesh, &asked, MAX(2, vec3_length(offset) / 2), &ground)) return;
    if (distance_in_plane(asked, ground.position) <= MAX(2, fabsf(asked.y - ground.position.y)))
        add_point(trial, (point_t){ground.position, .limit = FLT_MAX});
}

static void add_generator(trial_t *trial) {
    uint32_t kind = pick(&trial->random, 5), size = 3 + pick(&trial->random, 10);
    float radius = (float)size;
    if (kind < 2) {
        append(&trial->source, kind ? "reachable within %u\n" : "positions within %u\n", size);
        add_positions(trial, radius, kind ? radius : FLT_MAX);
    } else if (kind == 2) {
        append(&trial->source, "ring %u count 12\n", size);
        for (uint32_t i = 0; i < 12; i++) {
            float angle = 6.2831853f * (float)i / 12;
            add_grounded(trial, (wits_vec3){radius * wits_cos(angle), 0, radius * wits_sin(angle)});
        }
    } else if (kind == 3) {
        append(&trial->source, "grid within %u spacing 3\n", size);
        for (int32_t z = -12; z <= 12; z += 3) {
            for (int32_t x = -12; x <= 12; x += 3) {
                if (x * x + z * z <= (int32_t)(size * size)) add_grounded(trial, (wits_vec3){(float)x, 0, (float)z});
            }
        }
    } else {
        append(&trial->source, "here\n");
        add_grounded(trial, (wits_vec3){0});
    }
}

static void add_line(trial_t *trial) {
    static const char *const tests[] = {"line_of_fire(%s)",    "hidden_from(%s)", "in_cover(%s)",    "is_even(it, %s)",
                                        "in_range(%s, 4, 25)", "distance_to(%s)", "height_over(%s)", "path_cost"};
    static const char *const folds[] = {"", "every", "any", "no", "count", "mean", "worst", "best"};
    static const fold_t number_folds[] = {FIRST, MEAN, WORST, BEST};
    uint64_t *random = &trial->random;
    line_t line = {.is_required = !pick(random, 4), .weight = ((float)pick(random, 9) - 3) / 2};
    line.test = pick(random, line.is_required ? DISTANCE : TEST_COUNT);
    line.fold = line.test >= DISTANCE ? number_folds[pick(random, 4)] : pick(random, line.is_required ? COUNT : WORST);
    append(&trial->source, line.is_required ? "require " : "prefer ");
    append(&trial->source, tests[line.test], line.fold ? "foe" : "threats[0]");
    if (line.fold) append(&trial->source, " for %s foe in threats", folds[line.fold]);
    line.is_scaled = line.test < DISTANCE && line.fold != COUNT;
    line.to = 1;
    if (!line.is_scaled && pick(random, 2)) {
        line.is_scaled = true;
        *(pick(random, 2) ? &line.from : &line.to) = line.fold == COUNT || line.test == HEIGHT ? 3 : 30;
        append(&trial->source, " from %d to %d", (int)line.from, (int)line.to);
    }
    if (!line.is_required) append(&trial->source, " weight (%d / 2.0)", (int)(2 * line.weight));
    append(&trial->source, "\n");
    trial->lines[trial->line_count++] = line;
}

static void make_trial(trial_t *trial) {
    trial->origin = random_ground(trial->level, &trial->random);
    for (uint32_t i = 0; i < THREATS; i++) trial->threats[i] = random_ground(trial->level, &trial->random);
    append(&trial->source,
           ASKER_SOURCE "fact threats: list(vec3, 4)\ncondition is_even(a: vec3, b: vec3) native\nquery q %s {\n",
           pick(&trial->random, 2) ? "unclaimed" : "");
    for (uint32_t i = 1 + pick(&trial->random, 2); i--;) add_generator(trial);
    for (uint32_t i = 1 + pick(&trial->random, MOST_LINES); i--;) add_line(trial);
    append(&trial->source, "}\n");
}

// ---- The reference

static bool is_even(wits_vec3 a, wits_vec3 b) {
    return (int32_t)(a.x + a.z + b.x) % 2 == 0;
}

static bool is_blocked(const trial_t *trial, wits_vec3 from, wits_vec3 to) {
    return !wits_nav_raycast(trial->level->scene.navmesh, &from, &to, NULL);
}

static bool sees(const trial_t *trial, wits_vec3 threat, wits_vec3 point, float height, bool truly) {
    const visibility_t *table = &trial->level->terrain->visibility;
    view_t view = wits_view_from(table, threat, 1.6f, height);
    uint32_t answer = truly ? SIGHT_UNSURE : look_up(&view, wits_patch_at(table, point));
    point.y += height;
    threat.y += 1.6f;
    return answer == SIGHT_UNSURE ? !is_blocked(trial, point, threat) : answer == SIGHT_CLEAR;
}

static bool is_covered(const trial_t *trial, wits_vec3 threat, const point_t *point, bool truly) {
    if (point->is_spot && !truly) return point->low_cover & wits_cover_bit(WITS_NAV_UP_Y, point->position, threat);
    const wits_terrain *terrain = trial->level->terrain;
    wits_vec3 from = point->position, way = vec3_subtract(threat, from);
    float reach = MIN(terrain->radius + 0.7f * terrain->height, vec3_length(way));
    from.y += 0.9f;
    way.y = 0;
    if (vec3_length(way) > 0) way = vec3_scale(way, 1 / vec3_length(way));
    return is_blocked(trial, from, vec3_add(from, vec3_scale(way, reach)));
}

static double try_test(const trial_t *trial, test_t test, const point_t *point, wits_vec3 threat, bool truly) {
    float distance = vec3_length(vec3_subtract(point->position, threat));
    switch (test) {
    case FIRE: return sees(trial, threat, point->position, 1.6f, truly);
    case HIDDEN: return !sees(trial, threat, point->position, 0.9f, truly);
    case COVER: return is_covered(trial, threat, point, truly);
    case HOST: return is_even(point->position, threat);
    case IN_RANGE: return distance >= 4 && distance <= 25;
    case DISTANCE: return distance;
    case HEIGHT: return point->position.y - threat.y;
    default: return point->cost;
    }
}

static double share_of(double value, double from, double to) {
    return from == to ? value >= to : CLAMP((value - from) / (to - from), 0, 1);
}

// What the value adds to a score, on a scale that is wide enough for any if the line has none.
static double worth_of(const line_t *line, double value) {
    return line->weight * (line->is_scaled ? share_of(value, line->from, line->to) : share_of(value, -1e4, 1e4));
}

static double value_of(const trial_t *trial, const line_t *line, const point_t *point, bool truly) {
    double sum = 0, least = INFINITY, most = -INFINITY, worst = 0, best = 0;
    for (uint32_t i = 0; i < (line->fold ? THREATS : 1); i++) {
        double value = try_test(trial, line->test, point, trial->threats[i], truly);
        sum += value, least = MIN(least, value), most = MAX(most, value);
        if (!i || worth_of(line, value) < worth_of(line, worst)) worst = value;
        if (!i || worth_of(line, value) > worth_of(line, best)) best = value;
    }
    const double folded[] = {sum, least, most, most == 0, sum, sum / THREATS, worst, best};
    return (float)folded[line->fold];
}

static void find_costs(trial_t *trial) {
    static wits_nav_point targets[MOST_POINTS];
    static float costs[MOST_POINTS];
    const scene_t *scene = &trial->level->scene;
    wits_nav_point start = ground_at(scene, trial->origin.x, trial->origin.y, trial->origin.z);
    for (uint32_t i = 0; i < trial->point_count; i++)
        assert_ok(wits_nav_nearest(scene->navmesh, &trial->points[i].position, 0.5f, &targets[i]));
    if (trial->point_count)
        assert_ok(wits_nav_find_costs(scene->query, &start, targets, trial->point_count, INFINITY, costs));
    for (uint32_t i = 0; i < trial->point_count; i++) trial->points[i].cost = costs[i];
}

// Numbers are normalised over those that meet the cheap requirements, and that have a path if its cost is one of them.
static void require_all(const trial_t *trial, point_t *point) {
    bool has_way = point->cost <= point->limit;
    point->is_measured = true;
    point->is_eligible = has_way;
    for (const line_t *line = trial->lines; line < trial->lines + trial->line_count; line++) {
        if (line->test == PATH && !line->is_scaled && line->weight != 0) point->is_measured &= has_way;
        if (!line->is_required) continue;
        bool holds = value_of(trial, line, point, false) != 0;
        point->is_eligible &= holds;
        point->is_refuted |= holds && value_of(trial, line, point, true) == 0;
        if (line->test == IN_RANGE) point->is_measured &= holds;
    }
    point->is_eligible &= !point->is_refuted;
}

static void add_scores(trial_t *trial, const line_t *line) {
    double from = line->is_scaled ? line->from : INFINITY, to = line->is_scaled ? line->to : -INFINITY;
    for (const point_t *point = trial->points; !line->is_scaled && point < trial->points + trial->point_count;
         point++) {
        double value = value_of(trial, line, point, false);
        if (point->is_measured) from = MIN(from, value), to = MAX(to, value);
    }
    for (point_t *point = trial->points; point < trial->points + trial->point_count; point++) {
        if (!point->is_eligible) continue;
        double told = line->weight * share_of(value_of(trial, line, point, false), from, to);
        double real = line->weight * share_of(value_of(trial, line, point, true), from, to);
        point->score += MIN(told, real);
    }
}

// Null if none is eligible.
static const point_t *brute_force(trial_t *trial) {
    const point_t *best = NULL;
    find_costs(trial);
    for (uint32_t i = 0; i < trial->point_count; i++) require_all(trial, &trial->points[i]);
    for (uint32_t i = 0; i < trial->line_count; i++) {
        if (!trial->lines[i].is_required) add_scores(trial, &trial->lines[i]);
    }
    for (const point_t *point = trial->points; point < trial->points + trial->point_count; point++) {
        if (point->is_eligible && (!best || point->score > best->score)) best = point;
    }
    return best;
}

// ---- The engine

static wits_outcome answer_is_even(void *context, wits_call *call) {
    (void)context;
    return is_even(call->arguments[0].vector, call->arguments[1].vector) ? WITS_SUCCESS : WITS_FAILURE;
}

// False if it finds nothing.
static bool ask(const trial_t *trial, const stage_t *stage, wits_vec3 *spot, uint32_t *steps) {
    wits_agent agent = add_asker(stage, trial->origin);
    wits_value threats[THREATS];
    for (uint32_t i = 0; i < THREATS; i++) threats[i] = (wits_value){WITS_TYPE_VEC3, .vector = trial->threats[i]};
    assert_ok(wits_set(stage->world, id_of(stage->program, WITS_KIND_FACT, "threats"), agent,
                       &(wits_value){WITS_TYPE_LIST, .count = THREATS, .items = threats}));
    *steps = await_result(stage, agent);
    *spot = memory_of(stage, agent, "spot").vector;
    bool is_found = memory_of(stage, agent, "result").integer == FOUND;
    assert_ok(wits_despawn(stage->world, agent));
    return is_found;
}

// The reference adds in doubles, so it can tell apart scores that are one in floats.
static bool is_as_good(const trial_t *trial, wits_vec3 spot, const point_t *best) {
    for (const point_t *point = trial->points; point < trial->points + trial->point_count; point++) {
        if (point->is_eligible && is_same_point(point->position, spot) && point->score > best->score - 1e-5)
            return true;
    }
    return false;
}

typedef struct totals_t {
    uint32_t found, exact, sliced, refuted;
} totals_t;

static void run_trial(trial_t *trial, totals_t *totals) {
    make_trial(trial);
    const point_t *best = brute_force(trial);
    const char *source = text_in(&trial->source);
    stage_t stage = open_stage(source, trial->level, NULL);
    assert_ok(wits_bind(stage.world, id_of(stage.program, WITS_KIND_CONDITION, "is_even"), answer_is_even, NULL));
    wits_vec3 whole, sliced;
    uint32_t steps;
    require(ask(trial, &stage, &whole, &steps) == (best != NULL), "only one of the two finds a position:\n%s", source);
    set_budget(&stage, 1 + pick(&trial->random, 100), 1 + pick(&trial->random, 40));
    require(ask(trial, &stage, &sliced, &steps) == (best != NULL) && is_same_point(whole, sliced),
            "slicing has changed the answer:\n%s", source);
    require(!best || is_as_good(trial, whole, best), "brute force picks %g %g %g, and not %g %g %g:\n%s",
            (double)best->position.x, (double)best->position.y, (double)best->position.z, (double)whole.x,
            (double)whole.y, (double)whole.z, source);
    totals->found += best != NULL;
    totals->exact += best && is_same_point(best->position, whole);
    totals->sliced += steps > 3;
    for (uint32_t i = 0; i < trial->point_count; i++) totals->refuted += trial->points[i].is_refuted;
    close_stage(&stage);
    clear(&trial->source);
}

TEST(the_pruned_and_sliced_search_picks_what_brute_force_picks) {
    static trial_t trial;
    totals_t totals = {0};
    for (uint64_t seed = 1; seed <= LEVELS; seed++) {
        level_t level = make_level(seed);
        for (uint64_t i = 0; i < QUERIES; i++) {
            trial = (trial_t){&level, .random = seed << 32 | i};
            run_trial(&trial, &totals);
        }
        free_level(&level);
    }
    print_message("%u found, %u the very same, %u sliced, %u candidates refuted\n", totals.found, totals.exact,
                  totals.sliced, totals.refuted);
    assert_true(totals.found > LEVELS * QUERIES / 2 && totals.found < LEVELS * QUERIES);
    assert_true(totals.exact >= totals.found * 98 / 100);
    assert_true(totals.sliced > LEVELS * QUERIES / 3 && totals.refuted > 0);
}

RUN_TESTS(CASE(the_pruned_and_sliced_search_picks_what_brute_force_picks))
