/* How the author's tools print a list. */
#ifndef AUTHOR_LIST_H
#define AUTHOR_LIST_H

#include "base/arena.h"
#include "result/message.h"

/* Appends the heading and then an item on each line, or nothing if there are no items. */
static inline void author_list(struct buffer *out, enum lang lang, struct message heading,
                               const strings *items)
{
	if (items->count)
		message_line(out, lang, heading);
	EACH (item, *items)
		buffer_printf(out, "  %s\n", *item);
}

#endif
