// Loading a save that is damaged, and stepping a world that lacks memory.
#include "support/hardship.h"

#include "base/format.h"

bool load_with_damage(wits_world *world, text_t save, uint64_t *random) {
    uint8_t *bytes = (uint8_t *)save.bytes, flip = (uint8_t)(1 + pick(random, 255));
    uint32_t at = PREAMBLE_SIZE + pick(random, (uint32_t)save.length - PREAMBLE_SIZE - CHECKSUM_SIZE);
    require(bytes, "there is no save");
    bytes[at] ^= flip;
    wits_seal(bytes, save.length, FORMAT_SAVE);
    bool is_loaded = wits_load(world, bytes, save.length, NULL) == WITS_OK;
    bytes[at] ^= flip;
    wits_seal(bytes, save.length, FORMAT_SAVE);
    return is_loaded;
}

size_t starve_step(const wits_program *program, text_t save, wits_duration elapsed, uint32_t more_steps) {
    for (size_t failures = 0;; failures++) {
        counted_t counted;
        wits_world *world;
        counted_init(&counted);
        assert_ok(wits_world_create(
            &(wits_world_desc){sizeof(wits_world_desc), 0, program, .allocator = &counted.allocator}, &world, NULL));
        assert_ok(wits_load(world, save.bytes, save.length, NULL));
        counted.fail_at = counted.allocations + failures + 1;
        wits_status status = wits_step(world, elapsed);
        assert_int_equal(status, counted.allocations >= counted.fail_at ? WITS_ERROR_MEMORY : WITS_OK);
        for (uint32_t i = 0; !status && i < more_steps; i++) assert_ok(wits_step(world, elapsed));
        wits_world_destroy(world);
        assert_int_equal(counted.live_bytes, 0);
        if (!status) return failures;
    }
}

void starve_game(const wits_program *program, counted_game_fn *play) {
    counted_t counted;
    counted_init(&counted);
    size_t settled = 0;
    assert_ok(play(program, &counted, &settled));
    assert_int_equal(counted.allocations, settled);
    assert_int_equal(counted.live_bytes, 0);
    for (size_t number = 1, total = settled; number <= total; number++) {
        counted_init(&counted);
        counted.fail_at = number;
        assert_int_equal(play(program, &counted, &settled), WITS_ERROR_MEMORY);
        assert_int_equal(counted.live_bytes, 0);
    }
}
