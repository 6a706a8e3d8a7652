// Changing the source of a running world.
#include "support/reload.h"

void reload_as(wits_world *world, wits_program **program, const char *source) {
    wits_program *next = compile_after(*program, source);
    require(!wits_reload(world, next), "%s", wits_world_error(world));
    wits_program_destroy(*program);
    *program = next;
}
