// Beginning a search: capturing all that it will read of the members.
#include "team/missions/search.h"
#include "team/missions/sketch.h"

static void capture_unit(think_t *think, const doctrine_t *doctrine, uint32_t *row, member_id_t member) {
    store_wide(row, member);
    for (uint32_t i = 0; i < doctrine->traits.count; i++) {
        const unit_trait_t *trait = doctrine->traits.items[i];
        copy_words(row + trait->offset, run_on(think, trait->code, row), trait->code->type->words);
    }
}

// An empty place keeps the unit that had it, so that the one whose leaving broke a schedule can still be named.
static bool list_units(think_t *think, dossier_at_t at, uint32_t places) {
    uint32_t count = MAX(places, count_in(at, UNIT_ROWS, sizeof(mission_unit_t)));
    mission_unit_t *units = (mission_unit_t *)wits_size_words(think, UNIT_ROWS, count * (sizeof *units / 4));
    roster_t roster = roster_of(at.doctrine->chain, at.block, at.lane);
    for (uint32_t place = 0; units && place < places; place++) {
        const roster_row_t *row = roster_row(roster, place);
        if (row->presence == MEMBER_PRESENT)
            units[place] = (mission_unit_t){member_at(roster, place), row->agent, row->entity, 0};
    }
    return units;
}

static uint32_t count_from(think_t *think, const code_t *code, uint32_t *board, int32_t usual) {
    int32_t count = code ? (int32_t)*run_on(think, code, board) : usual;
    return (uint32_t)CLAMP(count, 0, MAX_PLANS);
}

bool wits_begin_mission_search(think_t *think, const tasking_t *mission, const uint32_t *arguments) {
    dossier_at_t at = dossier_at(think->state, think->index);
    const doctrine_t *doctrine = at.doctrine;
    uint32_t places = roster_of(doctrine->chain, at.block, at.lane).places;
    wits_clear_dossier(at, BOARD_ROWS, PROGRESS_ROWS);
    uint32_t *board =
        list_units(think, at, places) ? wits_size_words(think, BOARD_ROWS, unit_offset(doctrine, places + 1)) : NULL;
    drafting_t *drafting = wits_drafting_of(think);
    if (!board || !drafting) return false;
    drafting->board = board;
    copy_words(board, arguments, mission->argument_words);
    board[UNITS_AT] = places + 1;
    capture_unit(think, doctrine, board + unit_offset(doctrine, 0), 0);
    member_id_t member;
    for (uint32_t place = 0; (member = next_member(doctrine->chain, think, &place)) != 0;)
        capture_unit(think, doctrine, board + unit_offset(doctrine, place), member);

    dossier_t *dossier = dossier_of(at);
    *dossier = (dossier_t){doctrine->fingerprint,
                           wits_digest_dossier(at),
                           wits_ground_of_plans(think->state),
                           think->machine.now,
                           .stage = WITS_MISSION_PLANNING,
                           .mission = mission->index,
                           .replans = dossier->replans,
                           .setbacks = dossier->setbacks,
                           .most_replans = count_from(think, mission->most_replans, board, DEFAULT_REPLANS),
                           .most_plans = count_from(think, mission->most_plans, board, DEFAULT_PLANS),
                           .slack = mission->slack ? *run_on(think, mission->slack, board) : 0,
                           .best = NONE,
                           .breakage = dossier->breakage};
    return true;
}

bool wits_has_same_members(think_t *think) {
    dossier_at_t at = dossier_at(think->state, think->index);
    const uint32_t *board = words_in(at, BOARD_ROWS).items;
    uint32_t before = 0, place = 0;
    for (uint32_t unit = 1; unit < board[UNITS_AT]; unit++)
        before += load_wide(board + unit_offset(at.doctrine, unit)) != 0;
    for (member_id_t member; (member = next_member(at.doctrine->chain, think, &place)) != 0; before--) {
        if (!unit_of(at.doctrine, board, member)) return false;
    }
    return !before;
}
