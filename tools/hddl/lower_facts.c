// The first state, and the objects of each sort, as the core's relations.
#include "base/hash.h"
#include "lower.h"

static fact_rows_t list_objects(const hddl_sorts_t *sorts, const hddl_sort_t *sort) {
    uint32_t *objects = BUMP_NEW(sorts->bump, uint32_t, sort->size), count = 0;
    for (uint32_t i = 0; i < sorts->words; i++)
        for (uint64_t bits = sort->members[i]; bits; bits &= bits - 1) objects[count++] = i * 64 + lowest_bit(bits);
    return (fact_rows_t){objects, count};
}

// A relation is a set, and a file may list a fact twice. That matters only for one that can be removed.
static fact_rows_t list_facts(hddl_analysis_t *analysis, uint32_t index) {
    const hddl_predicate_t *predicate = &analysis->model->predicates.items[index];
    if (!analysis->predicates[index].changes) return (fact_rows_t){predicate->facts.items, predicate->fact_count};
    uint32_t *words = BUMP_NEW(analysis->bump, uint32_t, predicate->facts.count), count = 0, arity = predicate->arity;
    if (!arity) return (fact_rows_t){words, MIN(predicate->fact_count, 1)};
    map_t known = {0};
    for (uint32_t at = 0; at < predicate->facts.count; at += arity) {
        const uint32_t *row = predicate->facts.items + at;
        uint64_t key = wits_hash_bytes(0, row, arity * sizeof *row);
        const uint32_t *earlier = wits_map_get(&known, key);
        if (earlier && !memcmp(earlier, row, arity * sizeof *row)) continue;
        wits_map_put(analysis->bump, &known, key, memcpy(words + (size_t)count++ * arity, row, arity * sizeof *row));
    }
    return (fact_rows_t){words, count};
}

void hddl_lower_facts(hddl_analysis_t *analysis, hddl_lowered_t *lowered) {
    const hddl_model_t *model = analysis->model;
    uint32_t count = hddl_sort_relation(model, analysis->sorts.all.count);
    fact_shape_t *shapes = BUMP_NEW(analysis->bump, fact_shape_t, count);
    fact_rows_t *rows = BUMP_NEW(analysis->bump, fact_rows_t, count);
    for (uint32_t i = 0; i < model->predicates.count; i++) {
        shapes[i] = shapes[hddl_claims_relation(model, i)] = (fact_shape_t){model->predicates.items[i].arity, true};
        rows[i] = list_facts(analysis, i);
    }
    for (uint32_t i = 0; i < analysis->sorts.all.count; i++) {
        shapes[hddl_sort_relation(model, i)] = (fact_shape_t){1, false};
        rows[hddl_sort_relation(model, i)] = list_objects(&analysis->sorts, &analysis->sorts.all.items[i]);
    }
    lowered->domain.relations = shapes;
    lowered->domain.relation_count = count;
    lowered->rows = rows;
}
