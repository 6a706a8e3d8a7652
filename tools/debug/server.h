// The HTTP server. It shares with the game's thread only the backlog, a queue of commands, a pad and a line of state.
#ifndef WITS_DEBUG_SERVER_H
#define WITS_DEBUG_SERVER_H

#include "backlog.h"
#include "command.h"

enum { MAX_COMMANDS = 64 };

typedef struct server_t server_t;

// The backlog must outlive it, and `state` is as for wits_publish_state.
wits_status wits_start_server(uint32_t port, backlog_t *backlog, const char *state, server_t **out, wits_error *error);
// Waits for its threads. Accepts null.
void wits_stop_server(server_t *server);

const char *wits_server_url(const server_t *server);
// The oldest command that is waiting, if any is.
bool wits_take_command(server_t *server, command_t *command);
wits_debug_pad wits_take_pad(server_t *server);
// The JSON that goes with every answer from now on. If it is null or memory runs out, the last one stays.
void wits_publish_state(server_t *server, const char *state);

#endif
