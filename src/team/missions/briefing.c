// A schedule, and what went wrong with it, in plain words.
#include "base/sort.h"
#include "team/missions/node.h"
#include "world/codec.h"

// ---- Values

static void print_member(buffer_t *buffer, dossier_at_t at, member_id_t member) {
    const mission_unit_t *unit = wits_find_unit(at, member);
    const block_t *block = unit ? block_of(at.state, unit->agent) : NULL;
    uint32_t index = unit ? (uint32_t)unit->agent : 0;
    const char *name = unit ? wits_text_of(at.state, block ? name_key_of(block, index % LANES) : unit->name) : NULL;
    if (name && *name)
        wits_print(buffer, "%s", name);
    else if (unit)
        wits_print(buffer, "%s#%u", block ? character_at(at.state, block, index % LANES)->declared.name : "agent",
                   index);
    else
        wits_print(buffer, member ? "a former member" : "nobody");
}

// To the nearest meter, as nobody is briefed more closely than that.
static void print_place(buffer_t *buffer, const uint32_t *words) {
    for (uint32_t i = 0; i < 3; i++) {
        double number = float_from_bits(words[i]);
        bool is_modest = number > -1e9 && number < 1e9;
        wits_print(buffer, "%s%d", i ? ", " : "(", is_modest ? (int)(number + (number < 0 ? -0.5 : 0.5)) : 0);
    }
    wits_print(buffer, ")");
}

static void print_argument(buffer_t *buffer, dossier_at_t at, const signature_t *signature, const uint32_t *words,
                           uint32_t index) {
    for (uint32_t i = 0; i < index; i++) words += signature->parameters[i].type->words;
    const type_t *type = signature->parameters[index].type;
    if (type == MEMBER_TYPE) {
        print_member(buffer, at, load_wide(words));
    } else if (type == VEC3_TYPE) {
        print_place(buffer, words);
    } else if (type->members) {
        wits_print(buffer, "%s", type->members[*words % type->count]);
    } else if (type == TEXT_TYPE) {
        const char *text = wits_text_of(at.state, load_wide(words));
        wits_print(buffer, "%s", text ? text : "");
    } else {
        wits_value value, *items = NULL;
        wits_export_value(at.state, type, words, &value, &items);
        wits_print_value(buffer, &value, at.state->time);
    }
}

static void print_call(buffer_t *buffer, dossier_at_t at, const tasking_t *tasking, const uint32_t *arguments) {
    wits_print(buffer, "%s(", tasking->signature.name);
    for (uint32_t i = 0; i < tasking->signature.count; i++) {
        if (i) wits_print(buffer, ", ");
        print_argument(buffer, at, &tasking->signature, arguments, i);
    }
    wits_print(buffer, ")");
}

static void print_clock(buffer_t *buffer, wits_duration time) {
    long long seconds = (time + WITS_SECOND / 2) / WITS_SECOND;
    wits_print(buffer, "%lld:%02lld", seconds / 60, seconds % 60);
}

// ---- The briefing

void wits_print_operation(buffer_t *buffer, dossier_at_t at, const mission_task_t *task) {
    const tasking_t *operation = operation_of(at.doctrine, task);
    const uint32_t *arguments = schedule_of(at).values + task->values;
    if (!operation->saying) print_call(buffer, at, operation, arguments);
    for (const char *text = operation->saying; text && *text; text++) {
        uint32_t parameter = parameter_in_braces(&operation->signature, text);
        if (parameter == NONE) {
            put_bytes(buffer, text, 1);
            continue;
        }
        print_argument(buffer, at, &operation->signature, arguments, parameter);
        text += strlen(operation->signature.parameters[parameter].name) + 1;
    }
}

static bool starts_sooner(const void *a, const void *b, void *context) {
    const mission_task_t *tasks = context;
    return tasks[*(const uint16_t *)a].start < tasks[*(const uint16_t *)b].start;
}

