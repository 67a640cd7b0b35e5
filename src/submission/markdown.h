/* A Markdown report as its headings and the text under each. */
#ifndef SUBMISSION_MARKDOWN_H
#define SUBMISSION_MARKDOWN_H

#include "files/file.h"

struct heading {
	int level;
	const char *title;
};

/* A heading and what follows it, up to the next of any level. */
struct passage {
	struct heading heading; /* level 0 before the first */
	int line;
	const char *text; /* as a reader sees it: no markup, and no comments */
	bool has_content;
	bool underlined; /* the heading is text above a line of - or =, and has no marks */
};

/* A line of the source. Those that look like headings are kept, to say why they are none. */
struct source_line {
	int number;
	const char *text;
	bool in_code;
};

struct markdown {
	VEC(struct passage) passages;
	VEC(struct source_line) lines;
	struct message failure; /* why it could not be read; or no message */
};

struct markdown markdown_read(struct arena *arena, const struct file *file);

/* Reads a heading as a rubric writes it, such as "## Results". */
bool heading_parse(struct arena *arena, const char *source, struct heading *heading);

/*
 * Whether a title is the wanted one, whatever its form, case, spacing and punctuation, and with
 * or without a number before it or a remark in brackets or after a dash or colon.
 */
bool title_matches(const char *title, const char *wanted);

/*
 * Every section with this heading, subsections included, as one passage; false if there is none.
 * Under a heading with marks, underlined text is content: its writer meant "---" for a rule.
 */
bool markdown_section(struct arena *arena, const struct markdown *markdown,
                      const struct heading *heading, struct passage *section);

#endif
