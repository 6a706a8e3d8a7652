// Finding the agents of a block that have a reason to wake, and working out guards.
//
// A guard whose inputs have changed is worked out at once only if a sleeper watches it. Any other waits until a tick
// asks for it, so a large tree costs only for the parts that its agents are in.
#include "world/waking.h"

// Alarms are 32 bits from the block's epoch, which moves on this often. One that is further off rings early.
enum { EPOCH_LENGTH = 1 << 30 };

static inline lanes_t side_of(const uint32_t *const *banks, guard_side_t side) {
    return (lanes_t){banks[side.bank] + side.offset, side.bank == GUARD_CONSTANTS ? 0 : SIMD_GROUP};
}

static uint64_t test_guard(const simd_t *simd, const block_t *block, const guard_t *guard) {
    _Alignas(32) uint32_t registers[MAX_GUARD_REGISTERS * LANES];
    const uint32_t *const banks[GUARD_BANK_COUNT] = {block->columns, registers, guard->constants};
    uint64_t stack[MAX_GUARD_STEPS], top = 0;
    uint32_t depth = 0;
    for (const guard_step_t *step = guard->steps, *end = step + guard->step_count; step < end; step++) {
        if (step->operation == GUARD_COMPARE) {
            stack[depth++] = top;
            top = simd->compare[step->function](side_of(banks, step->sides[0]), side_of(banks, step->sides[1]));
        } else if (step->operation == GUARD_CALCULATE) {
            simd->calculate[step->function](registers + step->to, side_of(banks, step->sides[0]),
                                            side_of(banks, step->sides[1]));
        } else if (step->operation == GUARD_NOT) {
            top = ~top;
        } else if (depth) {
            depth--;
            top = step->operation == GUARD_AND ? top & stack[depth] : top | stack[depth];
        }
    }
    return top;
}

void wits_refresh_guard(think_t *think, uint32_t guard) {
    think->signals.truths[guard] =
        test_guard(think->world->simd, think->block, &think->state->program->guards.items[guard]);
    think->signals.is_fresh[guard] = true;
}

static uint64_t ringing_alarms(const simd_t *simd, block_t *block, wits_duration now) {
    if (now - block->epoch >= EPOCH_LENGTH) {
        block->epoch = now;
        return UINT64_MAX;
    }
    uint32_t elapsed[SIMD_GROUP];
    for (uint32_t i = 0; i < SIMD_GROUP; i++) elapsed[i] = (uint32_t)(now - block->epoch);
    return ~simd->compare[INTS_LESS]((lanes_t){elapsed, 0}, (lanes_t){(const uint32_t *)block->alarms, SIMD_GROUP});
}

uint64_t wits_wake(const wits_world *world, block_t *block, signals_t signals, uint64_t lanes) {
    const wits_program *program = world->state.program;
    uint32_t variable_count = program->variables.count, guard_count = program->guards.count;
    uint64_t awake = block->awake | ringing_alarms(world->simd, block, world->state.time), written = 0;
    if (program->refresh_mirrors) program->refresh_mirrors(program, block);
    for (uint32_t i = 0; i < program->overseen.count; i++)
        block->stirred |= signals.changed[program->overseen.items[i]];
    for (size_t i = 0; i < variable_count; i++) {
        awake |= signals.changed[i] & signals.watched[i];
        written |= (uint64_t)(signals.changed[i] != 0) << i % 64;
        signals.changed[i] = 0;
    }
    for (uint32_t i = 0; written && i < guard_count; i++) {
        if (!(program->guards.items[i].inputs & written)) continue;
        signals.is_fresh[i] = (signals.watched_guards[i] & ~awake) != 0;
        if (!signals.is_fresh[i]) continue;
        uint64_t truth = test_guard(world->simd, block, &program->guards.items[i]);
        awake |= (truth ^ signals.truths[i]) & signals.watched_guards[i];
        signals.truths[i] = truth;
    }
    block->awake = awake & block->alive & ~lanes;
    awake = world->sleeping ? awake & lanes : lanes;
    // The guards' watches follow the variables'.
    for (size_t i = 0, count = awake ? (size_t)variable_count + guard_count : 0; i < count; i++)
        signals.watched[i] &= ~awake;
    return awake;
}

uint64_t wits_lanes_awake(const wits_world *world, uint32_t number) {
    block_t *block = world->state.blocks.items[number];
    wits_wake(world, block, signals_of(world->state.program, block), 0);
    return world->sleeping ? block->awake : block->alive;
}
