// Reads an agent's goal from the engine's own state.
#include "goals.h"

#include "move/walk.h"

bool get_goal(const wits_world *world, wits_agent agent, wits_vec3 *goal) {
    const moving_t *moving = moving_of(world->state.program);
    const block_t *block = block_of(&world->state, agent);
    const mover_t *mover = moving && block ? mover_at(moving, block, (uint32_t)agent % LANES) : NULL;
    if (!mover || mover->state != WITS_MOVE_WALKING) return false;
    *goal = mover->walker.goal.position;
    return true;
}
