// The public function that gives a world the host's profiler.
#include "base/float_mode.h"
#include "engine/engine.h"

wits_status wits_set_profiler(wits_world *world, const wits_profiler *theirs) {
    STRICT_FLOATS(wits_status, wits_set_profiler(world, theirs));
    wits_profiler profiler;
    wits_status status = check_idle(world);
    if (!status) status = wits_read_descriptor(&profiler, sizeof profiler, theirs, "wits_profiler", &world->error);
    if (status) return status;
    if (!profiler.enter != !profiler.leave)
        return REFUSE(world, WITS_ERROR_ARGUMENT, "a profiler needs both `enter` and `leave`");
    world->profiler = profiler;
    return WITS_OK;
}
