// The page's side of the protocol, over raw sockets.
#include "client.h"

#include <arpa/inet.h>
#include <inttypes.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

client_t open_client(const char *text) {
    static const char start[] = "http://127.0.0.1:";
    const char *url = strstr(text, start);
    require(url, "no address in: %s", text);
    char *rest;
    client_t client = {.port = (int)strtol(url + strlen(start), &rest, 10)};
    require(sscanf(rest, "/?token=%63[0-9a-f]", client.token) == 1, "no token in: %s", text);
    return client;
}

void close_client(client_t *client) {
    json_decref(client->state);
    free(client->bytes);
}

int send_text(const client_t *client, const char *text) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)client->port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    int connection = socket(AF_INET, SOCK_STREAM, 0);
    require(connection >= 0, "no socket");
    setsockopt(connection, SOL_SOCKET, SO_RCVBUF, &(int){1 << 17}, sizeof(int));
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){.tv_sec = 30}, sizeof(struct timeval));
    require(connect(connection, (struct sockaddr *)&address, sizeof address) == 0, "cannot connect");
    assert_int_equal(send(connection, text, strlen(text), MSG_NOSIGNAL), strlen(text));
    return connection;
}

static const char *header_of(const answer_t *answer, const char *name) {
    const char *line = strstr(answer->head, text_of("\r\n%s: ", name));
    require(line, "no %s in:\n%s", name, answer->head);
    return line + strlen(name) + 4;
}

answer_t read_answer(int connection) {
    static char *bytes;
    static size_t capacity;
    size_t size = 0;
    for (ssize_t count = 1; count > 0; size += count > 0 ? (size_t)count : 0) {
        if (size + 1 >= capacity) {
            char *larger = realloc(bytes, capacity = 2 * capacity + 4096);
            require(larger, "out of memory");
            bytes = larger;
        }
        count = recv(connection, bytes + size, capacity - size - 1, 0);
    }
    close(connection);
    bytes[size] = 0;
    char *gap = strstr(bytes, "\r\n\r\n");
    require(gap, "not an answer: %s", bytes);
    gap[2] = 0;
    answer_t answer = {(int)strtol(bytes + strlen("HTTP/1.1"), NULL, 10), bytes, gap + 4,
                       size - (size_t)(gap + 4 - bytes)};
    assert_int_equal(strtoull(header_of(&answer, "Content-Length"), NULL, 10), answer.size);
    return answer;
}

const char *request_for(const client_t *client, const char *start, const char *more, const char *body) {
    return text_of("%s?token=%s%s HTTP/1.1\r\nHost: 127.0.0.1:%d\r\nContent-Length: %zu\r\n\r\n%s", start,
                   client->token, more, client->port, strlen(body), body);
}

int post(const client_t *client, const char *json) {
    char *body = (char *)text_of("%s", json);
    for (char *quote = body; (quote = strchr(quote, '\'')) != NULL;) *quote = '"';
    return read_answer(send_text(client, request_for(client, "POST /command", "", body))).status;
}

static json_t *decode_state(const char *encoded) {
    char *text = (char *)text_of("%s", encoded), *end = text;
    for (; *encoded != '\r'; encoded += *encoded == '%' ? 3 : 1)
        *end++ = (char)(*encoded == '%' ? strtol((char[]){encoded[1], encoded[2], 0}, NULL, 16) : *encoded);
    json_t *state = json_loadb(text, (size_t)(end - text), 0, NULL);
    require(state, "the state is not JSON: %s", text);
    return state;
}

void catch_up(client_t *client) {
    const char *request = request_for(client, "GET /events", text_of("&from=%" PRIu64, client->next), "");
    answer_t answer = read_answer(send_text(client, request));
    assert_int_equal(answer.status, 200);
    client->next = strtoull(header_of(&answer, "X-Wits-Next"), NULL, 10);
    client->was_reset = *header_of(&answer, "X-Wits-Reset") == '1';
    json_decref(client->state);
    client->state = decode_state(header_of(&answer, "X-Wits-State"));
    if (client->was_reset) client->size = 0;
    char *bytes = realloc(client->bytes, client->size + answer.size + 1);
    require(bytes, "out of memory");
    memcpy(bytes + client->size, answer.body, answer.size);
    client->bytes = bytes;
    client->size += answer.size;
}

bool is_paused(const client_t *client) {
    return json_is_true(json_object_get(client->state, "paused"));
}

const char *message_of(const client_t *client) {
    return json_string_value(json_object_get(client->state, "message"));
}

wits_recording_info steps_of(const client_t *client) {
    wits_recording *recording;
    wits_recording_info info = {.size = sizeof info};
    assert_ok(wits_recording_open(client->bytes, client->size, NULL, &recording, NULL));
    assert_ok(wits_recording_get_info(recording, &info));
    wits_recording_destroy(recording);
    assert_int_equal(info.sound_bytes, client->size);
    return info;
}

const char *why_of(const client_t *client, const char *agent) {
    wits_recording *recording;
    wits_error error;
    const char *text;
    assert_ok(wits_recording_open(client->bytes, client->size, NULL, &recording, NULL));
    require(!wits_why(recording, agent, steps_of(client).last_step, NULL, &text, &error), "%s", error.message);
    text = text_of("%s", text);
    wits_recording_destroy(recording);
    return text;
}
