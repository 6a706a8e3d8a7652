// Fuzzes the lexer, the parser, the compiler and the formatter.
#include "lang/format.h"
#include "meter.h"
#include "mutator.h"
#include "texts.h"

// False if the source cannot be formatted.
static bool format_input(const void *bytes, size_t size, bool compiles, const wits_allocator *allocator,
                         formatted_t *formatted) {
    wits_diagnostics *diagnostics;
    wits_status status = wits_format(&(wits_source){"input.wits", bytes, size}, allocator, formatted, &diagnostics);
    if (!status) return true;
    insist(status == WITS_ERROR_SOURCE, "formatting gave: %s", wits_status_text(status));
    const char *text = wits_diagnostics_text(diagnostics);
    // At the start of the text, as the rest may quote a line of the input.
    static const char refusal[] = "input.wits:1:1: error[syntax]: formatting would change";
    insist(strncmp(text, refusal, sizeof refusal - 1) != 0, "%s", text);
    insist(!compiles || strstr(text, "damaged UTF-16"), "it compiles, but cannot be formatted:\n%s", text);
    wits_diagnostics_destroy(diagnostics);
    return false;
}

static bool does_compile(const void *bytes, size_t size, const wits_allocator *allocator) {
    wits_program *program = compile_input(bytes, size, NULL, allocator);
    bool compiles = program != NULL;
    wits_program_destroy(program);
    return compiles;
}

static void check_formatted(formatted_t once, bool compiles, const wits_allocator *allocator) {
    formatted_t twice;
    insist(format_input(once.bytes, once.size, compiles, allocator, &twice), "its own output cannot be formatted");
    insist(once.size == twice.size && memcmp(once.bytes, twice.bytes, once.size) == 0,
           "formatting once gives\n%.*s\nand twice\n%.*s", (int)once.size, once.bytes, (int)twice.size, twice.bytes);
    RELEASE(allocator, twice.bytes, twice.size);
    insist(does_compile(once.bytes, once.size, allocator) == compiles, "formatting changed whether it compiles");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    meter_t meter;
    start_meter(&meter, AMPLE_BYTES);
    bool compiles = does_compile(data, size, &meter.allocator);
    // Formatting takes four times as long as all of the above, so most of the long inputs go without.
    formatted_t formatted;
    if ((size < 512 || size % 4 == 0) && format_input(data, size, compiles, &meter.allocator, &formatted)) {
        check_formatted(formatted, compiles, &meter.allocator);
        RELEASE(&meter.allocator, formatted.bytes, formatted.size);
    }
    stop_meter(&meter);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    if (!has_donors()) for_each_small_program(add_donor);
    return seed % 4 ? mutate_text(data, size, capacity, seed, WITS_EXTREMES) : LLVMFuzzerMutate(data, size, capacity);
}

static void add_text(const char *text, size_t size) {
    if (size <= 4096) add_seed(text, size);
}

void make_seeds(void) {
    static const char layout[] = "\xEF\xBB\xBF/* a */ fact \xC3\xA9: float = -1e3 // b\r\n\r\nbehavior b\r\n{ wait; "
                                 "set c = [1,\r\n2] /* d\r\n*/ when a and\r\nb\r\nor \"\\n\" }";
    static const char utf16[] = "\xFF\xFE"
                                "f\0a\0c\0t\0 \0a\0:\0i\0n\0t\0\n\0/\0/\0\x3D\xD8\x00\xDE";
    add_seed(layout, sizeof layout - 1);
    add_seed(utf16, sizeof utf16 - 1);
    for_each_small_program(add_text);
}
