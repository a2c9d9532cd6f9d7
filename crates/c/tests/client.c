/* Calls every function of the header, and prints the version if all is well. */
#include <irscore.h>

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef NDEBUG
#error "this test is made of assertions"
#endif

#define ADD "define i32 @f(i32 %x) { %y = add nsw i32 %x, 1  ret i32 %y }"
#define DECLARATION "declare void @\"a\\20b\"() nounwind"

/* Scores a copy with no NUL after it, which is gone before the result is read. */
static irscore_result *score(const char *text, const irscore_options *options) {
  size_t length = strlen(text);
  char *copy = memcpy(malloc(length), text, length);
  irscore_result *result = irscore_score(copy, length, options);
  memset(copy, '?', length);
  free(copy);
  return result;
}

static uint64_t total(const char *text, const irscore_options *options) {
  irscore_result *result = score(text, options);
  uint64_t total = irscore_result_score(result);
  irscore_result_free(result);
  return total;
}

/* Checks that the result is an error of that kind in every respect, and frees it. */
static void expect_error(irscore_result *result, irscore_status status) {
  assert(irscore_result_status(result) == status);
  assert(strlen(irscore_result_error(result)->message) > 0);
  assert(irscore_result_score(result) == UINT64_MAX);
  assert(irscore_result_residual(result) == UINT64_MAX);
  assert(!irscore_result_is_exact(result) && !irscore_result_note(result, 0));
  assert(!irscore_result_function_count(result) && !irscore_result_function(result, 0));
  irscore_result_free(result);
}

static void functions(void) {
  irscore_result *result = score(ADD "\n" DECLARATION "\n@g = global i8 0", NULL);
  assert(irscore_result_status(result) == IRSCORE_OK && !irscore_result_error(result));
  assert(irscore_result_is_exact(result) && !irscore_result_note(result, 0));
  assert(irscore_result_score(result) == 22 + 2 + 1);
  assert(irscore_result_residual(result) == 1); /* The parameter. */
  assert(irscore_result_function_count(result) == 2 && !irscore_result_function(result, 2));

  const irscore_function *f = irscore_result_function(result, 0);
  assert(!strcmp(f->name, "f") && f->name_length == 1 && !f->is_declaration);
  assert(f->score == 22 && f->residual == 1 && f->start == 0 && f->end == strlen(ADD));

  const irscore_function *g = irscore_result_function(result, 1);
  assert(!strcmp(g->name, "a b") && g->name_length == 3 && g->is_declaration);
  assert(g->score == 2 && g->start == f->end + 1 && g->end - g->start == strlen(DECLARATION));
  irscore_result_free(result);
}

static void errors(void) {
  irscore_result *result = score("define i32 @f() {\n  ret i32 %y\n}", NULL);
  const irscore_diagnostic *error = irscore_result_error(result);
  assert(error->line == 2 && error->column == 11 && strstr(error->message, "%y"));
  expect_error(result, IRSCORE_MALFORMED);
}

static void null_pointers(void) {
  irscore_result *empty = irscore_score(NULL, 0, NULL);
  assert(irscore_result_status(empty) == IRSCORE_OK && irscore_result_score(empty) == 0);
  irscore_result_free(empty);

  expect_error(irscore_score(NULL, 1, NULL), IRSCORE_INVALID_ARGUMENT);
  expect_error(NULL, IRSCORE_INVALID_ARGUMENT);
  assert(!irscore_options_set_release(NULL, "22"));
  irscore_options_set_strict(NULL, true);
  irscore_options_set_threads(NULL, 2);
  irscore_options_free(NULL);
}

static void order(void) {
  /* Simplest first. The first three tie on score, and the first two on residual too. */
  const char *texts[] = {"declare void @f()", "declare void @longer_name()", "declare void @f(i8)",
                         ADD, "define"};
  enum { COUNT = sizeof texts / sizeof *texts };
  irscore_result *results[COUNT];
  for (int i = 0; i < COUNT; i++)
    results[i] = score(texts[i], NULL);
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < COUNT; j++) {
      int sign = irscore_result_compare(results[i], results[j]);
      assert((sign < 0) == (i < j) && (sign > 0) == (i > j));
    }
  for (int i = 0; i < COUNT; i++)
    irscore_result_free(results[i]);
}

