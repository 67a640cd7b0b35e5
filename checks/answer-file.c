#include "checks/answer-file.h"

#include <ctype.h>
#include <limits.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/prose.h"
#include "base/text.h"
#include "table/compare.h"
#include "table/literal.h"

#include "result/messages/checks.def"

enum { LONGEST_KEY = 200 };

/* A value of the document, under the keys that lead to it. */
struct entry {
	const char *key; /* all of them, as in records.max */
	strings words;
	strings own_words; /* of the last key alone */
	int depth;
	struct value value;
	struct value number; /* what it is if a number is asked for; null if it can't be one */
	bool taken;
};

struct search {
	struct arena *arena;
	const struct answer_form *form;
	VEC(struct entry) entries;
};

/* From max_records, maxRecordsRead or "Max Records". */
static strings split_words(struct arena *arena, const char *key)
{
	strings words = {0};
	for (const char *start = key, *at = key;; at++) {
		bool separator = (unsigned char)*at < 0x80 && !isalnum((unsigned char)*at);
		bool capital =
			at > key && isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
		if ((separator || capital) && at > start)
			*VEC_PUSH(arena, &words) = text_fold(arena, span_between(start, at));
		if (!*at)
			return words;
		if (separator || capital)
			start = at + separator;
	}
}

static struct value number_value(double real)
{
	int64_t whole = 0;
	return number_whole(real, &whole) ? (struct value){VALUE_INTEGER, .integer = whole}
	                                  : (struct value){VALUE_REAL, .real = real};
}

/* A string will do if it holds one number, as "115,903 records" does. A boolean will not. */
static struct value number_in(struct arena *arena, const cJSON *json)
{
	if (cJSON_IsNumber(json))
		return number_value(json->valuedouble);
	struct span text = text_trim(span_of(cJSON_IsString(json) ? json->valuestring : ""));
	double real = 0;
	if (number_real(text, &real))
		return number_value(real);
	reals numbers = prose_numbers(arena, text);
	return numbers.count == 1 ? number_value(numbers.items[0]) : (struct value){VALUE_NULL};
}

static struct value value_of(struct arena *arena, const cJSON *json)
{
	if (cJSON_IsString(json))
		return (struct value){VALUE_TEXT,
		                      .text = span_of(arena_text(arena, json->valuestring))};
	if (!cJSON_IsArray(json) && !cJSON_IsBool(json))
		return number_in(arena, json);
	char *printed = allocated(cJSON_PrintUnformatted(json));
	struct value source = {VALUE_TEXT, .text = span_of(arena_text(arena, printed))};
	cJSON_free(printed);
	return source;
}

/* A list of one, as pandas writes, stands for its item if that is an object or a number. */
static void flatten(struct search *search, const cJSON *json, const char *key, int depth)
{
	struct arena *arena = search->arena;
	const cJSON *item = json;
	while (cJSON_IsArray(item) && item->child && !item->child->next)
		item = item->child;
	if (!cJSON_IsObject(item)) {
		*VEC_PUSH(arena, &search->entries) =
			(struct entry){key,
		                       split_words(arena, key),
		                       split_words(arena, json->string ? json->string : ""),
		                       depth,
		                       value_of(arena, json),
		                       number_in(arena, item)};
		return;
	}
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, item) {
		if (search->entries.count <= LIMIT_ANSWER_VALUES && depth < DEEPEST_KEY &&
		    strlen(member->string) <= LONGEST_KEY)
			flatten(search, member,
			        arena_printf(arena, "%s%s%s", key, *key ? "." : "", member->string),
			        depth + 1);
	}
}

/* Korean runs its words together, and so does maxrecords. */
static bool word_holds(const char *word, const char *wanted)
{
	if ((unsigned char)*wanted >= 0x80)
		return strstr(word, wanted) != NULL;
	return starts_with(word, wanted) || ends_with(word, wanted);
}

