// Writing and reading facts, memory and parameters.
#include "base/float_mode.h"
#include "base/vec3.h"
#include "engine/engine.h"
#include "world/fetch.h"

enum {
    FACT_OR_MEMORY = KIND_BIT(WITS_KIND_FACT) | KIND_BIT(WITS_KIND_MEMORY),
    ANY_VALUE = FACT_OR_MEMORY | KIND_BIT(WITS_KIND_PARAMETER)
};

// ---- Writing in batches

// `kind` is a constant at each call, so only its own case is left.
static ALWAYS_INLINE bool read_row(wits_type kind, const void *values, uint32_t row, uint32_t enum_size,
                                   uint32_t *words) {
    switch (kind) {
    case WITS_TYPE_BOOL: *words = ((const uint8_t *)values)[row] != 0; return true;
    case WITS_TYPE_INT: *words = (uint32_t)((const int32_t *)values)[row]; return *words <= enum_size - 1;
    case WITS_TYPE_FLOAT:
        *words = stored_float(((const float *)values)[row]);
        return isfinite(((const float *)values)[row]);
    case WITS_TYPE_DURATION:
        store_wide(words, (uint64_t)MAX(((const wits_duration *)values)[row], -INT64_MAX));
        return true;
    case WITS_TYPE_VEC3:
        store_vec3(words, ((const wits_vec3 *)values)[row]);
        return vec3_is_finite(((const wits_vec3 *)values)[row]);
    default: store_wide(words, ((const wits_entity *)values)[row]); return true;
    }
}

static NEVER_INLINE wits_status refuse_row(wits_world *world, const variable_t *fact, uint32_t row, bool alive) {
    const char *cause = !alive                         ? "its handle is not that of a living agent"
                        : fact->declared.type->members ? "the enum has no such member"
                                                       : "its value is NaN or infinite";
    return REFUSE(world, alive ? WITS_ERROR_ARGUMENT : WITS_ERROR_STALE, "row %u of '%s' was skipped: %s", row,
                  fact->declared.name, cause);
}

static wits_status check_batch(wits_world *world, wits_id id, wits_type kind, bool is_reading, bool has_rows,
                               const variable_t **fact) {
    wits_status status = check_usable(world);
    if (status) return status;
    *fact = (const variable_t *)wits_expect_id(world, id, is_reading ? FACT_OR_MEMORY : KIND_BIT(WITS_KIND_FACT),
                                               is_reading ? "a fact or a memory" : "a fact");
    if (!*fact) return WITS_ERROR_ARGUMENT;
    const type_t *type = (*fact)->declared.type;
    if (type->kind != kind && !(type->members && kind == WITS_TYPE_INT))
        return REFUSE(world, WITS_ERROR_TYPE, "'%s' is %s, not %s", (*fact)->declared.name, type->name,
                      wits_types[kind].name);
    return has_rows ? WITS_OK : REFUSE(world, WITS_ERROR_ARGUMENT, "the agents or the values are null");
}

static ALWAYS_INLINE wits_status set_batch(wits_world *world, wits_id id, const wits_agent *agents, const void *values,
                                           uint32_t count, wits_type kind, uint32_t word_count) {
    const variable_t *fact;
    wits_status status = check_batch(world, id, kind, false, !count || (agents && values), &fact);
    if (status) return status;
    const state_t *state = &world->state;
    const column_t column = column_of(state->program, fact);
    const uint32_t enum_size = fact->declared.type->count;
    for (uint32_t row = 0, fetched = is_large(state) ? 0 : count; row < count;) {
        if (UNLIKELY(row >= fetched))
            fetched = row + wits_fetch_columns(state, agents + row, count - row, column, word_count);
        // Rows mostly come in runs of one block, which share its look-up and one write of its signal.
        block_t *block = block_of(state, agents[row]);
        uint32_t number = (uint32_t)agents[row] / LANES, first = row, words[3];
        uint64_t changed = 0;
        for (; block && row < count && (uint32_t)agents[row] / LANES == number; row++) {
            uint32_t lane = agents[row] % LANES;
            if (UNLIKELY(!is_seated(block, agents[row]) || !read_row(kind, values, row, enum_size, words))) break;
            changed |= (uint64_t)store_column(block, lane, column, words, word_count) << lane;
        }
        if (LIKELY(row != first)) {
            *signal_of(block, column) |= changed;
        } else {
            if (!status) status = refuse_row(world, fact, row, block != NULL);
            row++;
        }
    }
    return status;
}

wits_status wits_set_bools(wits_world *world, wits_id fact, const wits_agent *agents, const uint8_t *values,
                           uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_bools(world, fact, agents, values, count));
    return set_batch(world, fact, agents, values, count, WITS_TYPE_BOOL, 1);
}

