// A stable sort: bottom-up merging between two buffers.
#include "base/sort.h"

void wits_sort(void *items, void *spare, size_t count, size_t item_size, sort_less_t *less, void *context) {
    char *from = items, *to = spare;
    size_t total = count * item_size;
    for (size_t run = item_size; run < total; run *= 2) {
        for (size_t start = 0; start < total; start += 2 * run) {
            size_t middle = MIN(start + run, total), end = MIN(middle + run, total), left = start, right = middle;
            for (size_t out = start; out < end; out += item_size) {
                bool take_right = left == middle || (right < end && less(from + right, from + left, context));
                size_t *taken = take_right ? &right : &left;
                memcpy(to + out, from + *taken, item_size);
                *taken += item_size;
            }
        }
        char *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items) memcpy(items, from, total);
}
