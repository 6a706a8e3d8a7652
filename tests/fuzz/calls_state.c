// Calls on a world as a whole: steps, snapshots, saves, reloads, the ground, budgets and recording.
#include "calls.h"
#include "texts.h"
#include "wits/claims.h"
#include "wits/move.h"
#include "wits/record.h"
#include "wits/save.h"
#include "wits/sense.h"
#include "wits/slices.h"

// ---- Time

static wits_status play_frames(caller_t *caller, host_t *host) {
    (void)caller;
    read_requests(host);
    for (uint32_t left = 1 + draw(host, 3); left--;) {
        give_inputs(host);
        if (!take_step(host, (1 + draw(host, 5)) * WITS_SECOND / 10)) break;
    }
    return WITS_OK;
}

// Its requests are left unread.
static wits_status step(caller_t *caller, host_t *host) {
    (void)caller;
    return wits_step(host->world, has_influence(host) && !slips(host) ? WITS_SECOND / 4 : odd_duration(host));
}

static wits_status ask(caller_t *caller, host_t *host) {
    return wits_ask(host->world, odd_agent(host), ODD_OUT(caller, uint32_t));
}

static wits_status set_budget(caller_t *caller, host_t *host) {
    wits_cut cut = {odd_number(host, 9), odd_number(host, 3), odd_number(host, 3), .seats = odd_number(host, 99)};
    bool is_cut = !draw(host, 4);
    return wits_set_budget(host->world, ODD_STRUCT(caller, wits_budget, .work = is_cut ? 0 : odd_number(host, 40),
                                                   .quota = odd_number(host, 9), .cut = is_cut ? &cut : NULL));
}

static wits_status finish(caller_t *caller, host_t *host) {
    (void)caller;
    read_requests(host);
    ledger_t *ledger = &host->ledger;
    if (!ledger->ticket_count || slips(host))
        return ledger->has_lost_count ? WITS_OK : wits_finish(host->world, ~wits_random(&ledger->random), WITS_SUCCESS);
    uint32_t index = draw(host, ledger->ticket_count);
    wits_value result = odd_value(host, ledger->running[index].action, WITS_OWN_TYPE);
    wits_status status = draw(host, 2) ? wits_finish(host->world, ledger->running[index].ticket, odd_number(host, 5))
                                       : wits_finish_with(host->world, ledger->running[index].ticket, &result);
    insist(status != WITS_ERROR_STALE, "the ticket of a running action is stale");
    if (!status) ledger->running[index] = ledger->running[--ledger->ticket_count];
    return status;
}

static wits_outcome call_back_in(void *world, wits_call *call) {
    insist(wits_step(world, 0) == WITS_ERROR_BUSY && wits_despawn(world, call->agent) == WITS_ERROR_BUSY &&
               wits_save(world, NULL, 0, &(uint64_t){0}) == WITS_ERROR_BUSY,
           "a native may call its world");
    wits_tick_child(call, (uint32_t)(call->time % 3));
    call->result = (wits_value){(wits_type)(call->entity % 10), .number = 1, .integer = call->time, .count = 2};
    return (wits_outcome)((call->entity + (uint64_t)call->time / 100000) % 6);
}

static wits_status bind_badly(caller_t *caller, host_t *host) {
    (void)caller;
    wits_kind kind = WITS_KIND_ACTION + draw(host, 3);
    return wits_bind(host->world, odd_id(host, kind), call_back_in, host->world);
}

// ---- Snapshots, saves and reloads

static void keep(caller_t *caller, keepsake_t *keepsake) {
    *keepsake = (keepsake_t){caller->host.ledger, hash_world(&caller->host), caller->epoch};
}

static void go_back(caller_t *caller, const keepsake_t *keepsake) {
    host_t *host = &caller->host;
    uint64_t digest = host->ledger.digest;
    host->ledger = keepsake->ledger;
    host->ledger.digest = digest;
}

static wits_status take_snapshot(caller_t *caller, host_t *host) {
    MUST(host, wits_snapshot_take(host->world, &caller->snapshot));
    keep(caller, &caller->at_snapshot);
    return WITS_OK;
}

static wits_status restore_snapshot(caller_t *caller, host_t *host) {
    wits_status status = wits_snapshot_restore(host->world, caller->snapshot);
    if (!status) go_back(caller, &caller->at_snapshot);
    if (caller->snapshot && caller->at_snapshot.epoch == caller->epoch)
        insist(!status && hash_world(host) == caller->at_snapshot.hash, "a snapshot changed the hash");
    return status;
}

static wits_status save(caller_t *caller, host_t *host) {
    read_requests(host);
    MUST(host, wits_save(host->world, NULL, 0, &caller->save_size));
    free(caller->save);
    caller->save = malloc(caller->save_size);
    MUST(host, wits_save(host->world, caller->save, caller->save_size, &caller->save_size));
    keep(caller, &caller->at_save);
    return WITS_OK;
}

static wits_entity fold_entities(void *context, wits_entity saved) {
    (void)context;
    return saved % 5;
}

