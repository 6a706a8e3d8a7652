// Numbers as text.
#include "base/number_text.h"

#include <math.h>
#include <stdio.h>

const char *wits_number_text(char text[NUMBER_TEXT_SIZE], double number) {
    double size = fabs(number);
    if (size == 0) return "0";
    if (!isfinite(size)) return isnan(size) ? "nan" : number < 0 ? "-inf" : "inf";
    // The number is digits * 10^(exponent - 5).
    int exponent = 0;
    double power = 1;
    while (size >= power * 10) power *= 10, exponent++;
    while (size * power < 1) power *= 10, exponent--;
    uint32_t rounded = (uint32_t)((exponent < 0 ? size * power : size / power) * 1e5 + 0.5);
    if (rounded >= 1000000) rounded /= 10, exponent++;
    char digits[12];
    int length = snprintf(digits, sizeof digits, "%u", rounded);
    while (length > 1 && digits[length - 1] == '0') length--;

    bool plain = exponent >= -4 && exponent < 15;
    int whole = plain ? exponent + 1 : 1;
    size_t at = 0;
    if (number < 0) text[at++] = '-';
    if (whole <= 0) text[at++] = '0', text[at++] = '.';
    for (int i = MIN(whole, 0); i < MAX(length, whole); i++) {
        if (i > 0 && i == whole) text[at++] = '.';
        text[at++] = (char)(i >= 0 && i < length ? digits[i] : '0');
    }
    text[at] = 0;
    if (!plain) snprintf(text + at, NUMBER_TEXT_SIZE - at, "e%d", exponent);
    return text;
}
