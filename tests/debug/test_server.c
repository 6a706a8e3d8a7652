// Whom the debug server admits, and the stream that it serves.
#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/format.h"
#include "host.h"
#include "trace/recording.h"
#include "wits/save.h"

static answer_t ask(const host_t *host, const char *start, const char *query, const char *headers) {
    return read_answer(send_text(&host->page, text_of("%s%s HTTP/1.1\r\n%s\r\n", start, query, headers)));
}

TEST(every_route_needs_the_token) {
    host_t host = start_host((wits_debug_desc){0}), other = start_host((wits_debug_desc){0});
    const char *token = host.page.token, *starts[] = {"GET /", "GET /events", "POST /command", "GET /elsewhere"};
    const char *ours = text_of("Host: 127.0.0.1:%d\r\n", host.page.port);
    const char *queries[] = {"",
                             "?from=0&token=",
                             text_of("?from=0&token=%s", other.page.token),
                             text_of("?from=0&token=%.31s", token),
                             text_of("?from=0&token=%.31sx", token),
                             text_of("?from=0&token=%s0", token)};
    for (uint32_t i = 0; i < COUNT_OF(starts); i++) {
        for (uint32_t j = 0; j < COUNT_OF(queries); j++)
            assert_int_equal(ask(&host, starts[i], queries[j], ours).status, 403);
    }
    answer_t page = ask(&host, "GET /?token=", token, ours);
    assert_int_equal(page.status, 200);
    assert_contains(page.body, "<title>");
    assert_contains(page.head, "Cache-Control: no-store");
    assert_contains(page.head, "frame-ancestors 'none'");
    assert_int_equal(ask(&host, "GET /CMakeCache.txt?token=", token, ours).status, 404);
    stop_host(&other);
    stop_host(&host);
}

TEST(only_its_own_host_and_origin_are_admitted) {
    host_t host = start_host((wits_debug_desc){0});
    int port = host.page.port;
    const struct {
        const char *headers;
        int status;
    } cases[] = {
        {text_of("Host: localhost:%d\r\n", port), 200},
        {text_of("Host: 127.0.0.1:%d\r\nOrigin: http://127.0.0.1:%d\r\n", port, port), 200},
        {text_of("Host: other.invalid:%d\r\n", port), 403},
        {text_of("Host: 127.0.0.1:%d.other.invalid\r\n", port), 403},
        {"Host: 127.0.0.1\r\n", 403},
        {"", 403},
        {text_of("Host: 127.0.0.1:%d\r\nOrigin: http://other.invalid\r\n", port), 403},
        {text_of("Host: 127.0.0.1:%d\r\nOrigin: http://127.0.0.1:%d0\r\n", port, port), 403},
        {text_of("Host: 127.0.0.1:%d\r\nOrigin: null\r\n", port), 403},
    };
    for (uint32_t i = 0; i < COUNT_OF(cases); i++) {
        int status = ask(&host, "GET /events?from=0&token=", host.page.token, cases[i].headers).status;
        require(status == cases[i].status, "%d for %s", status, cases[i].headers);
    }
    answer_t preflight = ask(&host, "OPTIONS /command?token=", host.page.token,
                             text_of("%sAccess-Control-Request-Method: POST\r\n", cases[6].headers));
    assert_int_equal(preflight.status, 403);
    assert_null(strstr(preflight.head, "Access-Control"));
    stop_host(&host);
}

TEST(it_listens_on_loopback_alone) {
    host_t host = start_host((wits_debug_desc){0});
    uint32_t listeners = 0;
    for (int file = 3; file < 256; file++) {
        struct sockaddr_in address = {0};
        int listens = 0;
        if (getsockopt(file, SOL_SOCKET, SO_ACCEPTCONN, &listens, &(socklen_t){sizeof listens}) || !listens) continue;
        assert_int_equal(getsockname(file, (struct sockaddr *)&address, &(socklen_t){sizeof address}), 0);
        assert_int_equal(address.sin_family, AF_INET);
        assert_int_equal(ntohl(address.sin_addr.s_addr), INADDR_LOOPBACK);
        listeners++;
    }
    assert_int_equal(listeners, 1);
    stop_host(&host);
}

