/*
 * What one platform's downloads and rosters look like. Each platform is one file with one of these
 * descriptors, and one row of local.mk. None opens a file or prints.
 */
#ifndef LMS_PLATFORM_H
#define LMS_PLATFORM_H

#include "lms/entry.h"
#include "lms/roster.h"

struct platform {
	/* Fills in the entry from its name alone; false if that has another form. */
	bool (*read_name)(struct arena *arena, struct entry *entry);

	/*
	 * Settles what names alone can't, from the other entries, its records' text and the roster,
	 * which is NULL unless it is this platform's. May be NULL.
	 */
	bool (*read_download)(struct arena *arena, entries *all, const struct roster *roster,
	                      struct message *why);

	/*
	 * Fills in the layout if this row is the header of the platform's roster. `own_download`
	 * says that the class came from the platform. May be NULL.
	 */
	bool (*read_header)(struct arena *arena, const struct sheet *sheet,
	                    const struct sheet_row *header, bool own_download,
	                    struct layout *layout);

	/* Adds what the person's row says besides a name and an id. May be NULL. */
	void (*read_person)(struct arena *arena, const struct roster *roster,
	                    struct person *person);

	bool uses_school_ids; /* its ids mean the same in a roster from elsewhere */
	bool makes_folders;   /* it puts each student's uploads in a folder of its own making */
};

/* Those that local.mk lists, ended by NULL. The last is plain_platform, which takes any name. */
extern const struct platform *const platforms[];
extern const struct platform plain_platform;

/* An entry as the first platform that knows its name reads it. */
struct entry platform_read_name(struct arena *arena, const struct file *file, const char *name);

/*
 * Students name their own files, which can give an entry another platform's form as well. Gives
 * each such entry to the platform that can read the most of them all.
 */
void platform_prefer_commonest(struct arena *arena, entries *all);

/* For an entry whose name had a platform's form only by chance. */
void platform_read_as_plain(struct arena *arena, struct entry *entry);

/* Lets each platform that has an entry among them settle whose they are. `roster` may be NULL. */
bool platform_read_download(struct arena *arena, entries *all, const struct roster *roster,
                            struct message *why);

/* Whether any of the entries is the platform's. */
bool platform_is_among(const struct platform *platform, const entries *all);

#endif
