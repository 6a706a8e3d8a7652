// Noting what has been read, from the watches that reading sets, and digesting its values.
#include "mind/binding/readings.h"

#include "mind/binding/parts.h"
#include "sense/perception.h"

enum { MASK_BITS = 32 * READ_MASK_WORDS };

// ---- Digests

// Half the work of a hash_word for each pair, and each step is still a bijection. The count is even.
static inline uint64_t digest_words(const uint32_t *words, size_t count) {
    uint64_t digest = (count + 1) * GOLDEN_GAMMA;
    for (size_t i = 0; i < count; i += 2) {
        digest = (digest ^ load_wide(words + i)) * GOLDEN_GAMMA;
        digest ^= digest >> 29;
    }
    return digest;
}

static uint64_t digest_variable(const block_t *block, uint32_t lane, const variable_t *variable) {
    uint64_t digest = 0;
    for (size_t i = 0; i < variable->declared.type->words; i++)
        digest = hash_word(digest, block->columns[(variable->place + i) * LANES + lane]);
    return digest;
}

static uint64_t digest_relation(think_t *think, const void *data) {
    const relation_t *relation = data;
    rows_t rows = rows_of(think, relation->table);
    return digest_words(rows.items, (size_t)rows.count * relation->row_words);
}

static uint64_t digest_letters(think_t *think, const void *data) {
    const message_t *message = data;
    rows_t rows = rows_of(think, message->table);
    uint64_t digest = 0;
    for (uint32_t i = 0; i < rows.count; i++) {
        const letter_t *letter = letter_at(rows, message, i);
        if (is_unread(letter, think->machine.now)) digest = hash_word(digest, letter->number);
    }
    return digest;
}

// One pair of words, down the rows. Each pair of each row has a salt of its own.
static uint64_t digest_column(rows_t rows, uint32_t row_words, uint32_t at, uint64_t mask) {
    uint64_t sum = 0, salt = (at / 2 + 1) * GOLDEN_GAMMA, stride = row_words / 2 * GOLDEN_GAMMA;
    for (size_t row = 0; row < rows.count; row++, salt += stride)
        sum += scramble((load_wide((const uint32_t *)rows.items + row * row_words + at) & mask) ^ salt);
    return sum;
}

// The digests of the kinds of change that have a bit in `wanted`. Most of a prop counts wholly or not at all, and so is
// gone through only once.
static void digest_props(think_t *think, const binding_part_t *part, uint32_t wanted, uint64_t digests[CHANGE_COUNT]) {
    const perception_t *perception = perception_of(think->state->program);
    rows_t rows = rows_of(think, perception->props);
    uint32_t row_words = perception->prop_table.row_words;
    for (uint32_t change = 0; change < CHANGE_COUNT; change++) digests[change] = rows.count;
    for (uint32_t at = 0; rows.count && at < row_words; at += 2) {
        uint64_t blank = rows.count <= WITS_MAX_PROPS ? part->blank_columns[at / 2][rows.count - 1] : 0;
        uint64_t mask = 0, sum = blank;
        for (uint32_t changes = wanted; changes; changes &= changes - 1) {
            uint64_t next = load_wide(part->prop_masks[lowest_bit(changes)] + at);
            if (next != mask) sum = digest_column(rows, row_words, at, mask = next);
            digests[lowest_bit(changes)] += sum;
        }
    }
}

static uint64_t digest_roster(think_t *think, const void *data) {
    roster_t roster = roster_of(data, think->block, think->lane);
    return digest_words(roster.words, (size_t)roster.places * roster.row_words);
}

static uint64_t digest_members(think_t *think, const void *data) {
    const wits_program *program = think->state->program;
    roster_t roster = roster_of(data, think->block, think->lane);
    uint64_t digest = 0;
    for (uint32_t place = 0; place < roster.places; place++) {
        const roster_row_t *row = roster_row(roster, place);
        const block_t *block = row->presence == MEMBER_PRESENT ? block_of(think->state, row->agent) : NULL;
        for (uint32_t i = 0; block && i < program->overseen.count; i++)
            digest = hash_word(digest, digest_variable(block, (uint32_t)row->agent % LANES,
                                                       program->variables.items[program->overseen.items[i]]));
    }
    return digest;
}

static const gist_t *gist_of(const binding_part_t *part, uint32_t index) {
    const gist_t *gist = index < part->gist_count ? &part->gists[index] : NULL;
    return gist && (gist->digest || gist->prop_changes) ? gist : NULL;
}

