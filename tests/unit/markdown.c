#include <criterion/criterion.h>

#include "submission/markdown.h"

static struct arena arena;

static void tear_down(void)
{
	arena_free(&arena);
}

TestSuite(markdown, .timeout = 60, .fini = tear_down);

static bool find(const char *source, struct passage *section)
{
	struct file file = file_in_memory("report.md", span_of(source));
	struct markdown markdown = markdown_read(&arena, &file);
	return markdown_section(&arena, &markdown, &(struct heading){2, "부분 집계"}, section);
}

Test(markdown, a_heading_may_be_typed_in_many_ways)
{
	const char *sources[] = {
		"## 3. 부분 집계",
		"## ③부분집계",
		"## 제3절 **부분 집계** ##",
		"##\u00a0부분\u00a0집계",
		"\xEF\xBB\xBF부분 집계\r\n---\r\n",
		"## III. 부분 집계 (7단계)",
		"---\ntitle: a\n---\n## 부분 집계: count",
	};
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		cr_expect(find(sources[i], &(struct passage){0}), "%s", sources[i]);
}

Test(markdown, some_lines_only_look_like_it)
{
	const char *sources[] = {
		"##부분 집계",           "### 부분 집계",           "```\n## 부분 집계\n```",
		"> ## 부분 집계",        "<!--\n## 부분 집계\n-->", "## 부분 집계는 생략",
		"---\n부분 집계\n---\n",
	};
	for (size_t i = 0; i < COUNT_OF(sources); i++)
		cr_expect_not(find(sources[i], &(struct passage){0}), "%s", sources[i]);
}

Test(markdown, a_section_takes_in_its_subsections_and_no_more)
{
	struct passage section;
	cr_assert(find("before\n## 부분 집계\n### 표\n1만 **8,197** `12`\n\n1356.\n# end\nafter",
	               &section));
	cr_expect(section.has_content);
	cr_expect_eq(section.line, 2);
	cr_expect(strstr(section.text, "1만 8,197 12") && strstr(section.text, "1356"));
	cr_expect_not(strstr(section.text, "before") || strstr(section.text, "after"));
}

Test(markdown, comments_and_headings_are_not_content_but_a_picture_is)
{
	struct passage section;
	cr_expect(find("## 부분 집계\n<!-- 1356 -->\n### 표\n\n---\n", &section) &&
	          !section.has_content);
	cr_expect(find("## 부분 집계\n![](chart.png)", &section) && section.has_content);
}

Test(markdown, a_rule_right_under_text_ends_no_section)
{
	struct passage section;
	cr_assert(find("## 부분 집계\n1356\n---\n1226\n## next\nafter", &section));
	cr_expect(strstr(section.text, "1356") && strstr(section.text, "1226"));
	cr_expect_not(strstr(section.text, "after"));
	cr_expect(find("## 부분 집계\ntext\n---\n", &section) && section.has_content);
	cr_expect(find("부분 집계\n---\n\nnext\n---\nafter", &section) && !section.has_content);
}
