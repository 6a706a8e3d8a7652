// A small game with a debugger.
#include "host.h"

const char guard_source[] = "enum stance { standing, prone }\n"
                            "fact health: float = 100\n"
                            "memory alarms: int\n"
                            "memory pose: stance\n"
                            "memory awake: bool\n"
                            "memory motto: text\n"
                            "memory foe: entity\n"
                            "memory route: list(vec3, 2)\n"
                            "params nerve { flee_below: float = 25\n patience: duration = 1s }\n"
                            "action flee()\n"
                            "action patrol()\n"
                            "behavior watch {\n"
                            "  priority {\n"
                            "    shout: set alarms = alarms + 1 when health < 0\n"
                            "    run: flee() while health < nerve.flee_below\n"
                            "    rest: wait 1s when health > 500\n"
                            "    walk: patrol()\n"
                            "  }\n"
                            "}\n"
                            "character guard { runs watch }\n";

host_t start_host(wits_debug_desc desc) {
    host_t host = {compile_text(guard_source), .health = 100};
    host.world = make_world(host.program, 0, NULL);
    host.guard = spawn_one(host.world, host.program, "guard");
    assert_ok(wits_set_name(host.world, host.guard, "gus"));
    wits_error error;
    desc.size = sizeof desc;
    require(!wits_debug_start(host.world, &desc, &host.debug, &error), "%s", error.message);
    host.page = open_client(wits_debug_url(host.debug));
    return host;
}

void stop_host(host_t *host) {
    close_client(&host->page);
    assert_ok(wits_debug_stop(host->debug, NULL));
    wits_world_destroy(host->world);
    wits_program_destroy(host->program);
}

uint32_t run_frames(host_t *host, uint32_t count) {
    uint32_t steps = 0;
    for (uint32_t i = 0; i < count; i++) {
        wits_id health = id_of(host->program, WITS_KIND_FACT, "health");
        assert_ok(wits_set_floats(host->world, health, &host->guard, &host->health, 1));
        if (!wits_debug_update(host->debug)) continue;
        assert_ok(wits_step(host->world, WITS_SECOND / 10));
        steps++;
    }
    return steps;
}
