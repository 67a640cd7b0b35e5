#include "spark/settings.h"

#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "base/text.h"

enum type { FLAG, INTEGER, REAL, BYTES };

struct known {
	const char *key; /* after the prefix */
	enum type type;
	int since;            /* the version from which this row holds */
	const char *value;    /* the default, or NULL */
	const char *fallback; /* the key whose value it takes when it is not set */
};

#define PREFIX "spark.sql."

/* Rows for one key go from the newest version to the oldest. */
static const struct known known_settings[] = {
	{"shuffle.partitions", INTEGER, 0, "200"},
	{"autoBroadcastJoinThreshold", BYTES, 0, "10MB"},
	{"join.preferSortMergeJoin", FLAG, 0, "true"},
	{"files.maxPartitionBytes", BYTES, 0, "128MB"},
	{"files.openCostInBytes", BYTES, 0, "4MB"},
	{"files.minPartitionNum", INTEGER, 301},
	{"files.maxPartitionNum", INTEGER, 305},
	{"adaptive.enabled", FLAG, 302, "true"},
	{"adaptive.enabled", FLAG, 0, "false"},
	{"adaptive.autoBroadcastJoinThreshold", BYTES, 302, NULL,
         PREFIX "autoBroadcastJoinThreshold"},
	{"adaptive.shuffle.targetPostShuffleInputSize", BYTES, 0, "64MB"},
	{"adaptive.advisoryPartitionSizeInBytes", BYTES, 300, NULL,
         PREFIX "adaptive.shuffle.targetPostShuffleInputSize"},
	{"adaptive.coalescePartitions.enabled", FLAG, 300, "true"},
	{"adaptive.coalescePartitions.initialPartitionNum", INTEGER, 300},
	{"adaptive.coalescePartitions.minPartitionNum", INTEGER, 300},
	{"adaptive.coalescePartitions.minPartitionSize", BYTES, 302, "1MB"},
	{"adaptive.coalescePartitions.parallelismFirst", FLAG, 302, "true"},
	{"adaptive.localShuffleReader.enabled", FLAG, 300, "true"},
	{"adaptive.forceOptimizeSkewedJoin", FLAG, 303, "false"},
	{"adaptive.optimizeSkewsInRebalancePartitions.enabled", FLAG, 302, "true"},
	{"adaptive.skewJoin.enabled", FLAG, 300, "true"},
	{"adaptive.skewJoin.skewedPartitionFactor", REAL, 300, "5"},
	{"adaptive.skewJoin.skewedPartitionThresholdInBytes", BYTES, 300, "256MB"},
	{"ansi.enabled", FLAG, 400, "true"},
	{"ansi.enabled", FLAG, 300, "false"},
};

/* The key's row for a version, or for the newest if that is 0; NULL if it has no such key. */
static const struct known *known_in(int version, const char *key)
{
	for (size_t i = 0; i < COUNT_OF(known_settings) && starts_with(key, PREFIX); i++) {
		const struct known *known = &known_settings[i];
		if ((!version || version >= known->since) &&
		    strcmp(key + strlen(PREFIX), known->key) == 0)
			return known;
	}
	return NULL;
}

static bool parse_bytes(const char *text, double *meaning)
{
	static const char *const units[][2] = {{"", "b"},   {"k", "kb"}, {"m", "mb"},
	                                       {"g", "gb"}, {"t", "tb"}, {"p", "pb"}};
	bool negative = *text == '-';
	struct span size = span_trim(span_of(text + negative));
	struct span digits = {size.data, strspn(size.data, "0123456789")};
	struct span unit = span_after(size, digits.size);
	int64_t count = 0;
	if (!number_integer(digits, &count))
		return false;
	for (size_t i = 0; i < COUNT_OF(units); i++) {
		if (span_is_caseless(unit, units[i][0]) || span_is_caseless(unit, units[i][1])) {
			*meaning = (double)(negative ? -count : count) *
			           (double)(INT64_C(1) << 10 * i);
			return count <= INT64_MAX >> 10 * i;
		}
	}
	return false;
}

/* Stores what the value means, a flag as 0 or 1; false if Spark would refuse it. */
static bool parse(enum type type, const char *text, double *meaning)
{
	struct span word = span_trim(span_of(text));
	int64_t integer = 0;
	switch (type) {
	case FLAG:
		*meaning = span_is_caseless(word, "true");
		return span_is_caseless(word, "true") || span_is_caseless(word, "false");
	case INTEGER:
		if (!number_integer(word, &integer))
			return false;
		*meaning = (double)integer;
		return integer >= INT32_MIN && integer <= INT32_MAX;
	case REAL:
		return number_real(word, meaning);
	case BYTES:
		return parse_bytes(text, meaning);
	}
	return false;
}

static const struct setting *find(const struct settings *settings, const char *key)
{
	EACH (setting, settings->set)
		if (strcmp(setting->key, key) == 0)
			return setting;
	return NULL;
}

const char *settings_explicit(const struct settings *settings, const char *key)
{
	const struct setting *setting = find(settings, key);
	return setting ? setting->value : NULL;
}

