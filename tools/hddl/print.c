// Writing a plan in the competition's format. It may have millions of lines, so it goes without printf.
#include "print.h"

static void print_text(FILE *stream, const char *text) {
    for (; *text; text++) putc_unlocked(*text, stream);
}

static void print_word(FILE *stream, const char *word) {
    putc_unlocked(' ', stream);
    print_text(stream, word);
}

static void print_number(FILE *stream, uint32_t number) {
    char digits[11] = "", *first = digits + 10;
    do *--first = (char)('0' + number % 10);
    while (number /= 10);
    print_text(stream, first);
}

static void print_siblings(FILE *stream, const hddl_plan_t *plan, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i = plan->nodes.items[i].end) {
        putc_unlocked(' ', stream);
        print_number(stream, i);
    }
    putc_unlocked('\n', stream);
}

static void print_nodes(FILE *stream, const hddl_model_t *model, const hddl_plan_t *plan, bool actions) {
    for (uint32_t i = 0; i < plan->nodes.count; i++) {
        const hddl_node_t *node = &plan->nodes.items[i];
        const hddl_task_t *task = &model->tasks.items[node->task];
        if (task->primitive != actions) continue;
        print_number(stream, i);
        print_word(stream, task->name);
        for (uint32_t j = 0; j < task->scope.parameter_count; j++)
            print_word(stream, model->objects.items[plan->arguments.items[node->arguments + j]]);
        if (!actions) {
            print_word(stream, "->");
            print_word(stream, model->methods.items[node->method].name);
        }
        print_siblings(stream, plan, i + 1, node->end);
    }
}

bool hddl_print_plan(FILE *stream, const hddl_model_t *model, const hddl_plan_t *plan) {
    print_text(stream, "==>\n");
    print_nodes(stream, model, plan, true);
    print_text(stream, "root");
    print_siblings(stream, plan, 0, plan->nodes.count);
    print_nodes(stream, model, plan, false);
    print_text(stream, "<==\n");
    return fflush(stream) == 0 && !ferror(stream);
}
