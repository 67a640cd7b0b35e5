/* Autolab's autograder output: the feedback as text, and a last line with a score for each step. */
#include "base/json.h"
#include "report/report.h"

static void autolab_write(struct buffer *out, const struct result *result,
                          const struct report_style *style)
{
	struct report_style plain = *style;
	plain.colour = false;
	text_format.write(out, result, &plain);
	cJSON *document = allocated(cJSON_CreateObject());
	cJSON *scores = cJSON_AddObjectToObject(document, "scores");
	EACH (step, result->steps)
		json_add_points(scores, step->id, step->score);
	json_finish(out, document);
}

/* The format has no way to say "no score", so there is no line of scores, which Autolab reports. */
static void autolab_write_error(struct buffer *out, const struct message *error,
                                const struct report_style *style)
{
	message_line(out, style->lang, *error);
	message_hint(out, error, style->lang);
	buffer_putc(out, '\n');
}

const struct report_format autolab_format = {"autolab", autolab_write, autolab_write_error};
