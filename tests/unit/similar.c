#include <criterion/criterion.h>

#include "copying/overlap.h"
#include "copying/similar.h"

TestSuite(similar, .timeout = 60);

#define HEADINGS "# 보고서\n## 쏠림의 모양\n## 세 가지 처방\n## 부분 집계\n"
#define SCRIPT \
	"```\nclicks.join(users, 'user_id').groupBy('segment').agg(count('*').alias('clicks'), " \
	"sum('ms').alias('ms')).write.mode('overwrite').option('header', True).csv(output_folder)\n" \
	"spark.conf.set('spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes', '256k')\n```\n"
#define FIRST(number, word) \
	"태스크 하나가 " number \
	"건을 읽는 동안 나머지는 금방 끝났다. 봇의 클릭이 같은 해시 파티션으로 " \
	"가기 때문이다. 소금을 뿌리니 " word " 고르게 퍼졌고, 떼어 낸 쪽은 셔플 자체가 없어졌다. " \
	"집계는 맵 쪽에서 먼저 줄어들어서 처음부터 치우치지 않았다.\n"
#define SECOND \
	"최댓값은 115903, 중앙값은 18197 이었다. 한 사용자가 전체의 40%라서 조인이 한 곳에 몰린다. AQE 는 " \
	"큰 파티션을 쪼개고 솔팅은 키를 여덟으로 나눈다. count 는 부분 집계 덕분에 키마다 한 줄만 보낸다.\n"

static struct sketch sketched(const char *text)
{
	struct sketch sketch;
	cr_assert(sketch_make(span_of(text), &sketch));
	return sketch;
}

Test(similar, prose_counts_and_nothing_else)
{
	struct sketch original = sketched(HEADINGS FIRST("115903", "훨씬") SCRIPT);
	struct sketch retouched = sketched(FIRST("99,000", "제법"));
	struct sketch honest = sketched(HEADINGS SECOND SCRIPT);
	cr_expect(sketch_alike(&original, &retouched));
	cr_expect_not(sketch_alike(&original, &honest));
	cr_expect_not(
		sketch_make(span_of(HEADINGS "최댓값 115903, 중앙값 18197\n" SCRIPT), &honest));
}

static void add_run(struct similar *similar, uint32_t student, uint16_t step, uint64_t run)
{
	struct clue clue = {run, student, step, FLAG_SHARED_RUN};
	similar_add(similar, (struct span){(const char *)&clue, sizeof(clue)}, student, NULL);
}

Test(similar, students_are_joined_through_others_but_not_with_themselves)
{
	struct arena arena = {0};
	struct student rows[4] = {0};
	struct similar similar = similar_begin(4);
	add_run(&similar, 3, 0, 100);
	add_run(&similar, 2, 0, 100);
	add_run(&similar, 2, 2, 200);
	add_run(&similar, 0, 2, 200);
	add_run(&similar, 1, 0, 300);
	add_run(&similar, 1, 1, 300);
	student_groups groups = similar_group(&arena, &similar, &(students){rows, 4});
	cr_assert(groups.count == 1 && groups.items->count == 3);
	cr_expect(groups.items->items[1].student == &rows[2] &&
	          groups.items->items[1].outputs == 5);
	cr_expect(student_has(&rows[0], FLAG_SHARED_RUN) && !rows[1].flags);
	similar_free(&similar);
	arena_free(&arena);
}

Test(similar, the_closest_in_a_large_group_is_who_shares_most)
{
	enum { SIZE = 1000, COPIER = 700, SOURCE = 20 };
	struct arena arena = {0};
	students class = {arena_array(&arena, SIZE, sizeof(struct student)), SIZE};
	struct similar similar = similar_begin(SIZE);
	for (uint32_t i = 0; i < SIZE; i++)
		add_run(&similar, i, 0, 100);
	add_run(&similar, COPIER, 1, 200);
	add_run(&similar, SOURCE, 1, 200);
	student_groups groups = similar_group(&arena, &similar, &class);
	cr_assert(groups.count == 1 && groups.items->count == SIZE);
	cr_expect_eq(groups.items->items[COPIER].closest, &class.items[SOURCE]);
	EACH (member, *groups.items)
		cr_expect(member->closest && member->closest != member->student);
	similar_free(&similar);
	arena_free(&arena);
}

Test(similar, shared_passages_are_found_through_case_spacing_and_punctuation)
{
	struct arena arena = {0};
	struct span theirs =
		span_of("So, the bot has 40% of all clicks. Salt spreads them(far).out");
	struct phrases phrases = overlap_begin(&arena, theirs.size + 20);
	overlap_add(&phrases, theirs);
	overlap_add(&phrases, span_of("local-17 noon"));
	struct span ours =
		span_of("I see: THE bot\nhas  40 of all rows; salt spreads - them far out");
	passages found = overlap_find(&arena, &phrases, ours);
	cr_assert_eq(found.count, 2);
	cr_expect(span_is(found.items[0], "THE bot\nhas  40 of all"));
	cr_expect(span_is(found.items[1], "salt spreads - them far out"));
	cr_expect_eq(overlap_find(&arena, &phrases, span_of("local-17 noon")).count, 1);
	cr_expect_eq(overlap_find(&arena, &phrases, span_of("local-17 dusk")).count, 0);
	arena_free(&arena);
}

Test(similar, one_copied_report_is_found_among_thousands)
{
	enum { SIZE = 3000, LETTERS = 200 };
	struct arena arena = {0};
	students class = {arena_array(&arena, SIZE, sizeof(struct student)), SIZE};
	struct similar similar = similar_begin(SIZE);
	for (size_t i = 0; i < SIZE; i++) {
		char text[LETTERS + 1] = {0};
		uint64_t state = 1000 + (i == 2500 ? 7 : i);
		for (size_t at = 0; at < LETTERS; at++)
			text[at] = (char)('a' +
			                  ((state = state * 6364136223846793005U + 1) >> 33) % 26);
		text[50] = i == 2500 ? '_' : text[50];
		struct sketch sketch = sketched(text);
		similar_add(&similar, span_of(""), i, &sketch);
	}
	student_groups groups = similar_group(&arena, &similar, &class);
	cr_assert(groups.count == 1 && groups.items->count == 2);
	cr_expect(student_has(&class.items[7], FLAG_SIMILAR_TEXT));
	cr_expect(student_has(&class.items[2500], FLAG_SIMILAR_TEXT));
	similar_free(&similar);
	arena_free(&arena);
}
