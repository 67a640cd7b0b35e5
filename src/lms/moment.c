#include "lms/moment.h"

#include <assert.h>
#include <stdlib.h>

struct moment moment_of(const struct tm *time)
{
	struct tm normal = *time;
	int64_t clock = timegm(&normal);
	return (struct moment){normal.tm_mday == time->tm_mday, .clock = clock};
}

struct moment moment_read(const char *text)
{
	struct tm time = {0}, zone = {0};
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
	if (*rest && strcmp(rest, "UTC") != 0 && strcmp(rest, "z") != 0) {
		rest = strptime(rest, "%z", &zone);
		moment.known &= rest && !*rest && labs(zone.tm_gmtoff) < DAY;
		moment.offset = zone.tm_gmtoff;
	}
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
