// Numbers as text. The C library's would follow the host's locale and rounding.
#ifndef WITS_BASE_NUMBER_TEXT_H
#define WITS_BASE_NUMBER_TEXT_H

#include "base/common.h"

enum { NUMBER_TEXT_SIZE = 24 };

// Six digits at most, without the zeros at the end. Returns `text`, or a constant.
const char *wits_number_text(char text[NUMBER_TEXT_SIZE], double number);

// For a "%s" in a message. The text lasts to the end of the block.
#define NUMBER_TEXT(number) wits_number_text((char[NUMBER_TEXT_SIZE]){0}, (double)(number))

#endif
