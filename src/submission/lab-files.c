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

static void choose_if_own(struct search *search, const struct rubric *rubric,
                          const struct file *file)
{
	const char *path = submission_path(search->submission, file);
	struct buffer contents = {0};
	if (file->type == FILE_REGULAR &&
	    (submission_is_script(path) || ends_with(path, ".ipynb") ||
	     (ends_with(path, ".md") && rubric_names_path(rubric, path))))
		file_read(file, LIMIT_SCRIPT_BYTES, &contents, &(struct message){0});
	if (is_at_rubrics_paths(rubric, path) ||
	    (!strchr(path, '/') && strcasestr(buffer_text(&contents), "spark")) ||
	    (contents.size && names_app_or_output(rubric, buffer_span(&contents)))) {
		choose(search, file);
		buffer_printf(&search->text, "%s\n", buffer_text(&contents));
	}
	buffer_free(&contents);
}

static bool is_mentioned(struct search *search, const char *path)
{
	const char *text = buffer_text(&search->text);
	/* A bare name such as `notes` is too likely to be just a word. */
	if (strpbrk(path, "./") && strstr(text, path) &&
	    prose_has_phrase(span_of(text), span_of(path)))
		return true;
	if (!ends_with(path, ".py"))
		return false;
	char *module = arena_span(search->arena, (struct span){path, strlen(path) - strlen(".py")});
	for (char *slash = module; (slash = strchr(slash, '/'));)
		*slash = '.';
	return strstr(text, module) &&
	       (strstr(text, arena_printf(search->arena, "from %s import", module)) ||
	        prose_has_phrase(span_of(text),
	                         span_of(arena_printf(search->arena, "import %s", module))));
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
	EACH (file, tree->files)
		if (file->type == FILE_REGULAR &&
		    is_mentioned(&search, submission_path(submission, file)))
			choose(&search, file);
	buffer_free(&search.text);
	return search.chosen;
}
