#include "report/describe.h"

#include "base/text.h"

#include "result/messages/html.def"

const char *describe_step_status(const struct step_result *step, enum lang lang)
{
	static const struct wording *const words[] = {
		[STEP_PASS] = &M_PAGE_PASS,       [STEP_FAIL] = &M_PAGE_FAIL,
		[STEP_BLOCKED] = &M_PAGE_BLOCKED, [STEP_TODO] = &M_PAGE_TODO,
		[STEP_RUNNING] = &M_PAGE_RUNNING, [STEP_PENDING] = &M_PAGE_PENDING};
	return words[step->status]->text.in[lang];
}

const char *describe_check_status(const struct check_result *check, enum lang lang)
{
	static const struct wording *const words[] = {[CHECK_PASS] = &M_PAGE_PASS,
	                                              [CHECK_FAIL] = &M_PAGE_FAIL,
	                                              [CHECK_SKIP] = &M_PAGE_SKIP,
	                                              [CHECK_PENDING] = &M_PAGE_PENDING};
	return words[check->status]->text.in[lang];
}

const char *describe_all_passed(const struct result *result, enum lang lang)
{
	int pending = result_pending_score(result);
	if (result->adjustments.count && result->score + pending < result->max_score)
		return M_PAGE_PASSED_BUT_ADJUSTED.text.in[lang];
	return (pending ? M_PAGE_PASSED_SO_FAR : M_PAGE_ALL_PASSED).text.in[lang];
}

/* Texts are compared and not wordings, as each check that uses a rule has its own copy of it. */
static bool say_the_same(const struct finding *a, const struct finding *b)
{
	const struct message *ours = &a->message, *theirs = &b->message;
	return a == b ||
	       (!a->contrasts.count &&
	        strcmp(ours->wording->text.in[LANG_EN], theirs->wording->text.in[LANG_EN]) == 0 &&
	        strcmp(ours->place, theirs->place) == 0 &&
	        memcmp(ours->arguments, theirs->arguments, sizeof(ours->arguments)) == 0);
}

bool describe_after_cause(const struct step_result *step, const struct finding *finding)
{
	const struct finding *cause = result_cause(step);
	if (cause && say_the_same(finding, cause))
		return false;
	EACH (check, step->checks)
		EACH (earlier, check->findings)
			if (say_the_same(finding, earlier))
				return earlier == finding;
	return true;
}

bool describe_as_failure(const struct step_result *step, const struct check_result *check)
{
	return check->status == CHECK_FAIL || (check->status == CHECK_SKIP && !step_passed(step));
}

const struct finding *describe_main_finding(const struct check_result *check)
{
	EACH (finding, check->findings)
		if (finding->level == LEVEL_ERROR)
			return finding;
	return check->findings.count ? check->findings.items : NULL;
}

/* Frees the text, and returns its lines joined and made safe, which a rubric's words are not. */
static const char *finish(struct describer *describer, struct buffer *text, char separator)
{
	struct buffer safe = {0};
	for (struct span rest = text_trim(buffer_span(text)); rest.size;) {
		text_visible(&safe, span_cut(&rest, '\n'), SIZE_MAX);
		if (rest.size)
			buffer_putc(&safe, separator);
	}
	const char *copy = arena_span(&describer->arena, buffer_span(&safe));
	buffer_free(&safe);
	buffer_free(text);
	return copy;
}

const char *describe_phrase(struct describer *describer, const struct phrase *phrase)
{
	struct buffer text = {0};
	buffer_puts(&text, phrase->in[describer->lang]);
	return finish(describer, &text, ' ');
}

const char *describe_message(struct describer *describer, const struct message *message)
{
	struct buffer text = {0};
	message_text(&text, message, describer->lang);
	return finish(describer, &text, ' ');
}

const char *describe_total(struct describer *describer, const struct result *result)
{
	int pending = result_pending_score(result);
	struct buffer text = {0};
	buffer_printf(&text, "%s: %s/%s\n", result->title.in[describer->lang],
	              POINTS(result->score), POINTS(result->max_score - pending));
	if (pending)
		SAY(&text, describer->lang, PAGE_PENDING_LEFT_OUT, POINTS(pending));
	return finish(describer, &text, ' ');
}

static void add_fault(struct buffer *text, const struct message *message, enum lang lang)
{
	message_text(text, message, lang);
	buffer_printf(text, " [%s]\n", message->wording->code);
	size_t before = text->size;
	message_hint(text, message, lang);
	if (text->size > before)
		buffer_putc(text, '\n');
}

static void add_finding(struct buffer *text, const struct finding *finding, enum lang lang)
{
	add_fault(text, &finding->message, lang);
	EACH (contrast, finding->contrasts)
		buffer_printf(text, "  %s: %s %s, %s %s\n", contrast->subject,
		              M_PAGE_EXPECTED.text.in[lang], contrast->expected,
		              M_PAGE_FOUND.text.in[lang], contrast->found);
	buffer_putc(text, '\n');
}

const char *describe_fault(struct describer *describer, const struct message *message)
{
	struct buffer text = {0};
	add_fault(&text, message, describer->lang);
	return finish(describer, &text, '\n');
}

const char *describe_check(struct describer *describer, const struct check_result *check)
{
	struct buffer text = {0};
	EACH (finding, check->findings)
		add_finding(&text, finding, describer->lang);
	return finish(describer, &text, '\n');
}

const char *describe_step(struct describer *describer, const struct step_result *step)
{
	struct buffer text = {0};
	const struct finding *cause = result_cause(step);
	if (cause)
		add_finding(&text, cause, describer->lang);
	EACH (check, step->checks)
		EACH (finding, check->findings)
			if (describe_after_cause(step, finding))
				add_finding(&text, finding, describer->lang);
	EACH (check, step->checks)
		if (step->status != STEP_PASS && step->checks.count > 1)
			buffer_printf(&text, "%s/%s  %s: %s\n", POINTS(check->score),
			              POINTS(check->max_score), check->title.in[describer->lang],
			              describe_check_status(check, describer->lang));
	return finish(describer, &text, '\n');
}
