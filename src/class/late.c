#include "class/late.h"

#include <stdlib.h>

#include "lms/moment.h"
#include "lms/sheet.h"

#include "result/messages/class.def"

enum { WHOLE = 100 * ONE_POINT /* 100% */, MOST_GRACE_UNITS = 100000 };

static bool read_amount(struct span text, struct amount *amount)
{
	double number;
	amount->is_percentage = span_ends(text, "%");
	text.size -= amount->is_percentage;
	return number_real(text, &number) && points_from(number, &amount->hundredths) &&
	       amount->hundredths >= 0 && (!amount->is_percentage || amount->hundredths <= WHOLE);
}

/* In seconds; 0 if it is no unit. */
static int64_t read_unit(const char *word)
{
	return sheet_is_one_of(word, "d day days 일")                  ? DAY
	       : sheet_is_one_of(word, "h hour hours 시간")            ? HOUR
	       : sheet_is_one_of(word, "m min mins minute minutes 분") ? MINUTE
	                                                               : 0;
}

static bool read_grace(const char *text, int64_t *seconds)
{
	size_t digits = strspn(text, "0123456789");
	int64_t count, unit = read_unit(text + digits);
	if (!unit || !number_integer((struct span){text, digits}, &count) ||
	    count > MOST_GRACE_UNITS)
		return false;
	*seconds = count * unit;
	return true;
}

/* AMOUNT[/day|/hour][,grace=DURATION][,cap=AMOUNT] */
static bool read_rule(char *text, struct late_policy *policy)
{
	static const char separators[] = ", =";
	char *rest, *word = strtok_r(text, separators, &rest);
	if (!word)
		return false;
	const char *slash = strchr(word, '/');
	policy->period = slash ? read_unit(slash + 1) : 0;
	policy->cap = (struct amount){WHOLE, true};
	bool fine =
		read_amount(slash ? span_between(word, slash) : span_of(word), &policy->amount) &&
		(!slash || policy->period >= HOUR);
	while (fine && (word = strtok_r(NULL, separators, &rest))) {
		const char *value = strtok_r(NULL, separators, &rest);
		if (value && strcmp(word, "grace") == 0)
			fine = read_grace(value, &policy->grace);
		else
			fine = value && strcmp(word, "cap") == 0 &&
			       read_amount(span_of(value), &policy->cap);
	}
	return fine;
}

bool late_read(struct arena *arena, const char *due, const char *rule, struct late_policy *policy,
               struct message *why)
{
	*policy = (struct late_policy){due ? moment_read(due) : (struct moment){0}, rule};
	if (due && !(policy->due.known && policy->due.has_offset))
		return FAIL(why, LATE_BAD_DUE, due);
	return !rule || read_rule(arena_text(arena, rule), policy) ||
	       FAIL(why, LATE_BAD_RULE, rule);
}

/* How late one student was. */
struct delay {
	bool known;
	int64_t seconds;
	bool by_times; /* the next three gave it, and not the platform's own word */
	int64_t handed_in, due, offset;
	bool extended;
};

static struct delay delay_of(const struct late_policy *policy, const struct timing *timing,
                             const struct override *extension)
{
	bool measured = timing->lateness == LATENESS_MEASURED;
	if (measured && !(extension && timing->late_seconds))
		return (struct delay){true, timing->late_seconds};
	struct moment due = extension ? extension->due : policy->due;
	if (!due.known || !timing->handed_in.known || timing->lateness == LATENESS_MARKED)
		return (struct delay){0};
	int64_t offset = policy->due.known ? policy->due.offset : due.offset;
	struct delay delay = {true,
	                      0,
	                      true,
	                      moment_utc(timing->handed_in, offset),
	                      moment_utc(due, offset),
	                      offset,
	                      extension};
	delay.seconds = delay.handed_in - delay.due;
	/* The platform may have granted a longer extension of its own. */
	return measured && timing->late_seconds < delay.seconds
	               ? (struct delay){true, timing->late_seconds}
	               : delay;
}

/* Rounded down to a hundredth, in the student's favour. */
static int64_t points_of(const struct late_run *run, struct amount amount, int64_t times)
{
	int64_t all = amount.hundredths * times;
	if (amount.is_percentage)
		all = run->max_score * (all < WHOLE ? all : WHOLE) / WHOLE;
	return all < run->max_score ? all : run->max_score;
}

static const char *said(const struct late_run *run, struct message message)
{
	struct buffer text = {0};
	message_text(&text, &message, run->lang);
	const char *copy = arena_span(run->arena, buffer_span(&text));
	buffer_free(&text);
	return copy;
}

