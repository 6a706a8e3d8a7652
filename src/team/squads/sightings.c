// Sharing sightings: a member reports the enemies that it has seen, and its squad believes them and passes them on.
#include "sense/hearsay.h"
#include "team/squads/squads.h"

// How long past the time for the next report a squad still counts as seeing the enemy.
#define GRACE (WITS_SECOND / 4)

void wits_declare_sightings(compiler_t *compiler, squads_t *squads) {
    const perception_t *perception = squads->perception;
    const parameter_t fixed[] = {{"entity", ENTITY_TYPE, NULL}, {"seen_at", DURATION_TYPE, NULL},
                                 {"kind", TEXT_TYPE, NULL},     {"position", VEC3_TYPE, NULL},
                                 {"velocity", VEC3_TYPE, NULL}, {"faction", perception->faction_type, NULL}};
    uint32_t count = COUNT_OF(fixed);
    parameter_t *parameters = BUMP_NEW(&compiler->scratch, parameter_t, count + perception->shown.count);
    memcpy(parameters, fixed, sizeof fixed);
    for (uint32_t i = 0; i < perception->shown.count; i++) {
        const variable_t *shown = perception->shown.items[i].variable;
        parameters[count++] = (parameter_t){wits_bump_format(&compiler->program->bump, "its %s", shown->declared.name),
                                            shown->declared.type, shown->preset};
    }
    message_desc_t desc = {WITS_KIND_REPORT, "enemy seen", parameters, count, false};
    squads->messages[REPORT_SIGHTING] = wits_declare_message(compiler, &desc);
    desc.kind = WITS_KIND_COMMAND;
    desc.name = "squad sighting";
    squads->messages[TELL_SIGHTING] = wits_declare_message(compiler, &desc);
}

static bool shares(const think_t *think, const squads_t *squads) {
    return think->machine.parameters[squads->parameters[SIGHTINGS_SHARED]->place];
}

static wits_duration time_of_next(const think_t *think, const squads_t *squads) {
    return add_durations(think->machine.now, squad_duration(think, squads, SIGHTINGS_EVERY));
}

static sighting_t sighting_in(const letter_t *letter) {
    sighting_t sighting = {.shown = arguments_of(letter) + SIGHTING_WORDS};
    memcpy(&sighting, arguments_of(letter), SIGHTING_WORDS * sizeof(uint32_t));
    return sighting;
}

// A sighting is shorter than the part of a prop that it is taken from, so the words have room for it.
static const uint32_t *words_of(sighting_t sighting, const beliefs_t *beliefs, const prop_t *prop,
                                uint32_t words[MAX_PROP_WORDS]) {
    wits_tell_shown(beliefs->perception, prop, words + SIGHTING_WORDS);
    return memcpy(words, &sighting, SIGHTING_WORDS * sizeof *words);
}

// ---- A member

void wits_report_sightings(think_t *think, const squads_t *squads) {
    squad_post_t *post = rows_of(think, squads->post_table).items;
    if (think->machine.now < post->report_at) return;
    beliefs_t beliefs;
    wits_open_beliefs(&beliefs, squads->perception, think);
    wits_duration reported = post->seen_until;
    for (uint32_t i = 0, words[MAX_PROP_WORDS]; i < beliefs.count; i++) {
        const prop_t *prop = prop_at(&beliefs, i);
        if (!wits_has_seen_enemy(&beliefs, prop, reported)) continue;
        post->seen_until = MAX(post->seen_until, prop->seen_at);
        post->report_at = time_of_next(think, squads);
        wits_post_report(think, squads->messages[REPORT_SIGHTING],
                         words_of(wits_sighting_of(prop), &beliefs, prop, words), 0);
    }
}

// The tree is about to tick, and should find its selections made.
static void believe(think_t *think, const squads_t *squads, const sighting_t *sighting, uint32_t flags) {
    beliefs_t beliefs;
    wits_open_beliefs(&beliefs, squads->perception, think);
    prop_t *prop = wits_hear_of(&beliefs, sighting);
    if (prop) prop->flags |= flags;
    wits_close_beliefs(&beliefs);
    if (prop && squads->perception->selections.count) {
        // Sightings come in runs, in which only their own props change.
        wits_select(&beliefs, think->scored_at == think->effects ? prop : NULL);
        think->scored_at = think->effects;
    }
    think->usable_guards = 0;
}

void wits_believe_sighting(think_t *think, const letter_t *letter, const void *data) {
    sighting_t sighting = sighting_in(letter);
    if (shares(think, data)) believe(think, data, &sighting, 0);
}

// ---- A squad

void wits_gather_sighting(think_t *think, const letter_t *letter, const void *data) {
    const squads_t *squads = data;
    sighting_t sighting = sighting_in(letter);
    squad_row_t *row = need_row(think, squads->squad_table);
    if (!row) return;
    wits_duration until =
        add_durations(add_durations(sighting.seen_at, GRACE), squad_duration(think, squads, SIGHTINGS_EVERY));
    row->sees_until = MAX(row->sees_until, until);
    put_squad_value(think, squads, SQUAD_SAW_ENEMY, true);
    believe(think, squads, &sighting, shares(think, squads) ? PROP_UNTOLD : 0);
}

void wits_relay_sightings(think_t *think, const squads_t *squads) {
    squad_row_t *row = rows_of(think, squads->squad_table).items;
    if (!is_due(think, row->relay_at)) return;
    beliefs_t beliefs;
    wits_open_beliefs(&beliefs, squads->perception, think);
    for (uint32_t i = 0, words[MAX_PROP_WORDS]; i < beliefs.count; i++) {
        prop_t *prop = prop_at(&beliefs, i);
        if (!(prop->flags & PROP_UNTOLD)) continue;
        commit(think);
        prop->flags &= ~(uint32_t)PROP_UNTOLD;
        row->relay_at = time_of_next(think, squads);
        set_alarm(&think->machine, row->relay_at);
        wits_post_command(think, EVERY_MEMBER, squads->messages[TELL_SIGHTING],
                          words_of(wits_rumor_of(prop), &beliefs, prop, words), 0);
    }
}
