#include "checks/answer.h"

#include <ctype.h>
#include <limits.h>

#include "base/json.h"
#include "base/limits.h"
#include "base/prose.h"
#include "base/text.h"

#include "result/messages/checks.def"

enum { DEEPEST_KEY = 3, LONGEST_KEY = 200 };

/* A value of the document, under the keys that lead to it. */
struct entry {
	const char *key; /* all of them, as in records.max */
	strings words;
	strings own_words; /* of the last key alone */
	int depth;
	bool is_number, taken;
	double number;
};

typedef VEC(struct entry) entries;

static bool starts_word(const char *key, const char *at)
{
	return at > key && isupper((unsigned char)*at) && islower((unsigned char)at[-1]);
}

/* From max_records, maxRecordsRead or "Max Records". */
static strings split_words(struct arena *arena, const char *key)
{
	strings words = {0};
	for (const char *start = key, *at = key;; at++) {
		bool separator = (unsigned char)*at < 0x80 && !isalnum((unsigned char)*at);
		if ((separator || starts_word(key, at)) && at > start)
			*VEC_PUSH(arena, &words) = text_fold(arena, span_between(start, at));
		if (!*at)
			return words;
		if (separator || starts_word(key, at))
			start = at + separator;
	}
}

static bool read_number(struct arena *arena, const cJSON *value, double *number)
{
	*number = value->valuedouble;
	if (!cJSON_IsString(value))
		return cJSON_IsNumber(value);
	struct span text = text_trim(span_of(value->valuestring));
	integers numbers = {0};
	if (number_real(text, number))
		return true;
	prose_numbers(arena, text, &numbers);
	*number = numbers.count ? (double)numbers.items[0] : 0;
	return numbers.count == 1;
}

