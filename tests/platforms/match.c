// An example's match in the arena: played from the start, or from the files that any platform has left.
#include "map.h"
#include "runner.h"
#include "wits/record.h"
#include "wits/save.h"

#define SUBJECT "subject"

typedef struct played_t {
    example_t *example;
    const char *folder;
    arena_scenario_t *scenario;
    wits_navmesh *navmesh;
    arena_map_t *map;
    arena_t *arena;
    wits_error error;
} played_t;

static void check(const played_t *played, wits_status status) {
    if (!status) return;
    const char *cause = played->error.message;
    if (!*cause && played->arena) cause = wits_world_error(arena_world(played->arena));
    give_up(played->example, *cause ? cause : wits_status_text(status));
}

static void make_map(played_t *played) {
    check(played, arena_map_create(played->navmesh, &played->map, &played->error));
    arena_map_set_marks(played->map, played->example->bundle.marks, played->example->bundle.mark_count);
}

static void bake_level(played_t *played) {
    example_t *example = played->example;
    wits_nav_settings settings = {.size = sizeof settings, .jobs = example->jobs};
    enter_odd_mode();
    check(played, wits_nav_bake(&example->bundle.geometry, &settings, NULL, &played->navmesh, &played->error));
    leave_odd_mode();
    uint64_t size;
    check(played, wits_nav_save(played->navmesh, NULL, 0, &size));
    void *bytes = BUMP_NEW(&example->bump, uint8_t, (size_t)size);
    check(played, wits_nav_save(played->navmesh, bytes, size, &size));
    write_result(example, played->folder, "navmesh", bytes, (size_t)size);

    make_map(played);
    if (!arena_map_lacks_terrain(played->map, played->scenario)) return;
    check(played,
          arena_map_add_terrain(played->map, example->bundle.marks, example->bundle.mark_count, &played->error));
    check(played, wits_terrain_save(played->map->terrain, NULL, 0, &size));
    bytes = BUMP_NEW(&example->bump, uint8_t, (size_t)size);
    check(played, wits_terrain_save(played->map->terrain, bytes, size, &size));
    write_result(example, played->folder, "terrain", bytes, (size_t)size);
}

static void load_level(played_t *played) {
    reader_t file = read_result(played->example, played->folder, "navmesh");
    check(played, wits_nav_load(file.bytes, file.size, NULL, &played->navmesh, &played->error));
    make_map(played);
    if (!arena_map_lacks_terrain(played->map, played->scenario)) return;
    file = read_result(played->example, played->folder, "terrain");
    check(played,
          wits_terrain_load(file.bytes, file.size, played->navmesh, NULL, &played->map->terrain, &played->error));
}

static void begin(played_t *played, void (*get_level)(played_t *)) {
    check(played, arena_scenario_create(played->example->program, &played->scenario, &played->error));
    if (arena_scenario_needs_level(played->scenario)) get_level(played);
    arena_desc_t desc = {played->scenario, played->map, SEED, .jobs = played->example->jobs};
    check(played, arena_create(&desc, &played->arena, &played->error));
}

static void end(played_t *played) {
    arena_destroy(played->arena);
    arena_map_destroy(played->map);
    wits_nav_destroy(played->navmesh);
    arena_scenario_destroy(played->scenario);
}

// Returns the hash.
static uint64_t play_steps(played_t *played, uint32_t steps) {
    for (uint32_t i = 0; i < steps; i++) {
        if (arena_outcome(played->arena) != ARENA_PLAYING) give_up(played->example, "its match ends too soon");
        check(played, arena_step(played->arena, &played->error));
    }
    uint64_t hash;
    check(played, wits_world_hash(arena_world(played->arena), &hash));
    return hash;
}

// Every platform plays these again from every other's save, so they are few.
static uint32_t steps_after_save(const example_t *example) {
    return (example->bundle.steps + 9) / 10;
}

static void save(played_t *played) {
    uint64_t size;
    check(played, wits_save(arena_world(played->arena), NULL, 0, &size));
    void *bytes = BUMP_NEW(&played->example->bump, uint8_t, (size_t)size);
    check(played, wits_save(arena_world(played->arena), bytes, size, &size));
    write_result(played->example, played->folder, "save", bytes, (size_t)size);
}

static int32_t keep_recording(void *context, const void *bytes, uint64_t count) {
    buffer_t *recording = context;
    put_bytes(recording, bytes, (size_t)count);
    return recording->failed;
}

