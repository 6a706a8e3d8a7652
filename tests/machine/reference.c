// Random machines, and a plain interpreter of them that shares nothing with the engine's.
#include "machine/reference.h"

// ---- Making

static int pick_int(uint64_t *random, int bound) {
    return (int)pick(random, (uint32_t)bound);
}

static arrow_t random_arrow(uint64_t *random, int count, bool has_result) {
    arrow_t arrow = {1 + pick_int(random, count - 1), (trigger_t)pick(random, ON_COMMAND + 2),
                     pick_int(random, COMMANDS), pick(random, 3) ? 0 : 1 + pick_int(random, 4),
                     pick(random, 3) ? NOWHERE : pick_int(random, FLAGS)};
    if (arrow.trigger > ON_COMMAND) arrow.trigger = ON_COMMAND;
    if (!has_result && arrow.trigger < ON_BELL) arrow.trigger = ON_NOTHING;
    if (arrow.trigger == ON_NOTHING && !arrow.after) arrow.flag = pick_int(random, FLAGS);
    if (arrow.trigger == ON_END) arrow = (arrow_t){arrow.to, ON_END, .flag = NOWHERE};
    return arrow;
}

diagram_t random_diagram(uint64_t *random) {
    diagram_t diagram = {.count = 3 + pick_int(random, MOST_STATES - 2)};
    for (int i = 0; i < diagram.count; i++) {
        int parent = !i ? NOWHERE : pick(random, 3) ? pick_int(random, (i + 1) / 2) : pick_int(random, i);
        diagram.boxes[i] = (box_t){parent, NOWHERE, .ending = WITS_RUNNING, .defers = NOWHERE};
        if (i && diagram.boxes[parent].first == NOWHERE) diagram.boxes[parent].first = i;
    }
    for (int i = 0; i < diagram.count; i++) {
        box_t *box = &diagram.boxes[i];
        if (box->first != NOWHERE) {
            box->memory = (memory_depth_t)pick(random, 3);
        } else if (!pick(random, 6)) {
            box->ending = pick(random, 2) ? WITS_SUCCESS : WITS_FAILURE;
            continue;
        } else {
            box->chore = pick(random, 2) ? CHORE_ACTION : (chore_t)pick(random, 4);
        }
        if (i && !pick(random, 5)) box->defers = pick_int(random, COMMANDS);
        box->arrow_count = i ? 1 + pick_int(random, MOST_ARROWS) : pick_int(random, 2);
        for (int k = 0; k < box->arrow_count; k++) box->arrows[k] = random_arrow(random, diagram.count, i != 0);
    }
    return diagram;
}

// ---- Writing

static void write_arrow(text_t *source, const arrow_t *arrow) {
    static const char *const triggers[] = {"", "", " on success", " on failure", " on bell", " on c"};
    append(source, "to s%d%s", arrow->to, triggers[arrow->trigger]);
    if (arrow->trigger == ON_COMMAND) append(source, "%d", arrow->command);
    if (arrow->after) append(source, " after %ds", arrow->after);
    if (arrow->flag != NOWHERE) append(source, " when f%d", arrow->flag);
    append(source, "\n");
}

static void write_box(text_t *source, const diagram_t *diagram, int index, bool shuffled) {
    static const char *const memories[] = {"", " remembers", " remembers all"};
    const box_t *box = &diagram->boxes[index];
    const char *ending = box->ending == WITS_RUNNING ? "" : box->ending == WITS_SUCCESS ? " succeeds" : " fails";
    if (index)
        append(source, "state s%d%s%s {\non enter { mark(%d) }\non exit { mark(-%d) }\n", index, ending,
               memories[box->memory], index, index);
    else
        append(source, "machine%s {\n", memories[box->memory]);
    if (box->chore == CHORE_ACTION) append(source, "act(%d)\n", index);
    if (box->chore > CHORE_ACTION) append(source, "%s\n", box->chore == CHORE_SUCCEED ? "succeed" : "fail");
    if (box->defers != NOWHERE) append(source, "defer c%d\n", box->defers);
    for (int i = 0; i < box->arrow_count; i++) write_arrow(source, &box->arrows[i]);
    if (box->first != NOWHERE) write_box(source, diagram, box->first, shuffled);
    for (int i = 1; i < diagram->count; i++) {
        int child = shuffled ? diagram->count - i : i;
        if (diagram->boxes[child].parent == index && child != box->first) write_box(source, diagram, child, shuffled);
    }
    append(source, "}\n");
}

void write_diagram(text_t *source, const diagram_t *diagram, bool shuffled) {
    append(source, "fact f0: bool; fact f1: bool; fact f2: bool; fact paused: bool\n"
                   "action mark(box: int) instant; action act(box: int)\n"
                   "stimulus bell; command c0(); command c1()\n"
                   "character it { runs main }\n"
                   "behavior main { priority retry_after 0s {\nwait while paused\n");
    write_box(source, diagram, 0, shuffled);
    append(source, "} }\n");
}

// ---- Interpreting

static const box_t *box_at(const model_t *model, int index) {
    return &model->diagram->boxes[index];
}

static bool is_inside(const model_t *model, int index, int outer) {
    while (index != NOWHERE && index != outer) index = box_at(model, index)->parent;
    return index == outer;
}

static int innermost(const model_t *model) {
    return model->path[model->depth - 1];
}

static void push(model_t *model, int index) {
    model->path[model->depth++] = index;
    model->entered[index] = model->step;
    if (index) append(&model->log, "+%d ", index);
}

