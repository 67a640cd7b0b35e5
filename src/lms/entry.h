/* One file or folder directly in a class's download, and what its platform says about it. */
#ifndef LMS_ENTRY_H
#define LMS_ENTRY_H

#include "files/archive.h"
#include "result/student.h"

enum entry_role {
	ENTRY_WORK,
	ENTRY_RECORD, /* the platform's own file, such as a receipt */
	ENTRY_OTHER,  /* nobody's */
};

struct owner {
	const char *name;
	const char *id;    /* the platform's; without one, the name tells owners apart */
	const char *email; /* or NULL */
};

struct entry {
	const struct file *file; /* NULL for one that lies outside the folder of submissions */
	const char *name;        /* the last part of the file's path, decoded */
	const struct platform *platform; /* NULL if it can be nobody's */
	enum entry_role role;
	struct span text; /* of a record */

	VEC(struct owner) owners; /* at least one for work; several for a group's */
	const char *group_id;     /* the same for all of one group's entries; or NULL */
	const char *group;        /* the group's name, or NULL */
	const char *own_name;     /* what the student called the file; "" for a platform's folder */
	int64_t attempt;          /* only the entries of a student's highest attempt count */
	int64_t serial;           /* grows with each file that is uploaded; or 0 */
	struct timing timing;
	const char *feedback; /* the path that the bulk upload of feedback wants, or NULL */
};

typedef VEC(struct entry) entries;

void entry_add_owner(struct arena *arena, struct entry *entry, struct owner owner);

/* Takes a platform's number and the underscore after it. Such numbers never begin with a zero. */
bool entry_take_number(const char **at, struct span *number);

/* Orders uploads' own names as a person would, numbers by value: a.zip, a (1).zip, a-2.zip. */
int entry_name_order(const char *a, const char *b);

/* A name without the -2 that Canvas adds when a file is uploaded again. */
char *entry_name_without_count(struct arena *arena, const char *name);

/* Whether the names are of copies of one file, as lab.zip, lab (1).zip and lab-2.tgz are. */
bool entry_names_are_copies(const char *a, const char *b);

/* The student and the id, as UTF-8 that any file system takes for a file's name. */
char *entry_name_key(struct arena *arena, const char *student, const char *id);

/* The same with a hash of the id or the name, for a student whose key would be another's too. */
char *entry_long_key(struct arena *arena, const struct student *student);

#endif
