/* Puts generated data on disk. It replaces nothing. */
#ifndef DATA_INSTALL_H
#define DATA_INSTALL_H

#include "data/generate.h"

/* Writes the source's files into the data folder. A folder of them appears whole or not at all. */
bool generated_install(const struct generated *generated, const struct source *source,
                       const char *folder, struct message *why);

/* The path of a file in the data folder that is not as it was generated, or NULL. */
const char *generated_differs(struct generated *generated, const char *folder);

#endif
