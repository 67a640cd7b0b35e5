#include "submission/lab-files.h"

#include "base/limits.h"
#include "base/prose.h"

struct search {
	struct arena *arena;
	const struct submission *submission;
	bool *chosen;
	struct buffer text; /* of the lab's scripts and reports, end to end */
};

/* Chooses the entry, and the folders above it. */
static void choose(struct search *search, const struct file *file)
{
	const struct tree *tree = search->submission->tree;
	while (file && !search->chosen[file - tree->files.items]) {
		search->chosen[file - tree->files.items] = true;
		const char *slash = strrchr(file->path, '/');
		file = slash ? tree_find(tree,
		                         arena_span(search->arena, span_between(file->path, slash)))
		             : NULL;
	}
}

/* The folder that holds the outputs has those that were staged or misnamed as well. */
static bool is_at_rubrics_paths(const struct rubric *rubric, const char *path)
{
	EACH (step, rubric->steps)
		EACH (named, step->paths)
			if (strcmp(path, *named) == 0 ||
			    span_is_below(span_of(path), span_of(*named)))
				return true;
	EACH (output, rubric->outputs) {
		const char *slash = strrchr(output->path, '/');
		if (slash && span_is_below(span_of(path), span_between(output->path, slash)))
			return true;
	}
	return false;
}

static bool names_app_or_output(const struct rubric *rubric, struct span script)
{
	EACH (step, rubric->steps)
		if (step->app && prose_has_phrase(script, span_of(step->app)))
			return true;
	EACH (output, rubric->outputs)
		if (prose_has_phrase(script, span_of(output->path)))
			return true;
	return false;
}

static bool is_code(const char *path)
{
	return submission_is_script(path) || ends_with(path, ".ipynb");
}

static void choose_if_own(struct search *search, const struct rubric *rubric,
                          const struct file *file)
{
	const char *path = submission_path(search->submission, file);
	struct buffer contents = {0};
	if (file->type == FILE_REGULAR &&
	    (is_code(path) || (ends_with(path, ".md") && rubric_names_path(rubric, path))))
		file_read(file, LIMIT_SCRIPT_BYTES, &contents, &(struct message){0});
	if (is_at_rubrics_paths(rubric, path) ||
	    (!strchr(path, '/') && strcasestr(buffer_text(&contents), "spark")) ||
	    (contents.size && names_app_or_output(rubric, buffer_span(&contents)))) {
		choose(search, file);
		buffer_printf(&search->text, "%s\n", buffer_text(&contents));
	}
	buffer_free(&contents);
}

/* Whether a line that imports has the module's name, or for an __init__.py its package's. */
static bool is_imported(const char *text, const char *path)
{
	struct span module = span_of(path);
	module.size -= strlen(ends_with(path, "/__init__.py") ? "/__init__.py" : ".py");
	const char *slash = memrchr(module.data, '/', module.size);
	if (slash)
		module = span_between(slash + 1, module.data + module.size);
	for (const char *at = text; module.size && (at = strstr(at, "import "));) {
		const char *start = memrchr(text, '\n', (size_t)(at - text));
		at += strcspn(at, "#\n");
		struct span line = span_between(start ? start : text, at);
		if (memmem(line.data, line.size, module.data, module.size) &&
		    prose_has_phrase(line, module))
			return true;
	}
	return false;
}

/* Whether each folder above the file has some of the lab's files, or is named by them. */
static bool is_within_reach(struct search *search, const struct file *file)
{
	const struct tree *tree = search->submission->tree;
	const char *name = submission_path(search->submission, file);
	for (const char *slash; (slash = strchr(name, '/')); name = slash + 1) {
		const struct file *folder =
			tree_find(tree, arena_span(search->arena, span_between(file->path, slash)));
		if (!(folder && search->chosen[folder - tree->files.items]) &&
		    !prose_has_phrase(buffer_span(&search->text), span_between(name, slash)))
			return false;
	}
	return true;
}

static bool is_mentioned(struct search *search, const struct file *file)
{
	const char *path = submission_path(search->submission, file);
	const char *text = buffer_text(&search->text);
	/* A bare name such as `notes` is too likely to be just a word. */
	if (strpbrk(path, "./") && strstr(text, path) &&
	    prose_has_phrase(span_of(text), span_of(path)))
		return true;
	return ends_with(path, ".py") && is_imported(text, path) && is_within_reach(search, file);
}

/* Returns whether it found more code, which may in turn mention other files. */
static bool choose_mentioned(struct search *search)
{
	const struct tree *tree = search->submission->tree;
	size_t before = search->text.size;
	EACH (file, tree->files) {
		if (file->type != FILE_REGULAR || search->chosen[file - tree->files.items] ||
		    !is_mentioned(search, file))
			continue;
		choose(search, file);
		struct buffer code = {0};
		if (is_code(file->path) &&
		    file_read(file, LIMIT_SCRIPT_BYTES, &code, &(struct message){0}))
			buffer_printf(&search->text, "%s\n", buffer_text(&code));
		buffer_free(&code);
	}
	return search->text.size > before;
}

bool *lab_files_find(struct arena *arena, const struct rubric *rubric,
                     const struct submission *submission)
{
	const struct tree *tree = submission->tree;
	struct search search = {arena, submission,
	                        arena_array(arena, tree->files.count, sizeof(bool))};
	EACH (log, submission->logs) {
		if (tree_find(tree, log->parts.items[0]->path) != log->parts.items[0])
			continue;
		struct file_range rolled = tree_below(tree, log->path);
		if (starts_with(file_name(log->path), ROLLING_FOLDER))
			EACH (file, rolled)
				choose(&search, file);
		EACH (part, log->parts)
			choose(&search, *part);
	}
	EACH (file, tree->files)
		if (starts_with(file->path, submission->root))
			choose_if_own(&search, rubric, file);
	while (choose_mentioned(&search))
		continue;
	buffer_free(&search.text);
	return search.chosen;
}
