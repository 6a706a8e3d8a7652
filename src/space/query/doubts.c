// Warnings of lines in a query that compile, but can hardly do what their author meant.
#include "base/vec3.h"
#include "space/query/plan.h"

static bool reads_heading(const expr_t *expr) {
    bool reads = expr->opcode == OP_LOCAL && expr->place == LOCAL_HEADING;
    for (uint32_t i = 0; !reads && i < expr->count; i++)
        reads = expr->operands[i]->traits & OF_CANDIDATE && reads_heading(expr->operands[i]);
    return reads;
}

// Of a value that the compiler knows, or else zero.
static float known_float(const code_t *code) {
    return code->constant ? float_from_bits(*code->constant) : 0;
}

static bool is_path_cost(const expr_t *expr) {
    while (expr->opcode == OP_FINITE) expr = expr->operands[0];
    return expr->traits & BY_PATH && !expr->count;
}

void wits_doubt_test(query_reader_t *reader, const factor_t *factor, const expr_t *test) {
    compiler_t *compiler = compiler_of(reader->checker);
    if (test->type == ERROR_TYPE) return;
    if (!reader->heading_use.file && reads_heading(test)) reader->heading_use = test->span;
    if (!factor->weight) return;
    if (!(test->traits & OF_CANDIDATE))
        wits_doubt(compiler, test->span,
                   "this is the same for every candidate, so it prefers none; 'it' is the candidate");
    else if (is_path_cost(test) && !factor->from && known_float(factor->weight) > 0)
        wits_doubt(compiler, test->span,
                   "this prefers the longest path; for the shortest, write 'prefer path_cost from 30 to 0'");
}

static uint32_t points_in_grid(float radius, float spacing) {
    spacing = MAX(spacing, radius / MAX_GRID_STEPS);
    int32_t steps = (int32_t)(radius / spacing);
    uint32_t count = 0;
    for (int32_t row = -steps; row <= steps; row++) {
        for (int32_t column = -steps; column <= steps; column++)
            count += vec3_length((wits_vec3){(float)column * spacing, 0, (float)row * spacing}) <= radius;
    }
    return count;
}

// Zero if it depends on the world, or on a value that can change.
static uint32_t known_points(const source_t *source) {
    if (source->kind == SOURCE_RING) return source->density->constant ? *source->density->constant : 0;
    if (source->kind != SOURCE_GRID) return 0;
    float radius = known_float(source->radius), spacing = known_float(source->density);
    return radius > 0 && spacing > 0 ? points_in_grid(radius, spacing) : 0;
}

void wits_doubt_attempt(const query_reader_t *reader, span_t span) {
    checker_t *checker = reader->checker;
    const attempt_t *attempt = reader->attempt;
    if (checker->reporter->count) return;
    bool may_face = attempt->facings || attempt->toward;
    uint64_t count = 0;
    for (uint32_t i = 0; i < attempt->sources.count; i++) {
        may_face |= attempt->sources.items[i].kind == SOURCE_SPOTS;
        count += known_points(&attempt->sources.items[i]);
    }
    if (reader->heading_use.file && !may_face)
        wits_doubt(compiler_of(checker), reader->heading_use,
                   "no candidate here has a facing; add 'facings 8' or 'facing toward ...'");
    if (attempt->facings && attempt->facings->constant) count *= *attempt->facings->constant;
    if (count > MAX_CANDIDATES)
        wits_doubt(compiler_of(checker), span,
                   wits_bump_format(checker->scratch,
                                    "this makes %llu candidates, and all after the first %d are left out",
                                    (unsigned long long)count, MAX_CANDIDATES));
}
