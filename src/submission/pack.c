#include "submission/pack.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/text.h"
#include "files/save.h"
#include "files/stream.h"
#include "files/zip.h"
#include "submission/lab-files.h"
#include "submission/workspace.h"

#include "result/messages/batch.def"
#include "result/messages/files.def"

/* Where logs from outside the workspace go. */
#define LOG_FOLDER "events"

/* A note or two beside a whole lab, for each so many of the rubric's paths, is part of the work. */
enum { NAMED_FOR_ONE_OTHER = 5 };

struct packing {
	struct pack *pack;
	struct arena *arena;
	const struct rubric *rubric;
	const struct submission *submission;
	const char *data; /* the data's folder, if it lies inside the workspace; else NULL */
	bool *skipped;    /* for each entry of the submission's tree */
	VEC(struct file) entries; /* under their paths in the zip */
};

static bool mentions(const struct message *message, const char *text)
{
	const char *end = message->arguments + sizeof(message->arguments);
	for (const char *argument = message->arguments; argument < end && *text;
	     argument += strlen(argument) + 1)
		if (strcmp(argument, text) == 0)
			return true;
	return false;
}

static bool is_in_findings(const struct result *result, const struct app *app)
{
	EACH (step, result->steps)
		EACH (check, step->checks)
			EACH (finding, check->findings)
				if (mentions(&finding->message, app->name) ||
				    (app->damage.wording &&
				     mentions(&finding->message, app->damage.arguments)))
					return true;
	return false;
}

/*
 * Whether the app is an attempt at the step. Earlier and failed ones are packed too, as grading
 * needs them to tell which write made the files, and to explain stale answers.
 */
static bool attempts_step(struct arena *arena, const struct rubric *rubric, const struct step *step,
                          const struct app *app)
{
	if (!step->app)
		return false;
	EACH (output, rubric->outputs)
		EACH (query, app->queries)
			if (output->step == step && query->write &&
			    ends_with(query->write->path, output->path))
				return true;
	return strcmp(text_fold(arena, span_of(app->name)), text_fold(arena, span_of(step->app))) ==
	       0;
}

static bool is_needed(const struct packing *packing, const struct result *result,
                      const struct app *app)
{
	bool fullest_copy = false;
	EACH (read, packing->submission->apps)
		fullest_copy |= *read == app;
	EACH (source, packing->pack->sources)
		if (*source == app)
			return true;
	EACH (step, packing->rubric->steps)
		if (attempts_step(packing->arena, packing->rubric, step, app))
			return fullest_copy;
	return fullest_copy && is_in_findings(result, app);
}

static void add_entry(struct packing *packing, const struct file *file, const char *path)
{
	struct file *entry = VEC_PUSH(packing->arena, &packing->entries);
	*entry = *file;
	entry->path = path;
}

static bool is_in_workspace(const struct submission *submission, const struct file *file)
{
	return tree_find(submission->tree, file->path) == file &&
	       starts_with(file->path, submission->root);
}

/* Leaves a log out of the pack, and for a rolling log its whole folder. */
static void skip_log(struct packing *packing, const struct log *log)
{
	const struct tree *tree = packing->submission->tree;
	EACH (part, log->parts)
		packing->skipped[*part - tree->files.items] = true;
	if (!starts_with(file_name(log->path), ROLLING_FOLDER))
		return;
	struct file_range below = tree_below(tree, log->path);
	packing->skipped[tree_find(tree, log->path) - tree->files.items] = true;
	EACH (file, below)
		packing->skipped[file - tree->files.items] = true;
}

static bool is_taken(const struct packing *packing, const char *path)
{
	EACH (entry, packing->entries)
		if (strcmp(entry->path, path) == 0)
			return true;
	return submission_find(packing->submission, path);
}

static void bring_log(struct packing *packing, const struct log *log)
{
	struct arena *arena = packing->arena;
	const char *folder = LOG_FOLDER;
	for (int n = 2;
	     is_taken(packing, arena_printf(arena, "%s/%s", folder, log->parts.items[0]->path));
	     n++)
		folder = arena_printf(arena, LOG_FOLDER "-%d", n);
	EACH (part, log->parts)
		add_entry(packing, *part, arena_printf(arena, "%s/%s", folder, (*part)->path));
}