const char *settings_value(const struct settings *settings, const char *key)
{
	const char *value = settings_explicit(settings, key);
	const struct known *known = value ? NULL : known_in(settings->version, key);
	if (!known)
		return value;
	return known->fallback ? settings_value(settings, known->fallback) : known->value;
}

double settings_number(const struct settings *settings, const char *key)
{
	const struct known *known = known_in(settings->version, key);
	const char *values[] = {settings_value(settings, key),
	                        settings_value(&(struct settings){settings->version}, key)};
	double meaning = 0;
	for (size_t i = 0; known && i < COUNT_OF(values); i++)
		if (values[i] && parse(known->type, values[i], &meaning))
			return meaning;
	return 0;
}

bool settings_flag(const struct settings *settings, const char *key)
{
	return settings_number(settings, key) > 0;
}

static int compare_keys(const void *a, const void *b)
{
	return strcmp(((const struct setting *)a)->key, ((const struct setting *)b)->key);
}

struct settings settings_in_force(struct arena *arena, const struct settings *settings)
{
	struct settings all = {settings->version};
	EACH (setting, settings->set)
		*VEC_PUSH(arena, &all.set) = *setting;
	for (size_t i = 0; i < COUNT_OF(known_settings); i++) {
		const char *key = arena_printf(arena, PREFIX "%s", known_settings[i].key);
		const char *value = settings_value(settings, key);
		if (value && known_in(all.version, key) == &known_settings[i] &&
		    !find(settings, key))
			*VEC_PUSH(arena, &all.set) = (struct setting){key, value};
	}
	VEC_SORT(&all.set, compare_keys);
	return all;
}

bool settings_meaning(const char *key, const char *value, double *meaning)
{
	const struct known *known = known_in(0, key);
	return known ? parse(known->type, value, meaning)
	             : parse(FLAG, value, meaning) || parse(REAL, value, meaning);
}

/*
 * The type as which two values of an unknown key can be compared. Bare digits are never a size:
 * they may be an id, and the default unit differs between keys.
 */
static enum type type_of_both(const char *a, const char *b)
{
	double meaning = 0;
	if (parse(REAL, a, &meaning) || parse(REAL, b, &meaning))
		return strchr(a, '.') || strchr(b, '.') ? REAL : FLAG;
	return parse(BYTES, a, &meaning) ? BYTES : FLAG;
}

bool settings_same(const char *key, const char *a, const char *b)
{
	const struct known *known = known_in(0, key);
	enum type type = known ? known->type : type_of_both(a, b);
	double first = 0, second = 0;
	if (parse(type, a, &first) && parse(type, b, &second))
		return first == second;
	return span_equal(span_trim(span_of(a)), span_trim(span_of(b)));
}

bool settings_valid(const char *key, const char *value)
{
	const struct known *known = known_in(0, key);
	return !known || parse(known->type, value, &(double){0});
}

const struct setting *settings_override(const struct settings *settings, const char *key)
{
	const char *other = NULL;
	if (strcmp(key, PREFIX "autoBroadcastJoinThreshold") == 0)
		other = PREFIX "adaptive.autoBroadcastJoinThreshold";
	else if (strcmp(key, PREFIX "shuffle.partitions") == 0 &&
	         settings_flag(settings, PREFIX "adaptive.coalescePartitions.enabled"))
		other = PREFIX "adaptive.coalescePartitions.initialPartitionNum";
	if (!other || !known_in(settings->version, other) ||
	    !settings_flag(settings, PREFIX "adaptive.enabled"))
		return NULL;
	return find(settings, other);
}

static const char *last_word(const char *key)
{
	const char *dot = strrchr(key, '.');
	return dot ? dot + 1 : key;
}

/* Whether all the words of one key are in the other, in order: spark.shuffle.partitions. */
static bool lacks_words_of(const char *typed, const char *meant)
{
	struct span some = span_of(typed), all = span_of(meant);
	size_t missing = 0;
	while (some.size) {
		struct span word = span_cut(&some, '.');
		while (!span_equal(word, span_cut(&all, '.')))
			if (!all.size || ++missing > 2)
				return false;
	}
	return !all.size;
}

static bool is_slip(const char *typed, const char *meant)
{
	enum { MOST_EDITS = 3, DISTINCTIVE = 16 };
	const char *word = last_word(meant), *typed_word = last_word(typed);
	if (text_distance(typed, meant) <= MOST_EDITS || lacks_words_of(typed, meant))
		return true;
	/*
	 * A long last word is enough to recognise a key by, even if its final letters are missing.
	 */
	return strlen(typed_word) >= DISTINCTIVE &&
	       strncasecmp(typed_word, word, strlen(typed_word)) == 0;
}

const char *settings_near_key(struct arena *arena, const char *key)
{
	for (size_t i = 0; i < COUNT_OF(known_settings) && !known_in(0, key); i++) {
		const char *meant = arena_printf(arena, PREFIX "%s", known_settings[i].key);
		if (is_slip(key, meant))
			return meant;
	}
	return NULL;
}

const struct setting *settings_misspelt(const struct settings *settings, const char *key)
{
	EACH (setting, settings->set)
		if (strcmp(setting->key, key) != 0 && !known_in(0, setting->key) &&
		    is_slip(setting->key, key))
			return setting;
	return NULL;
}