wits_status wits_set_ints(wits_world *world, wits_id fact, const wits_agent *agents, const int32_t *values,
                          uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_ints(world, fact, agents, values, count));
    return set_batch(world, fact, agents, values, count, WITS_TYPE_INT, 1);
}

wits_status wits_set_floats(wits_world *world, wits_id fact, const wits_agent *agents, const float *values,
                            uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_floats(world, fact, agents, values, count));
    return set_batch(world, fact, agents, values, count, WITS_TYPE_FLOAT, 1);
}

wits_status wits_set_durations(wits_world *world, wits_id fact, const wits_agent *agents, const wits_duration *values,
                               uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_durations(world, fact, agents, values, count));
    return set_batch(world, fact, agents, values, count, WITS_TYPE_DURATION, 2);
}

wits_status wits_set_vectors(wits_world *world, wits_id fact, const wits_agent *agents, const wits_vec3 *values,
                             uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_vectors(world, fact, agents, values, count));
    return set_batch(world, fact, agents, values, count, WITS_TYPE_VEC3, 3);
}

wits_status wits_set_entities(wits_world *world, wits_id fact, const wits_agent *agents, const wits_entity *values,
                              uint32_t count) {
    STRICT_FLOATS(wits_status, wits_set_entities(world, fact, agents, values, count));
    return set_batch(world, fact, agents, values, count, WITS_TYPE_ENTITY, 2);
}

// ---- Reading in batches

static ALWAYS_INLINE void give_row(wits_type kind, const uint32_t *words, void *values, uint32_t row) {
    switch (kind) {
    case WITS_TYPE_BOOL: ((uint8_t *)values)[row] = *words != 0; break;
    case WITS_TYPE_INT: ((int32_t *)values)[row] = (int32_t)*words; break;
    case WITS_TYPE_FLOAT: ((float *)values)[row] = float_from_bits(*words); break;
    case WITS_TYPE_DURATION: ((wits_duration *)values)[row] = (wits_duration)load_wide(words); break;
    case WITS_TYPE_VEC3:
        ((wits_vec3 *)values)[row] =
            (wits_vec3){float_from_bits(words[0]), float_from_bits(words[1]), float_from_bits(words[2])};
        break;
    default: ((wits_entity *)values)[row] = load_wide(words); break;
    }
}

static ALWAYS_INLINE wits_status get_batch(wits_world *world, wits_id id, const wits_agent *agents, void *values,
                                           uint32_t count, wits_type kind) {
    const variable_t *variable;
    wits_status status = check_batch(world, id, kind, true, !count || (agents && values), &variable);
    if (status) return status;
    for (uint32_t row = 0; row < count; row++) {
        const block_t *block = block_of(&world->state, agents[row]);
        uint32_t words[3] = {0};
        if (LIKELY(block != NULL)) {
            read_variable(block, agents[row] % LANES, variable, words);
            give_row(kind, words, values, row);
        } else if (!status) {
            status = refuse_row(world, variable, row, false);
        }
    }
    return status;
}

wits_status wits_get_bools(wits_world *world, wits_id id, const wits_agent *agents, uint8_t *values, uint32_t count) {
    STRICT_FLOATS(wits_status, wits_get_bools(world, id, agents, values, count));
    return get_batch(world, id, agents, values, count, WITS_TYPE_BOOL);
}

wits_status wits_get_ints(wits_world *world, wits_id id, const wits_agent *agents, int32_t *values, uint32_t count) {
    STRICT_FLOATS(wits_status, wits_get_ints(world, id, agents, values, count));
    return get_batch(world, id, agents, values, count, WITS_TYPE_INT);
}

wits_status wits_get_floats(wits_world *world, wits_id id, const wits_agent *agents, float *values, uint32_t count) {
    STRICT_FLOATS(wits_status, wits_get_floats(world, id, agents, values, count));
    return get_batch(world, id, agents, values, count, WITS_TYPE_FLOAT);
}

wits_status wits_get_durations(wits_world *world, wits_id id, const wits_agent *agents, wits_duration *values,
                               uint32_t count) {
    STRICT_FLOATS(wits_status, wits_get_durations(world, id, agents, values, count));
    return get_batch(world, id, agents, values, count, WITS_TYPE_DURATION);
}

wits_status wits_get_vectors(wits_world *world, wits_id id, const wits_agent *agents, wits_vec3 *values,
                             uint32_t count) {
    STRICT_FLOATS(wits_status, wits_get_vectors(world, id, agents, values, count));
    return get_batch(world, id, agents, values, count, WITS_TYPE_VEC3);
}

