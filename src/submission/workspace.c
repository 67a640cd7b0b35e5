#include "submission/workspace.h"

#include <limits.h>
#include <stdlib.h>

#include "base/json.h"
#include "files/save.h"

enum { MARKER_FORMAT = 1 };

const char *workspace_resolve(struct arena *arena, const char *path)
{
	char real[PATH_MAX];
	return realpath(path, real) ? arena_text(arena, real) : NULL;
}

/* Zeroed if there is no marker. */
static struct workspace read_marker(struct arena *arena, const char *folder)
{
	struct file file;
	struct span text;
	struct message ignored;
	if (!file_at(arena, arena_printf(arena, "%s/" WORKSPACE_MARKER, folder), &file, &ignored) ||
	    !file_read_text(arena, &file, &text, &ignored))
		return (struct workspace){0};
	cJSON *marker = json_parse(text, &(size_t){0});
	struct workspace marked = {
		json_text(arena, marker, "workspace"), json_text(arena, marker, "rubric"),
		json_text(arena, marker, "data"), json_text(arena, marker, "student")};
	cJSON_Delete(marker);
	return marked;
}

bool workspace_read(struct arena *arena, const char *folder, struct workspace *workspace)
{
	const char *path = workspace_resolve(arena, folder);
	struct workspace marked = read_marker(arena, folder);
	if (!path || !marked.path || strcmp(marked.path, path) != 0 || !marked.rubric ||
	    !marked.data)
		return false;
	*workspace = marked;
	return true;
}

const char *workspace_student(struct arena *arena, const char *folder)
{
	return read_marker(arena, folder).student;
}

bool workspace_mark(const struct workspace *workspace, struct message *why)
{
	cJSON *marker = allocated(cJSON_CreateObject());
	json_add_integer(marker, "format", MARKER_FORMAT);
	cJSON_AddStringToObject(marker, "workspace", workspace->path);
	cJSON_AddStringToObject(marker, "rubric", workspace->rubric);
	cJSON_AddStringToObject(marker, "data", workspace->data);
	if (workspace->student)
		cJSON_AddStringToObject(marker, "student", workspace->student);
	struct buffer text = {0};
	struct buffer path = {0};
	json_finish(&text, marker);
	buffer_printf(&path, "%s/" WORKSPACE_MARKER, workspace->path);
	bool written = save_file(buffer_text(&path), SAVED_MARKER, buffer_span(&text), why);
	buffer_free(&text);
	buffer_free(&path);
	return written;
}
