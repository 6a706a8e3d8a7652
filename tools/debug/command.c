// Reading a command from its JSON.
#include "command.h"

#include <errno.h>
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "base/status.h"

static const char *const verbs[] = {[DO_PAUSE] = "pause", [DO_RESUME] = "resume", [DO_STEP] = "step",
                                    [DO_BREAK] = "break", [DO_SET] = "set",       [DO_PAD] = "pad"};

// Keeps the direction, and cuts the length to 1. False unless it is three numbers.
static bool unpack_stick(json_t *json, wits_vec3 *stick) {
    double x, y, z;
    if (json_unpack(json, "[FFF!]", &x, &y, &z)) return false;
    double length = fmax(1, hypot(hypot(x, y), z));
    *stick = (wits_vec3){(float)(x / length), (float)(y / length), (float)(z / length)};
    return true;
}

// The entity comes as digits, as a browser's numbers have only 53 bits.
static wits_status unpack_pad(json_t *json, command_t *command, wits_error *error) {
    const char *digits;
    json_t *move, *look;
    json_int_t buttons;
    json_error_t cause;
    if (json_unpack_ex(json, &cause, 0, "{ss so so sI}", "entity", &digits, "move", &move, "look", &look, "buttons",
                       &buttons))
        return FAIL(error, WITS_ERROR_DATA, "%s", cause.text);
    errno = 0;
    *command = (command_t){DO_PAD, .pad = {.buttons = (uint32_t)buttons, .entity = strtoull(digits, NULL, 10)}};
    if (errno || !*digits || digits[strspn(digits, "0123456789")])
        return FAIL(error, WITS_ERROR_DATA, "'entity' is the digits of a number of 64 bits");
    if (buttons != command->pad.buttons) return FAIL(error, WITS_ERROR_DATA, "'buttons' has 32 bits and no sign");
    if (!unpack_stick(move, &command->pad.move) || !unpack_stick(look, &command->pad.look))
        return FAIL(error, WITS_ERROR_DATA, "'move' and 'look' are three numbers each");
    return WITS_OK;
}

static wits_status unpack(json_t *json, command_t *command, wits_error *error) {
    const char *verb, *name = "", *typed = "";
    json_int_t index = 0, generation = 0;
    int on = 0;
    json_error_t cause;
    if (json_unpack_ex(json, &cause, 0, "{ss}", "do", &verb)) return FAIL(error, WITS_ERROR_DATA, "%s", cause.text);
    uint32_t kind = 0;
    while (kind < COUNT_OF(verbs) && strcmp(verbs[kind], verb) != 0) kind++;
    if (kind == COUNT_OF(verbs)) return FAIL(error, WITS_ERROR_DATA, "'do' is pause, resume, step, break, set or pad");
    if (kind == DO_PAD) return unpack_pad(json, command, error);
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
