/* The rubrics and libraries that are compiled into the program. */
#ifndef RUBRIC_BUILTIN_H
#define RUBRIC_BUILTIN_H

#include "files/file.h"

/* The labs' names, the default first; and those of the libraries, which are for `include`. */
strings builtin_names(struct arena *arena);
strings builtin_libraries(struct arena *arena);

/* The lab or library with this name, if there is one. */
bool builtin_file(const char *name, struct file *file);

bool builtin_exists(const char *name);

/* The built-in rubric with this name, or else the file at this path. */
bool builtin_or_file(struct arena *arena, const char *name, struct file *file, struct message *why);

#endif