TEST(a_taken_port_is_refused_and_leaves_the_world_alone) {
    host_t host = start_host((wits_debug_desc){0});
    wits_world *world = make_world(host.program, 0, NULL);
    wits_debug_desc desc = {sizeof desc, .port = (uint32_t)host.page.port};
    wits_debug *debug;
    wits_error error;
    assert_int_equal(wits_debug_start(world, &desc, &debug, &error), WITS_ERROR_SYSTEM);
    assert_contains(error.message, text_of("127.0.0.1:%d", host.page.port));
    assert_int_equal(wits_debug_update(debug), 1);
    assert_ok(wits_debug_start(world, NULL, &debug, NULL));
    assert_ok(wits_debug_stop(debug, NULL));
    wits_world_destroy(world);
    stop_host(&host);
}

TEST(bad_and_surplus_requests_are_refused) {
    host_t host = start_host((wits_debug_desc){0});
    const char *bad[] = {"",
                         "[]",
                         "{'do':'dance'}",
                         "{'do':'break','node':'watch'}",
                         "{'do':'set','agent':-1,'generation':1,'name':'health','value':'1'}",
                         text_of("{'do':'break','on':true,'node':'%0512d'}", 0)};
    for (uint32_t i = 0; i < COUNT_OF(bad); i++) assert_int_equal(post(&host.page, bad[i]), 400);
    const char *huge = text_of("Host: localhost:%d\r\nContent-Length: 99999999999\r\n", host.page.port);
    assert_int_equal(ask(&host, "POST /command?token=", host.page.token, huge).status, 413);
    assert_int_equal(read_answer(send_text(&host.page, request_for(&host.page, "GET /events", "&from=-1", ""))).status,
                     400);
    for (uint32_t i = 0; i < 64; i++) assert_int_equal(post(&host.page, "{'do':'resume'}"), 202);
    assert_int_equal(post(&host.page, "{'do':'pause'}"), 503);
    assert_int_equal(run_frames(&host, 2), 2);
    assert_int_equal(post(&host.page, "{'do':'pause'}"), 202);
    stop_host(&host);
}

static int32_t write_to_file(void *file, const void *bytes, uint64_t count) {
    return fwrite(bytes, 1, count, file) != count || fflush(file);
}

TEST(the_answers_add_up_to_the_stream_that_the_host_gets) {
    FILE *file = fopen(scratch_path("stream"), "wb");
    require(file, "cannot write");
    wits_recorder_desc recorder = {sizeof recorder, .context = file, .write = write_to_file};
    host_t host = start_host((wits_debug_desc){.recorder = &recorder});
    for (uint32_t i = 0; i < 20; i++) {
        catch_up(&host.page);
        assert_int_equal(host.page.was_reset, i == 0);
        assert_int_equal(steps_of(&host.page).last_step, 7 * i);
        host.health--;
        if (i < 19) run_frames(&host, 7);
    }
    size_t size;
    const char *written = contents_of(scratch_path("stream"), &size);
    assert_int_equal(host.page.size, size);
    assert_memory_equal(host.page.bytes, written, size);
    stop_host(&host);
    fclose(file);
}

static int32_t give_up(void *context, const void *bytes, uint64_t count) {
    (void)context, (void)bytes, (void)count;
    return 1;
}

TEST(the_page_outlasts_the_hosts_stream) {
    wits_recorder_desc recorder = {sizeof recorder, .write = give_up};
    host_t host = start_host((wits_debug_desc){.recorder = &recorder});
    run_frames(&host, 5);
    catch_up(&host.page);
    assert_int_equal(steps_of(&host.page).last_step, 5);
    assert_int_equal(wits_debug_stop(host.debug, NULL), WITS_ERROR_SYSTEM);
    host.debug = NULL;
    stop_host(&host);
}

TEST(a_late_page_gets_a_scene_that_has_left_the_backlog) {
    host_t host = start_host((wits_debug_desc){.backlog = 1});
    wits_program *first = host.program;
    const char *source = text_of("%sinfluence danger { over grid 1 within 4 of vec3(0, 0, 0) }", guard_source);
    wits_program_desc desc = {sizeof desc, 1, &(wits_source){"test.wits", source, strlen(source)}, .previous = first};
    assert_ok(wits_compile(&desc, &host.program, NULL));
    assert_ok(wits_reload(host.world, host.program));
    wits_program_destroy(first);
    run_frames(&host, 700);
    catch_up(&host.page);
    assert_true(steps_of(&host.page).first_step > 500);
    uint32_t scenes = 0;
    frame_kind_t kind;
    reader_t frames = {(const uint8_t *)host.page.bytes, host.page.size, HEADER_SIZE, false}, payload;
    while (wits_read_frame(&frames, &kind, &payload)) scenes += kind == FRAME_SCENE;
    assert_int_equal(scenes, 1);
    stop_host(&host);
}

