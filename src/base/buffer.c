// Bytes that grow as they are written.
#include "base/buffer.h"

#include <math.h>
#include <stdio.h>

bool wits_grow_buffer(buffer_t *buffer, size_t more) {
    buffer->failed = buffer->failed || !ARRAY_RESERVE(buffer->allocator, buffer->bytes, buffer->bytes.count + more);
    return !buffer->failed;
}

void wits_print(buffer_t *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int measured = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    size_t length = (size_t)MAX(measured, 0);
    if (!has_room(buffer, length + 1)) return;
    va_start(arguments, format);
    vsnprintf((char *)buffer->bytes.items + buffer->bytes.count, length + 1, format, arguments);
    va_end(arguments);
    buffer->bytes.count += (uint32_t)length;
}

void wits_print_number(buffer_t *buffer, double number) {
    double size = fabs(number);
    if (size == 0 || !isfinite(size)) {
        wits_print(buffer, size == 0 ? "0" : "?");
        return;
    }
    // The number is digits * 10^(exponent - 5).
    int exponent = 0;
    double power = 1;
    while (size >= power * 10) power *= 10, exponent++;
    while (size * power < 1) power *= 10, exponent--;
    uint32_t digits = (uint32_t)((exponent < 0 ? size * power : size / power) * 1e5 + 0.5);
    if (digits >= 1000000) digits /= 10, exponent++;
    char text[12];
    int length = snprintf(text, sizeof text, "%u", digits);
    while (length > 1 && text[length - 1] == '0') length--;

    bool plain = exponent >= -4 && exponent < 15;
    int whole = plain ? exponent + 1 : 1;
    wits_print(buffer, "%s", number < 0 ? "-" : "");
    if (whole <= 0) wits_print(buffer, "0.%.*s", -whole, "000");
    for (int i = 0; i < MAX(length, whole); i++)
        wits_print(buffer, "%s%c", i && i == whole ? "." : "", i < length ? text[i] : '0');
    if (!plain) wits_print(buffer, "e%d", exponent);
}

const char *wits_buffer_text(buffer_t *buffer) {
    if (!has_room(buffer, 1) || buffer->failed) return NULL;
    buffer->bytes.items[buffer->bytes.count] = 0;
    return (const char *)buffer->bytes.items;
}

uint64_t wits_read_number(reader_t *reader) {
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && !reader->failed && reader->at < reader->size; shift += 7) {
        uint8_t byte = reader->bytes[reader->at++];
        number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) return number;
    }
    reader->failed = true;
    return 0;
}
