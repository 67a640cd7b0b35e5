#include "author/cases.h"

#include "author/list.h"
#include "base/text.h"
#include "grade/grade.h"
#include "rubric/query.h"

#include "result/messages/author.def"
#include "result/messages/rubric.def"

enum column { CASE, NOT_PASSED, EITHER_WAY, FINDING, COLUMN_COUNT };

static const char *const column_names[COLUMN_COUNT] = {"case", "steps_not_passed", "either_way",
                                                       "finding"};

enum expectation { MUST_PASS, MUST_NOT_PASS, MAY_PASS };

/* A row of the table. */
struct test_case {
	const char *name;
	enum expectation *steps; /* one for each of the rubric's */
	strings findings;        /* codes, of which one must be given if there are any */
};

typedef VEC(struct test_case) test_cases;

/* Without spaces around them, or the quotes that a spreadsheet puts around a list. */
static strings split(struct arena *arena, struct span text, char separator)
{
	strings parts = {0};
	while (text.size) {
		struct span part = text_trim(span_cut(&text, separator));
		if (part.size > 1 && span_starts(part, "\"") && span_ends(part, "\""))
			part = (struct span){part.data + 1, part.size - 2};
		*VEC_PUSH(arena, &parts) = span_is(part, "-") ? "" : arena_span(arena, part);
	}
	return parts;
}

static struct span cell(const strings *header, const strings *row, enum column column)
{
	for (size_t i = 0; i < header->count && i < row->count; i++)
		if (strcasecmp(header->items[i], column_names[column]) == 0)
			return span_of(row->items[i]);
	return span_of("");
}

/* Steps go by number or by id. */
static bool expect_steps(struct arena *arena, const struct rubric *rubric, struct span list,
                         enum expectation expectation, struct test_case *test, struct message *why)
{
	strings names = split(arena, list, ',');
	EACH (name, names) {
		const struct step *named = NULL;
		EACH (step, rubric->steps)
			if (strcmp(*name, PLAIN(step->number)) == 0 ||
			    (!named && strcmp(*name, step->id) == 0))
				named = step;
		if (!named)
			return FAIL(why, CASES_UNKNOWN_STEP, *name);
		test->steps[named->number - 1] = expectation;
	}
	return true;
}

static bool read_case(struct arena *arena, const struct rubric *rubric, const strings *header,
                      const strings *row, struct test_case *test, struct message *why)
{
	*test = (struct test_case){arena_span(arena, cell(header, row, CASE)),
	                           arena_array(arena, rubric->steps.count, sizeof(*test->steps)),
	                           split(arena, cell(header, row, FINDING), '|')};
	if (!*test->name)
		return FAIL(why, CASES_BAD_TABLE);
	return expect_steps(arena, rubric, cell(header, row, EITHER_WAY), MAY_PASS, test, why) &&
	       expect_steps(arena, rubric, cell(header, row, NOT_PASSED), MUST_NOT_PASS, test, why);
}

static bool read_cases(struct arena *arena, const struct rubric *rubric, const char *folder,
                       test_cases *cases, struct message *why)
{
	struct yaml place = {.file = arena_printf(arena, "%s/" CASES_TABLE, folder), .line = 1};
	struct file file;
	struct span text;
	if (!file_at(arena, place.file, &file, why) || !file_read_text(arena, &file, &text, why))
		return false;
	strings header = split(arena, span_cut(&text, '\n'), '\t');
	*why = MESSAGE(CASES_BAD_TABLE);
	bool fine = cell(&header, &header, NOT_PASSED).size;
	/* Other columns are remarks, unless one is a slip, which would leave something untested. */
	EACH (name, header) {
		const char *meant =
			text_near(*name, &(strings){(const char **)column_names, COLUMN_COUNT});
		if (meant && !strings_have_caseless(&header, meant))
			fine = FAIL(why, UNKNOWN_NAME, *name, meant);
	}
	while (fine && text.size) {
		struct span line = span_cut(&text, '\n');
		strings row = split(arena, line, '\t');
		place.line++;
		if (text_trim(line).size)
			fine = read_case(arena, rubric, &header, &row, VEC_PUSH(arena, cases), why);
	}
	*why = yaml_blame(&place, why);
	return fine && cases->count;
}

static struct result *grade_case(struct lab *lab, const char *path, struct message *why)
{
	struct submission *submission = submission_open(lab->rubric, path, NULL, why);
	if (!submission)
		return NULL;
	submission_read_logs(submission, NULL);
	struct evidence *evidence = evidence_gather(lab->rubric, submission);
	struct result *result = grade(lab, evidence, why);
	evidence_free(evidence);
	submission_free(submission);
	return result;
}