static void choose_logs(struct packing *packing, const struct result *result)
{
	const struct submission *submission = packing->submission;
	for (size_t i = 0; i < submission->logs.count; i++) {
		const struct log *log = &submission->logs.items[i];
		bool needed = is_needed(packing, result, submission->read_logs[i]);
		bool inside = is_in_workspace(submission, log->parts.items[0]);
		if (needed && !inside)
			bring_log(packing, log);
		else if (!needed && inside)
			skip_log(packing, log);
		packing->pack->logs += needed;
		packing->pack->other_logs += !needed;
	}
}

/* The data's folder below the workspace, with a slash; NULL if it is elsewhere. */
static const char *data_inside(struct arena *arena, const char *place, const char *data)
{
	const char *real = workspace_resolve(arena, data);
	if (!place || !real || !starts_with(real, place) || real[strlen(place)] != '/')
		return NULL;
	return arena_printf(arena, "%s/", real + strlen(place) + 1);
}

/* A copy of a data file is data too, wherever it lies. */
static bool is_data(const struct packing *packing, const char *path)
{
	if (rubric_names_path(packing->rubric, path))
		return false;
	EACH (source, packing->rubric->sources)
		if (strcmp(file_name(path), file_name(source->file)) == 0)
			return true;
	return packing->data && starts_with(path, packing->data);
}

static bool is_secret(const struct file *file)
{
	static const char *const names[] = {"id_rsa",     "id_dsa",      "id_ecdsa",
	                                    "id_ed25519", "kaggle.json", "credentials"};
	for (size_t i = 0; i < COUNT_OF(names); i++)
		if (file->type == FILE_REGULAR && strcmp(file_name(file->path), names[i]) == 0)
			return true;
	char room[64];
	struct span head = file_head(file, room, sizeof(room));
	struct span line = text_trim(span_cut(&head, '\n'));
	return (span_starts(line, "-----BEGIN ") && span_ends(line, "PRIVATE KEY-----")) ||
	       span_starts(line, "PuTTY-User-Key-File");
}

static bool may_go_in(const struct packing *packing, const struct file *file)
{
	const struct submission *submission = packing->submission;
	const char *path = submission_path(submission, file);
	return starts_with(file->path, submission->root) &&
	       !packing->skipped[file - submission->tree->files.items] &&
	       strcmp(path, MANIFEST_NAME) != 0 && !is_data(packing, path) &&
	       !save_recognises(file, SAVED_PACK);
}

/*
 * A folder that neither setup nor the rubric made a workspace may serve more than this lab. It is
 * packed whole only if the lab's files far outnumber the others; if not, those are left out.
 */
static void skip_unrelated(struct packing *packing)
{
	const struct submission *submission = packing->submission;
	const struct tree *tree = submission->tree;
	if (!submission->place || submission_is_live(packing->rubric, submission->place) ||
	    (!submission->named && !packing->pack->logs))
		return;
	const bool *related = lab_files_find(packing->arena, packing->rubric, submission);
	size_t others = 0;
	EACH (file, tree->files)
		others += file->type == FILE_REGULAR && !related[file - tree->files.items] &&
		          may_go_in(packing, file) && !is_secret(file);
	if (others * NAMED_FOR_ONE_OTHER <= submission->named)
		return;
	strings listed = {0};
	EACH (file, tree->files) {
		if (related[file - tree->files.items] || !may_go_in(packing, file))
			continue;
		packing->skipped[file - tree->files.items] = true;
		const char *path = submission_path(submission, file);
		bool in_listed = false;
		EACH (folder, listed)
			in_listed |= span_is_below(span_of(path), span_of(*folder));
		if (in_listed)
			continue;
		if (file->type == FILE_FOLDER)
			*VEC_PUSH(packing->arena, &listed) = path;
		*VEC_PUSH(packing->arena, &packing->pack->left) = MESSAGE(PACK_UNRELATED, path);
	}
	packing->pack->shared_folder = true;
}

static void choose_files(struct packing *packing)
{
	skip_unrelated(packing);
	EACH (file, packing->submission->tree->files) {
		if (!may_go_in(packing, file))
			continue;
		const char *path = submission_path(packing->submission, file);
		if (is_secret(file))
			*VEC_PUSH(packing->arena, &packing->pack->left) =
				MESSAGE(PACK_SECRET, path);
		else
			add_entry(packing, file, path);
	}
}

/* Entries that are typical of a home folder. Those that are not hidden hold personal files. */
static const char *const home_entries[] = {
	".ssh",    ".gnupg",    ".bashrc",   ".bash_history", ".zshrc",   ".profile", "id_rsa",
	"Desktop", "Documents", "Downloads", "Pictures",      "바탕화면", "문서",     "다운로드"};

