// The end of an agent's row of the tuning table: a bit for each parameter that it has set.
#ifndef WITS_WORLD_TUNING_H
#define WITS_WORLD_TUNING_H

#include "world/program.h"

// Of the two words that hold the bit of the parameter with this index.
static inline uint32_t tuned_bits_offset(const wits_program *program, uint32_t index) {
    return program->parameter_words + program->parameters.count + index / 64 * 2;
}

#endif