/* The codes of the steps that must not pass, and every flag's. */
static strings codes_given(struct arena *arena, const struct test_case *test,
                           const struct result *result)
{
	strings codes = {0};
	EACH (step, result->steps)
		EACH (check, step->checks)
			EACH (finding, check->findings)
				if ((test->steps[step->number - 1] == MUST_NOT_PASS ||
				     finding->level == LEVEL_FLAG) &&
				    !strings_have_caseless(&codes, finding->message.wording->code))
					*VEC_PUSH(arena, &codes) = finding->message.wording->code;
	return codes;
}

/* Appends a line for each difference. */
static void compare(struct arena *arena, const struct test_case *test, const struct result *result,
                    struct buffer *out, enum lang lang)
{
	EACH (step, result->steps) {
		enum expectation expected = test->steps[step->number - 1];
		const struct finding *cause = result_cause(step);
		if (expected == MUST_NOT_PASS && step_passed(step))
			SAY_LINE(out, lang, CASE_PASSED, test->name, PLAIN(step->number), step->id);
		if (expected == MUST_PASS && !step_passed(step)) {
			SAY(out, lang, CASE_FAILED, test->name, PLAIN(step->number), step->id,
			    cause->message.wording->code);
			message_line(out, lang, cause->message);
		}
	}
	strings given = codes_given(arena, test, result);
	bool named = !test->findings.count;
	EACH (code, test->findings)
		named |= strings_have_caseless(&given, *code);
	if (!named)
		SAY_LINE(out, lang, CASE_LACKS_FINDING, test->name,
		         arena_join(arena, &test->findings, "|"),
		         given.count ? arena_join(arena, &given, ", ") : "-");
}

/* All the uses of a rule count together. Those that refuse data are not the cases' to test. */
static void report_untested(struct arena *arena, const struct lab *lab, struct buffer *out,
                            enum lang lang)
{
	strings seen = {0};
	strings never_fired = {0};
	strings only_null = {0};
	EACH (unfit, lab->rubric->unfit)
		*VEC_PUSH(arena, &seen) = (*unfit)->name;
	EACH (first, lab->rubric->mistakes) {
		const char *name = (*first)->name;
		if (strings_have_caseless(&seen, name))
			continue;
		*VEC_PUSH(arena, &seen) = name;
		struct mistake_counts sum = {0};
		EACH (use, lab->rubric->mistakes) {
			const struct mistake_counts *counts = &lab->mistake_counts[(*use)->index];
			if (strcmp((*use)->name, name) == 0)
				sum = (struct mistake_counts){sum.tried + counts->tried,
				                              sum.answered + counts->answered,
				                              sum.fired + counts->fired};
		}
		if (sum.tried && !sum.answered)
			*VEC_PUSH(arena, &only_null) = name;
		else if (!sum.fired)
			*VEC_PUSH(arena, &never_fired) = name;
	}
	author_list(out, lang, MESSAGE(RULES_NEVER_FIRED), &never_fired);
	author_list(out, lang, MESSAGE(RULES_ONLY_NULL), &only_null);
}

/* A case that was recorded and never given a row would go untested in silence. */
static void report_unlisted(struct arena *arena, const char *folder, const test_cases *cases,
                            struct buffer *out, enum lang lang)
{
	struct tree *tree =
		tree_open_shallow(arena_printf(arena, "%s/cases", folder), &(struct message){0});
	if (!tree)
		return;
	strings unlisted = {0};
	EACH (entry, tree->files) {
		bool listed = false;
		EACH (test, *cases)
			listed |= starts_with(test->name, entry->path) &&
			          strchr("/", test->name[strlen(entry->path)]);
		if (!listed && entry->type == FILE_FOLDER)
			*VEC_PUSH(arena, &unlisted) = entry->path;
	}
	author_list(out, lang, MESSAGE(CASES_UNLISTED), &unlisted);
	tree_free(tree);
}

bool cases_test(struct lab *lab, const char *folder, struct buffer *out, enum lang lang,
                size_t *differing, struct message *why)
{
	struct arena arena = {0};
	test_cases cases = {0};
	bool fine = read_cases(&arena, lab->rubric, folder, &cases, why);
	*differing = 0;
	for (size_t i = 0; fine && i < cases.count; i++) {
		const struct test_case *test = &cases.items[i];
		struct result *result = grade_case(
			lab, arena_printf(&arena, "%s/cases/%s", folder, test->name), why);
		size_t before = out->size;
		if (result)
			compare(&arena, test, result, out, lang);
		*differing += out->size > before;
		fine = result != NULL;
		result_free(result);
	}
	if (fine) {
		report_unlisted(&arena, folder, &cases, out, lang);
		report_untested(&arena, lab, out, lang);
		SAY_LINE(out, lang, CASES_AGREE, PLAIN(cases.count - *differing),
		         PLAIN(cases.count));
	}
	arena_free(&arena);
	return fine;
}