void wits_print_briefing(buffer_t *buffer, dossier_at_t at) {
    schedule_t schedule = schedule_of(at);
    uint16_t order[MAX_PLAN_TASKS], spare[MAX_PLAN_TASKS];
    uint32_t count = 0;
    if (!schedule.count) return;
    for (uint32_t i = 0; i != NONE; i = task_after(schedule.tasks, i)) {
        if (operation_of(at.doctrine, &schedule.tasks[i])) order[count++] = (uint16_t)i;
    }
    wits_sort(order, spare, count, sizeof *order, starts_sooner, (void *)schedule.tasks);
    print_call(buffer, at, at.doctrine->steps.items[schedule.tasks->step]->callee,
               schedule.values + schedule.tasks->values);
    wits_print(buffer, " takes ");
    print_clock(buffer, schedule.tasks->end);
    wits_print(buffer, "\n");
    for (uint32_t i = 0; i < count; i++) {
        const mission_task_t *task = &schedule.tasks[order[i]];
        print_clock(buffer, task->start);
        wits_print(buffer, " to ");
        print_clock(buffer, task->end);
        wits_print(buffer, "  ");
        wits_print_operation(buffer, at, task);
        wits_print(buffer, "\n");
    }
}

// ---- Trouble

static const char *const trouble_texts[TROUBLE_COUNT] = {
    "", "cannot be done", "makes the plan too large", "failed", "was late", "lost ", "was planned on other ground"};

const trouble_t *wits_trouble_of(const dossier_t *dossier) {
    bool has_no_plan = dossier->stage == WITS_MISSION_NO_PLAN ||
                       (dossier->stage == WITS_MISSION_GAVE_UP && dossier->surrender != SURRENDER_REPLANS);
    return has_no_plan ? &dossier->need : &dossier->breakage;
}

const char *wits_unmet_text(const doctrine_t *doctrine, const trouble_t *trouble) {
    return doctrine->texts.items[*trouble->needs % doctrine->texts.count];
}

const phrasing_t *wits_unmet_in(const mission_method_t *method, uint32_t conjunct) {
    const precondition_t *precondition = &method->choice.bindings->precondition;
    return conjunct < precondition->conjunct_count ? failure_of(precondition, conjunct) : NULL;
}

static void print_needs(buffer_t *buffer, const doctrine_t *doctrine, const tasking_t *tasking,
                        const trouble_t *trouble) {
    if (tasking->is_operation) wits_print(buffer, ": %s", wits_unmet_text(doctrine, trouble));
    for (uint32_t i = 0; i < tasking->methods.count; i++) {
        const phrasing_t *failure = wits_unmet_in(&tasking->methods.items[i], trouble->needs[i]);
        if (failure) wits_print(buffer, "%s for %s, %s", i ? ";" : ":", tasking->methods.items[i].name, failure->text);
    }
}

void wits_print_trouble(buffer_t *buffer, dossier_at_t at) {
    const dossier_t *dossier = dossier_of(at);
    const trouble_t *trouble = wits_trouble_of(dossier);
    if (dossier->surrender == SURRENDER_PLANS) wits_print(buffer, "gave up after %u partial plans", dossier->generated);
    if (dossier->surrender == SURRENDER_REPLANS) wits_print(buffer, "gave up after %u replans", dossier->replans);
    if (!trouble->kind) return;
    if (dossier->surrender) wits_print(buffer, "; ");
    const tasking_t *tasking = at.doctrine->taskings.items[trouble->call.tasking - 1];
    print_call(buffer, at, tasking, trouble->call.arguments);
    if (trouble->purpose.tasking) {
        wits_print(buffer, ", for ");
        print_call(buffer, at, at.doctrine->taskings.items[trouble->purpose.tasking - 1], trouble->purpose.arguments);
        wits_print(buffer, ",");
    }
    wits_print(buffer, " %s", trouble_texts[trouble->kind]);
    if (trouble->kind == TROUBLE_LEFT) print_member(buffer, at, trouble->lost);
    if (trouble->kind == TROUBLE_UNMET) print_needs(buffer, at.doctrine, tasking, trouble);
}
