/*
 * Reads the ways in which files spell a value. Each function takes the whole of its text, or fails.
 */
#ifndef TABLE_LITERAL_H
#define TABLE_LITERAL_H

#include "table/value.h"

/* 12, 12.0, 1.2E1, 12,000, NaN or -Infinity. An integer if it is spelled as one and fits. */
bool literal_number(struct span text, struct value *value);

/* true or false, in any letter case. */
bool literal_boolean(struct span text, struct value *value);

/* A number as a decimal of this scale. Digits past the scale fail, unless they may be rounded. */
bool literal_decimal(struct arena *arena, struct span text, int scale, bool round,
                     struct value *value);

/*
 * 2026-01-31, and perhaps T or a space, 23:59, :59, .999999, and Z, UTC or an offset such as
 * +09:00. Without an offset it is in UTC. Gives microseconds since 1970.
 */
bool literal_time(struct span text, int64_t *micros);

bool literal_base64(struct arena *arena, struct span text, struct span *bytes);

#define MICROS_IN_A_DAY INT64_C(86400000000)

#endif