// Parameters have no signals, so all of them count, as does `self`.
static uint64_t digest_parameters(think_t *think) {
    uint32_t words = think->state->program->parameter_words;
    const uint32_t *parameters = think->machine.parameters;
    if (think->digested_parameters && parameters == think->digested_parameters) return think->parameter_digest;
    uint64_t digest = digest_words(parameters, words & ~1u) + (words & 1 ? scramble(parameters[words - 1]) : 0);
    if (parameters != character_at(think->state, think->block, think->lane)->parameters) return digest;
    think->digested_parameters = parameters;
    return think->parameter_digest = digest;
}

// Each variable or signal that has the bit, which is more than one only in a large program.
#define FOR_EACH_READ(index, mask, count)                          \
    for (uint32_t word = 0; word < READ_MASK_WORDS; word++)        \
        for (uint32_t bits = (mask)[word]; bits; bits &= bits - 1) \
            for (uint32_t(index) = 32 * word + lowest_bit(bits); (index) < (count); (index) += MASK_BITS)

static uint64_t digest_values(think_t *think, const readings_t *reading) {
    const wits_program *program = think->state->program;
    const binding_part_t *part = binding_of(program);
    uint64_t sum = hash_word(digest_parameters(think), think->block->seats[think->lane].entity);
    FOR_EACH_READ(index, reading->mask, program->variables.count) {
        if (!gist_of(part, index))
            sum += hash_word(index, digest_variable(think->block, think->lane, program->variables.items[index]));
    }
    return sum;
}

// Its low byte is that of the values' digest, so most changes to those are found without going through any rows.
static uint64_t digest_reading(think_t *think, const readings_t *reading, uint64_t values) {
    const binding_part_t *part = binding_of(think->state->program);
    uint64_t sum = values, digests[CHANGE_COUNT];
    uint32_t changes = 0;
    FOR_EACH_READ(index, reading->mask, think->state->program->variables.count) {
        const gist_t *gist = gist_of(part, index);
        if (gist && gist->digest) sum += hash_word(index, gist->digest(think, gist->data)) << 8;
        if (gist) changes |= gist->prop_changes;
    }
    if (changes) digest_props(think, part, changes, digests);
    for (; changes; changes &= changes - 1) {
        const variable_t *signal = perception_of(think->state->program)->signals[lowest_bit(changes)];
        sum += hash_word(signal->index, digests[lowest_bit(changes)]) << 8;
    }
    return sum;
}

// ---- Noting

// Moves the agent's watches into the mask.
static void take_watches(think_t *think, uint32_t mask[READ_MASK_WORDS]) {
    uint64_t *watched = think->signals.watched, bit = think->bit;
    for (uint32_t first = 0, count = think->state->program->variables.count; first < count; first += 4) {
        const uint64_t *four = watched + first;
        if (first + 4 <= count && !((four[0] | four[1] | four[2] | four[3]) & bit)) continue;
        for (uint32_t i = first; i < MIN(first + 4, count); i++) {
            mask[i % MASK_BITS / 32] |= (uint32_t)((watched[i] & bit) != 0) << i % 32;
            watched[i] &= ~bit;
        }
    }
}

static void watch_all(think_t *think, const uint32_t mask[READ_MASK_WORDS]) {
    FOR_EACH_READ(index, mask, think->state->program->variables.count) think->signals.watched[index] |= think->bit;
}

earlier_reads_t wits_begin_reading(think_t *think) {
    earlier_reads_t earlier = {.alarm = think->machine.alarm};
    take_watches(think, earlier.mask);
    think->machine.alarm = INT64_MAX;
    return earlier;
}

void wits_end_reading(think_t *think, const earlier_reads_t *earlier, readings_t *reading) {
    const binding_part_t *part = binding_of(think->state->program);
    for (uint32_t i = 0; i < part->opaque.count; i++) {
        if (think->signals.watched[part->opaque.items[i]] & think->bit) tick_again(think);
    }
    take_watches(think, reading->mask);
    watch_all(think, earlier->mask);
    if (think->machine.alarm < (wits_duration)load_wide(reading->expiry))
        store_wide(reading->expiry, (uint64_t)think->machine.alarm);
    think->machine.alarm = earlier->alarm;
}

void wits_seal_reading(think_t *think, readings_t *reading, wits_duration due) {
    store_wide(reading->digest, digest_reading(think, reading, digest_values(think, reading)));
    store_wide(reading->due, (uint64_t)due);
}

// ---- Comparing

bool wits_has_changed(think_t *think, const readings_t *reading) {
    if (think->machine.now >= (wits_duration)load_wide(reading->expiry)) return true;
    uint64_t values = digest_values(think, reading), digest = load_wide(reading->digest);
    return (uint8_t)values != (uint8_t)digest || digest_reading(think, reading, values) != digest;
}