/* How many of the words hold one that is listed. */
static int count_listed(const strings *words, const strings *listed)
{
	int count = 0;
	EACH (word, *words) {
		bool held = false;
		EACH (wanted, *listed)
			held |= word_holds(*word, *wanted);
		count += held;
	}
	return count;
}

/* The words of the entry's own key if they name any value; else with those of its outer keys. */
static const strings *naming_words(const struct answer_form *form, const struct entry *entry)
{
	EACH (key, form->keys)
		if (count_listed(&entry->own_words, &key->words))
			return &entry->own_words;
	return &entry->words;
}

/* Whether all of a key's words are the rubric's: max_records is plain, max_records_task is not. */
static bool is_plain(struct arena *arena, const strings *words, const strings *listed,
                     const strings *preferred)
{
	const char *whole = arena_join(arena, words, "");
	EACH (wanted, *listed)
		if (strcmp(whole, *wanted) == 0)
			return true;
	EACH (word, *words)
		if (!count_listed(&(strings){word, 1}, listed) &&
		    !count_listed(&(strings){word, 1}, preferred))
			return false;
	return true;
}

/*
 * How surely the entry's words name this key's value: higher is surer, and INT_MIN is not at all.
 */
static int rank_by_words(const struct search *search, const struct entry *entry,
                         const struct answer_key *key)
{
	const struct answer_form *form = search->form;
	const strings *words = naming_words(form, entry);
	int identifiers = 0, others = 0;
	EACH (each, form->keys)
		*(each->identifier ? &identifiers : &others) +=
			count_listed(words, &each->words) > 0;
	/* A key that names two values, as max_over_median does, is neither of them. */
	if (!count_listed(words, &key->words) || others > 1)
		return INT_MIN;
	const strings preferred = key->identifier ? (strings){0} : form->prefer;
	int points_for = is_plain(search->arena, words, &key->words, &preferred) +
	                 (count_listed(&entry->words, &preferred) > 0) - (identifiers && others);
	int points_against = count_listed(&entry->words, &form->avoid) + entry->depth;
	/* Only a tie goes to the shorter key. */
	return LONGEST_KEY * DEEPEST_KEY * (points_for - 2 * points_against) -
	       (int)entry->words.count;
}

static int rank(const struct search *search, const struct entry *entry,
                const struct answer_key *key, bool numeric)
{
	enum { RIGHT_TYPE = 1 << 24 }; /* outweighs any words */
	int by_key = key->words.count                     ? rank_by_words(search, entry, key)
	             : strcmp(entry->key, key->name) == 0 ? 0
	                                                  : INT_MIN;
	if (entry->taken || by_key == INT_MIN)
		return INT_MIN;
	return by_key + RIGHT_TYPE * (numeric == (entry->number.type != VALUE_NULL));
}

static const char *example(const struct search *search)
{
	strings members = {0};
	EACH (key, search->form->keys)
		*VEC_PUSH(search->arena, &members) =
			arena_printf(search->arena, "\"%s\": …", key->name);
	return arena_printf(search->arena, "{%s}", arena_join(search->arena, &members, ", "));
}

static const struct value *value_for(const struct entry *entry, bool numeric)
{
	return numeric && entry->number.type != VALUE_NULL ? &entry->number : &entry->value;
}

bool answer_boolean(const struct value *value, struct value *number)
{
	return value->type == VALUE_TEXT && literal_boolean(value->text, number);
}

/* Gives the key at this index the entry that fits it best. */
static bool identify(struct search *search, size_t index, bool numeric, struct answer *answer)
{
	const struct answer_key *key = &search->form->keys.items[index];
	struct entry *best = NULL;
	const struct entry *rival = NULL;
	int highest = INT_MIN;
	EACH (entry, search->entries) {
		int own = rank(search, entry, key, numeric);
		if (own > highest) {
			best = entry;
			rival = NULL;
			highest = own;
		} else if (best && own == highest &&
		           value_order(value_for(entry, numeric), value_for(best, numeric)) != 0) {
			rival = entry;
		}
	}
	const char *file = search->form->file;
	if (!best)
		return FAIL(&answer->failure, ANSWER_LACKS_KEY, file, key->name, example(search));
	if (rival)
		return FAIL(&answer->failure, ANSWER_AMBIGUOUS, file, best->key, rival->key,
		            example(search));
	if (numeric && best->number.type == VALUE_NULL &&
	    (key->identifier || !answer_boolean(&best->value, &(struct value){0})))
		return FAIL(&answer->failure, ANSWER_NOT_NUMBER, file, best->key, example(search));
	best->taken = true;
	answer->keys[index] = best->key;
	answer->values[index] = *value_for(best, numeric);
	return true;
}