/*
 * Whether it is anyone's home folder. One typical entry is not enough, as a lab may have a folder
 * of downloads.
 */
static bool is_home_folder(struct arena *arena, const char *folder)
{
	const char *own = getenv("HOME") ? workspace_resolve(arena, getenv("HOME")) : NULL;
	if (own && (strcmp(own, folder) == 0 || span_is_below(span_of(own), span_of(folder))))
		return true;
	int found = 0;
	for (size_t i = 0; i < COUNT_OF(home_entries); i++)
		found += access(arena_printf(arena, "%s/%s", folder, home_entries[i]), F_OK) == 0;
	return found >= 2;
}

/* A home folder, or its Desktop or the like. */
static bool is_personal_folder(struct arena *arena, const char *folder)
{
	const char *name = file_name(folder);
	for (size_t i = 0; i < COUNT_OF(home_entries); i++)
		if (strcmp(name, home_entries[i]) == 0 &&
		    is_home_folder(arena, arena_span(arena, span_between(folder, name - 1))))
			return true;
	return is_home_folder(arena, folder);
}

/* An empty workspace may be packed, but a folder of unrelated files must not be. */
static bool is_workspace(const struct packing *packing, struct message *why)
{
	const char *folder = packing->submission->place;
	if (!folder)
		return true;
	if (is_personal_folder(packing->arena, folder))
		return FAIL(why, PACK_HOME_FOLDER, folder);
	if (packing->submission->named || packing->pack->logs ||
	    workspace_read(packing->arena, folder, &(struct workspace){0}))
		return true;
	EACH (entry, packing->entries)
		if (entry->type == FILE_REGULAR && entry->disk_path)
			return FAIL(why, PACK_NO_WORK, folder);
	return true;
}

static bool fits_limit(const struct packing *packing, struct message *why)
{
	const struct file *largest = packing->entries.items;
	int64_t total = 0;
	EACH (entry, packing->entries) {
		total = count_sum(total, entry->size);
		largest = entry->size > largest->size ? entry : largest;
	}
	return total <= LIMIT_ARCHIVE_BYTES ||
	       FAIL(why, PACK_TOO_LARGE, GROUPED(LIMIT_ARCHIVE_BYTES / MIB), largest->path);
}

/* Deflating these again would gain nothing, and cost the instructor time. */
static bool is_compressed(const char *path)
{
	return codec_of_log(path) != CODEC_NONE || ends_with(path, ".parquet");
}

static bool write_zip(struct packing *packing, struct message *why)
{
	struct pack *pack = packing->pack;
	struct zip *zip = zip_begin(&pack->zip);
	struct buffer contents = {0};
	EACH (file, packing->entries) {
		struct message refusal;
		bool is_folder = file->type == FILE_FOLDER;
		contents.size = 0;
		if (!is_folder && !file_read(file, LIMIT_ARCHIVE_BYTES, &contents, &refusal)) {
			*VEC_PUSH(&pack->arena, &pack->left) = refusal;
			continue;
		}
		zip_add(zip, &(struct zip_entry){file->path, buffer_span(&contents), is_folder,
		                                 !is_compressed(file->path), time(NULL)});
		pack->files += !is_folder;
	}
	buffer_free(&contents);
	return zip_finish(zip, why);
}

bool pack_make(struct pack *pack, const struct rubric *rubric, const struct submission *submission,
               const struct result *result, const char *data, struct message *why)
{
	struct packing packing = {pack, &pack->arena, rubric, submission};
	packing.data = data_inside(packing.arena, submission->place, data);
	packing.skipped = arena_array(packing.arena, submission->tree->files.count, sizeof(bool));

	struct buffer text = {0};
	const char *place = submission->place;
	const char *student = place ? workspace_student(packing.arena, place) : NULL;
	manifest_write(&text, &(struct manifest){MANIFEST_FORMAT, result->rubric, result->data_hash,
	                                         place ? place : submission->manifest.workspace,
	                                         student ? student : submission->manifest.student});
	struct file manifest = file_in_memory(MANIFEST_NAME, buffer_span(&text));
	add_entry(&packing, &manifest, manifest.path); /* first, as save.c knows a pack by it */
	choose_logs(&packing, result);
	choose_files(&packing);
	bool fine = is_workspace(&packing, why) && fits_limit(&packing, why) &&
	            write_zip(&packing, why);
	buffer_free(&text);
	return fine;
}

void pack_free(struct pack *pack)
{
	buffer_free(&pack->zip);
	arena_free(&pack->arena);
}
