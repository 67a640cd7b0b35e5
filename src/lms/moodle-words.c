#include "lms/moodle-words.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "lms/moment.h"

/* So that no sum of units can overflow. */
enum { MOST_UNITS = 1000 };

static const struct {
	const char *words;
	int64_t seconds;
} units[] = {
	{"year years 년 jahr jahre", 365 * DAY},     {"day days 일 tag tage", DAY},
	{"hour hours 시 시간 stunde stunden", HOUR}, {"min mins 분 minute minuten", MINUTE},
	{"sec secs 초 sek sekunde sekunden", 1},
};

static const char *const months[] = {
	"january januar", "february februar", "march märz", "april",
	"may mai",        "june juni",        "july juli",  "august",
	"september",      "october oktober",  "november",   "december dezember",
};

/* As in "2 days 3 hours late". Moodle gives the largest unit and the next, and drops the rest. */
static void read_duration(struct arena *arena, const char *text, struct timing *timing)
{
	size_t largest = COUNT_OF(units);
	for (char *end; *(text += strcspn(text, "0123456789")); text = end) {
		long count = strtol(text, &end, 10);
		const char *word = end + strspn(end, " ");
		const char *unit = arena_span(arena, (struct span){word, strcspn(word, " ")});
		for (size_t i = 0; i < COUNT_OF(units) && count <= MOST_UNITS; i++) {
			if (sheet_is_one_of(unit, units[i].words)) {
				timing->late_seconds += count * units[i].seconds;
				largest = MIN(largest, i);
			}
		}
	}
	timing->seconds_cut = largest + 1 < COUNT_OF(units) ? units[largest + 1].seconds - 1 : 0;
}

/* The parts have a dash between them, which an editor may have lengthened. */
static const char *take_part(struct arena *arena, const char **rest)
{
	static const char *const dashes[] = {" - ", " – ", " — "};
	const char *start = *rest, *end = *rest += strlen(start);
	for (size_t i = 0; i < COUNT_OF(dashes); i++) {
		const char *dash = strstr(start, dashes[i]);
		if (dash && dash < end)
			*rest = (end = dash) + strlen(dashes[i]);
	}
	return arena_span(arena, span_between(start, end));
}

void moodle_read_status(struct arena *arena, const char *status, struct person *person)
{
	status = text_plain(arena, span_of(status));
	const char *state = take_part(arena, &status);
	person->draft =
		sheet_is_one_of(state, "draftnotsubmitted 초안제출되지않았음 entwurfnichtabgegeben "
	                               "reopened 다시오픈됨 erneutgeöffnet");
	if (!person->draft &&
	    !sheet_is_one_of(state,
	                     "submittedforgrading 채점을위해제출되었습니다 zurbewertungabgegeben"))
		return;
	person->timing.lateness = LATENESS_MEASURED;
	while (*status) {
		const char *part = take_part(arena, &status),
			   *folded = text_fold(arena, span_of(part));
		if (!ends_with(folded, "late") && !ends_with(folded, "늦음") &&
		    !ends_with(folded, "zuspät"))
			continue;
		person->timing.late_seconds = 0;
		read_duration(arena, part, &person->timing);
		if (!person->timing.late_seconds)
			person->timing.lateness = LATENESS_MARKED;
	}
}

/* The languages differ in the order of the words, but each word's form tells what it is. */
static void read_date_word(const char *word, struct tm *time)
{
	char *end;
	long number = strtol(word, &end, 10);
	if (end == word) {
		for (int month = 0; month < (int)COUNT_OF(months); month++)
			time->tm_mon = sheet_is_one_of(word, months[month]) ? month : time->tm_mon;
	} else if (*end == ':') {
		strptime(word, "%H:%M", time);
	} else if (starts_with(end, "월")) {
		strptime(word, "%m", time);
	} else {
		strptime(word, number > 31 ? "%Y" : "%d", time);
	}
}

struct moment moodle_read_date(const char *text)
{
	struct arena arena = {0};
	struct tm time = {.tm_mon = -1, .tm_hour = -1};
	int half_day = -1;
	for (struct span rest = span_of(text_plain(&arena, span_of(text))); rest.size;) {
		const char *word = arena_span(&arena, span_cut(&rest, ' '));
		read_date_word(word, &time);
		if (sheet_is_one_of(word, "am 오전 pm 오후"))
			half_day = sheet_is_one_of(word, "pm 오후");
	}
	arena_free(&arena);
	if (!time.tm_year || time.tm_mon < 0 || !time.tm_mday || time.tm_hour < 0)
		return (struct moment){0};
	if (half_day >= 0)
		time.tm_hour = time.tm_hour % 12 + 12 * half_day;
	return moment_of(&time);
}
