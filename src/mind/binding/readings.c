// Noting what has been read, from the watches that reading sets, and digesting its values.
#include "mind/binding/readings.h"

#include "mind/binding/parts.h"
#include "sense/perception.h"
#include "world/fetch.h"

#if defined(__x86_64__) || defined(_M_X64)
#define HAS_SSE2
#include <emmintrin.h>
#endif

enum { MASK_BITS = 32 * READ_MASK_WORDS };

// ---- Digests

// Half the work of a hash_word, and still a bijection in each argument.
static ALWAYS_INLINE uint64_t stir(uint64_t digest, uint64_t pair) {
    digest = (digest ^ pair) * GOLDEN_GAMMA;
    return digest ^ digest >> 29;
}

// In four strands, so that no multiplication waits for the one before.
static uint64_t digest_words(const uint32_t *words, size_t count) {
    uint64_t a = (count + 1) * GOLDEN_GAMMA, b = a, c = a, d = a;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        a = stir(a, load_wide(words + i));
        b = stir(b, load_wide(words + i + 2));
        c = stir(c, load_wide(words + i + 4));
        d = stir(d, load_wide(words + i + 6));
    }
    if (i) a = stir(stir(stir(stir(0, a), b), c), d);
    for (; i + 2 <= count; i += 2) a = stir(a, load_wide(words + i));
    return i < count ? stir(a, words[i]) : a;
}

static ALWAYS_INLINE uint64_t digest_columns(const block_t *block, uint32_t lane, const gist_t *gist, uint64_t digest) {
    const uint32_t *word = block->columns + (size_t)gist->place * LANES + lane;
    for (size_t i = 0; i < gist->words; i++) digest = stir(digest, word[i * LANES]);
    return digest;
}

// A long relation is mostly one that the game gives to many agents alike, and comparing is quicker than digesting. So
// a thread keeps copies of the last few.
enum { SHORTEST_COPY = 64, LONGEST_COPY = 1024 };

typedef struct row_memo_t {
    uint32_t oldest, counts[4];
    uint64_t digests[4];
    uint32_t copies[4][LONGEST_COPY];
} row_memo_t;

static NEVER_INLINE uint64_t digest_long_rows(think_t *think, const uint32_t *words, uint32_t count) {
    static const scratch_kind_t kind = {sizeof(row_memo_t), NULL};
    fetch_bytes(words, MIN(count, LONGEST_COPY) * sizeof *words);
    row_memo_t *memo = count <= LONGEST_COPY ? wits_scratch_of(think, &kind) : NULL;
    if (!memo) return digest_words(words, count);
    for (uint32_t i = 0; i < COUNT_OF(memo->counts); i++) {
        if (memo->counts[i] == count && !memcmp(memo->copies[i], words, count * sizeof *words)) return memo->digests[i];
    }
    uint32_t slot = memo->oldest++ % COUNT_OF(memo->counts);
    memcpy(memo->copies[slot], words, count * sizeof *words);
    memo->counts[slot] = count;
    return memo->digests[slot] = digest_words(words, count);
}

