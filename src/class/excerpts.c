#include "class/excerpts.h"

#include <time.h>

#include "base/limits.h"
#include "base/text.h"
#include "lms/sheet.h"

#include "result/messages/class-page.def"

/* Of one file, and of the scripts that the rubric does not name. */
enum { SHOWN_KIB = 128, MOST_OTHER_SCRIPTS = 30 };

static const char *visible_lines(struct arena *arena, struct span text)
{
	struct buffer out = {0};
	while (text.size) {
		struct span line = span_cut(&text, '\n');
		line.size -= span_ends(line, "\r");
		while (line.size) {
			text_visible(&out, span_cut(&line, '\t'), SIZE_MAX);
			buffer_puts(&out, line.size ? "\t" : "");
		}
		buffer_puts(&out, text.size ? "\n" : "");
	}
	const char *copy = arena_span(arena, buffer_span(&out));
	buffer_free(&out);
	return copy;
}

struct excerpt excerpt_of_file(struct evidence *evidence, const char *path,
                               const struct excerpt_options *options)
{
	struct arena *arena = &evidence->arena;
	struct excerpt excerpt = {text_shown(arena, span_of(path)), "", ""};
	const struct file *file = submission_find(evidence->submission, path);
	struct buffer raw = {0}, decoded = {0};
	struct message why = MESSAGE(REVIEW_NO_FILE);
	bool whole = file && file_read(file, LIMIT_DOCUMENT_BYTES, &raw, &why);
	struct span text = buffer_span(&raw);
	if (options->encoding && text_valid_size(text) < text.size &&
	    sheet_decode(path, options->encoding, text, &decoded, &why))
		text = buffer_span(&decoded);
	if (memchr(text.data, '\0', text.size)) {
		whole = FAIL(&why, REVIEW_NOT_TEXT);
		text.size = 0;
	} else if (text.size > (size_t)SHOWN_KIB * 1024) {
		whole = FAIL(&why, REVIEW_CUT, PLAIN(SHOWN_KIB));
		text.size = (size_t)SHOWN_KIB * 1024;
	}
	excerpt.text = visible_lines(arena, text_without_bom(text));
	excerpt.note = whole ? "" : message_string(arena, options->lang, why);
	buffer_free(&raw);
	buffer_free(&decoded);
	return excerpt;
}

static bool is_output(const struct rubric *rubric, const char *path)
{
	EACH (target, rubric->outputs)
		if (strcmp(target->path, path) == 0)
			return true;
	return false;
}

static void add_files(excerpts *all, struct evidence *evidence,
                      const struct excerpt_options *options)
{
	const struct submission *submission = evidence->submission;
	size_t others = 0;
	EACH (file, submission->tree->files) {
		const char *path = submission_path(submission, file);
		if (file->type == FILE_FOLDER || !starts_with(file->path, submission->root))
			continue;
		if (rubric_names_path(evidence->rubric, path)
		            ? !is_output(evidence->rubric, path)
		            : submission_is_script(path) && others++ < MOST_OTHER_SCRIPTS)
			*VEC_PUSH(&evidence->arena, all) = excerpt_of_file(evidence, path, options);
	}
}

/* The app's id and the query's start, each as one word, so that overlap.h marks it whole or not at
 * all. */
static const char *describe_run(struct arena *arena, struct run run)
{
	char when[sizeof("2000-01-01T00:00:00")] = "?";
	struct tm parts;
	if (!gmtime_r(&(time_t){run.query->started / 1000}, &parts) ||
	    !strftime(when, sizeof(when), "%Y-%m-%dT%H:%M:%S", &parts))
		*when = '\0';
	return arena_printf(arena, "%s  %s.%03dZ", text_shown(arena, span_of(run.app->id)), when,
	                    (int)(run.query->started % 1000));
}

static void add_output(excerpts *all, struct evidence *evidence, const struct target *target,
                       enum lang lang)
{
	struct arena *arena = &evidence->arena;
	struct run run = evidence_origin(evidence, target)->run;
	if (run.query)
		*VEC_PUSH(arena, all) = (struct excerpt){
			message_string(arena, lang, MESSAGE(REVIEW_RUN_OF, target->path)),
			describe_run(arena, run), ""};
	strings uuids = {0};
	EACH (set, evidence_output(evidence, target)->sets)
		if (*set->uuid)
			*VEC_PUSH(arena, &uuids) = text_shown(arena, span_of(set->uuid));
	if (uuids.count)
		*VEC_PUSH(arena, all) = (struct excerpt){
			message_string(arena, lang, MESSAGE(REVIEW_PARTS_OF, target->path)),
			arena_join(arena, &uuids, "\n"), ""};
}

excerpts excerpts_gather(struct evidence *evidence, const struct excerpt_options *options)
{
	excerpts all = {0};
	EACH (target, evidence->rubric->outputs)
		add_output(&all, evidence, target, options->lang);
	add_files(&all, evidence, options);
	return all;
}

void excerpts_pack(struct buffer *out, const excerpts *all)
{
	EACH (excerpt, *all) {
		const char *parts[] = {excerpt->label, excerpt->text, excerpt->note};
		for (size_t i = 0; i < COUNT_OF(parts); i++)
			buffer_add(out, (struct span){parts[i], strlen(parts[i]) + 1});
	}
}

excerpts excerpts_unpack(struct arena *arena, struct span bytes)
{
	excerpts all = {0};
	while (bytes.size) {
		struct excerpt *excerpt = VEC_PUSH(arena, &all);
		excerpt->label = span_cut(&bytes, '\0').data;
		excerpt->text = span_cut(&bytes, '\0').data;
		excerpt->note = span_cut(&bytes, '\0').data;
	}
	return all;
}
