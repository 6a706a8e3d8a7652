// States as shared trees of bits.
#include "plan/loops_states.h"

// A node holds a block of facts and four children. Block 0 is the root's, and child `c` of any node holds those of
// its blocks that are `1 + c + 4 * n`, as its own block `n`. The recursion is therefore at most 13 deep.
enum { BIT_WORDS = 4, BLOCK = BIT_WORDS * 32, CHILDREN = 4, NODE_WORDS = BIT_WORDS + CHILDREN };

static const uint32_t empty_node[NODE_WORDS] = {0};

static void read_node(const state_set_t *states, uint32_t node, uint32_t *words) {
    memcpy(words, node ? tuple_words(&states->nodes, node - 1) : empty_node, sizeof empty_node);
}

// Moves the facts of a child to the front, in that child's numbering, and counts them.
static uint32_t take_child(uint32_t *facts, uint32_t count, uint32_t child) {
    uint32_t taken = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t fact = facts[i], block = fact / BLOCK;
        if (!block || (block - 1) % CHILDREN != child) continue;
        facts[i] = facts[taken];
        facts[taken++] = (block - 1) / CHILDREN * BLOCK + fact % BLOCK;
    }
    return taken;
}

static uint32_t flip(state_set_t *states, uint32_t node, uint32_t *facts, uint32_t count) {
    uint32_t words[NODE_WORDS];
    read_node(states, node, words);
    for (uint32_t child = 0; child < CHILDREN; child++) {
        uint32_t taken = take_child(facts, count, child), *below = &words[BIT_WORDS + child];
        if (taken && (*below = flip(states, *below, facts, taken)) == NONE) return NONE;
        facts += taken;
        count -= taken;
    }
    for (uint32_t i = 0; i < count; i++) words[facts[i] / 32] ^= UINT32_C(1) << facts[i] % 32;
    if (!memcmp(words, empty_node, sizeof words)) return 0;
    uint32_t number = wits_number_tuple(states->allocator, &states->nodes, words, NODE_WORDS);
    return number == NONE ? NONE : number + 1;
}

uint32_t wits_flip_facts(state_set_t *states, uint32_t state) {
    uint32_t count = states->facts.count;
    states->facts.count = 0;
    return count ? flip(states, state, states->facts.items, count) : state;
}

// The nodes' block `n` is block `first + stride * n` of the whole.
static bool compare(state_set_t *states, uint32_t a, uint32_t b, uint32_t first, uint32_t stride) {
    uint32_t ours[NODE_WORDS], theirs[NODE_WORDS];
    read_node(states, a, ours);
    read_node(states, b, theirs);
    for (uint32_t i = 0; i < BIT_WORDS; i++)
        for (uint32_t bits = ours[i] ^ theirs[i]; bits; bits &= bits - 1)
            if (!ARRAY_PUSH(states->allocator, states->facts, first * BLOCK + i * 32 + lowest_bit(bits))) return false;
    for (uint32_t child = 0; child < CHILDREN; child++) {
        uint32_t our = ours[BIT_WORDS + child], their = theirs[BIT_WORDS + child];
        if (our != their && !compare(states, our, their, first + stride * (1 + child), stride * CHILDREN)) return false;
    }
    return true;
}

bool wits_compare_states(state_set_t *states, uint32_t a, uint32_t b) {
    states->facts.count = 0;
    return a == b || compare(states, a, b, 0, 1);
}

void wits_free_states(state_set_t *states) {
    wits_free_tuples(states->allocator, &states->nodes);
    ARRAY_FREE(states->allocator, states->facts);
}
