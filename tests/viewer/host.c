// Records what the arena never does: markup in names, no ground or positions, a rollback, a reload, a ring,
// and time slicing.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "wits/record.h"
#include "wits/save.h"

#define DECLARATIONS                                          \
    "// </script><img src=x onerror=alert(1)> h\xC3\xA9llo\n" \
    "enum temper { calm, cross }\n"                           \
    "fact noise: float\n"                                     \
    "fact mood: temper\n"                                     \
    "fact motto: text = \"<i>halt</i>\"\n"                    \
    "fact friend: entity\n"                                   \
    "action shout(words: text)\n"                             \
    "action doze()\n"                                         \
    "params ears { keen: float = 5 }\n"                       \
    "character guard { runs watch }\n"                        \
    "character statue {}\n"
#define BRANCHES                                                                     \
    "    alarm: shout(motto) while noise > ears.keen and mood == calm cooldown 1s\n" \
    "    rest: doze()\n"                                                             \
    "  }\n}\n"

static const char first_source[] = DECLARATIONS "behavior watch {\n  priority {\n" BRANCHES;
static const char second_source[] =
    DECLARATIONS "behavior watch {\n  priority {\n    greet: shout(\"hello\") while friend != none\n" BRANCHES;

typedef struct host_t {
    wits_program *program;
    wits_world *world;
    wits_agent agents[3];
} host_t;

#define MUST(call) must((call), #call)

static void must(wits_status status, const char *call) {
    if (!status) return;
    fprintf(stderr, "%s gave %d\n", call, (int)status);
    exit(1);
}

static wits_program *compile(const char *text, const wits_program *previous) {
    wits_source source = {"<u>watch.wits", text, strlen(text)};
    wits_program_desc desc = {sizeof desc, 1, &source, .previous = previous};
    wits_program *program;
    wits_diagnostics *diagnostics;
    wits_status status = wits_compile(&desc, &program, &diagnostics);
    if (status) fputs(wits_diagnostics_text(diagnostics), stderr);
    wits_diagnostics_destroy(diagnostics);
    MUST(status);
    return program;
}

static void spawn(host_t *host, uint32_t slot, const char *character, const char *name) {
    wits_id id = wits_find(host->program, WITS_KIND_CHARACTER, character);
    MUST(wits_spawn(host->world, id, NULL, &host->agents[slot], 1));
    if (name) MUST(wits_set_name(host->world, host->agents[slot], name));
}

// Both guards hear the noise, for ten steps of a tenth of a second.
static void play(host_t *host, float noise) {
    wits_id id = wits_find(host->program, WITS_KIND_FACT, "noise");
    MUST(wits_set_floats(host->world, id, host->agents, (float[]){noise, noise}, 2));
    for (int step = 0; step < 10; step++) {
        MUST(wits_step(host->world, WITS_SECOND / 10));
        for (wits_request request; wits_read_requests(host->world, &request, sizeof request, 1);) continue;
    }
}

// Steps 1 to 20, of which the last ten are played twice.
static void play_with_rollback(host_t *host) {
    wits_snapshot *snapshot = NULL;
    play(host, 0.00001234F);
    MUST(wits_snapshot_take(host->world, &snapshot));
    spawn(host, 2, "guard", "undone");
    play(host, 99);
    MUST(wits_snapshot_restore(host->world, snapshot));
    wits_snapshot_destroy(snapshot);
    play(host, 7);
}

// Steps 21 to 50.
static void play_with_reload(host_t *host) {
    spawn(host, 2, "statue", "statue");
    play(host, 1);
    wits_program *old = host->program;
    host->program = compile(second_source, old);
    MUST(wits_reload(host->world, host->program));
    wits_program_destroy(old);
    play(host, 2.5e20F);
    MUST(wits_despawn(host->world, host->agents[1]));
    spawn(host, 1, "guard", "relief");
    wits_id friend = wits_find(host->program, WITS_KIND_FACT, "friend");
    MUST(wits_set_entities(host->world, friend, host->agents, &(wits_entity){UINT64_MAX}, 1));
    play(host, 3);
}

// In a world of its own: ten steps with a think rate, ten with a budget too, and one that asks a guard.
static void play_sliced(host_t *host) {
    for (uint32_t i = 0; i < 3; i++) spawn(host, i, "guard", NULL);
    MUST(wits_set_think_periods(host->world, &host->agents[2], &(wits_duration){WITS_SECOND / 2}, 1));
    play(host, 0);
    MUST(wits_set_budget(host->world, &(wits_budget){sizeof(wits_budget), .work = 1}));
    play(host, 99);
    uint32_t is_done;
    MUST(wits_ask(host->world, host->agents[1], &is_done));
}

static int32_t write_bytes(void *file, const void *bytes, uint64_t count) {
    return fwrite(bytes, 1, count, file) != count;
}

static void record_sliced(FILE *file) {
    host_t host = {.program = compile(first_source, NULL)};
    MUST(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = host.program}, &host.world, NULL));
    wits_recorder_desc recorder = {sizeof recorder, .context = file, .write = write_bytes};
    MUST(wits_record_start(host.world, &recorder));
    play_sliced(&host);
    wits_world_destroy(host.world);
    wits_program_destroy(host.program);
}

int main(int argc, char **argv) {
    FILE *stream = argc == 4 ? fopen(argv[1], "wb") : NULL, *ring = stream ? fopen(argv[2], "wb") : NULL;
    FILE *sliced = ring ? fopen(argv[3], "wb") : NULL;
    if (!sliced) {
        fputs("usage: viewer-host STREAM RING SLICED\n", stderr);
        exit(2);
    }
    record_sliced(sliced);
    host_t host = {.program = compile(first_source, NULL)};
    MUST(wits_world_create(&(wits_world_desc){sizeof(wits_world_desc), .program = host.program}, &host.world, NULL));
    wits_recorder_desc recorder = {sizeof recorder, .context = stream, .write = write_bytes, .keep = 3 * WITS_SECOND};
    MUST(wits_record_start(host.world, &recorder));
    spawn(&host, 0, "guard", "<b>x</b>");
    spawn(&host, 1, "guard", NULL);
    wits_id keen = wits_find(host.program, WITS_KIND_PARAMETER, "ears.keen");
    MUST(wits_set(host.world, keen, host.agents[1], &(wits_value){WITS_TYPE_FLOAT, .number = 8}));
    play_with_rollback(&host);
    play_with_reload(&host);

    static uint8_t bytes[1 << 16];
    uint64_t size;
    MUST(wits_record_copy(host.world, bytes, sizeof bytes, &size));
    int failed = write_bytes(ring, bytes, size);
    wits_world_destroy(host.world);
    wits_program_destroy(host.program);
    return failed | (fclose(stream) != 0) | (fclose(ring) != 0) | (fclose(sliced) != 0);
}
