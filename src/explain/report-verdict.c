/* Puts a stage's facts into sentences: whether its skew matters, what AQE did, what to do. */
#include <math.h>

#include "explain/report.h"

#include "result/messages/explain.def"

#define ADAPTIVE "spark.sql.adaptive."

enum {
	BROADCAST_BYTES = 100 << 20, /* a side that any executor can hold */
	FEW_HOT_TASKS = 5,
	MOST_SALTS = 100,
};

struct speech {
	struct voice *voice;
	strings lines;
};

#define ADD(speech, ...) add(speech, MESSAGE(__VA_ARGS__))
static void add(struct speech *speech, struct message message)
{
	const char *line = voice_say(speech->voice, message);
	*VEC_PUSH(&speech->voice->arena, &speech->lines) = line;
}

strings explain_summary(struct voice *voice, const struct app_facts *app)
{
	struct speech speech = {voice};
	size_t skewed = 0;
	EACH (stage, app->stages)
		skewed += explain_is_skewed(stage);
	if (app->damage)
		add(&speech, *app->damage);
	else if (app->incomplete)
		ADD(&speech, EXPLAIN_LACKS_EVENTS);
	else if (!app->ended)
		ADD(&speech, EXPLAIN_UNENDED);
	if (skewed)
		ADD(&speech, EXPLAIN_SOME_SKEWED, GROUPED(app->stages.count), GROUPED(skewed));
	else if (app->stages.count)
		ADD(&speech, EXPLAIN_NONE_SKEWED, GROUPED(app->stages.count));
	else if (app->readable)
		ADD(&speech, EXPLAIN_NO_SHUFFLE);
	return speech.lines;
}

static struct message balance_of(struct voice *voice, const struct stage_facts *stage)
{
	const struct spread *read = explain_telling(stage), *time = &stage->milliseconds;
	double percent = 100 * (double)read->max / read->total;
	const char *share = arena_printf(&voice->arena, "%.*f%%", percent < 9.95, percent);
	switch (stage->balance) {
	case BALANCE_SMALL:
		return MESSAGE(EXPLAIN_SMALL);
	case BALANCE_EVEN:
		return MESSAGE(EXPLAIN_EVEN, PLAIN(HOT_RATIO));
	case BALANCE_ONE_TASK:
		return MESSAGE(EXPLAIN_ONE_TASK);
	case BALANCE_STRAGGLER:
		return MESSAGE(EXPLAIN_STRAGGLER, voice_time(voice, time->max - time->median));
	case BALANCE_SKEWED:
		return MESSAGE(EXPLAIN_SKEWED, share, voice_time(voice, stage->delay));
	case BALANCE_COSTLY:
		return MESSAGE(EXPLAIN_COSTLY, share, voice_time(voice, stage->delay));
	case BALANCE_UNKNOWN:
		break;
	}
	return stage->lacks_tasks ? MESSAGE(EXPLAIN_TASKS_MISSING) : MESSAGE(EXPLAIN_UNFINISHED);
}

static const char *largest_of(struct voice *voice, const struct split *split)
{
	return arena_printf(&voice->arena, "%s%s", split->merged ? "≤ " : "",
	                    voice_bytes(voice, split->largest_bytes));
}

static struct message under_factor(struct voice *voice, const struct split *split)
{
	int64_t product = INT64_MAX;
	number_whole(floor(split->factor * (double)split->median_bytes), &product);
	return MESSAGE(EXPLAIN_AQE_UNDER_FACTOR, largest_of(voice, split),
	               number_shortest((char[NUMBER_SIZE]){0}, split->factor),
	               voice_bytes(voice, split->median_bytes), voice_bytes(voice, product));
}