TEST(a_page_that_falls_behind_gets_a_whole_recording) {
    host_t host = start_host((wits_debug_desc){.backlog = 1});
    for (uint32_t i = 0; i < 30; i++) {
        run_frames(&host, 10);
        catch_up(&host.page);
        assert_int_equal(host.page.was_reset, i == 0);
    }
    host.health = 7;
    run_frames(&host, 700);
    catch_up(&host.page);
    assert_true(host.page.was_reset);
    assert_in_range(steps_of(&host.page).first_step, 850, 999);
    assert_contains(why_of(&host.page, "gus"), "health (7)");
    run_frames(&host, 1);
    catch_up(&host.page);
    assert_false(host.page.was_reset);
    assert_int_equal(steps_of(&host.page).last_step, 1001);
    stop_host(&host);
}

// If the steps waited for the reader, they would go on only once the server had given up and cut its answer short.
TEST(a_client_that_does_not_read_stalls_nothing) {
    enum { CROWD = 4000, LONG_ANSWER = 8 << 20 }; // more than the sockets hold
    wits_recorder_desc recorder = {sizeof recorder, .keep = 1};
    host_t host = start_host((wits_debug_desc){.backlog = LONG_ANSWER, .recorder = &recorder});
    static wits_agent crowd[CROWD];
    assert_ok(wits_spawn(host.world, id_of(host.program, WITS_KIND_CHARACTER, "guard"), NULL, crowd, CROWD));
    while (host.page.next < LONG_ANSWER) {
        run_frames(&host, 2);
        catch_up(&host.page);
    }
    const char *request = request_for(&host.page, "GET /events", "&from=0", "");
    int slow = send_text(&host.page, request), closed = send_text(&host.page, request);
    int silent = send_text(&host.page, "GET /");
    assert_int_equal(recv(slow, &(char){0}, 1, MSG_PEEK), 1);
    assert_int_equal(recv(closed, &(char){0}, 1, MSG_PEEK), 1);
    close(closed);
    uint64_t last = steps_of(&host.page).last_step;
    assert_int_equal(run_frames(&host, 6), 6);

    // The oldest part of its answer has left the backlog meanwhile.
    answer_t answer = read_answer(slow);
    assert_true(answer.size > LONG_ANSWER * 3 / 4);
    assert_int_equal(steps_of(&(client_t){.bytes = (char *)answer.body, .size = answer.size}).last_step, last);
    stop_host(&host);
    close(silent);
}

TEST(a_message_is_cut_and_made_valid) {
    host_t host = start_host((wits_debug_desc){0});
    wits_debug_show(host.debug, "caf\xc3\xa9 \xff 100% +\r\nX-Wits-Reset: 0");
    catch_up(&host.page);
    assert_string_equal(message_of(&host.page), "caf\xc3\xa9 ? 100% +\r\nX-Wits-Reset: 0");
    wits_debug_show(host.debug, text_of("%0100000d", 0));
    catch_up(&host.page);
    assert_int_equal(strlen(message_of(&host.page)), 4095);
    assert_contains(message_of(&host.page), "0\n...");
    stop_host(&host);
}

RUN_TESTS(CASE(every_route_needs_the_token), CASE(only_its_own_host_and_origin_are_admitted),
          CASE(it_listens_on_loopback_alone), CASE(a_taken_port_is_refused_and_leaves_the_world_alone),
          CASE(bad_and_surplus_requests_are_refused), CASE(the_answers_add_up_to_the_stream_that_the_host_gets),
          CASE(the_page_outlasts_the_hosts_stream), CASE(a_late_page_gets_a_scene_that_has_left_the_backlog),
          CASE(a_page_that_falls_behind_gets_a_whole_recording), CASE(a_client_that_does_not_read_stalls_nothing),
          CASE(a_message_is_cut_and_made_valid))
