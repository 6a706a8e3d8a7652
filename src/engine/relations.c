// The game's writing and reading of relations.
#include "wits/relations.h"

#include "base/float_mode.h"
#include "engine/engine.h"
#include "mind/relations/relations.h"

static const relation_t *expect_relation(wits_world *world, wits_id id) {
    return (const relation_t *)wits_expect_id(world, id, KIND_BIT(WITS_KIND_RELATION), "a relation");
}

static void release(const wits_allocator *allocator, void *scratch) {
    ARRAY_FREE(allocator, *(words_t *)scratch);
}

// Null if memory runs out.
static uint32_t *room_for(wits_world *world, uint64_t count) {
    static const scratch_kind_t kind = {sizeof(words_t), release};
    think_t *think = world->work.thinkers[0];
    words_t *words = wits_scratch_of(think, &kind);
    think->out_of_memory = false; // nothing has been harmed
    if (!words || count >= UINT32_MAX) return NULL;
    return ARRAY_RESERVE(&world->state.allocator, *words, (size_t)count + 1) ? words->items : NULL;
}

static wits_status import_rows(wits_world *world, const relation_t *relation, const wits_value *values, size_t count,
                               uint32_t *rows) {
    const signature_t *columns = &relation->call.signature;
    wits_status status = WITS_OK;
    for (size_t i = 0; i < count && !status; i++, rows += relation->row_words) {
        rows[relation->row_words - 1] = 0;
        status = wits_import_arguments(world, columns, values + i * columns->count, columns->count, rows);
    }
    return status;
}

// There are `set_count` sets of rows: one for each agent, or one for all.
static wits_status set_rows(wits_world *world, wits_id id, const wits_agent *agents, uint32_t count,
                            const uint32_t *row_counts, uint32_t set_count, const wits_value *values) {
    wits_status status = check_usable(world);
    if (status) return status;
    const relation_t *relation = expect_relation(world, id);
    if (!relation) return WITS_ERROR_ARGUMENT;
    const char *name = relation->call.declared.name;
    if (relation->keeper)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "only the daemon '%s' may change '%s'", relation->keeper, name);
    if (count && (!agents || !row_counts))
        return REFUSE(world, WITS_ERROR_ARGUMENT, "the agents or their counts of rows are null");
    uint64_t total = 0;
    for (uint32_t i = 0; i < set_count; total += row_counts[i++]) {
        if (row_counts[i] > MAX_RELATION_ROWS)
            return REFUSE(world, WITS_ERROR_LIMIT, "an agent may have at most %d rows of '%s'", MAX_RELATION_ROWS,
                          name);
    }
    if (total && !values) return REFUSE(world, WITS_ERROR_ARGUMENT, "the values are null");
    uint32_t *words = room_for(world, total * relation->row_words);
    if (!words) return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    status = import_rows(world, relation, values, (size_t)total, words);
    if (status) return status;
    rows_t rows = {0};
    for (uint32_t i = 0; i < count; i++) {
        if (i < set_count) {
            rows = (rows_t){words, wits_make_set(relation, (rows_t){words, row_counts[i]})};
            words += (size_t)row_counts[i] * relation->row_words;
        }
        block_t *block = block_of(&world->state, agents[i]);
        if (!block)
            status = wits_refuse_agent(world, agents[i]);
        else if (!wits_replace_relation(&world->state, block, agents[i] % LANES, relation, rows))
            return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    }
    return status;
}

wits_status wits_set_rows(wits_world *world, wits_id id, const wits_agent *agents, const uint32_t *row_counts,
                          uint32_t count, const wits_value *values) {
    STRICT_FLOATS(wits_status, wits_set_rows(world, id, agents, row_counts, count, values));
    return set_rows(world, id, agents, count, row_counts, count, values);
}

wits_status wits_set_same_rows(wits_world *world, wits_id id, const wits_agent *agents, uint32_t count,
                               const wits_value *values, uint32_t row_count) {
    STRICT_FLOATS(wits_status, wits_set_same_rows(world, id, agents, count, values, row_count));
    return set_rows(world, id, agents, count, &row_count, 1, values);
}

wits_status wits_get_rows(wits_world *world, wits_id id, wits_agent agent, wits_value *values, uint32_t capacity,
                          uint32_t *row_count) {
    STRICT_FLOATS(wits_status, wits_get_rows(world, id, agent, values, capacity, row_count));
    if (row_count) *row_count = 0;
    wits_status status = check_usable(world);
    if (status) return status;
    const relation_t *relation = expect_relation(world, id);
    if (!relation) return WITS_ERROR_ARGUMENT;
    if (!row_count || (capacity && !values))
        return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to put the rows or their count");
    const block_t *block = block_of(&world->state, agent);
    if (!block) return wits_refuse_agent(world, agent);
    rows_t rows = wits_rows(block, agent % LANES, relation->table);
    *row_count = rows.count;
    for (size_t i = 0; i < MIN(rows.count, capacity); i++)
        wits_export_arguments(&world->state, &relation->call, (const uint32_t *)rows.items + i * relation->row_words,
                              values + i * relation->call.signature.count);
    return WITS_OK;
}
