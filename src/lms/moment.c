#include "lms/moment.h"

#include <assert.h>
#include <stdlib.h>
#include <strings.h>

struct moment moment_of(const struct tm *time)
{
	struct tm normal = *time;
	int64_t clock = timegm(&normal);
	return (struct moment){normal.tm_mday == time->tm_mday, .clock = clock};
}

/* Z, +09:00, +0900 or +9, perhaps after UTC or GMT. */
static bool read_offset(const char *text, int64_t *offset)
{
	bool is_named = strncasecmp(text, "UTC", 3) == 0 || strncasecmp(text, "GMT", 3) == 0;
	text += is_named ? 3 : 0;
	if (is_named ? !*text : strcasecmp(text, "Z") == 0)
		return true;
	if (*text != '+' && *text != '-')
		return false;
	struct tm zone = {0};
	size_t digits = strspn(text + 1, "0123456789");
	const char *form = digits == 4 ? "%H%M" : text[1 + digits] == ':' ? "%H:%M" : "%H";
	const char *rest = strptime(text + 1, form, &zone);
	*offset = (*text == '-' ? -1 : 1) * (zone.tm_hour * HOUR + zone.tm_min * MINUTE);
	return rest && !*rest;
}

struct moment moment_read(const char *text)
{
	struct tm time = {0};
	const char *rest = strptime(text, "%4Y-%m-%d", &time);
	rest = rest ? rest : strptime(text, "%4Y/%m/%d", &time);
	if (!rest || time.tm_year < 0 || (*rest != 'T' && *rest != 't' && *rest != ' '))
		return (struct moment){0};
	rest = strptime(rest + 1, "%H:%M", &time);
	if (rest && *rest == ':' && (rest = strptime(rest, ":%S", &time)) && *rest == '.')
		rest += 1 + strspn(rest + 1, "0123456789");
	if (!rest)
		return (struct moment){0};
	struct moment moment = moment_of(&time);
	rest += strspn(rest, " ");
	moment.has_offset = *rest;
	moment.known &= !*rest || read_offset(rest, &moment.offset);
	return moment;
}

int64_t moment_utc(struct moment moment, int64_t offset)
{
	assert(moment.known);
	return moment.clock - (moment.has_offset ? moment.offset : offset);
}

const char *moment_text(struct arena *arena, int64_t utc, int64_t offset)
{
	char text[sizeof("-2147483648-12-31 23:59:59")];
	time_t clock = (time_t)(utc + offset);
	struct tm time;
	strftime(text, sizeof(text), "%Y-%m-%d %H:%M:%S", gmtime_r(&clock, &time));
	return arena_printf(arena, "%s %c%02d:%02d", text, offset < 0 ? '-' : '+',
	                    (int)(llabs(offset) / HOUR), (int)(llabs(offset) % HOUR / MINUTE));
}
