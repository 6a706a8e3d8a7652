// The page's side of the protocol, over raw sockets, against a server that the test has started.
#ifndef WITS_TESTS_DEBUG_CLIENT_H
#define WITS_TESTS_DEBUG_CLIENT_H

#include "support/command.h"
#include "wits/record.h"

typedef struct client_t {
    int port;
    char token[64];
    uint64_t next;
    bool was_reset; // these two are from the last answer
    json_t *state;
    char *bytes; // the recording so far
    size_t size;
} client_t;

// It lasts until the next request.
typedef struct answer_t {
    int status;
    const char *head, *body;
    size_t size;
} answer_t;

// `text` has the server's address somewhere in it.
client_t open_client(const char *text);
void close_client(client_t *client);

// Sends the text as it is, and gives the socket, which has a small buffer.
int send_text(const client_t *client, const char *text);
// Reads the socket to its end, and closes it.
answer_t read_answer(int connection);
// A request with the right Host and token, and a query that goes on with `more`.
const char *request_for(const client_t *client, const char *start, const char *more, const char *body);
// Posts JSON that is written with ' for ", and gives the status.
int post(const client_t *client, const char *json);

// Fetches what is new.
void catch_up(client_t *client);
bool is_paused(const client_t *client);
const char *message_of(const client_t *client);
// The test fails unless all of the client's bytes are a sound recording.
wits_recording_info steps_of(const client_t *client);
// At the last step.
const char *why_of(const client_t *client, const char *agent);

#endif