static struct message aqe_of(struct voice *voice, const struct join_facts *join)
{
	const struct split *split = &join->split;
	switch (split->verdict) {
	case SPLIT_DONE:
		if (!join->pieces || !split->map_tasks)
			return MESSAGE(EXPLAIN_AQE_DONE);
		return MESSAGE(EXPLAIN_AQE_COUNTED, GROUPED(join->skewed_partitions),
		               GROUPED(join->pieces), GROUPED(split->map_tasks));
	case SPLIT_UNSUPPORTED:
		return MESSAGE(EXPLAIN_AQE_UNSUPPORTED);
	case SPLIT_AQE_OFF:
		return MESSAGE(EXPLAIN_AQE_OFF);
	case SPLIT_SWITCHED_OFF:
		return MESSAGE(EXPLAIN_AQE_SWITCHED_OFF);
	case SPLIT_REPARTITIONED:
		return MESSAGE(EXPLAIN_AQE_REPARTITIONED);
	case SPLIT_INDIRECT:
		return MESSAGE(EXPLAIN_AQE_INDIRECT);
	case SPLIT_WRONG_SIDE:
		return split->side ? MESSAGE(EXPLAIN_AQE_WRONG_RIGHT, join->type)
		                   : MESSAGE(EXPLAIN_AQE_WRONG_LEFT, join->type);
	case SPLIT_ONE_MAP_TASK:
		return MESSAGE(EXPLAIN_AQE_ONE_MAP_TASK);
	case SPLIT_UNDER_THRESHOLD:
		return MESSAGE(EXPLAIN_AQE_UNDER_THRESHOLD, largest_of(voice, split),
		               voice_bytes(voice, split->threshold_bytes));
	case SPLIT_UNDER_FACTOR:
		return under_factor(voice, split);
	case SPLIT_UNDER_TARGET:
		return MESSAGE(EXPLAIN_AQE_UNDER_TARGET, largest_of(voice, split),
		               voice_bytes(voice, split->advisory_bytes));
	case SPLIT_EXTRA_SHUFFLE:
		return MESSAGE(EXPLAIN_AQE_EXTRA_SHUFFLE);
	case SPLIT_UNKNOWN:
		break;
	}
	return split->merged ? MESSAGE(EXPLAIN_AQE_MERGED) : MESSAGE(EXPLAIN_AQE_UNKNOWN);
}

/* Merged partitions can look even around a hot key, so what AQE did matters there too. */
static bool aqe_is_of_interest(const struct stage_facts *stage)
{
	const struct split *split = &stage->join.split;
	return explain_is_skewed(stage) || split->verdict == SPLIT_DONE ||
	       (split->merged && stage->balance != BALANCE_SMALL);
}

strings explain_verdict(struct voice *voice, const struct stage_facts *stage)
{
	struct speech speech = {voice};
	bool skewed = explain_is_skewed(stage);
	add(&speech, balance_of(voice, stage));
	if (stage->by_bytes && explain_ratio(&stage->bytes) >= 2 * explain_ratio(&stage->records))
		ADD(&speech, EXPLAIN_BY_BYTES);
	if (stage->work == WORK_JOIN && aqe_is_of_interest(stage))
		add(&speech, aqe_of(voice, &stage->join));
	else if (skewed && stage->work == WORK_UNKNOWN)
		ADD(&speech, EXPLAIN_WORK_UNKNOWN);
	else if (skewed)
		ADD(&speech, EXPLAIN_AQE_ONLY_JOINS);
	if (!skewed && stage->partial_out && stage->partial_in / 2 >= stage->partial_out)
		ADD(&speech, EXPLAIN_PARTIAL_HIDES, GROUPED(stage->partial_in),
		    GROUPED(stage->partial_out));
	return speech.lines;
}

/* Lifts the condition that failed, and those on sizes that would fail next. */
static void suggest_aqe(struct speech *speech, const struct join_facts *join)
{
	const struct split *split = &join->split;
	enum split_verdict verdict = split->verdict;
	if (!join->can_copy_other || verdict == SPLIT_UNSUPPORTED || verdict == SPLIT_INDIRECT)
		return;
	if (verdict == SPLIT_AQE_OFF)
		ADD(speech, EXPLAIN_FIX_SET, ADAPTIVE "enabled", "true");
	else if (verdict == SPLIT_SWITCHED_OFF)
		ADD(speech, EXPLAIN_FIX_SET, ADAPTIVE "skewJoin.enabled", "true");
	else if (verdict == SPLIT_REPARTITIONED)
		ADD(speech, EXPLAIN_FIX_REPARTITION);
	else if (verdict == SPLIT_EXTRA_SHUFFLE)
		ADD(speech, EXPLAIN_FIX_SET, ADAPTIVE "forceOptimizeSkewedJoin", "true");
	bool at_finest = verdict == SPLIT_DONE && join->pieces >= split->map_tasks;
	if (split->map_tasks == 1 || (split->map_tasks && at_finest))
		ADD(speech, EXPLAIN_FIX_MAP_TASKS);
	if (!split->largest_bytes || at_finest)
		return;
	if (verdict == SPLIT_DONE || split->largest_bytes <= split->threshold_bytes ||
	    split->largest_bytes / 2 < split->advisory_bytes)
		ADD(speech, EXPLAIN_FIX_SIZES, largest_of(speech->voice, split));
	double ratio = split->median_bytes
	                       ? (double)split->largest_bytes / (double)split->median_bytes
	                       : 0;
	if (verdict != SPLIT_DONE && ratio > 1 && ratio <= split->factor)
		ADD(speech, EXPLAIN_FIX_LOWER, ADAPTIVE "skewJoin.skewedPartitionFactor",
		    arena_printf(&speech->voice->arena, "%.1f", floor(ratio * 10) / 10));
}

