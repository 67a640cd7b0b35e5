/* Reading the times of uploads and deadlines. Neither the clock nor a file's date is ever used. */
#ifndef LMS_MOMENT_H
#define LMS_MOMENT_H

#include <time.h>

#include "result/student.h"

#define MINUTE INT64_C(60)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

/* With no offset. Not known if there is no such day. */
struct moment moment_of(const struct tm *time);

/*
 * As in 2027-03-02T23:59+09:00 or 2027-03-02 14:41:07.25 Z. The seconds and the offset may be left
 * out, and a fraction of a second is dropped. Not known if the text is anything else.
 */
struct moment moment_read(const char *text);

/* Seconds since 1970. One without an offset is read in `offset`. */
int64_t moment_utc(struct moment moment, int64_t offset);

/* As in 2027-03-02 23:59:00 +09:00. */
const char *moment_text(struct arena *arena, int64_t utc, int64_t offset);

#endif
