// Reading a command from its JSON.
#include "command.h"

#include <jansson.h>

#include "base/status.h"

static const char *const verbs[] = {
    [DO_PAUSE] = "pause", [DO_RESUME] = "resume", [DO_STEP] = "step", [DO_BREAK] = "break", [DO_SET] = "set"};

static wits_status unpack(json_t *json, command_t *command, wits_error *error) {
    const char *verb, *name = "", *typed = "";
    json_int_t index = 0, generation = 0;
    int on = 0;
    json_error_t cause;
    if (json_unpack_ex(json, &cause, 0, "{ss}", "do", &verb)) return FAIL(error, WITS_ERROR_DATA, "%s", cause.text);
    uint32_t kind = 0;
    while (kind < COUNT_OF(verbs) && strcmp(verbs[kind], verb) != 0) kind++;
    if (kind == COUNT_OF(verbs)) return FAIL(error, WITS_ERROR_DATA, "'do' is pause, resume, step, break or set");
    if ((kind == DO_BREAK && json_unpack_ex(json, &cause, 0, "{ss sb}", "node", &name, "on", &on)) ||
        (kind == DO_SET && json_unpack_ex(json, &cause, 0, "{sI sI ss ss}", "agent", &index, "generation", &generation,
                                          "name", &name, "value", &typed)))
        return FAIL(error, WITS_ERROR_DATA, "%s", cause.text);
    if (index != (uint32_t)index || generation != (uint32_t)generation)
        return FAIL(error, WITS_ERROR_DATA, "an agent's index and generation have 32 bits and no sign");
    if (strlen(name) >= sizeof command->name || strlen(typed) >= sizeof command->typed)
        return FAIL(error, WITS_ERROR_LIMIT, "a name may have %d bytes, and a value %d", MAX_NAME_BYTES - 1,
                    MAX_TYPED_BYTES - 1);
    *command = (command_t){(command_kind_t)kind, on, .agent = (uint64_t)generation << 32 | (uint64_t)index};
    memcpy(command->name, name, strlen(name) + 1);
    memcpy(command->typed, typed, strlen(typed) + 1);
    return WITS_OK;
}

wits_status wits_read_command(const char *text, size_t size, command_t *command, wits_error *error) {
    json_error_t cause;
    json_t *json = json_loadb(text, size, JSON_REJECT_DUPLICATES, &cause);
    wits_status status = json ? unpack(json, command, error) : FAIL(error, WITS_ERROR_DATA, "%s", cause.text);
    json_decref(json);
    return status;
}