/* Enough to bring the hot task down to the median, but no more than there are tasks. */
static int64_t salts_for(const struct stage_facts *stage)
{
	double most = fmin((double)stage->records.count, MOST_SALTS);
	return (int64_t)fmin(ceil(explain_ratio(explain_telling(stage))), most);
}

static void suggest_for_join(struct speech *speech, const struct stage_facts *stage)
{
	const struct join_facts *join = &stage->join;
	struct speech aqe = {speech->voice};
	suggest_aqe(&aqe, join);
	if (aqe.lines.count)
		*VEC_PUSH(&speech->voice->arena, &speech->lines) =
			arena_printf(&speech->voice->arena, "AQE: %s",
		                     arena_join(&speech->voice->arena, &aqe.lines, " "));
	if (join->can_copy_other && join->other_bytes && join->other_bytes <= BROADCAST_BYTES)
		ADD(speech, EXPLAIN_FIX_BROADCAST, voice_bytes(speech->voice, join->other_bytes));
	if (join->keeps_nulls)
		ADD(speech, EXPLAIN_FIX_NULLS);
	if (!join->can_copy_other) {
		ADD(speech, EXPLAIN_FIX_INNER_PART);
		return;
	}
	if (stage->hot_tasks <= FEW_HOT_TASKS)
		ADD(speech, EXPLAIN_FIX_SPLIT_OFF, PLAIN(stage->hot_tasks));
	ADD(speech, EXPLAIN_FIX_SALT, PLAIN(salts_for(stage)));
}

strings explain_remedies(struct voice *voice, const struct stage_facts *stage)
{
	struct speech speech = {voice};
	switch (explain_is_skewed(stage) ? stage->work : WORK_UNKNOWN) {
	case WORK_JOIN:
		suggest_for_join(&speech, stage);
		break;
	case WORK_WINDOW:
		ADD(&speech, EXPLAIN_FIX_WINDOW);
		ADD(&speech, EXPLAIN_FIX_APART);
		break;
	case WORK_AGGREGATE:
		if (stage->repartitioned)
			ADD(&speech, EXPLAIN_FIX_LET_PARTIAL);
		ADD(&speech, EXPLAIN_FIX_APART);
		if (!stage->by_bytes) /* a list is as long however it is put together */
			ADD(&speech, EXPLAIN_FIX_TWO_STEPS);
		break;
	case WORK_REPARTITION:
		ADD(&speech, EXPLAIN_FIX_REBALANCE);
		ADD(&speech, EXPLAIN_FIX_MORE_COLUMNS);
		break;
	case WORK_SORT:
		ADD(&speech, EXPLAIN_FIX_MORE_COLUMNS);
		break;
	case WORK_UNKNOWN:
		break;
	}
	return speech.lines;
}

strings explain_gate(struct voice *voice, const struct explanation *explanation)
{
	struct speech speech = {voice};
	EACH (app, explanation->apps)
		EACH (stage, app->stages)
			if (explain_exceeds(explanation, stage))
				ADD(&speech, EXPLAIN_GATE_FAILED, explain_app_name(voice, app),
				    PLAIN(stage->id),
				    arena_printf(&voice->arena, "%.2f",
				                 explain_ratio(&stage->records)),
				    number_shortest((char[NUMBER_SIZE]){0}, explanation->max_skew));
	return speech.lines;
}
