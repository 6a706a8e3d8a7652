// Handing body language to the game.
#include "base/float_mode.h"
#include "engine/engine.h"
#include "mind/body/body.h"

wits_status wits_get_bodies(wits_world *world, const wits_agent *agents, uint32_t count, wits_body *bodies,
                            uint32_t stride) {
    STRICT_FLOATS(wits_status, wits_get_bodies(world, agents, count, bodies, stride));
    wits_status status = check_usable(world);
    if (status) return status;
    if ((count && !agents) || !holds_items(bodies, stride, sizeof *bodies, count))
        return REFUSE(world, WITS_ERROR_ARGUMENT, "the agents or the bodies are null, or the stride is too small");
    for (uint32_t i = 0; i < count; i++) {
        void *to = memset((char *)bodies + (size_t)i * stride, 0, stride);
        const block_t *block = block_of(&world->state, agents[i]);
        wits_body body;
        if (!block)
            status = wits_refuse_agent(world, agents[i]);
        else if (wits_show_body(&world->state, (uint32_t)agents[i], &body))
            memcpy(to, &body, sizeof body);
        else
            status = REFUSE(world, WITS_ERROR_ARGUMENT, "the character '%s' has no line 'body_language'",
                            character_at(&world->state, block, agents[i] % LANES)->declared.name);
    }
    return status;
}