static const char *amount_text(const struct late_run *run, struct amount amount)
{
	return said(run, amount.is_percentage ? MESSAGE(LATE_PERCENTAGE, POINTS(amount.hundredths),
	                                                POINTS(run->max_score))
	                                      : MESSAGE(LATE_POINTS, POINTS(amount.hundredths)));
}

static const char *duration_text(const struct late_run *run, int64_t seconds)
{
	static const struct {
		int64_t seconds;
		const struct wording *words;
	} units[] = {{DAY, &M_LATE_DAYS},
	             {HOUR, &M_LATE_HOURS},
	             {MINUTE, &M_LATE_MINUTES},
	             {1, &M_LATE_SECONDS}};
	strings parts = {0};
	for (size_t i = 0; i < COUNT_OF(units); seconds %= units[i++].seconds) {
		const char *count = PLAIN(seconds / units[i].seconds);
		if (seconds >= units[i].seconds)
			*VEC_PUSH(run->arena, &parts) =
				said(run, message_make(units[i].words, &count, 1));
	}
	return arena_join(run->arena, &parts, " ");
}

static struct penalty penalty_for(const struct late_run *run, const struct delay *delay)
{
	const struct late_policy *policy = run->policy;
	struct arena *arena = run->arena;
	int64_t periods = policy->period ? (delay->seconds - policy->grace + policy->period - 1) /
	                                           policy->period
	                                 : 1;
	int64_t points = points_of(run, policy->amount, periods),
		cap = points_of(run, policy->cap, 1);
	const char *amount = amount_text(run, policy->amount);
	VEC(struct message) sentences = {0};
	*VEC_PUSH(arena, &sentences) = MESSAGE(LATE_BY, duration_text(run, delay->seconds));
	if (delay->by_times)
		*VEC_PUSH(arena, &sentences) =
			MESSAGE(LATE_TIMES, moment_text(arena, delay->due, delay->offset),
		                moment_text(arena, delay->handed_in, delay->offset));
	if (delay->extended)
		*VEC_PUSH(arena, &sentences) = MESSAGE(LATE_EXTENDED);
	if (policy->grace)
		*VEC_PUSH(arena, &sentences) =
			MESSAGE(LATE_GRACE, duration_text(run, policy->grace));
	*VEC_PUSH(arena, &sentences) = !policy->period ? MESSAGE(LATE_FLAT, amount)
	                               : policy->period == DAY
	                                       ? MESSAGE(LATE_PER_DAY, GROUPED(periods), amount)
	                                       : MESSAGE(LATE_PER_HOUR, GROUPED(periods), amount);
	if (cap < points)
		*VEC_PUSH(arena, &sentences) = MESSAGE(LATE_CAPPED, amount_text(run, policy->cap));
	strings reason = {0};
	EACH (sentence, sentences)
		*VEC_PUSH(arena, &reason) = said(run, *sentence);
	return (struct penalty){(int)(cap < points ? cap : points),
	                        arena_join(arena, &reason, " ")};
}

static bool has_deadlines(const struct late_run *run, const students *class, struct message *why)
{
	if (run->policy->due.known)
		return true;
	EACH (row, *run->overrides)
		if (row->adjustment.kind == ADJUSTMENT_LATE && !row->due.has_offset)
			return FAIL(why, LATE_NO_OFFSET, row->file, PLAIN(row->line));
	EACH (student, *class)
		if (student->timing.lateness != LATENESS_UNSAID)
			return true;
	return !run->policy->has_rule || FAIL(why, LATE_NEEDS_DUE);
}

struct penalty *late_judge(const struct late_run *run, students *class, struct message *why)
{
	const struct late_policy *policy = run->policy;
	if (!has_deadlines(run, class, why))
		return NULL;
	struct penalty *penalties = arena_array(run->arena, class->count, sizeof(*penalties));
	EACH (student, *class) {
		struct override_range rows = overrides_of(run->overrides, student->key);
		struct delay delay =
			delay_of(policy, &student->timing, overrides_find(rows, ADJUSTMENT_LATE));
		bool marked = student->timing.lateness == LATENESS_MARKED;
		student->late = delay.known ? delay.seconds > policy->grace
		                            : marked || student->timing.late_seconds;
		if (delay.known && student->late && policy->has_rule)
			penalties[student - class->items] = penalty_for(run, &delay);
		if (!delay.known && (policy->has_rule || policy->due.known) &&
		    !overrides_find(rows, ADJUSTMENT_TOTAL))
			*VEC_PUSH(run->arena, run->told) = (struct notice){
				student, marked ? MESSAGE(LATE_UNMEASURED, student->key)
						: MESSAGE(LATE_UNKNOWN, student->key)};
	}
	return penalties;
}
