/* The cells of Moodle's worksheet that are in the teacher's language: English, Korean or German. */
#ifndef LMS_MOODLE_WORDS_H
#define LMS_MOODLE_WORDS_H

#include "lms/roster.h"

/* Sets whether it is a draft, and how late. In another language it leaves both unsaid. */
void moodle_read_status(struct arena *arena, const char *status, struct person *person);

/* As in "Tuesday, 2 March 2027, 11:41 PM". It names no time zone. */
struct moment moodle_read_date(const char *text);

#endif