/* cJSON reports nesting past its limit as a mere syntax error, so this counts the brackets. */
static bool ends_too_deep(struct span text)
{
	int depth = 0;
	for (size_t i = 0; i < text.size; i++)
		depth += (text.data[i] == '[' || text.data[i] == '{') -
		         (text.data[i] == ']' || text.data[i] == '}');
	return depth >= LIMIT_JSON_DEPTH;
}

static struct message explain_syntax(struct arena *arena, const char *path, struct span text,
                                     size_t offset)
{
	if (text_trim(text).size == 0)
		return MESSAGE(EMPTY_FILE, path);
	if (ends_too_deep((struct span){text.data, offset}))
		return MESSAGE(ANSWER_TOO_DEEP, path, GROUPED(LIMIT_JSON_DEPTH));
	struct span rest = span_after(text, offset);
	const char *near = arena_span(arena, text_fit(text_trim(span_cut(&rest, '\n')), 24));
	const char *line = arena_text(arena, PLAIN(text_line_at(text, offset)));
	return *near ? MESSAGE(BAD_JSON, path, line, near) : MESSAGE(BAD_JSON_END, path, line);
}

/* The file itself; or, where Spark wrote the answer as a folder, its only part that isn't empty. */
static const struct file *answer_file(struct evidence *evidence, const char *path,
                                      struct message *why)
{
	struct output output = output_find(&evidence->arena, evidence->submission, path);
	const struct file *filled = NULL;
	size_t count = 0;
	EACH (part, output.parts) {
		if ((*part)->type == FILE_REGULAR && (*part)->size > 0) {
			filled = *part;
			count++;
		}
	}
	return count == 1 ? filled : evidence_file(evidence, path, why);
}

static bool read_entries(struct search *search, struct evidence *evidence, struct message *why)
{
	const char *path = search->form->file;
	struct span text;
	const struct file *file = answer_file(evidence, path, why);
	if (!file || !file_read_text(search->arena, file, &text, why))
		return false;
	size_t offset = 0;
	/* Text pasted from a page or typed in a Korean editor has no-break and full-width forms. */
	text = span_of(text_plain(search->arena, text));
	cJSON *document = json_parse(text, &offset);
	if (!document)
		return message_fail(why, explain_syntax(search->arena, path, text, offset));
	flatten(search, document, "", 0);
	cJSON_Delete(document);
	return search->entries.count <= LIMIT_ANSWER_VALUES ||
	       FAIL(why, ANSWER_TOO_LARGE, path, GROUPED(LIMIT_ANSWER_VALUES), example(search));
}

struct answer answer_read(struct evidence *evidence, const struct answer_form *form,
                          const bool *numeric)
{
	struct search search = {&evidence->arena, form};
	size_t count = form->keys.count;
	struct answer answer = {arena_array(search.arena, count, sizeof(*answer.keys)),
	                        arena_array(search.arena, count, sizeof(*answer.values))};
	bool fine = read_entries(&search, evidence, &answer.failure);
	/* Identifiers choose last: max_stage is a stage's number only if another key is the
	 * maximum. */
	for (int identifiers = 0; identifiers <= 1; identifiers++)
		for (size_t i = 0; fine && i < count; i++)
			if (form->keys.items[i].identifier == identifiers)
				fine = identify(&search, i, numeric[i], &answer);
	return answer;
}
