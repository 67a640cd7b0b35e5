#include "rubric/builtin.h"

#include <unistd.h>

#include "result/messages/rubric.def"

static const struct builtin {
	const char *name;
	bool is_library;
	const unsigned char *bytes;
	size_t size;
} builtins[] = {
#include "rubrics/builtin.inc"
};

static strings names_of(struct arena *arena, bool libraries)
{
	strings names = {0};
	for (size_t i = 0; i < COUNT_OF(builtins); i++)
		if (builtins[i].is_library == libraries)
			*VEC_PUSH(arena, &names) = builtins[i].name;
	return names;
}

strings builtin_names(struct arena *arena)
{
	return names_of(arena, false);
}

strings builtin_libraries(struct arena *arena)
{
	return names_of(arena, true);
}

bool builtin_file(const char *name, struct file *file)
{
	for (const struct builtin *each = builtins; each < builtins + COUNT_OF(builtins); each++) {
		if (strcmp(name, each->name) == 0) {
			*file = file_in_memory(
				each->name, (struct span){(const char *)each->bytes, each->size});
			return true;
		}
	}
	return false;
}

bool builtin_exists(const char *name)
{
	return builtin_file(name, &(struct file){0});
}

bool builtin_or_file(struct arena *arena, const char *name, struct file *file, struct message *why)
{
	if (builtin_file(name, file))
		return true;
	if (access(name, F_OK) == 0)
		return file_at(arena, name, file, why);
	strings names = builtin_names(arena);
	return FAIL(why, NO_SUCH_RUBRIC, name, arena_join(arena, &names, ", "));
}
