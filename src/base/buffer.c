#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum { USUAL_LINE = 256 };

char *buffer_reserve(struct buffer *buffer, size_t more)
{
	if (buffer->capacity - buffer->size <= more) {
		size_t needed = buffer->size + more + 1;
		size_t doubled = buffer->capacity ? buffer->capacity * 2 : USUAL_LINE;
		buffer->capacity = MAX(needed, doubled);
		buffer->data = xreallocarray(buffer->data, buffer->capacity, 1);
	}
	return buffer->data + buffer->size;
}

void buffer_repeat(struct buffer *buffer, const char *text, size_t times)
{
	while (times--)
		buffer_puts(buffer, text);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
	for (size_t room = USUAL_LINE;;) {
		va_list arguments;
		va_start(arguments, format);
		int size = vsnprintf(buffer_reserve(buffer, room), room + 1, format, arguments);
		va_end(arguments);
		if (size < 0)
			die("text too long");
		if ((size_t)size <= room) {
			buffer->size += (size_t)size;
			return;
		}
		room = (size_t)size;
	}
}

struct span buffer_span(const struct buffer *buffer)
{
	return (struct span){buffer->data ? buffer->data : "", buffer->size};
}

const char *buffer_text(struct buffer *buffer)
{
	*buffer_reserve(buffer, 0) = '\0';
	return buffer->data;
}

void buffer_free(struct buffer *buffer)
{
	free(buffer->data);
	*buffer = (struct buffer){0};
}
