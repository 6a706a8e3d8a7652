// The members of a prop: `enemy.visible` is what the agent believes, and never the truth.
#include "sense/members.h"

// Only news can bring a prop that is not there, so an agent that asks about nobody sleeps through all the rest.
static ALWAYS_INLINE const prop_t *find_believed(think_t *think, const perception_t *perception, wits_entity entity,
                                                 belief_change_t changes) {
    rows_t rows = entity ? rows_of(think, perception->props) : (rows_t){0};
    // An expression mostly asks about one prop several times, and a loop about each in turn.
    for (uint32_t left = rows.count, i = think->last_prop; left; left--, i++) {
        if (i >= rows.count) i = 0;
        const prop_t *prop =
            (const prop_t *)((const uint32_t *)rows.items + (size_t)i * perception->prop_table.row_words);
        if (prop->entity != entity) continue;
        think->last_prop = i;
        watch_variable(think, perception->signals[changes]);
        return prop;
    }
    watch_variable(think, perception->signals[NEWS]);
    return (const prop_t *)perception->blank.items;
}

const prop_t *wits_believed(think_t *think, const perception_t *perception, wits_entity entity,
                            belief_change_t changes) {
    return find_believed(think, perception, entity, changes);
}

static reader_of_member_t read_flag;

// Most members are a flag or one word, and those take no further call.
static ALWAYS_INLINE void read_member(think_t *think, const prop_member_t *member, const prop_t *prop,
                                      uint32_t *result) {
    if (member->read == read_flag)
        read_flag(think, member, prop, result);
    else if (member->read == wits_read_field && member->type->words == 1)
        *result = ((const uint32_t *)prop)[member->detail];
    else
        member->read(think, member, prop, result);
}

static void read_of_entity(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    const prop_member_t *member = data;
    think_t *think = think_of(machine);
    read_member(think, member, find_believed(think, member->perception, load_wide(arguments), member->changes), result);
}

static void read_of_it(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    (void)arguments;
    const prop_member_t *member = data;
    think_t *think = think_of(machine);
    if (think->bit) watch_variable(think, member->perception->signals[member->changes]);
    read_member(think, member, prop_at_hand(machine, member->about), result);
}

// The member of the entity, as an expression.
static const expr_t *member_expr(checker_t *checker, span_t span, const expr_t *whole, prop_member_t member) {
    member.perception = perception_of(compiler_of(checker)->program);
    member.about = wits_it_of(whole);
    hook_t hook = {member.about ? read_of_it : read_of_entity,
                   wits_bump_copy(checker->keep, &member, 1, sizeof member)};
    if (member.type == ERROR_TYPE) return wits_make_error(checker, span);
    return wits_make_expr(checker, (expr_t){OP_HOOK, member.type, span, &whole, !member.about, .hook = hook,
                                            .meaning = hash_text(0, member.name)});
}

// ---- Readers

void wits_read_field(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    (void)think;
    const uint32_t *field = (const uint32_t *)prop + member->detail;
    if (member->type->words == 2)
        store_wide(result, load_wide(field)); // in one piece, as it will be read
    else
        copy_words(result, field, member->type->words);
}

static void read_flag(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    (void)think;
    *result = (prop->flags & member->detail) != 0;
}

static void read_faction(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    (void)think;
    (void)member;
    *result = prop->flags & PROP_IDENTIFIED ? prop->faction : 0;
}

static void read_stance(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    const variable_t *own = member->perception->facts[FACTION];
    if (prop->flags & PROP_IDENTIFIED) watch_variable(think, own);
    *result = stance_toward(member->perception, word_of(think, own, 0), prop) == member->detail;
}

static void read_sensed_at(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    (void)think;
    (void)member;
    store_wide(result, (uint64_t)(prop->flags & PROP_SENSED ? prop->sensed_at : NEVER));
}

static void read_distance(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    const variable_t *own = member->perception->facts[POSITION];
    *result = float_bits(FAR_AWAY);
    if (!(prop->flags & PROP_SENSED)) return;
    watch_variable(think, own);
    *result = float_bits(capped_distance(vector_of(think, own), prop->position));
}

// These three change by themselves for a while after the prop was last sensed.