wits_status wits_get_entities(wits_world *world, wits_id id, const wits_agent *agents, wits_entity *values,
                              uint32_t count) {
    STRICT_FLOATS(wits_status, wits_get_entities(world, id, agents, values, count));
    return get_batch(world, id, agents, values, count, WITS_TYPE_ENTITY);
}

// ---- One value

static wits_status find_value(wits_world *world, wits_id id, const variable_t **variable) {
    wits_status status = check_usable(world);
    if (status) return status;
    *variable = (const variable_t *)wits_expect_id(world, id, ANY_VALUE, "a fact, a memory or a parameter");
    return *variable ? WITS_OK : WITS_ERROR_ARGUMENT;
}

static const uint32_t *default_of(const character_t *character, const variable_t *variable) {
    return (variable->declared.kind == WITS_KIND_PARAMETER ? character->parameters : character->columns) +
           variable->place;
}

wits_status wits_import_named(wits_world *world, const declared_t *declared, const wits_value *value, uint32_t *words) {
    wits_error cause;
    wits_status status = wits_import_value(&world->state, &world->state, declared->type, value, words, &cause);
    return status ? REFUSE(world, status, "%s: %s", declared->name, cause.message) : WITS_OK;
}

wits_status wits_set(wits_world *world, wits_id id, wits_agent agent, const wits_value *value) {
    STRICT_FLOATS(wits_status, wits_set(world, id, agent, value));
    const variable_t *variable;
    wits_status status = find_value(world, id, &variable);
    if (status) return status;
    state_t *state = &world->state;
    block_t *block = block_of(state, agent);
    if (!block) return wits_refuse_agent(world, agent);
    uint32_t lane = agent % LANES, words[MAX_VALUE_WORDS];
    if (value && (status = wits_import_named(world, &variable->declared, value, words)) != WITS_OK) return status;
    if (variable->declared.kind == WITS_KIND_PARAMETER)
        return wits_tune(state, block, lane, variable, value ? words : NULL)
                   ? WITS_OK
                   : REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    write_variable(state->program, block, lane, variable,
                   value ? words : default_of(character_at(state, block, lane), variable));
    // It may be one that a system keeps in every tick without watching it, such as squad.sees_enemy.
    if (variable->declared.kind == WITS_KIND_MEMORY) block->awake |= lane_bit(lane);
    return WITS_OK;
}

static wits_status give(wits_world *world, const variable_t *variable, const uint32_t *words, wits_value *value) {
    if (!value) return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to put the value");
    wits_value *items = world->work.list_values;
    wits_export_value(&world->state, variable->declared.type, words, value, &items);
    return WITS_OK;
}

wits_status wits_get(wits_world *world, wits_id id, wits_agent agent, wits_value *value) {
    STRICT_FLOATS(wits_status, wits_get(world, id, agent, value));
    const variable_t *variable;
    wits_status status = find_value(world, id, &variable);
    if (status) return status;
    const block_t *block = block_of(&world->state, agent);
    if (!block) return wits_refuse_agent(world, agent);
    uint32_t lane = agent % LANES, words[MAX_VALUE_WORDS];
    if (variable->declared.kind == WITS_KIND_PARAMETER)
        return give(world, variable, wits_parameter_of(&world->state, block, lane, variable), value);
    read_variable(block, lane, variable, words);
    return give(world, variable, words, value);
}

wits_status wits_get_default(wits_world *world, wits_id id, wits_id character_id, wits_value *value) {
    STRICT_FLOATS(wits_status, wits_get_default(world, id, character_id, value));
    const variable_t *variable;
    wits_status status = find_value(world, id, &variable);
    if (status) return status;
    const character_t *character = &world->state.program->defaults;
    if (character_id)
        character =
            (const character_t *)wits_expect_id(world, character_id, KIND_BIT(WITS_KIND_CHARACTER), "a character");
    return character ? give(world, variable, default_of(character, variable), value) : WITS_ERROR_ARGUMENT;
}

// ---- Names

wits_status wits_set_name(wits_world *world, wits_agent agent, const char *name) {
    STRICT_FLOATS(wits_status, wits_set_name(world, agent, name));
    wits_status status = check_usable(world);
    if (status) return status;
    block_t *block = block_of(&world->state, agent);
    if (!block) return wits_refuse_agent(world, agent);
    uint32_t lane = agent % LANES, words[2];
    status = wits_import_named(world, &(declared_t){.name = "the name", .type = TEXT_TYPE},
                               &(wits_value){WITS_TYPE_TEXT, .text = name}, words);
    if (status) return status;
    uint32_t *row = wits_rows(block, lane, NAME_TABLE).items;
    if (!row && !(row = wits_add_row(&world->state, block, lane, NAME_TABLE)))
        return REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
    copy_words(row, words, 2);
    return WITS_OK;
}