static wits_status load(caller_t *caller, host_t *host) {
    bool is_same = caller->at_save.epoch == caller->epoch, remaps = slips(host);
    wits_load_desc desc = {sizeof desc, .remap = remaps ? fold_entities : NULL};
    wits_status status = wits_load(host->world, caller->save, caller->save_size, &desc);
    insist(!status || !caller->save || !is_same || remaps, "%s", wits_world_error(host->world));
    if (status) return status;
    go_back(caller, &caller->at_save);
    // An action that is no longer declared gets no cancel.
    if (!is_same) host->ledger.ticket_count = 0, host->ledger.has_lost_count = true;
    read_requests(host);
    insist(!is_same || remaps || hash_world(host) == caller->at_save.hash, "a load changed the hash");
    return WITS_OK;
}

static wits_status save_and_load_now(caller_t *caller, host_t *host) {
    save(caller, host);
    return load(caller, host);
}

static wits_status reload(caller_t *caller, host_t *host) {
    if (slips(host)) return wits_reload(host->world, NULL);
    wits_program *program = reload_edited(host, caller->source, strlen(caller->source));
    if (!program) return WITS_OK;
    wits_snapshot_destroy(caller->snapshot);
    caller->snapshot = NULL;
    wits_program_destroy(caller->reloaded);
    caller->reloaded = program;
    caller->epoch++;
    return WITS_OK;
}

static wits_status resize_block(caller_t *caller, host_t *host) {
    void *bytes;
    uint64_t size = slips(host) ? UINT64_MAX >> draw(host, 32) : draw(host, 40);
    wits_status status =
        wits_host_block_resize(host->world, odd_name(caller, "\ncharacter "), draw(host, 2), size, &bytes);
    if (!status && size) memset(bytes, 7, size);
    return status;
}

// ---- The ground

static wits_status set_ground(caller_t *caller, host_t *host) {
    const wits_navmesh *navmeshes[] = {the_yard()->navmesh, slips(host) ? NULL : the_yard()->navmesh};
    uint32_t footing = has_influence(host) && !slips(host) ? 3 : draw(host, 5);
    caller->epoch++;
    return wits_set_ground(
        host->world, ODD_STRUCT(caller, wits_ground_desc, .flags = footing == 0 || slips(host), .up = slips(host),
                                .tile_budget = draw(host, 3), .navmesh_count = footing > 2 ? 1 + slips(host) : 0,
                                .navmeshes = navmeshes, .waypoints = footing == 1 ? the_yard()->waypoints : NULL));
}

static wits_status set_terrain(caller_t *caller, host_t *host) {
    caller->epoch++;
    return wits_set_terrain(host->world, draw(host, 3) ? the_yard()->terrain : NULL);
}

static wits_status change_ground(caller_t *caller, host_t *host) {
    switch (draw(host, 5)) {
    case 0: return wits_set_volume(host->world, odd_volume(caller));
    case 1: return wits_remove_volume(host->world, odd_number(host, 4));
    case 2: return wits_remove_link(host->world, odd_number(host, 4));
    default: return wits_set_link(host->world, odd_link(caller));
    }
}

static wits_status stream_tile(caller_t *caller, host_t *host) {
    uint32_t tile = odd_number(host, 9), navmesh = odd_number(host, 1);
    uint64_t size;
    caller->epoch++;
    if (draw(host, 2) || wits_nav_save_tile(the_yard()->navmesh, tile, NULL, 0, &size))
        return wits_unload_tile(host->world, navmesh, tile);
    void *bytes = room_for(caller, size, 1);
    wits_nav_save_tile(the_yard()->navmesh, tile, bytes, size, &size);
    return wits_load_tile(host->world, navmesh, bytes, size);
}

static wits_status set_mark(caller_t *caller, host_t *host) {
    uint64_t id = odd_number(host, 4);
    if (!draw(host, 4)) return wits_remove_mark(host->world, id);
    return wits_set_mark(host->world, id,
                         ODD_STRUCT(caller, wits_mark, .hints = odd_number(host, 64),
                                    .area = odd_name(caller, "\narea "), .position = odd_place(host),
                                    .facing = odd_place(host), .radius = odd_float(host)));
}

static wits_status block_places(caller_t *caller, host_t *host) {
    uint32_t count = draw(host, MAX_BATCH);
    wits_claim *claims = odd_room(caller, count, sizeof *claims);
    for (uint32_t i = 0; claims && i < count; i++) claims[i] = (wits_claim){i, odd_place(host), odd_float(host)};
    return wits_block_places(host->world, claims, sizeof *claims, count);
}

static wits_status answer_path(caller_t *caller, host_t *host) {
    wits_path_request request = {.agent = odd_agent(host), .ticket = odd_number(host, 4)};
    wits_read_path_requests(host->world, &request, sizeof request, 1);
    uint32_t count = draw(host, MAX_BATCH);
    wits_corner *corners = odd_room(caller, count, sizeof *corners);
    for (uint32_t i = 0; corners && i < count; i++)
        corners[i] = (wits_corner){odd_place(host), odd_number(host, 2), odd_number(host, 3)};
    wits_path_answer answer = {corners,       count,          sizeof *corners,
                               request.agent, request.ticket, .result = odd_number(host, 1)};
    return wits_answer_paths(host->world, &answer, sizeof answer, 1);
}