static void read_awareness(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    retention_t retention = retention_of(member->perception, think);
    float awareness = prop_awareness(prop, &retention, think->machine.now);
    if (awareness > 0 && !(prop->flags & PROP_WATCHED)) tick_again(think);
    *result = float_bits(awareness);
}

static void read_confidence(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    retention_t retention = retention_of(member->perception, think);
    float confidence = prop_confidence(prop, &retention, think->machine.now);
    if (confidence > 0 && !(prop->flags & PROP_WATCHED)) tick_again(think);
    *result = float_bits(confidence);
}

static void read_predicted(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    retention_t retention = retention_of(member->perception, think);
    wits_vec3 velocity = prop->velocity, predicted = prop_predicted(prop, &retention, think->machine.now);
    bool moves = velocity.x != 0 || velocity.y != 0 || velocity.z != 0;
    if (moves && age_of(prop, think->machine.now) < retention.predict_for) tick_again(think);
    store_vec3(result, predicted);
}

#define FIELD(name, type, changes) \
    { #name, type, wits_read_field, changes, .detail = offsetof(prop_t, name) / 4 }

// The two ages are written as their times. The type of a faction is the program's.
static const prop_member_t members[] = {
    {"known", BOOL_TYPE, read_flag, NEWS, .detail = PROP_KNOWN},
    {"visible", BOOL_TYPE, read_flag, NEWS, .detail = PROP_VISIBLE},
    {"identified", BOOL_TYPE, read_flag, NEWS, .detail = PROP_IDENTIFIED},
    {"gone", BOOL_TYPE, read_flag, NEWS, .detail = PROP_GONE},
    {"hostile", BOOL_TYPE, read_stance, NEWS, .detail = HOSTILE},
    {"friendly", BOOL_TYPE, read_stance, NEWS, .detail = FRIENDLY},
    {"faction", NULL, read_faction, .changes = NEWS},
    FIELD(kind, TEXT_TYPE, NEWS),
    FIELD(inside, ENTITY_TYPE, NEWS),
    FIELD(part_of, ENTITY_TYPE, NEWS),
    FIELD(noticed_at, DURATION_TYPE, NEWS),
    FIELD(surprise, FLOAT_TYPE, NEWS),
    FIELD(position, VEC3_TYPE, MOTION),
    FIELD(last_seen, VEC3_TYPE, MOTION),
    FIELD(velocity, VEC3_TYPE, MOTION),
    {"distance", FLOAT_TYPE, read_distance, .changes = MOTION},
    {"predicted", VEC3_TYPE, read_predicted, .changes = REFRESH},
    {"awareness", FLOAT_TYPE, read_awareness, .changes = REFRESH},
    {"confidence", FLOAT_TYPE, read_confidence, .changes = REFRESH},
    {"sensed_at", DURATION_TYPE, read_sensed_at, .changes = REFRESH},
    FIELD(seen_at, DURATION_TYPE, REFRESH),
};

static const char *const ages[][2] = {{"age", "sensed_at"}, {"hidden_for", "seen_at"}};

// ---- For mirrors

const prop_member_t *wits_steady_member(const expr_t *expr) {
    const prop_member_t *member = expr->opcode == OP_HOOK && expr->hook.call == read_of_entity ? expr->hook.data : NULL;
    if (!member || member->changes == REFRESH) return NULL;
    return member->read == read_flag || member->read == wits_read_field || wits_own_input_of(member) ? member : NULL;
}

const variable_t *wits_own_input_of(const prop_member_t *member) {
    const variable_t *const *facts = member->perception->facts;
    return member->read == read_distance ? facts[POSITION] : member->read == read_stance ? facts[FACTION] : NULL;
}

static ALWAYS_INLINE void read_steadily(const prop_member_t *member, reader_of_member_t *read, const prop_t *prop,
                                        const uint32_t *own, uint32_t *result) {
    if (read == read_stance) {
        *result = stance_toward(member->perception, *own, prop) == member->detail;
    } else if (read == read_distance) {
        wits_vec3 position = {float_from_bits(own[0]), float_from_bits(own[LANES]),
                              float_from_bits(own[(size_t)2 * LANES])};
        *result = float_bits(prop->flags & PROP_SENSED ? capped_distance(position, prop->position) : FAR_AWAY);
    } else {
        read_member(NULL, member, prop, result);
    }
}

static ALWAYS_INLINE void mirror_lanes(const prop_member_t *member, reader_of_member_t *read, uint32_t word_count,
                                       const prop_t *const *props, block_t *block, uint64_t lanes, column_t column) {
    const variable_t *input = wits_own_input_of(member);
    const uint32_t *own = block->columns + (input ? (size_t)input->place * LANES : 0);
    uint64_t changed = 0;
    for (; lanes; lanes &= lanes - 1) {
        uint32_t lane = lowest_bit(lanes), words[3];
        read_steadily(member, read, props[lane], own + lane, words);
        changed |= (uint64_t)store_column(block, lane, column, words, word_count) << lane;
    }
    *signal_of(block, column) |= changed;
}

// A distance changes with every step that its agent takes, so it has a loop of its own.
void wits_mirror_steady_member(const prop_member_t *member, const prop_t *const *props, block_t *block, uint64_t lanes,
                               column_t column) {
    if (member->read == read_distance)
        mirror_lanes(member, read_distance, 1, props, block, lanes, column);
    else
        mirror_lanes(member, member->read, member->type->words, props, block, lanes, column);
}

// ---- Checking

bool wits_reads_only_it(const code_t *code) {
    for (const instruction_t *at = code->instructions; at && at->opcode != OP_RETURN; at++) {
        if (at->opcode == OP_HOOK && code->hooks[at->b].call != read_of_it && !wits_is_it(&code->hooks[at->b]))
            return false;
    }
    return !code->input_count;
}

bool wits_is_quick_test(const expr_t *test, uint32_t *flags, uint32_t *stances) {
    const prop_member_t *member = test->opcode == OP_HOOK && test->hook.call == read_of_it ? test->hook.data : NULL;
    if (member && member->read == read_flag && member->detail != PROP_GONE)
        *flags |= member->detail;
    else if (member && member->read == read_stance)
        *stances &= 1u << (member->detail == HOSTILE ? HOSTILE : FRIENDLY);
    else
        return false;
    return true;
}

static const prop_member_t *find_built_in(const char *name) {
    for (uint32_t i = 0; i < COUNT_OF(ages); i++) {
        if (!strcmp(ages[i][0], name)) name = ages[i][1];
    }
    for (uint32_t i = 0; i < COUNT_OF(members); i++) {
        if (!strcmp(members[i].name, name)) return &members[i];
    }
    return NULL;
}

static const shown_t *find_shown(checker_t *checker, const perception_t *perception, const term_t *term) {
    const compiler_t *compiler = compiler_of(checker);
    for (uint32_t i = 0; i < compiler->symbols.count; i++) {
        symbol_t *symbol = compiler->symbols.items[i];
        if (symbol->kind == &wits_sense_kind.symbol && !symbol->busy) wits_resolve(checker, symbol, term->word);
    }
    for (uint32_t i = 0; i < perception->shown.count; i++) {
        if (is_use_of(checker->reporter, term->text, perception->shown.items[i].variable->declared.name))
            return &perception->shown.items[i];
    }
    return NULL;
}

static const expr_t *refuse_member(checker_t *checker, const perception_t *perception, const term_t *term) {
    symbol_t *symbol = wits_peek(checker, SPACE_VALUES, term->text);
    if (symbol && symbol->resolved && wits_variable_of(symbol))
        return wits_refuse(checker, term->word, E_UNKNOWN_NAME,
                           "no sense shows '%s' of others; add 'shows %s' to one, or make it a memory 'per prop'",
                           term->text, term->text);
    near_miss_t miss = near_miss(checker->reporter, term->text);
    for (uint32_t i = 0; i < COUNT_OF(members); i++) wits_consider_spelling(&miss, members[i].name);
    for (uint32_t i = 0; i < COUNT_OF(ages); i++) wits_consider_spelling(&miss, ages[i][0]);
    for (uint32_t i = 0; i < perception->shown.count; i++)
        wits_consider_spelling(&miss, perception->shown.items[i].variable->declared.name);
    for (uint32_t i = 0; i < perception->memories.count; i++)
        wits_consider_spelling(&miss, perception->memories.items[i]);
    return wits_refuse(checker, term->word, E_UNKNOWN_NAME, "a prop has no member '%s'%s", term->text,
                       wits_suggestion(checker->reporter, &miss));
}

// The author's own members come first, so that a later built-in one never changes what a file means.
const expr_t *wits_use_belief(checker_t *checker, const expr_t *whole, const term_t *term) {
    const perception_t *perception = wits_need_perception(checker, term->word);
    if (!perception) return wits_make_error(checker, term->span);
    const prop_member_t *memory = wits_find_prop_memory(checker, term);
    if (memory) return member_expr(checker, term->span, whole, *memory);
    const shown_t *shown = find_shown(checker, perception, term);
    if (shown)
        return member_expr(checker, term->span, whole,
                           (prop_member_t){term->text, shown->variable->declared.type, wits_read_field, NEWS,
                                           .detail = shown->offset});
    const prop_member_t *built_in = find_built_in(term->text);
    if (!built_in) return refuse_member(checker, perception, term);
    prop_member_t member = *built_in;
    if (!member.type) member.type = perception->faction_type;
    const expr_t *value = member_expr(checker, term->span, whole, member);
    if (!strcmp(member.name, term->text)) return value;
    return wits_apply(checker, term->span, "-",
                      wits_make_expr(checker, (expr_t){OP_NOW, DURATION_TYPE, .span = term->span}), value);
}

// ---- sensed_at(PROP, SENSE), is_a(PROP, CHARACTER) and next_to(PROP, PROP)

static const expr_t *use_sensed_at(checker_t *checker, const term_t *term) {
    const expr_t *whole = wits_check_as(checker, term->operands, ENTITY_TYPE);
    const sense_t *sense = wits_check_sense(checker, term->operands->next);
    if (!sense) return wits_make_error(checker, term->span);
    const char *name = wits_bump_format(checker->keep, "by %s", sense->declared.name);
    return member_expr(checker, term->span, whole,
                       (prop_member_t){name, DURATION_TYPE, wits_read_field, REFRESH, .detail = sense->time});
}

static void read_is_a(think_t *think, const prop_member_t *member, const prop_t *prop, uint32_t *result) {
    (void)think;
    const character_t *character = prop->kind ? wits_map_get(&member->perception->characters, prop->kind) : NULL;
    while (character && strcmp(character->declared.name, member->data) != 0) character = character->parent;
    *result = character != NULL;
}

static const expr_t *use_is_a(checker_t *checker, const term_t *term) {
    const expr_t *whole = wits_check_as(checker, term->operands, ENTITY_TYPE);
    const term_t *name = term->operands->next;
    if (name->kind != TERM_NAME) return wits_refuse(checker, name->span, E_SYNTAX, "expected the name of a character");
    if (!wits_need_perception(checker, term->word) || !wits_look_up(checker, SPACE_CHARACTERS, name, "character"))
        return wits_make_error(checker, term->span);
    const char *member = wits_bump_format(checker->keep, "is a %s", name->text);
    return member_expr(checker, term->span, whole,
                       (prop_member_t){member, BOOL_TYPE, read_is_a, NEWS, .data = name->text});
}

static void read_next_to(machine_t *machine, const void *data, const uint32_t *arguments, uint32_t *result) {
    think_t *think = think_of(machine);
    const prop_t *a = wits_believed(think, data, load_wide(arguments), MOTION),
                 *b = wits_believed(think, data, load_wide(arguments + 2), MOTION);
    *result = a != b && a->flags & b->flags & PROP_SENSED &&
              capped_distance(a->position, b->position) <= retention_of(data, think).next_to;
}

static const expr_t *use_next_to(checker_t *checker, const term_t *term) {
    const perception_t *perception = wits_need_perception(checker, term->word);
    const expr_t *a = wits_check_as(checker, term->operands, ENTITY_TYPE),
                 *b = wits_check_as(checker, term->operands->next, ENTITY_TYPE);
    return wits_make_expr(checker, (expr_t){OP_HOOK, BOOL_TYPE, term->span, OPERANDS(a, b),
                                            .hook = {read_next_to, perception}, .meaning = hash_text(0, term->text)});
}

const function_t wits_sensed_at_function = {"sensed_at", 2, use_sensed_at};
const function_t wits_is_a_function = {"is_a", 2, use_is_a};
const function_t wits_next_to_function = {"next_to", 2, use_next_to};