static void releases(void) {
  /* `disjoint` counts from LLVM 20. */
  const char *text = "define void @f() { or disjoint i8 0, 0  ret void }";
  irscore_options *options = irscore_options_new();
  irscore_options_set_threads(options, 2);
  assert(total(text, options) == 7);
  assert(irscore_options_set_release(options, "19"));
  assert(!irscore_options_set_release(options, "15") && !irscore_options_set_release(options, NULL));
  assert(total(text, options) == 6);
  irscore_options_free(options);
}

static void exactness(void) {
  const char *text = "declare void @f() #0\nattributes #0 = { not_invented_yet }";
  irscore_result *result = score(text, NULL);
  assert(irscore_result_score(result) == 2 && !irscore_result_is_exact(result));
  const irscore_diagnostic *note = irscore_result_note(result, 0);
  assert(note->line == 2 && note->column == 19 && strlen(note->message) > 0);
  assert(!irscore_result_note(result, 1));
  irscore_result_free(result);

  irscore_options *options = irscore_options_new();
  irscore_options_set_strict(options, true);
  expect_error(score(text, options), IRSCORE_UNSUPPORTED);
  irscore_options_free(options);
}

/* `add.bc` is what LLVM 22's llvm-as makes of ADD. */
static void bitcode(void) {
  static char bytes[4096];
  FILE *file = fopen("tests/add.bc", "rb");
  size_t length = fread(bytes, 1, sizeof bytes, file);
  fclose(file);
  irscore_result *result = irscore_score(bytes, length, NULL);
  assert(irscore_result_score(result) == 22 && irscore_result_is_exact(result));
  assert(!strcmp(irscore_result_function(result, 0)->name, "f"));
  irscore_result_free(result);

  result = irscore_score(bytes, 200, NULL);
  assert(irscore_result_error(result)->line == 0 && irscore_result_error(result)->bit <= 200 * 8);
  expect_error(result, IRSCORE_MALFORMED);
}

static void verifying(void) {
  const char *text = "define i8 @f() {\n  %a = add i8 %a, 1\n  ret i8 %a\n}";
  irscore_options *options = irscore_options_new();
  assert(total(text, options) != UINT64_MAX);
  irscore_options_set_verify(options, true);
  assert(total(ADD, options) == 22);
  irscore_result *result = score(text, options);
  assert(irscore_result_error(result)->line == 2);
  assert(irscore_result_error(result)->bit == UINT64_MAX);
  expect_error(result, IRSCORE_INVALID);
  irscore_options_free(options);
}

static void pieces(void) {
  const char *text = "define void @f() { call void @g()  ret void }";
  irscore_options *options = irscore_options_new();
  expect_error(score(text, options), IRSCORE_MALFORMED);
  irscore_options_set_incomplete(options, true);
  irscore_result *result = score(text, options);
  assert(irscore_result_function_count(result) == 2 && !irscore_result_is_exact(result));
  irscore_result_free(result);
  irscore_options_free(options);
}

static void machine_ir(void) {
  const char *text = "name: f\nisSSA: true\nbody: |\n  bb.0:\n    RET64 $eax :: (load (s32))\n";
  assert(irscore_is_mir(text, strlen(text)));
  assert(!irscore_is_mir(ADD, strlen(ADD)) && !irscore_is_mir(NULL, 1));
  irscore_result *result = irscore_score_mir(text, strlen(text), NULL);
  assert(irscore_result_score(result) == 2 + 4 + 2 && irscore_result_is_exact(result));
  const irscore_function *f = irscore_result_function(result, 0);
  assert(!strcmp(f->name, "f") && f->score == 8 && f->residual == 1 && !f->is_declaration);
  irscore_result_free(result);

  irscore_options *options = irscore_options_new();
  irscore_options_set_release(options, "19");
  irscore_options_set_strict(options, true);
  expect_error(irscore_score_mir(text, strlen(text), options), IRSCORE_UNSUPPORTED);
  irscore_options_free(options);
  expect_error(irscore_score_mir(text, strlen(text) - 2, NULL), IRSCORE_MALFORMED);
  expect_error(irscore_score_mir(NULL, 1, NULL), IRSCORE_INVALID_ARGUMENT);
}

int main(void) {
  functions();
  errors();
  null_pointers();
  order();
  releases();
  exactness();
  bitcode();
  verifying();
  pieces();
  machine_ir();
  fputs(irscore_version(), stdout);
}
