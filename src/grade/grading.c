#include "grade/grading.h"

#include "base/text.h"

static const char *shown(struct grading *grading, const char *text)
{
	return text ? text_shown(&grading->result->arena, span_of(text)) : NULL;
}

static void record(struct grading *grading, enum level level, const char *file,
                   const struct message *message)
{
	*VEC_PUSH(&grading->result->arena, &grading->verdict->findings) =
		(struct finding){level, *message, shown(grading, file)};
}

void grading_error(struct grading *grading, const char *file, struct message message)
{
	record(grading, LEVEL_ERROR, file, &message);
	grading->verdict->status = CHECK_FAIL;
}

void grading_note(struct grading *grading, const char *file, struct message message)
{
	record(grading, LEVEL_NOTE, file, &message);
}

void grading_wait(struct grading *grading, struct message message)
{
	record(grading, LEVEL_NOTE, NULL, &message);
	grading->verdict->status = CHECK_SKIP;
}

void grading_contrast(struct grading *grading, const char *subject, const char *expected,
                      const char *found)
{
	struct finding *finding =
		&grading->verdict->findings.items[grading->verdict->findings.count - 1];
	struct contrast contrast = {shown(grading, subject), shown(grading, expected),
	                            shown(grading, found)};
	*VEC_PUSH(&grading->result->arena, &finding->contrasts) = contrast;
}
