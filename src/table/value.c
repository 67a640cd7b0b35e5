#include "table/value.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

struct span value_text(const struct value *value, char digits[static NUMBER_SIZE])
{
	if (value->type == VALUE_TEXT)
		return value->text;
	if (value->type == VALUE_INTEGER)
		return span_of(number_plain(digits, value->integer));
	return span_of(value->type == VALUE_REAL ? number_shortest(digits, value->real) : "");
}

bool value_has_type(const struct value *value, const struct type *type)
{
	if (value->type != VALUE_TEXT)
		return value->type != VALUE_NULL;
	struct span text = value->text;
	if (type->kind == TYPE_DECIMAL) {
		size_t at = span_starts(text, "-");
		while (at < text.size && isdigit((unsigned char)text.data[at]))
			at++;
		return at == text.size && text.size >= strlen("9223372036854775808");
	}
	return type->kind == TYPE_UNKNOWN || type->kind >= TYPE_STRING;
}

static void write_decimal(struct buffer *out, struct span digits, const struct type *type)
{
	size_t scale = type->scale == ANY_SCALE ? DECIMAL_DIGITS : (size_t)type->scale;
	for (; type->scale == ANY_SCALE && scale && span_ends(digits, "0"); scale--)
		digits.size--;
	if (!digits.size)
		scale = 0;
	if (span_starts(digits, "-")) {
		buffer_putc(out, '-');
		digits = span_after(digits, 1);
	}
	size_t whole = digits.size > scale ? digits.size - scale : 0;
	buffer_add(out, whole ? (struct span){digits.data, whole} : span_of("0"));
	if (scale)
		buffer_putc(out, '.');
	buffer_repeat(out, "0", scale - (digits.size - whole));
	buffer_add(out, span_after(digits, whole));
}

static void write_time(struct buffer *out, time_t seconds, bool time_of_day)
{
	struct tm time = {0};
	gmtime_r(&seconds, &time);
	buffer_printf(out, "%04d-%02d-%02d", time.tm_year + 1900, time.tm_mon + 1, time.tm_mday);
	if (time_of_day)
		buffer_printf(out, " %02d:%02d:%02d", time.tm_hour, time.tm_min, time.tm_sec);
}

static void write_timestamp(struct buffer *out, int64_t micros)
{
	int fraction = (int)(micros % 1000000);
	write_time(out, micros / 1000000 - (fraction < 0), true);
	if (!fraction)
		return;
	buffer_printf(out, ".%06d", fraction < 0 ? fraction + 1000000 : fraction);
	while (out->data[out->size - 1] == '0')
		out->size--;
}

double shortest_float(float real)
{
	char digits[NUMBER_SIZE];
	for (int precision = 6; precision <= 9; precision++) {
		snprintf(digits, sizeof(digits), "%.*g", precision, real);
		if ((float)strtod(digits, NULL) == real)
			break;
	}
	return strtod(digits, NULL);
}

void value_write(struct buffer *out, const struct value *value, const struct type *type)
{
	char digits[NUMBER_SIZE];
	bool integer = value->type == VALUE_INTEGER;
	bool real = value->type == VALUE_REAL;
	if (integer && type->kind == TYPE_BOOLEAN)
		buffer_puts(out, value->integer ? "true" : "false");
	else if (integer && type->kind == TYPE_DATE)
		write_time(out, (time_t)(int32_t)value->integer * 86400, false);
	else if (integer && type->kind == TYPE_TIMESTAMP)
		write_timestamp(out, value->integer);
	else if (type->kind == TYPE_DECIMAL && value_has_type(value, type))
		write_decimal(out, value_text(value, digits), type);
	else if (real && !isfinite(value->real))
		buffer_puts(out, isnan(value->real) ? "NaN"
		                 : value->real < 0  ? "-Infinity"
		                                    : "Infinity");
	else if (real && type->kind == TYPE_FLOAT)
		buffer_puts(out, number_shortest(digits, shortest_float((float)value->real)));
	else
		buffer_add(out, value_text(value, digits));
}

static void write_escaped(struct buffer *out, struct span text)
{
	for (size_t i = 0; i < text.size; i++) {
		unsigned char byte = (unsigned char)text.data[i];
		if (byte == '"' || byte == '\\')
			buffer_putc(out, '\\');
		if (byte < ' ')
			buffer_printf(out, "\\u%04x", byte);
		else
			buffer_putc(out, (char)byte);
	}
}

const char base64_letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

static void write_base64(struct buffer *out, struct span bytes)
{
	for (size_t at = 0; at < bytes.size; at += 3) {
		uint32_t group = 0;
		for (size_t i = at; i < at + 3; i++)
			group = group << 8 | (i < bytes.size ? (unsigned char)bytes.data[i] : 0U);
		for (size_t i = 0; i < 4; i++)
			buffer_putc(out, at + i <= bytes.size
			                         ? base64_letters[group >> (18 - 6 * i) & 63]
			                         : '=');
	}
}

void value_write_key(struct buffer *out, const struct value *value, const struct type *type)
{
	buffer_putc(out, '"');
	if (value->type != VALUE_TEXT ||
	    (type->kind == TYPE_DECIMAL && value_has_type(value, type)))
		value_write(out, value, type);
	else if (type->kind == TYPE_BINARY)
		write_base64(out, value->text);
	else
		write_escaped(out, value->text);
	buffer_putc(out, '"');
}

void value_write_json(struct buffer *out, const struct value *value, const struct type *type)
{
	bool text =
		value->type == VALUE_TEXT && type->kind != TYPE_DECIMAL && !type_is_nested(type);
	if (value->type == VALUE_NULL)
		buffer_puts(out, "null");
	else if (text || type->kind == TYPE_DATE || type->kind == TYPE_TIMESTAMP ||
	         (value->type == VALUE_REAL && !isfinite(value->real)))
		value_write_key(out, value, type);
	else
		value_write(out, value, type);
}