static uint64_t digest_relation(think_t *think, const void *data) {
    const relation_t *relation = data;
    rows_t rows = rows_of(think, relation->table);
    uint32_t count = rows.count * relation->row_words;
    return count < SHORTEST_COPY ? digest_words(rows.items, count) : digest_long_rows(think, rows.items, count);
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

// All that a change of this kind can show in, which includes what the rarer kinds can.
static uint64_t digest_props(think_t *think, const binding_part_t *part, belief_change_t change) {
    const perception_t *perception = perception_of(think->state->program);
    rows_t rows = rows_of(think, perception->props);
    size_t row_words = perception->prop_table.row_words;
    if (change == REFRESH) return digest_words(rows.items, rows.count * row_words);
    uint64_t digest = rows.count;
    for (size_t row = 0; row < rows.count; row++) {
        const uint32_t *words = (const uint32_t *)rows.items + row * row_words;
        uint64_t own = GOLDEN_GAMMA;
        for (uint32_t i = 0; i < part->prop_pairs[change].count; i++) {
            const masked_pair_t *pair = &part->prop_pairs[change].items[i];
            own = stir(own, load_wide(words + pair->at) & pair->mask);
        }
        digest = hash_word(digest, own);
    }
    return digest;
}

static uint64_t digest_roster(think_t *think, const void *data) {
    roster_t roster = roster_of(data, think->block, think->lane);
    return digest_words(roster.words, (size_t)roster.places * roster.row_words);
}

static uint64_t digest_members(think_t *think, const void *data) {
    const wits_program *program = think->state->program;
    roster_t roster = roster_of(data, think->block, think->lane);
    const gist_t *gists = binding_of(program)->gists;
    uint64_t digest = GOLDEN_GAMMA;
    for (uint32_t place = 0; place < roster.places; place++) {
        const roster_row_t *row = roster_row(roster, place);
        const block_t *block = row->presence == MEMBER_PRESENT ? block_of(think->state, row->agent) : NULL;
        for (uint32_t i = 0; block && i < program->overseen.count; i++)
            digest = digest_columns(block, (uint32_t)row->agent % LANES, &gists[program->overseen.items[i]], digest);
    }
    return digest;
}

static bool has_rows(const gist_t *gist) {
    return gist->digest || gist->prop_changes;
}

// A thread's memo of the digests of characters' parameters.
typedef struct digested_t {
    const uint32_t *parameters[16];
    uint64_t digests[16];
} digested_t;

static uint64_t digest_character(think_t *think, const uint32_t *parameters) {
    static const scratch_kind_t kind = {sizeof(digested_t), NULL};
    if (parameters == think->digested_parameters) return think->parameter_digest;
    digested_t *memo = wits_scratch_of(think, &kind);
    if (!memo) return 0;
    size_t slot = think->block->characters[think->lane] % COUNT_OF(memo->digests);
    if (memo->parameters[slot] != parameters)
        memo->digests[slot] = digest_words(parameters, think->state->program->parameter_words);
    think->digested_parameters = memo->parameters[slot] = parameters;
    return think->parameter_digest = memo->digests[slot];
}

// Parameters have no signals, so all of them count, as does `self`. Few of an agent's differ from its character's.
static uint64_t digest_parameters(think_t *think) {
    enum { RUN = 64 };
    const uint32_t *usual = character_at(think->state, think->block, think->lane)->parameters;
    const uint32_t *own = think->machine.parameters;
    uint64_t digest = digest_character(think, usual);
    for (uint32_t at = 0, end = think->state->program->parameter_words; own != usual && at < end; at += RUN) {
        uint32_t words = MIN(end - at, RUN);
        if (memcmp(own + at, usual + at, words * sizeof *own) != 0)
            digest = hash_word(digest + at, digest_words(own + at, words));
    }
    return digest;
}

// Each variable or signal that has the bit, which is more than one only in a large program.
#define FOR_EACH_READ(index, mask, count)                          \
    for (uint32_t word = 0; word < READ_MASK_WORDS; word++)        \
        for (uint32_t bits = (mask)[word]; bits; bits &= bits - 1) \
            for (uint32_t(index) = 32 * word + lowest_bit(bits); (index) < (count); (index) += MASK_BITS)

static uint64_t digest_values(think_t *think, glance_t *glance, const readings_t *reading) {
    const binding_part_t *part = binding_of(think->state->program);
    const block_t *block = think->block;
    uint32_t mask[READ_MASK_WORDS];
    for (uint32_t i = 0; i < READ_MASK_WORDS; i++) mask[i] = reading->mask[i] & part->with_words[i];
    if (glance->is_taken && !memcmp(mask, glance->mask, sizeof mask)) return glance->values;
    if (!glance->is_taken) glance->own = hash_word(digest_parameters(think), block->seats[think->lane].entity);
    uint64_t sum = glance->own;
    FOR_EACH_READ(index, mask, part->gist_count) {
        sum += digest_columns(block, think->lane, &part->gists[index], (index + 1) * GOLDEN_GAMMA);
    }
    glance->is_taken = true;
    memcpy(glance->mask, mask, sizeof mask);
    return glance->values = scramble(sum);
}

// Its low byte is that of the values' digest, so most changes to those are found without going through any rows.
static uint64_t digest_reading(think_t *think, glance_t *glance, const readings_t *reading, uint64_t values) {
    const binding_part_t *part = binding_of(think->state->program);
    uint64_t sum = values;
    uint32_t changes = 0, mask[READ_MASK_WORDS];
    for (uint32_t i = 0; i < READ_MASK_WORDS; i++) mask[i] = reading->mask[i] & part->with_rows[i];
    FOR_EACH_READ(index, mask, part->gist_count) {
        const gist_t *gist = &part->gists[index];
        if (gist->digest) sum += hash_word(index, gist->digest(think, gist->data)) << 8;
        changes |= gist->prop_changes;
    }
    if (!changes) return sum;
    belief_change_t widest = changes >> REFRESH ? REFRESH : changes >> MOTION ? MOTION : NEWS;
    _Static_assert(COUNT_OF(glance->props) == CHANGE_COUNT, "a digest for each kind of change");
    if (!glance->props[widest]) glance->props[widest] = scramble(digest_props(think, part, widest));
    return sum + (glance->props[widest] << 8);
}

// ---- Noting

#ifdef HAS_SSE2
// One bit of each of four words, as the signs of four ints.
static ALWAYS_INLINE __m128i four_signs(const uint64_t *words, __m128i to_sign) {
    __m128 low = _mm_castsi128_ps(_mm_sll_epi64(_mm_loadu_si128((const __m128i *)words), to_sign));
    __m128 high = _mm_castsi128_ps(_mm_sll_epi64(_mm_loadu_si128((const __m128i *)(words + 2)), to_sign));
    return _mm_castps_si128(_mm_shuffle_ps(low, high, _MM_SHUFFLE(3, 1, 3, 1)));
}
#endif

// That bit of each of up to 32 words.
static ALWAYS_INLINE uint32_t gather_lane(const uint64_t *words, uint32_t count, uint32_t lane) {
    uint32_t bits = 0, i = 0;
#ifdef HAS_SSE2
    __m128i to_sign = _mm_cvtsi32_si128(63 - (int)lane);
    for (const uint64_t *at = words; i + 16 <= count; i += 16, at += 16) {
        __m128i low = _mm_packs_epi32(four_signs(at, to_sign), four_signs(at + 4, to_sign));
        __m128i high = _mm_packs_epi32(four_signs(at + 8, to_sign), four_signs(at + 12, to_sign));
        bits |= (uint32_t)_mm_movemask_epi8(_mm_packs_epi16(low, high)) << i;
    }
    for (; i + 4 <= count; i += 4)
        bits |= (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(four_signs(words + i, to_sign))) << i;
#endif
    for (; i < count; i++) bits |= (uint32_t)(words[i] >> lane & 1) << i;
    return bits;
}

// Moves the agent's watches into the mask.
static void take_watches(think_t *think, uint32_t mask[READ_MASK_WORDS]) {
    uint64_t *watched = think->signals.watched, bit = think->bit;
    uint32_t count = think->state->program->variables.count, lane = think->lane;
    for (uint32_t first = 0; bit && first < count; first += 32) {
        uint32_t bits = gather_lane(watched + first, MIN(count - first, 32), lane);
        mask[first % MASK_BITS / 32] |= bits;
        for (; bits; bits &= bits - 1) watched[first + lowest_bit(bits)] &= ~bit;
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

void wits_seal_at_glance(think_t *think, glance_t *glance, readings_t *reading, wits_duration due) {
    store_wide(reading->digest, digest_reading(think, glance, reading, digest_values(think, glance, reading)));
    store_wide(reading->due, (uint64_t)due);
}

void wits_seal_reading(think_t *think, readings_t *reading, wits_duration due) {
    wits_seal_at_glance(think, &(glance_t){.is_taken = false}, reading, due);
}

// ---- Comparing

bool wits_has_changed_at_glance(think_t *think, glance_t *glance, const readings_t *reading) {
    if (think->machine.now >= (wits_duration)load_wide(reading->expiry)) return true;
    uint64_t values = digest_values(think, glance, reading), digest = load_wide(reading->digest);
    return (uint8_t)values != (uint8_t)digest || digest_reading(think, glance, reading, values) != digest;
}

bool wits_has_changed(think_t *think, const readings_t *reading) {
    return wits_has_changed_at_glance(think, &(glance_t){.is_taken = false}, reading);
}

bool wits_is_stale(think_t *think, readings_t *reading, wits_duration period) {
    const wits_program *program = think->state->program;
    if (!is_due(think, (wits_duration)load_wide(reading->due))) return false;
    if (wits_has_changed(think, reading)) return true;
    const binding_part_t *part = binding_of(program);
    bool is_exact = true;
    FOR_EACH_READ(index, reading->mask, program->variables.count) {
        is_exact &= index >= part->gist_count || !has_rows(&part->gists[index]) || part->gists[index].is_exact;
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
static const uint32_t *mask_of_prop(bump_t *scratch, const perception_t *perception, belief_change_t change) {
    size_t bytes = align_up(perception->blank.count, 2) * sizeof(uint32_t);
    uint32_t *mask = memset(BUMP_NEW(scratch, uint32_t, bytes / sizeof *mask), 0xFF, bytes);
    prop_t *prop = (prop_t *)mask;
    prop->flags = PROP_SENSED | PROP_VISIBLE | PROP_KNOWN | PROP_IDENTIFIED | PROP_GONE;
    prop->sensed_at = prop->seen_at = 0;
    prop->awareness = 0;
    if (change == NEWS) prop->position = prop->velocity = prop->last_seen = (wits_vec3){0};
    for (uint32_t i = 0; i < perception->senses.count; i++) store_wide(mask + perception->senses.items[i]->time, 0);
    for (uint32_t i = 0; i < perception->selections.count; i++) mask[perception->selections.items[i]->offset] = 0;
    return mask;
}

static void find_prop_gists(compiler_t *compiler, binding_part_t *part, const perception_t *perception) {
    for (belief_change_t change = NEWS; change < CHANGE_COUNT; change++) {
        part->gists[perception->signals[change]->index] = (gist_t){.prop_changes = 1u << change};
        if (change == REFRESH) continue;
        const uint32_t *mask = mask_of_prop(&compiler->scratch, perception, change);
        for (uint32_t at = 0; at < perception->blank.count; at += 2) {
            masked_pair_t pair = {load_wide(mask + at), at};
            if (pair.mask) BUMP_PUSH(&compiler->program->bump, part->prop_pairs[change], pair);
        }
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
    if (perception) find_prop_gists(compiler, part, perception);
    const chain_part_t *chain = chain_of(program);
    if (chain->is_used) {
        gists[chain->signal->index] = (gist_t){digest_roster, chain, .is_exact = false};
        gists[chain->facts_signal->index] = (gist_t){digest_members, chain, .is_exact = false};
    }
    for (uint32_t i = 0; i < part->gist_count; i++) {
        const variable_t *variable = program->variables.items[i];
        uint32_t *kind = has_rows(&gists[i]) ? part->with_rows : part->with_words;
        kind[i % MASK_BITS / 32] |= 1u << i % 32;
        if (has_rows(&gists[i])) continue;
        gists[i].place = variable->place;
        gists[i].words = variable->declared.type->words;
        if (!gists[i].words) BUMP_PUSH(&program->bump, part->opaque, i);
    }
}
