#include <criterion/criterion.h>

#include "rubric/builtin.h"
#include "rubric/yaml.h"

static void expect_same(const struct yaml *found, const struct yaml *wanted)
{
	cr_assert(found, "line %zu is missing", wanted->line);
	cr_assert_eq(found->type, wanted->type, "line %zu", wanted->line);
	cr_assert_eq(found->children.count, wanted->children.count, "line %zu", wanted->line);
	if (wanted->text)
		cr_expect_str_eq(found->text, wanted->text);
	if (wanted->key)
		cr_expect_eq(found->line, wanted->line);
	for (size_t i = 0; i < wanted->children.count; i++) {
		const struct yaml *child = &wanted->children.items[i];
		expect_same(child->key ? yaml_find(found, child->key) : &found->children.items[i],
		            child);
	}
}

static struct yaml *parsed(struct arena *arena, struct span text)
{
	struct yaml *root = yaml_read(arena, text, &(struct yaml){0}, &(struct message){0});
	cr_assert(root);
	return root;
}

Test(yaml, the_outline_of_each_built_in_library_is_the_library)
{
	struct arena arena = {0};
	strings names = builtin_libraries(&arena);
	cr_assert(names.count);
	EACH (name, names) {
		struct file file;
		cr_assert(builtin_file(*name, &file));
		struct span text = {file.bytes, (size_t)file.size};
		expect_same(yaml_outline(&arena, text, *name), parsed(&arena, text));
	}
	arena_free(&arena);
}

Test(yaml, what_is_written_reads_back)
{
	struct arena arena = {0};
	struct buffer out = {0};
	yaml_write(&out, parsed(&arena, span_of("{a: [2, '2', \"\\t\", '# 절', \" x\\ny\\n\"]}")));
	const struct yaml *items =
		yaml_find(parsed(&arena, buffer_span(&out)), "a")->children.items;
	cr_expect(!items[0].quoted && items[1].quoted);
	cr_expect_str_eq(items[2].text, "\t");
	cr_expect_str_eq(items[3].text, "# 절");
	cr_expect_str_eq(items[4].text, " x\ny\n");
	buffer_free(&out);
	arena_free(&arena);
}
