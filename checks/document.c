#include "checks/document.h"

#include "result/messages/rubric.def"

static const void *read_document(struct evidence *evidence, const void *file, void *context)
{
	(void)context;
	struct markdown *markdown = ARENA_NEW(&evidence->arena, struct markdown);
	*markdown = markdown_read(&evidence->arena, file);
	return markdown;
}

const struct markdown *document_at(struct evidence *evidence, const char *path, struct message *why)
{
	const struct file *file = evidence_file(evidence, path, why);
	if (!file)
		return NULL;
	const struct markdown *markdown = evidence_once(evidence, read_document, file, NULL);
	*why = markdown->failure;
	return why->wording ? NULL : markdown;
}

const char *heading_source(struct arena *arena, const struct heading *heading)
{
	return arena_printf(arena, "%.*s %s", heading->level, "######", heading->title);
}

bool read_heading(struct loader *loader, const struct yaml *node, void *target)
{
	const char *source = NULL;
	return read_text(loader, node, &source) && (heading_parse(loader->arena, source, target) ||
	                                            REJECT(loader, node, BAD_HEADING, source));
}
