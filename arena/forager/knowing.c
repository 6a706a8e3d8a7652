// What the forager knows: the cells and things that he has seen, the ways through them, and the rows that tell his
// mind.
#include <stdlib.h>
#include <string.h>

#include "forager.h"
#include "wits/relations.h"

enum { UNREACHED = UINT16_MAX };

// The four sides, and then the corners.
static const int neighbors[8] = {-COLUMNS, -1, COLUMNS, 1, -COLUMNS - 1, COLUMNS - 1, COLUMNS + 1, 1 - COLUMNS};

// ---- Seeing

// A line of sight goes from side to side of cells, so all that is seen is joined by floor that is seen. Doors are
// glass.
static void look_along(forage_t *forage, int across, int down) {
    int cell = (int)forage->cell, columns = abs(across), rows = abs(down);
    for (int column = 0, row = 0; forage->cells[cell] & CELL_FLOOR;) {
        forage->cells[cell] |= CELL_SEEN;
        if (column == columns && row == rows) return;
        bool is_across = (2 * column + 1) * rows < (2 * row + 1) * columns;
        cell += is_across ? (across < 0 ? -1 : 1) : (down < 0 ? -COLUMNS : COLUMNS);
        column += is_across;
        row += !is_across;
    }
}

void arena_look_around(forage_t *forage, float radius) {
    int reach = (int)radius;
    forage->cells[forage->cell] |= CELL_TRODDEN;
    for (int down = -reach; down <= reach; down++) {
        for (int across = -reach; across <= reach; across++) {
            if ((float)(across * across + down * down) > radius * radius) continue;
            look_along(forage, across, down);
        }
    }
    forage->things_seen = 0;
    for (thing_t *thing = forage->things; thing < forage->things + forage->thing_count; thing++) {
        // A thing may have been put down since he last saw its cell, so that alone is not enough.
        bool is_near = distance_between(center_of_cell(thing->cell), center_of_cell(forage->cell)) <= radius;
        if (is_near && forage->cells[thing->cell] & CELL_SEEN) thing->flags |= THING_SEEN;
        forage->things_seen += (thing->flags & THING_SEEN) != 0;
    }
}

// ---- Ways

static bool is_known_floor(const forage_t *forage, int cell, uint8_t barriers) {
    return (forage->cells[cell] & (CELL_FLOOR | CELL_SEEN | barriers)) == (CELL_FLOOR | CELL_SEEN);
}

// He cuts no corner.
static bool can_step(const forage_t *forage, int from, uint32_t way, uint8_t barriers) {
    return is_known_floor(forage, from + neighbors[way], barriers) &&
           (way < 4 || (is_known_floor(forage, from + neighbors[way - 4], CELL_SHUT) &&
                        is_known_floor(forage, from + neighbors[(way - 3) % 4], CELL_SHUT)));
}

// Floor ends at a wall, which he sees with it, or goes on into the dark. A glass door is looked through from close by.
static bool has_more_to_see(const forage_t *forage, int cell) {
    for (uint32_t way = 0; way < 4; way++) {
        uint8_t beside = forage->cells[cell + neighbors[way]];
        if (beside & CELL_FLOOR && !(beside & CELL_SEEN)) return true;
        if (beside & CELL_SHUT && !(forage->cells[cell] & CELL_TRODDEN)) return true;
    }
    return false;
}

// Breadth first from his cell, noting in `parents` where each was reached from. It stops at `goal`, or if that is zero
// at the first cell with more to see, and gives that cell. Zero if there is none.
static uint32_t search(const forage_t *forage, uint32_t goal, uint8_t barriers, uint16_t *parents) {
    uint16_t queue[CELLS];
    memset(parents, 0xff, CELLS * sizeof *parents);
    queue[0] = parents[forage->cell] = (uint16_t)forage->cell;
    for (uint32_t head = 0, tail = 1; head < tail; head++) {
        int cell = queue[head];
        if (goal ? (uint32_t)cell == goal : has_more_to_see(forage, cell)) return (uint32_t)cell;
        for (uint32_t way = 0; way < LENGTH_OF(neighbors); way++) {
            int next = cell + neighbors[way];
            if (way < 4 && goal && (uint32_t)next == goal && forage->cells[next] & barriers) return (uint32_t)cell;
            if (parents[next] != UNREACHED || !can_step(forage, cell, way, barriers)) continue;
            parents[next] = (uint16_t)cell;
            queue[tail++] = (uint16_t)next;
        }
    }
    return 0;
}

uint32_t arena_step_toward(const forage_t *forage, uint32_t goal) {
    uint16_t parents[CELLS];
    uint32_t cell = goal ? search(forage, goal, CELL_SHUT, parents) : 0;
    while (cell && parents[cell] != forage->cell) cell = parents[cell];
    return cell;
}

uint32_t arena_nearest_unknown(const forage_t *forage) {
    uint16_t parents[CELLS];
    return search(forage, 0, CELL_SHUT, parents);
}

// ---- Rows

static wits_value entity_of(const forage_t *forage, const thing_t *thing) {
    return (wits_value){WITS_TYPE_ENTITY, .entity = FIRST_THING_ENTITY + (wits_entity)(thing - forage->things)};
}

// The last shut door on his way to the thing, or null if he knows a way with none.
static const thing_t *door_before(const forage_t *forage, const thing_t *thing) {
    uint16_t parents[CELLS];
    if (search(forage, thing->cell, CELL_SHUT, parents) || !search(forage, thing->cell, 0, parents)) return NULL;
    for (uint32_t cell = parents[thing->cell]; cell != forage->cell; cell = parents[cell]) {
        for (const thing_t *door = forage->things; door < forage->things + forage->thing_count; door++) {
            if (door->cell == cell && door->flags & THING_DOOR && forage->cells[cell] & CELL_SHUT) return door;
        }
    }
    return NULL;
}

// Gives how many values the thing's row has, which is none if it has no row in that table.
static uint32_t make_row(const forage_t *forage, const thing_t *thing, uint32_t table, wits_value *row) {
    if ((thing->flags & (THING_SEEN | THING_GONE)) != THING_SEEN) return 0;
    row[0] = entity_of(forage, thing);
    if (table == ROWS_HOLDING) return (thing->flags & THING_HELD) != 0;
    if (table == ROWS_CLOSED) return (thing->flags & (THING_DOOR | THING_OPEN)) == THING_DOOR;
    if (table == ROWS_SEEN) {
        row[1] = (wits_value){WITS_TYPE_TEXT, .text = thing->kind};
        row[2] = (wits_value){WITS_TYPE_VEC3, .vector = center_of_cell(thing->cell)};
        return 3;
    }
    const thing_t *door = thing->flags & THING_HELD ? NULL : door_before(forage, thing);
    if (door) row[1] = entity_of(forage, door);
    return door ? 2 : 0;
}

void arena_tell_rows(arena_t *arena, const forage_t *forage) {
    const forager_rules_t *rules = arena->scenario->rules;
    wits_value values[3 * MAX_THINGS];
    for (uint32_t table = 0; table < ROW_TABLES; table++) {
        if (!rules->relations[table]) continue;
        uint32_t rows = 0, used = 0;
        for (uint32_t i = 0; i < forage->thing_count; i++) {
            uint32_t width = make_row(forage, &forage->things[i], table, &values[used]);
            used += width;
            rows += width != 0;
        }
        note_status(arena, wits_set_same_rows(arena->world, rules->relations[table], &forage->agent, 1, values, rows));
    }
}
