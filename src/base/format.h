// How each of Wits's files begins: eight bytes that say what it is, and then its version in four.
#ifndef WITS_BASE_FORMAT_H
#define WITS_BASE_FORMAT_H

#include "base/bytes.h"

enum { MAGIC_SIZE = 8, HEADER_SIZE = MAGIC_SIZE + 4 };

typedef enum format_t { FORMAT_NAVMESH, FORMAT_SAVE, FORMAT_RECORDING, FORMAT_COUNT } format_t;

void wits_make_header(uint8_t header[HEADER_SIZE], format_t format);
// Steps past the header; or says that the file is empty, cut short, of another kind, or from a newer Wits.
wits_status wits_read_header(reader_t *reader, format_t format, wits_error *error);

#endif
