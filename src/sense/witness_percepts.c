// Recording the percepts of a step. docs/formats.md gives the layout.
#include "sense/witness.h"

#include "trace/recorder.h"

static const uint32_t *field_in(const uint32_t *row, const char *name) {
    const field_t *field = wits_percept_table.fields;
    while (strcmp(field->name, name) != 0) field++;
    return row + field->offset;
}

static void record_percept(wits_world *world, const uint32_t *row) {
    const declared_t *sense = wits_map_get(&world->state.program->names, load_wide(field_in(row, "sense")));
    wits_agent observer = load_wide(field_in(row, "observer"));
    if (!sense || sense->removed) return;
    if (observer && !(block_of(&world->state, observer) && wits_announce_agent(world, (uint32_t)observer))) return;
    buffer_t *news = &world->recorder->news;
    news->bytes.count = 0;
    float reach = float_from_bits(*field_in(row, "reach"));
    wits_vec3 position;
    int32_t point[3];
    memcpy(&position, field_in(row, "position"), sizeof position);
    wits_round_point(position, point);
    put_number(news, sense->id);
    put_number(news, observer ? (uint32_t)observer + 1 : 0);
    put_number(news, load_wide(field_in(row, "entity")));
    wits_put_point(news, point);
    put_number(news, reach > 0 && reach < MAX_RANGE ? (uint64_t)ceil(reach * 100.0) : 0);
    wits_record_news(world, EVENT_PERCEPT, news);
}

void wits_record_percepts(wits_world *world, const perception_t *perception) {
    rows_t rows = world_rows(&world->state, perception->percepts);
    for (size_t i = 0; i < rows.count; i++)
        record_percept(world, (const uint32_t *)rows.items + i * wits_percept_table.row_words);
}
