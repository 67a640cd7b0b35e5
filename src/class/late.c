#include "class/late.h"

#include <assert.h>
#include <ctype.h>
#include <strings.h>
#include <sys/param.h>

#include "lms/moment.h"

#include "result/messages/class.def"

enum { WHOLE = 100 * ONE_POINT /* 100% */, MOST_GRACE_UNITS = 100000 };

/* Takes the next number, word, `/` or `%` of a rule, skipping separators. */
static struct span take_token(const char **rest)
{
	const char *start = *rest + strspn(*rest, " ,;:=");
	size_t size = strspn(start, "0123456789.");
	size = size ? size : strcspn(start, "0123456789. ,;:=/%");
	*rest = start + (size ? size : *start != '\0');
	return span_between(start, *rest);
}

/* Takes the next token if it is one of the words, which have spaces between them. */
static bool take_word(const char **rest, const char *words)
{
	const char *after = *rest;
	struct span token = take_token(&after);
	for (struct span left = span_of(words); left.size;) {
		struct span word = span_cut(&left, ' ');
		if (word.size == token.size && strncasecmp(word.data, token.data, word.size) == 0) {
			*rest = after;
			return true;
		}
	}
	return false;
}

static bool take_amount(const char **rest, struct amount *amount)
{
	double number;
	if (!number_real(take_token(rest), &number) || !points_from(number, &amount->hundredths))
		return false;
	amount->is_percentage = take_word(rest, "%");
	if (!amount->is_percentage)
		take_word(rest, "point points pt pts 점");
	return amount->hundredths >= 0 && (!amount->is_percentage || amount->hundredths <= WHOLE);
}

/* In seconds; 0 if no unit comes next. */
static int64_t take_unit(const char **rest)
{
	return take_word(rest, "d day days 일")                  ? DAY
	       : take_word(rest, "h hr hrs hour hours 시간")     ? HOUR
	       : take_word(rest, "m min mins minute minutes 분") ? MINUTE
	                                                         : 0;
}

/* As in 15m or 1h30m. */
static bool take_duration(const char **rest, int64_t *seconds)
{
	*seconds = 0;
	do {
		int64_t count, unit;
		if (!number_integer(take_token(rest), &count) || count < 0 ||
		    count > MOST_GRACE_UNITS || !(unit = take_unit(rest)))
			return false;
		*seconds += count * unit;
	} while (isdigit((unsigned char)**rest));
	return true;
}

/* AMOUNT[/day|/hour][,grace=DURATION][,cap=AMOUNT] */
static bool read_rule(const char *rest, struct late_policy *policy)
{
	policy->cap = (struct amount){WHOLE, true};
	bool fine = take_amount(&rest, &policy->amount) &&
	            (!take_word(&rest, "/ per") || (policy->period = take_unit(&rest)) >= HOUR);
	while (fine) {
		if (take_word(&rest, "grace"))
			fine = take_duration(&rest, &policy->grace);
		else if (take_word(&rest, "cap max"))
			fine = take_amount(&rest, &policy->cap);
		else
			return !take_token(&rest).size;
	}
	return false;
}

bool late_read(const char *due, const char *rule, struct late_policy *policy, struct message *why)
{
	*policy = (struct late_policy){due ? moment_read(due) : (struct moment){0}, rule};
	if (due && !(policy->due.known && policy->due.has_offset))
		return FAIL(why, LATE_BAD_DUE, due);
	return !rule || read_rule(rule, policy) || FAIL(why, LATE_BAD_RULE, rule);
}

/* How late one student was. */
struct delay {
	bool known;
	int64_t seconds;
	int64_t most; /* if the platform rounded down, `seconds` is only the least that it can be */
	bool by_times; /* it was worked out from these three, and not stated by the platform */
	int64_t handed_in, due, offset;
	bool extended;
};

static struct delay delay_by_times(const struct late_policy *policy, const struct timing *timing,
                                   const struct override *extension)
{
	struct moment due = extension ? extension->due : policy->due;
	if (!due.known || !timing->handed_in.known || timing->lateness == LATENESS_MARKED)
		return (struct delay){0};
	int64_t offset = policy->due.known ? policy->due.offset : due.offset;
	struct delay delay = {.known = true,
	                      .by_times = true,
	                      .handed_in = moment_utc(timing->handed_in, offset),
	                      .due = moment_utc(due, offset),
	                      .offset = offset,
	                      .extended = extension};
	delay.seconds = delay.handed_in - delay.due;
	return delay;
}