// Down to `outer`, which stays. Every box notes where it was, whether or not anyone will ask.
static void leave_to(model_t *model, int outer) {
    // The game never hears of an action that is canceled in the step of its start.
    if (model->is_acting && model->started == model->step) {
        while (model->log.bytes[model->log.length] != 'a') model->log.length--;
        model->log.bytes[model->log.length] = 0;
    }
    for (int below = 0; model->depth && innermost(model) != outer; model->depth--) {
        model->last[innermost(model)] = below;
        below = innermost(model);
        if (below) append(&model->log, "-%d ", below);
    }
    model->is_acting = false;
}

static void enter_down_to(model_t *model, int index) {
    int parent = box_at(model, index)->parent;
    if (parent != NOWHERE && parent != innermost(model)) enter_down_to(model, parent);
    push(model, index);
}

static void enter(model_t *model, int index) {
    enter_down_to(model, index);
    for (bool is_deep = false; box_at(model, index)->first != NOWHERE; push(model, index)) {
        const box_t *box = box_at(model, index);
        is_deep |= box->memory == REMEMBERS_ALL;
        index = (is_deep || box->memory) && model->last[index] ? model->last[index] : box->first;
    }
    const box_t *box = box_at(model, index);
    if (box->ending != WITS_RUNNING) leave_to(model, box->parent);
    model->result = box->ending != WITS_RUNNING ? box->ending : box->chore ? WITS_RUNNING : WITS_SUCCESS;
}

static bool names_command(const diagram_t *diagram, int command) {
    for (const box_t *box = diagram->boxes; box < diagram->boxes + diagram->count; box++) {
        for (int i = 0; i < box->arrow_count; i++) {
            if (box->arrows[i].trigger == ON_COMMAND && box->arrows[i].command == command) return true;
        }
        if (box->defers == command) return true;
    }
    return false;
}

static int next_letter(const model_t *model) {
    for (int i = 0; i < model->letter_count; i++) {
        bool waits = !names_command(model->diagram, model->letters[i]);
        for (int k = 0; k < model->depth; k++) waits |= box_at(model, model->path[k])->defers == model->letters[i];
        if (!waits) return i;
    }
    return NOWHERE;
}

static void remove_letter(model_t *model, int at) {
    memmove(model->letters + at, model->letters + at + 1, (size_t)(--model->letter_count - at) * sizeof(int));
}

static bool is_open(const model_t *model, int from, const arrow_t *arrow, int letter) {
    wits_outcome result = from == innermost(model) ? model->result : WITS_RUNNING;
    bool causes[] = {true,
                     result != WITS_RUNNING,
                     result == WITS_SUCCESS,
                     result == WITS_FAILURE,
                     model->has_bell,
                     letter != NOWHERE && model->letters[letter] == arrow->command};
    return causes[arrow->trigger] && model->step - model->entered[from] >= arrow->after &&
           (arrow->flag == NOWHERE || model->flags[arrow->flag]);
}

static const arrow_t *first_open(const model_t *model, int from, int letter) {
    const box_t *box = box_at(model, from);
    bool is_pinned = false;
    for (const arrow_t *arrow = box->arrows; arrow < box->arrows + box->arrow_count; arrow++) {
        if (!is_open(model, from, arrow, letter)) continue;
        if (arrow->trigger != ON_NOTHING || arrow->to == from || !is_inside(model, arrow->to, from)) return arrow;
        is_pinned |= is_inside(model, innermost(model), arrow->to);
        if (!is_pinned) return arrow;
    }
    return NULL;
}

// Returns whether a transition was taken.
static bool move(model_t *model, int letter, int *in_a_row) {
    for (int i = 0; i < model->depth; i++) {
        const arrow_t *arrow = first_open(model, model->path[i], letter);
        if (!arrow) continue;
        if (arrow->trigger != ON_COMMAND && *in_a_row == LOOP_LIMIT) {
            model->has_looped = true;
            continue;
        }
        *in_a_row = arrow->trigger == ON_COMMAND ? 1 : *in_a_row + 1;
        if (arrow->trigger == ON_COMMAND) remove_letter(model, letter);
        if (arrow->trigger == ON_BELL) model->has_bell = false;
        int outer = box_at(model, arrow->to)->parent;
        while (!is_inside(model, model->path[i], outer)) outer = box_at(model, outer)->parent;
        leave_to(model, outer);
        enter(model, arrow->to);
        return true;
    }
    return false;
}

// Returns whether the body has just ended.
static bool work(model_t *model) {
    chore_t chore = box_at(model, innermost(model))->chore;
    if (model->result != WITS_RUNNING) return false;
    if (chore != CHORE_ACTION) {
        model->result = chore == CHORE_SUCCEED ? WITS_SUCCESS : WITS_FAILURE;
    } else if (model->is_acting) {
        model->result = model->answer;
    } else {
        append(&model->log, "a%d ", innermost(model));
        model->is_acting = true;
        model->started = model->step;
        model->answer = WITS_RUNNING;
    }
    return model->result != WITS_RUNNING;
}

void step_model(model_t *model) {
    model->step++;
    model->has_looped = false;
    clear(&model->log);
    if (!model->is_paused && !model->depth) enter(model, 0);
    for (int in_a_row = 0; !model->is_paused && model->depth > 1;) {
        int letter = next_letter(model);
        if (move(model, letter, &in_a_row) || work(model)) continue;
        if (letter == NOWHERE) break;
        remove_letter(model, letter);
    }
    if (model->is_paused || model->depth == 1) leave_to(model, NOWHERE);
    model->has_bell = false;
}
