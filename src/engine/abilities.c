// Giving an agent abilities and goals, and taking them away.
#include "wits/abilities.h"

#include "base/float_mode.h"
#include "engine/engine.h"
#include "mind/motive/rules.h"

static wits_status find_faculty(wits_world *world, wits_agent agent, const char *name, const faculty_t **faculty) {
    wits_status status = check_usable(world);
    if (status) return status;
    if (!block_of(&world->state, agent)) return wits_refuse_agent(world, agent);
    if (!name) return REFUSE(world, WITS_ERROR_ARGUMENT, "the name of an ability or a goal is missing");
    near_miss_t miss = {.written = name};
    *faculty = wits_find_faculty(world->state.program, name, &miss);
    if (*faculty) return WITS_OK;
    if (miss.best)
        return REFUSE(world, WITS_ERROR_NOT_FOUND, "there is no ability or goal '%s'; did you mean '%s'?", name,
                      miss.best);
    return REFUSE(world, WITS_ERROR_NOT_FOUND, "there is no ability or goal '%s'", name);
}

wits_status wits_set_ability(wits_world *world, wits_agent agent, const char *name, uint32_t has) {
    STRICT_FLOATS(wits_status, wits_set_ability(world, agent, name, has));
    const faculty_t *faculty = NULL;
    wits_status status = find_faculty(world, agent, name, &faculty);
    if (status) return status;
    return wits_grant_faculty(&world->state, block_of(&world->state, agent), agent % LANES, faculty, has != 0)
               ? WITS_OK
               : REFUSE(world, WITS_ERROR_MEMORY, "out of memory");
}

wits_status wits_get_ability(wits_world *world, wits_agent agent, const char *name, uint32_t *has) {
    STRICT_FLOATS(wits_status, wits_get_ability(world, agent, name, has));
    const faculty_t *faculty = NULL;
    wits_status status = find_faculty(world, agent, name, &faculty);
    if (status) return status;
    if (!has) return REFUSE(world, WITS_ERROR_ARGUMENT, "there is nowhere to put the answer");
    *has = wits_has_faculty(&world->state, block_of(&world->state, agent), agent % LANES, faculty);
    return WITS_OK;
}