static struct delay delay_of(const struct late_policy *policy, const struct timing *timing,
                             const struct override *extension)
{
	struct delay timed = delay_by_times(policy, timing, extension);
	if (timing->lateness != LATENESS_MEASURED)
		return timed;
	int64_t least = timing->late_seconds, most = least + timing->seconds_cut;
	/* An extension only shortens the delay, as the platform may have given a longer one. */
	if (extension && least && (!timed.known || timed.seconds < least))
		return timed;
	/* The times give back what the platform cut off, if they are of the same deadline. */
	if (timed.known && timed.seconds > least && timed.seconds <= most)
		return timed;
	/* Work comes on the very second too rarely for "1 day late" to mean that no second day
	 * began. */
	return (struct delay){true, least + (most > least), most};
}

/* How many times the rule's amount is taken for such a delay. */
static int64_t count_periods(const struct late_policy *policy, int64_t seconds)
{
	int64_t charged = seconds - policy->grace;
	return charged <= 0     ? 0
	       : policy->period ? (charged + policy->period - 1) / policy->period
	                        : 1;
}

/* Rounded down to a hundredth, in the student's favour. */
static int64_t points_of(const struct late_run *run, struct amount amount, int64_t times)
{
	int64_t all = amount.hundredths * times;
	if (amount.is_percentage)
		all = run->max_score * MIN(all, WHOLE) / WHOLE;
	return MIN(all, run->max_score);
}

static const char *amount_text(const struct late_run *run, struct amount amount)
{
	return message_string(run->arena, run->lang,
	                      amount.is_percentage
	                              ? MESSAGE(LATE_PERCENTAGE, POINTS(amount.hundredths),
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
			*VEC_PUSH(run->arena, &parts) = message_string(
				run->arena, run->lang, message_make(units[i].words, &count, 1));
	}
	return arena_join(run->arena, &parts, " ");
}

static void add_sentence(struct buffer *out, const struct late_run *run, struct message sentence)
{
	buffer_putc(out, ' ');
	message_say(out, run->lang, sentence);
}

/* The sentences that tell the student how late the work was, and by which deadline. */
static void explain_delay(struct buffer *out, const struct late_run *run, const struct delay *delay)
{
	struct arena *arena = run->arena;
	if (delay->most > delay->seconds)
		SAY(out, run->lang, LATE_BY_MORE, duration_text(run, delay->seconds - 1));
	else
		SAY(out, run->lang, LATE_BY, duration_text(run, delay->seconds));
	if (delay->by_times)
		add_sentence(out, run,
		             MESSAGE(LATE_TIMES, moment_text(arena, delay->due, delay->offset),
		                     moment_text(arena, delay->handed_in, delay->offset)));
	if (delay->extended)
		add_sentence(out, run, MESSAGE(LATE_EXTENDED));
	if (run->policy->grace)
		add_sentence(out, run, MESSAGE(LATE_GRACE, duration_text(run, run->policy->grace)));
}

static struct penalty penalty_for(const struct late_run *run, const struct delay *delay)
{
	const struct late_policy *policy = run->policy;
	int64_t periods = count_periods(policy, delay->seconds);
	assert(periods > 0);
	int64_t points = points_of(run, policy->amount, periods),
		cap = points_of(run, policy->cap, 1);
	const char *amount = amount_text(run, policy->amount);
	struct buffer reason = {0};
	explain_delay(&reason, run, delay);
	add_sentence(&reason, run,
	             !policy->period         ? MESSAGE(LATE_FLAT, amount)
	             : policy->period == DAY ? MESSAGE(LATE_PER_DAY, GROUPED(periods), amount)
	                                     : MESSAGE(LATE_PER_HOUR, GROUPED(periods), amount));
	if (cap < points)
		add_sentence(&reason, run, MESSAGE(LATE_CAPPED, amount_text(run, policy->cap)));
	struct penalty penalty = {(int)MIN(cap, points),
	                          arena_span(run->arena, buffer_span(&reason))};
	buffer_free(&reason);
	return penalty;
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

struct penalty *late_penalties(const struct late_run *run, students *class, struct message *why)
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
		if (policy->has_rule && delay.most &&
		    count_periods(policy, delay.most) > count_periods(policy, delay.seconds))
			*VEC_PUSH(run->arena, run->told) =
				(struct notice){student, MESSAGE(LATE_ROUNDED, student->key)};
		if (!delay.known && (policy->has_rule || policy->due.known) &&
		    !overrides_find(rows, ADJUSTMENT_TOTAL))
			*VEC_PUSH(run->arena, run->told) = (struct notice){
				student, marked ? MESSAGE(LATE_UNMEASURED, student->key)
						: MESSAGE(LATE_UNKNOWN, student->key)};
	}
	return penalties;
}