bool wits_is_stale(think_t *think, readings_t *reading, wits_duration period) {
    const wits_program *program = think->state->program;
    if (!is_due(think, (wits_duration)load_wide(reading->due))) return false;
    if (wits_has_changed(think, reading)) return true;
    const binding_part_t *part = binding_of(program);
    bool is_exact = true;
    FOR_EACH_READ(index, reading->mask, program->variables.count) {
        const gist_t *gist = gist_of(part, index);
        is_exact &= !gist || gist->is_exact;
        think->signals.watched[index] |= think->bit;
    }
    if (!is_exact) store_wide(reading->due, (uint64_t)add_durations(think->machine.now, period));
    set_alarm(&think->machine, (wits_duration)load_wide(is_exact ? reading->expiry : reading->due));
    return false;
}

// ---- Compiling

void wits_describe_reading(field_t fields[READING_WORDS / 2], uint32_t offset) {
    static const char *const names[READING_WORDS / 2] = {"read", "read further", "digest", "expiry", "due"};
    for (uint32_t i = 0; i < READING_WORDS / 2; i++)
        fields[i] = (field_t){names[i], &wits_bits_type, offset + 2 * i, FIELD_VALUE};
}

uint32_t wits_add_reading_fields(builder_t *builder, draft_t *draft) {
    field_t fields[READING_WORDS / 2];
    uint32_t offset = draft->end.frames;
    wits_describe_reading(fields, offset);
    for (uint32_t i = 0; i < COUNT_OF(fields); i++)
        wits_add_field(builder, draft, FIELD_VALUE, fields[i].name, fields[i].type);
    return offset;
}

// What a prop's members can show of a change of this kind.
static const uint32_t *mask_of_prop(bump_t *keep, const perception_t *perception, belief_change_t change) {
    size_t bytes = align_up(perception->blank.count, 2) * sizeof(uint32_t);
    uint32_t *mask = memset(BUMP_NEW(keep, uint32_t, bytes / sizeof *mask), 0xFF, bytes);
    if (change == REFRESH) return mask;
    prop_t *prop = (prop_t *)mask;
    prop->flags = PROP_SENSED | PROP_VISIBLE | PROP_KNOWN | PROP_IDENTIFIED | PROP_GONE;
    prop->sensed_at = prop->seen_at = 0;
    prop->awareness = 0;
    if (change == NEWS) prop->position = prop->velocity = prop->last_seen = (wits_vec3){0};
    for (uint32_t i = 0; i < perception->senses.count; i++) store_wide(mask + perception->senses.items[i]->time, 0);
    for (uint32_t i = 0; i < perception->selections.count; i++) mask[perception->selections.items[i]->offset] = 0;
    return mask;
}

static void find_prop_gists(bump_t *keep, binding_part_t *part, const perception_t *perception) {
    for (belief_change_t change = NEWS; change < CHANGE_COUNT; change++) {
        part->gists[perception->signals[change]->index] = (gist_t){.prop_changes = 1u << change};
        part->prop_masks[change] = mask_of_prop(keep, perception, change);
    }
    uint64_t pairs = align_up(perception->blank.count, 2) / 2;
    part->blank_columns = (uint64_t(*)[WITS_MAX_PROPS])BUMP_NEW(keep, uint64_t, pairs * WITS_MAX_PROPS);
    for (uint64_t pair = 0; pair < pairs; pair++) {
        for (uint64_t row = 0, sum = 0; row < WITS_MAX_PROPS; row++)
            part->blank_columns[pair][row] = sum += scramble((row * pairs + pair + 1) * GOLDEN_GAMMA);
    }
}

void wits_find_gists(compiler_t *compiler) {
    wits_program *program = compiler->program;
    binding_part_t *part = binding_of(program);
    gist_t *gists = part->gists = BUMP_NEW(&program->bump, gist_t, part->gist_count = program->variables.count);
    const relating_t *relating = relating_of(program);
    for (uint32_t i = 0; i < relating->relations.count; i++) {
        const relation_t *relation = relating->relations.items[i];
        gists[relation->signal->index] = (gist_t){digest_relation, relation, .is_exact = true};
    }
    for (uint32_t i = 0; i < part->sought.count; i++)
        gists[part->sought.items[i].signal->index] =
            (gist_t){digest_letters, part->sought.items[i].message, .is_exact = false};
    const perception_t *perception = perception_of(program);
    if (perception) find_prop_gists(&program->bump, part, perception);
    const chain_part_t *chain = chain_of(program);
    if (chain->is_used) {
        gists[chain->signal->index] = (gist_t){digest_roster, chain, .is_exact = false};
        gists[chain->facts_signal->index] = (gist_t){digest_members, chain, .is_exact = false};
    }
    for (uint32_t i = 0; i < part->gist_count; i++) {
        if (!gist_of(part, i) && !program->variables.items[i]->declared.type->words)
            BUMP_PUSH(&program->bump, part->opaque, i);
    }
}
