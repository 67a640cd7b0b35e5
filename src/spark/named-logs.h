/* The event logs at the paths that a user names: files, rolling logs, folders or archives. */
#ifndef SPARK_NAMED_LOGS_H
#define SPARK_NAMED_LOGS_H

#include "spark/app.h"

/* Gets an app, which it must free, its log's path as the user would write it, and the operand. */
typedef void app_taker(void *context, struct app *app, const char *path, size_t operand);

/*
 * Reads them one at a time, in the order of the paths. `path` lies in the arena. Fails if a path
 * holds no log that can be read at all.
 */
bool logs_read_named(struct arena *arena, const strings *paths, app_taker *take, void *context,
                     struct message *why);

/* Whether the name is that of an archive, as opposed to a compressed log. */
bool logs_is_archive(const char *path);

#endif
