// A person's pad, from the page to the game, and what the person is shown.
#include "debug/pad.h"
#include "host.h"

static const wits_debug_desc playable = {.buttons = "Mouse0 fire, KeyR reload"};

static int send_pad(const host_t *host, const char *entity, const char *move, const char *buttons) {
    return post(&host->page,
                text_of("{'do':'pad','entity':'%s','move':%s,'look':[0,0,-250],'buttons':%s}", entity, move, buttons));
}

static wits_debug_pad read_pad(const host_t *host) {
    wits_debug_pad pad = {.size = sizeof pad};
    assert_ok(wits_debug_read_pad(host->debug, &pad));
    return pad;
}

TEST(the_game_reads_the_latest_pad_however_many_commands_wait) {
    host_t host = start_host(playable);
    assert_int_equal(read_pad(&host).entity, 0);
    while (post(&host.page, "{'do':'pause'}") == 202) continue;
    assert_int_equal(send_pad(&host, "7", "[1,0,0]", "1"), 202);
    assert_int_equal(send_pad(&host, "18446744073709551615", "[0.25,0,0.5]", "2"), 202);
    wits_debug_pad pad = read_pad(&host);
    assert_true(pad.entity == UINT64_MAX && pad.buttons == 2);
    assert_true(pad.move.x == 0.25f && pad.move.z == 0.5f && pad.look.z == -1);

    assert_int_equal(send_pad(&host, "7", "[3e300,0,4e300]", "0"), 202);
    pad = read_pad(&host);
    assert_true(pad.move.x == 0.6f && pad.move.z == 0.8f);
    assert_int_equal(send_pad(&host, "0", "[1,0,0]", "1"), 202);
    pad = read_pad(&host);
    assert_true(!pad.entity && !pad.buttons && pad.move.x == 0);
    stop_host(&host);
}

TEST(a_malformed_pad_is_refused) {
    static const char *const cases[][3] = {
        {"", "[0,0,0]", "0"},   {"-1", "[0,0,0]", "0"},  {"18446744073709551616", "[0,0,0]", "0"},
        {"7", "[0,0]", "0"},    {"7", "[0,0,0,0]", "0"}, {"7", "[0,0,1e999]", "0"},
        {"7", "[0,0,0]", "-1"}, {"7", "[0,0,0]", "0.5"}, {"7", "[0,0,0]", "4294967296"}};
    host_t host = start_host(playable);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_int_equal(send_pad(&host, cases[i][0], cases[i][1], cases[i][2]), 400);
    host.page.token[0] ^= 1;
    assert_int_equal(send_pad(&host, "7", "[0,0,0]", "1"), 403);
    assert_int_equal(read_pad(&host).entity, 0);
    assert_int_equal(wits_debug_read_pad(host.debug, &(wits_debug_pad){0}), WITS_ERROR_ARGUMENT);
    assert_int_equal(read_pad(&(host_t){0}).entity, 0);
    stop_host(&host);
}

TEST(a_click_between_two_steps_is_read_once) {
    pad_slot_t slot = {0};
    wits_store_pad(&slot, &(wits_debug_pad){.entity = 7, .buttons = 3}, 0);
    wits_store_pad(&slot, &(wits_debug_pad){.entity = 7, .buttons = 2}, 0);
    assert_int_equal(wits_drain_pad(&slot, 0).buttons, 3);
    assert_int_equal(wits_drain_pad(&slot, 0).buttons, 2);
    wits_store_pad(&slot, &(wits_debug_pad){.entity = 7, .buttons = 2}, 0);
    wits_store_pad(&slot, &(wits_debug_pad){.entity = 7}, 0);
    assert_int_equal(wits_drain_pad(&slot, 0).buttons, 0);
}

TEST(a_silent_page_lets_go_of_the_pad_and_then_of_the_body) {
    pad_slot_t slot = {0};
    wits_store_pad(&slot, &(wits_debug_pad){.entity = 7, .buttons = 1, .move = {1, 0, 0}}, 1000);
    assert_int_equal(wits_drain_pad(&slot, 1599).buttons, 1);
    wits_debug_pad pad = wits_drain_pad(&slot, 1600);
    assert_true(pad.entity == 7 && !pad.buttons && pad.move.x == 0);
    assert_int_equal(wits_drain_pad(&slot, 5999).entity, 7);
    assert_int_equal(wits_drain_pad(&slot, 6000).entity, 0);
}

static const char *pad_state(host_t *host, const char *key) {
    catch_up(&host->page);
    return json_string_value(json_object_get(json_object_get(host->page.state, "pad"), key));
}

TEST(only_a_game_with_buttons_offers_a_pad) {
    host_t host = start_host((wits_debug_desc){0});
    assert_null(pad_state(&host, "buttons"));
    assert_int_equal(send_pad(&host, "7", "[1,0,0]", "1"), 202);
    assert_int_equal(read_pad(&host).entity, 0);
    stop_host(&host);

    host = start_host(playable);
    assert_string_equal(pad_state(&host, "buttons"), playable.buttons);
    wits_debug_show_player(host.debug, "Health: 5/9\r\n\"<b>");
    assert_string_equal(pad_state(&host, "display"), "Health: 5/9\r\n\"<b>");
    wits_debug_show_player(host.debug, text_of("%2000d", 1));
    assert_int_equal(strlen(pad_state(&host, "display")), 1023);
    stop_host(&host);
}

RUN_TESTS(CASE(the_game_reads_the_latest_pad_however_many_commands_wait), CASE(a_malformed_pad_is_refused),
          CASE(a_click_between_two_steps_is_read_once), CASE(a_silent_page_lets_go_of_the_pad_and_then_of_the_body),
          CASE(only_a_game_with_buttons_offers_a_pad))