static void name_subject(played_t *played) {
    arena_body_t body = {0};
    for (uint32_t i = 0; !body.agent; i++) {
        if (!arena_get_body(played->arena, i, &body)) give_up(played->example, "no body has an agent");
    }
    check(played, wits_set_name(arena_world(played->arena), body.agent, SUBJECT));
}

// What the folder's recording says of the subject in its first step, as it may not live to the last.
static const char *ask_why(played_t *played) {
    reader_t file = read_result(played->example, played->folder, "recording");
    wits_recording *recording;
    wits_recording_info info = {.size = sizeof info};
    check(played, wits_recording_open(file.bytes, file.size, NULL, &recording, &played->error));
    check(played, wits_recording_get_info(recording, &info));
    if (info.sound_bytes != file.size) give_up(played->example, "the recording is damaged");
    const char *why;
    check(played, wits_why(recording, SUBJECT, info.first_step, NULL, &why, &played->error));
    why = wits_bump_text(&played->example->bump, why, strlen(why));
    wits_recording_destroy(recording);
    return why;
}

static void load(played_t *played) {
    reader_t file = read_result(played->example, played->folder, "save");
    check(played, arena_load(played->arena, file.bytes, file.size, &played->error));
    const char *changes = wits_load_report(arena_world(played->arena));
    if (*changes) give_up(played->example, changes);
}

// Naming the subject changes the hash, so this is a second playing of the end.
static void record_from_save(played_t *played) {
    load(played);
    name_subject(played);
    buffer_t recording = {.allocator = played->example->bump.allocator};
    wits_recorder_desc recorder = {.size = sizeof recorder, .context = &recording, .write = keep_recording};
    check(played, wits_record_start(arena_world(played->arena), &recorder));
    play_steps(played, steps_after_save(played->example));
    check(played, wits_record_stop(arena_world(played->arena)));
    write_result(played->example, played->folder, "recording", recording.bytes.items, recording.bytes.count);
    free_buffer(&recording);
}

static const char *complaint(played_t *played, wits_status status) {
    return status ? wits_bump_format(&played->example->bump, "%s", played->error.message) : "";
}

static const char *try_save(void *context, const uint8_t *bytes, size_t size) {
    played_t *played = context;
    return complaint(played, arena_load(played->arena, bytes, size, &played->error));
}

static const char *try_terrain(void *context, const uint8_t *bytes, size_t size) {
    played_t *played = context;
    wits_terrain *terrain = NULL;
    wits_status status = wits_terrain_load(bytes, size, played->navmesh, NULL, &terrain, &played->error);
    wits_terrain_destroy(terrain);
    return complaint(played, status);
}

static const char *try_navmesh(void *context, const uint8_t *bytes, size_t size) {
    played_t *played = context;
    wits_navmesh *navmesh = NULL;
    wits_status status = wits_nav_load(bytes, size, NULL, &navmesh, &played->error);
    wits_nav_destroy(navmesh);
    return complaint(played, status);
}

uint64_t play_match(example_t *example, const char *folder) {
    played_t played = {example, .folder = folder};
    begin(&played, bake_level);
    play_steps(&played, example->bundle.steps - steps_after_save(example));
    save(&played);
    uint64_t hash = play_steps(&played, steps_after_save(example));

    record_from_save(&played);
    const char *why = ask_why(&played);
    write_result(example, folder, "why", why, strlen(why));

    try_damaged_files(example, folder, FORMAT_SAVE, try_save, &played);
    if (played.map) try_damaged_files(example, folder, FORMAT_NAVMESH, try_navmesh, &played);
    if (played.map && played.map->terrain) try_damaged_files(example, folder, FORMAT_TERRAIN, try_terrain, &played);
    end(&played);
    return hash;
}

uint64_t resume_match(example_t *example, const char *folder) {
    played_t played = {example, .folder = folder};
    begin(&played, load_level);
    load(&played);
    uint64_t hash = play_steps(&played, steps_after_save(example));

    const char *why = ask_why(&played);
    reader_t file = read_result(example, folder, "why");
    if (strlen(why) != file.size || memcmp(why, file.bytes, file.size) != 0)
        give_up(example,
                wits_bump_format(&example->bump, "the recording in %s says something else here:\n%s", folder, why));
    end(&played);
    return hash;
}
