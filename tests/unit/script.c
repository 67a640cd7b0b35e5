#include <criterion/criterion.h>

#include "evidence/script.h"

TestSuite(script, .timeout = 60);

Test(script, comments_and_the_insides_of_strings_go)
{
	static const struct {
		enum script_language language;
		const char *text, *code;
	} cases[] = {
		{SCRIPT_PYTHON, "a('#', \"it's\") # b\nc", "a('', \"\") \nc"},
		{SCRIPT_PYTHON, "'''a\n'b'\\''''+c", "'''\n'''+c"},
		{SCRIPT_PYTHON, "r'\\\\'.a('b\\\r\nc')", "r''.a('\n')"},
		{SCRIPT_PYTHON, "!echo don't\na", "!echo don'\na"},
		{SCRIPT_PYTHON, "a\r#b\nc", "a\n\nc"},
		{SCRIPT_SCALA, "a/* b /* c */\n d */e // f", "a\n e "},
		{SCRIPT_SCALA, "select('id, 'n).a('\"', '\\'', '한')",
	         "select('id, 'n).a('', '', '')"},
		{SCRIPT_SCALA, "\"\"\"a\\\"\"\"\".b", "\"\"\"\"\"\".b"},
		{SCRIPT_JAVA, "/* /* */a(\"//\", '\"')", " a(\"\", '')"},
		{SCRIPT_SQL, "/*+ MERGE(a) */ `it's`, 'b\n--' -- c",
	         "/*+ MERGE(a) */ `it's`, '\n' "},
		{SCRIPT_R, "a(r\"(\\\"#)\", 'b\nc') # d", "a(r\"()\", '\n') "},
	};
	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct buffer code = {0};
		script_strip(&code, span_of(cases[i].text), cases[i].language);
		cr_expect_str_eq(buffer_text(&code), cases[i].code);
		buffer_free(&code);
	}
}
