/* Whose an entry of a class is, by its name: as Canvas or Moodle gives it, or a plain one. */
#ifndef LMS_ENTRY_NAME_H
#define LMS_ENTRY_NAME_H

#include "result/student.h"

/* Every span is a part of the entry's name. */
struct entry_name {
	enum lms lms;
	struct span student;
	struct span id;  /* empty for a plain name */
	struct span own; /* what the student called the file; empty for Moodle's folders */
	int64_t serial;  /* Canvas's attachment id, which grows with each upload; else 0 */
	bool late;
};

/* Tries Moodle's form and then Canvas's, and falls back on entry_name_plain. */
struct entry_name entry_name_of(const char *name);

/* The student is the whole name, less an archive's suffix. */
struct entry_name entry_name_plain(const char *name);

/* Whether the name ends as an archive's does, be it of a kind that can be read or not. */
bool entry_name_is_archive(const char *name);

/* Orders uploads' own names as a person would, numbers by value: a.zip, a (1).zip, a-2.zip. */
int entry_name_order(const char *a, const char *b);

/* A name without the -2 that Canvas adds when a file is uploaded again. */
char *entry_name_without_count(struct arena *arena, const char *name);

/* The student and the id, as UTF-8 that any file system takes for a file's name. */
char *entry_name_key(struct arena *arena, const char *student, const char *id);

#endif