static wits_status set_senses(caller_t *caller, host_t *host) {
    return wits_set_senses(host->world, ODD_STRUCT(caller, wits_senses_desc, .flags = odd_number(host, 2),
                                                   .up = odd_number(host, 2), .ray_budget = odd_number(host, 4),
                                                   .ground = draw(host, 2) ? the_yard()->navmesh : NULL));
}

static wits_status answer_ray(caller_t *caller, host_t *host) {
    (void)caller;
    wits_ray ray = {odd_agent(host), odd_number(host, 9), odd_place(host), .is_blocked = odd_number(host, 2)};
    return wits_answer_rays(host->world, &ray, sizeof ray, 1);
}

// ---- Recording

static wits_status start_recording(caller_t *caller, host_t *host) {
    return wits_record_start(
        host->world, ODD_STRUCT(caller, wits_recorder_desc, .flags = !draw(host, 4), .keep = odd_duration(host)));
}

static wits_status record_more(caller_t *caller, host_t *host) {
    uint32_t count = draw(host, MAX_BATCH);
    wits_vec3 *places = odd_places(caller, count);
    switch (draw(host, 5)) {
    case 0: return wits_record_stop(host->world);
    case 1: return wits_record_agent(host->world, odd_agent(host), count);
    case 2: return wits_record_positions(host->world, odd_agents(caller, count), places, count);
    case 3: return wits_record_path(host->world, odd_agent(host), places, count);
    default:
        return wits_record_sign(host->world,
                                ODD_STRUCT(caller, wits_sign, .character = odd_id(host, WITS_KIND_CHARACTER),
                                           .text = odd_name(caller, "\n"), .position = odd_place(host),
                                           .radius = odd_float(host), .share = odd_float(host)));
    }
}

static wits_status ask_why(caller_t *caller, host_t *host) {
    uint64_t size;
    wits_status status = wits_record_copy(host->world, NULL, 0, &size);
    if (status) return status;
    void *bytes = room_for(caller, size, 1);
    MUST(host, wits_record_copy(host->world, bytes, size, &size));
    wits_recording *recording;
    wits_error error;
    insist(!wits_recording_open(bytes, size, host->allocator, &recording, &error), "%s", error.message);
    wits_recording_info info = {.size = sizeof info};
    insist(!wits_recording_get_info(recording, &info) && info.sound_bytes == size, "the recording is damaged");
    wits_agent_info agent = {.size = sizeof agent};
    char name[300] = "";
    if (!wits_next_agent(host->world, any_agent(host), &agent))
        snprintf(name, sizeof name, "%s#%u", info_of(host, agent.character).name, (uint32_t)agent.agent);
    const char *text, *node = draw(host, 3) ? NULL : odd_name(caller, "\nbehavior ");
    wits_why(recording, name, info.last_step - odd_number(host, 2), node, &text, &error);
    wits_recording_get_spent(recording, info.last_step, &(wits_spent){.size = sizeof(wits_spent)});
    wits_recording_destroy(recording);
    return WITS_OK;
}

const call_t state_calls[] = {
    CALL(play_frames, MAY_CHANGE_HASH),
    CALL(step, MAY_CHANGE_HASH),
    CALL(ask, MAY_CHANGE_HASH),
    CALL(set_budget, KEEPS_HASH),
    CALL(finish, MAY_CHANGE_HASH),
    CALL(bind_badly, KEEPS_HASH),
    CALL(take_snapshot, KEEPS_HASH),
    CALL(restore_snapshot, KEEPS_HASH_IF_IT_FAILS),
    CALL(save, MAY_CHANGE_HASH),
    CALL(load, KEEPS_HASH_IF_IT_FAILS),
    CALL(save_and_load_now, MAY_CHANGE_HASH),
    CALL(reload, KEEPS_HASH_IF_IT_FAILS),
    CALL(resize_block, KEEPS_HASH_IF_IT_FAILS),
    CALL(set_ground, KEEPS_HASH_IF_IT_FAILS),
    CALL(set_terrain, KEEPS_HASH_IF_IT_FAILS),
    CALL(change_ground, KEEPS_HASH_IF_IT_FAILS),
    CALL(stream_tile, KEEPS_HASH_IF_IT_FAILS),
    CALL(set_mark, KEEPS_HASH_IF_IT_FAILS),
    CALL(block_places, KEEPS_HASH_IF_IT_FAILS),
    CALL(answer_path, MAY_CHANGE_HASH),
    CALL(set_senses, KEEPS_HASH_IF_IT_FAILS),
    CALL(answer_ray, KEEPS_HASH_IF_IT_FAILS),
    CALL(start_recording, KEEPS_HASH),
    CALL(record_more, KEEPS_HASH),
    CALL(ask_why, KEEPS_HASH),
    {0},
};
