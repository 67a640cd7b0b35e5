/* A Markdown report has some sections, none of them empty. */
#include "base/text.h"
#include "checks/document.h"
#include "checks/kinds.h"

#include "result/messages/checks.def"

struct parameters {
	const char *file;
	VEC(struct heading) headings;
};

/* Why a line that holds the title is not the heading. */
static struct message explain_line(const char *file, const char *wanted,
                                   const struct source_line *line)
{
	size_t marks = strspn(line->text, "#");
	const char *number = PLAIN(line->number);
	if (line->in_code)
		return MESSAGE(HEADING_IN_CODE, file, wanted, number);
	if (marks && line->text[marks] != ' ')
		return MESSAGE(HEADING_WITHOUT_SPACE, file, wanted, number);
	return marks ? MESSAGE(HEADING_SWALLOWED, file, wanted, number)
	             : MESSAGE(HEADING_PLAIN, file, wanted, number);
}

static struct message explain(struct arena *arena, const char *file,
                              const struct markdown *markdown, const struct heading *heading)
{
	const char *wanted = heading_source(arena, heading);
	EACH (passage, markdown->passages)
		if (passage->heading.level && title_matches(passage->heading.title, heading->title))
			return MESSAGE(HEADING_LEVEL, file, wanted, PLAIN(passage->line),
			               heading_source(arena, &passage->heading));
	EACH (line, markdown->lines)
		if (*line->text &&
		    title_matches(line->text + strspn(line->text, "# "), heading->title))
			return explain_line(file, wanted, line);
	EACH (passage, markdown->passages)
		if (text_resembles(passage->heading.title, heading->title) ||
		    strstr(passage->heading.title, heading->title))
			return MESSAGE(HEADING_REWORDED, file, wanted, PLAIN(passage->line),
			               heading_source(arena, &passage->heading));
	return MESSAGE(MISSING_SECTION, file, wanted);
}

static void grade_sections(struct grading *grading, const void *subject)
{
	const struct parameters *parameters = subject;
	const char *file = parameters->file;
	struct message why;
	const struct markdown *markdown = document_at(grading->evidence, file, &why);
	if (!markdown) {
		grading_error(grading, file, why);
		return;
	}
	EACH (heading, parameters->headings) {
		struct passage section;
		if (!markdown_section(grading->arena, markdown, heading, &section))
			grading_error(grading, file,
			              explain(grading->arena, file, markdown, heading));
		else if (!section.has_content)
			grading_error(grading, file,
			              MESSAGE(EMPTY_SECTION, file,
			                      heading_source(grading->arena, heading),
			                      PLAIN(section.line)));
	}
}

static bool read_headings(struct loader *loader, const struct yaml *node, void *target)
{
	struct parameters *parameters = target;
	struct yaml_items items = items_of(node);
	EACH (item, items)
		if (!read_heading(loader, item, VEC_PUSH(loader->arena, &parameters->headings)))
			return false;
	return true;
}

static const struct field fields[] = {
	{"file", read_path, offsetof(struct parameters, file), REQUIRED},
	{"headings", read_headings, 0, REQUIRED},
	{0},
};

const struct kind sections_kind = {
	.name = "sections",
	.title = &M_TITLE_SECTIONS,
	.fields = fields,
	.size = sizeof(struct parameters),
	.grade = grade_sections,
};