/* A list of one, as pandas writes, is its item. Longer lists are the student's own workings. */
static void flatten(struct arena *arena, const cJSON *value, const char *key, int depth,
                    entries *all)
{
	const char *own_key = value->string ? value->string : "";
	while (cJSON_IsArray(value) && value->child && !value->child->next)
		value = value->child;
	if (!cJSON_IsObject(value)) {
		struct entry *entry = VEC_PUSH(arena, all);
		*entry = (struct entry){key, split_words(arena, key), split_words(arena, own_key),
		                        depth};
		entry->is_number = read_number(arena, value, &entry->number);
		return;
	}
	const cJSON *member = NULL;
	cJSON_ArrayForEach (member, value) {
		if (all->count <= LIMIT_ANSWER_VALUES && depth < DEEPEST_KEY &&
		    strlen(member->string) <= LONGEST_KEY)
			flatten(arena, member,
			        arena_printf(arena, "%s%s%s", key, *key ? "." : "", member->string),
			        depth + 1, all);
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

/* The keys around a value say which figure it is only if its own key does not. */
static const strings *entry_name_words(const struct question *question, const struct entry *entry)
{
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
		if (count_listed(&entry->own_words, &question->words[figure]))
			return &entry->own_words;
	return &entry->words;
}

/* Whether a key says no more than the rubric does: max_records, but not max_records_task. */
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

/* How surely the entry is this figure: higher is surer, and INT_MIN is not at all. */
static int rank(struct arena *arena, const struct question *question, const struct entry *entry,
                enum figure figure)
{
	const strings *words = entry_name_words(question, entry);
	bool has[FIGURE_COUNT];
	for (enum figure each = 0; each < FIGURE_COUNT; each++)
		has[each] = count_listed(words, &question->words[each]) > 0;
	if (entry->taken || !has[figure] || (has[FIGURE_MAX] && has[FIGURE_MEDIAN]))
		return INT_MIN;
	const strings preferred = figure == FIGURE_STAGE ? (strings){0} : question->prefer;
	bool shared = has[FIGURE_STAGE] && (has[FIGURE_MAX] || has[FIGURE_MEDIAN]);
	int merits = is_plain(arena, words, &question->words[figure], &preferred) +
	             (count_listed(&entry->words, &preferred) > 0);
	int doubts = count_listed(&entry->words, &question->avoid) + entry->depth;
	/* Any number comes before any other value, and only a tie goes to the shorter key. */
	enum { LEANING = 1000, NUMBER = 1000 * LEANING };
	return NUMBER * entry->is_number + LEANING * (merits - shared - 2 * doubts) -
	       (int)entry->words.count;
}

static const char *example(struct arena *arena, const struct question *question)
{
	static const enum figure order[] = {FIGURE_STAGE, FIGURE_MAX, FIGURE_MEDIAN};
	strings members = {0};
	for (size_t i = 0; i < COUNT_OF(order); i++)
		if (question->keys[order[i]])
			*VEC_PUSH(arena, &members) =
				arena_printf(arena, "\"%s\": …", question->keys[order[i]]);
	return arena_printf(arena, "{%s}", arena_join(arena, &members, ", "));
}

static bool identify(struct arena *arena, const struct question *question, entries *all,
                     enum figure figure, struct answer *answer)
{
	struct entry *best = NULL;
	const struct entry *rival = NULL;
	int highest = INT_MIN;
	EACH (entry, *all) {
		int own = rank(arena, question, entry, figure);
		if (own > highest) {
			best = entry;
			rival = NULL;
			highest = own;
		} else if (best && own == highest && entry->number != best->number) {
			rival = entry;
		}
	}
	const char *file = question->file;
	if (!best)
		return FAIL(&answer->failure, ANSWER_LACKS_KEY, file, question->keys[figure],
		            example(arena, question));
	if (rival)
		return FAIL(&answer->failure, ANSWER_AMBIGUOUS, file, best->key, rival->key,
		            example(arena, question));
	if (!best->is_number)
		return FAIL(&answer->failure, ANSWER_NOT_NUMBER, file, best->key,
		            example(arena, question));
	best->taken = true;
	answer->keys[figure] = best->key;
	answer->values[figure] = best->number;
	return true;
}

/* cJSON stops at its limit as at any other error. */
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

/* The file itself or, where Spark wrote the answer as a folder, its only part that holds anything.
 */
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

static const void *read_answer(struct evidence *evidence, const void *subject, void *context)
{
	(void)context;
	const struct question *question = subject;
	struct arena *arena = &evidence->arena;
	struct answer *answer = ARENA_NEW(arena, struct answer);
	struct span text;
	const struct file *file = answer_file(evidence, question->file, &answer->failure);
	if (!file || !file_read_text(arena, file, &text, &answer->failure))
		return answer;
	size_t offset = 0;
	/* Text pasted from a page or typed in a Korean editor has no-break and full-width forms. */
	text = span_of(text_plain(arena, text));
	cJSON *document = json_parse(text, &offset);
	if (!document) {
		answer->failure = explain_syntax(arena, question->file, text, offset);
		return answer;
	}
	entries all = {0};
	flatten(arena, document, "", 0, &all);
	cJSON_Delete(document);
	if (all.count > LIMIT_ANSWER_VALUES) {
		answer->failure = MESSAGE(ANSWER_TOO_LARGE, question->file,
		                          GROUPED(LIMIT_ANSWER_VALUES), example(arena, question));
		return answer;
	}
	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
		if (question->keys[figure] && !identify(arena, question, &all, figure, answer))
			break;
	return answer;
}

const struct answer *answer_of(struct evidence *evidence, const struct question *question)
{
	return evidence_once(evidence, read_answer, question, NULL);
}

static const void *read_stages(struct evidence *evidence, const void *app, void *context)
{
	(void)context;
	struct readings *readings = ARENA_NEW(&evidence->arena, struct readings);
	*readings = readings_of(&evidence->arena, app);
	return readings;
}

const struct readings *question_readings(struct evidence *evidence, const struct question *question)
{
	const struct app *app = evidence_origin(evidence, question->run->output)->run.app;
	return app ? evidence_once(evidence, read_stages, app, NULL) : NULL;
}
