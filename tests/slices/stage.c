// What the tests of time slicing share.
#include "slices/stage.h"

static int32_t stir(int64_t sum, int64_t seed) {
    return (int32_t)(hash_word((uint64_t)sum, (uint64_t)seed) % 1000000);
}

int32_t digest_of(int32_t seed, int32_t rounds) {
    int32_t sum = 7, marks = 0;
    for (int32_t round = 0; round < rounds; round++) {
        sum = stir(sum, seed);
        if (round < 4) marks += sum;
    }
    return sum + marks;
}

wits_outcome digest(void *context, wits_call *call, wits_slice *slice) {
    (void)context;
    int64_t seed = call->arguments[0].integer, rounds = call->arguments[1].integer;
    wits_value *round = &slice->progress[0], *sum = &slice->progress[1], *marks = &slice->progress[2];
    for (slice->work = 0; slice->work < slice->quota && round->integer < rounds; slice->work++, round->integer++) {
        sum->integer = stir(sum->integer, seed);
        if (marks->count < 4) ((wits_value *)marks->items)[marks->count++].integer = sum->integer;
    }
    if (round->integer < rounds) return WITS_RUNNING;
    call->result = *sum;
    for (uint32_t i = 0; i < marks->count; i++) call->result.integer += marks->items[i].integer;
    return seed < 0 ? WITS_FAILURE : WITS_SUCCESS;
}

void bind_digest(wits_world *world, const wits_program *program) {
    assert_ok(wits_bind_job(world, id_of(program, WITS_KIND_ACTION, "digest"), digest, NULL));
}

void set_work(wits_world *world, uint32_t work) {
    assert_ok(wits_set_budget(world, &(wits_budget){sizeof(wits_budget), .work = work}));
}

static uint64_t read_clock(void *context) {
    return 1000 * ++*(_Atomic uint64_t *)context;
}

void set_clock(wits_world *world, uint32_t microseconds, _Atomic uint64_t *clock) {
    assert_ok(wits_set_budget(world, &(wits_budget){sizeof(wits_budget), .microseconds = microseconds, .quota = 5,
                                                    .clock = read_clock, .context = (void *)clock}));
}

void set_cut(wits_world *world, wits_cut cut) {
    assert_ok(wits_set_budget(world, &(wits_budget){sizeof(wits_budget), .cut = &cut}));
}

wits_spent spent_by(const wits_world *world) {
    wits_spent spent = {.size = sizeof spent};
    assert_ok(wits_get_spent(world, &spent));
    return spent;
}

wits_agent *spawn_many(wits_world *world, const wits_program *program, const char *character, uint32_t count) {
    wits_agent *agents = calloc(count, sizeof *agents);
    require(agents, "out of memory");
    for (wits_entity i = 0; i < count; i++)
        assert_ok(wits_spawn(world, id_of(program, WITS_KIND_CHARACTER, character), &i, &agents[i], 1));
    return agents;
}

void set_int(wits_world *world, const wits_program *program, const char *fact, wits_agent agent, int32_t value) {
    assert_ok(wits_set_ints(world, id_of(program, WITS_KIND_FACT, fact), &agent, &value, 1));
}

wits_world *through_a_save(wits_world *world, const wits_program *program) {
    text_t save = save_of(world);
    wits_world *loaded = make_world(program, 0, NULL);
    if (wits_find(program, WITS_KIND_ACTION, "digest")) bind_digest(loaded, program);
    assert_ok(wits_load(loaded, save.bytes, save.length, NULL));
    assert_int_equal(hash_of(loaded), hash_of(world));
    wits_world_destroy(world);
    clear(&save);
    return loaded;
}
