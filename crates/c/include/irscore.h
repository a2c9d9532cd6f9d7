/* llvm-reduce's complexity score of LLVM IR, as text or bitcode, without LLVM.
 *
 *     irscore_result *result = irscore_score(text, length, NULL);
 *     const irscore_diagnostic *error = irscore_result_error(result);
 *     if (error)
 *       fprintf(stderr, "%u:%u: %s\n", error->line, error->column, error->message);
 *     else
 *       printf("%" PRIu64 "\n", irscore_result_score(result));
 *     irscore_result_free(result);
 *
 * Link with -lirscore_c. There is no global state, and any number of threads may use one object at
 * once through `const` pointers.
 *
 * What a result hands out belongs to it and lasts until it is freed. Later versions may add fields
 * at the end of the structs, so reach them only through the pointers that the library returns.
 * A NULL result behaves as one whose status is IRSCORE_INVALID_ARGUMENT.
 */
#ifndef IRSCORE_H
#define IRSCORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, such as "0.1.0". */
const char *irscore_version(void);

/* Options */

/* How to read a module. The setters do nothing to NULL. */
typedef struct irscore_options irscore_options;

/* The defaults: read on the calling thread, as LLVM 22 unless the module was written for a later
 * release. Never NULL. */
irscore_options *irscore_options_new(void);

/* Frees the options, unless they are NULL. */
void irscore_options_free(irscore_options *options);

/* Scores as that release's llvm-reduce does: "16" to "23", or "original".
 * For any other name, returns false and changes nothing. */
bool irscore_options_set_release(irscore_options *options, const char *release);

/* Makes a score that is not exact fail with IRSCORE_UNSUPPORTED. */
void irscore_options_set_strict(irscore_options *options, bool strict);

/* Makes a module that LLVM's verifier refuses fail with IRSCORE_INVALID. Off by default. */
void irscore_options_set_verify(irscore_options *options, bool verify);

/* Reads a piece of a module. What it lacks is made up or dropped, and the score is not exact. */
void irscore_options_set_incomplete(irscore_options *options, bool incomplete);

/* Reads a large module on up to this many threads; 0 means one for each core. */
void irscore_options_set_threads(irscore_options *options, size_t threads);

/* Scoring */

/* A module's scores, or the reason why it has none. */
typedef struct irscore_result irscore_result;

/* The first four match the exit codes of the irscore command. */
typedef enum irscore_status {
  IRSCORE_OK = 0,
  /* A NULL pointer where one is not allowed. */
  IRSCORE_INVALID_ARGUMENT = 2,
  /* The input is not LLVM IR: LLVM's reader refuses it too. */
  IRSCORE_MALFORMED = 3,
  /* The input may be sound, but is another kind of file, is past a limit, or is not exact. */
  IRSCORE_UNSUPPORTED = 4,
  /* A bug in irscore. The library can still be used. */
  IRSCORE_INTERNAL_ERROR = 5,
  /* The module can be read, but LLVM's verifier refuses it. */
  IRSCORE_INVALID = 6
} irscore_status;

/* An error, or a reason why a score is not exact. */
typedef struct irscore_diagnostic {
  /* One line of UTF-8. */
  const char *message;
  /* From 1, the column in bytes. Both are 0 in bitcode, or if the fault is not the input's. */
  uint32_t line, column;
  /* Where bitcode is malformed, in bits. Otherwise UINT64_MAX. */
  uint64_t bit;
} irscore_diagnostic;

/* One function's share of the score. */
typedef struct irscore_function {
  /* Unescaped and without '@', or an unnamed function's number. A NUL follows it. */
  const char *name;
  size_t name_length;
  uint64_t score;
  uint64_t residual;
  /* Its text, as offsets from `start` up to `end`. Empty in bitcode, or if the reader adds it. */
  size_t start, end;
  bool is_declaration;
} irscore_function;

/* Scores `length` bytes of text or bitcode, which need no NUL after them and are not kept. `text`
 * may be NULL if `length` is 0, and `options` may be NULL for the defaults. Never returns NULL. */
irscore_result *irscore_score(const char *text, size_t length, const irscore_options *options);

/* The same for Machine IR, whose score is on another scale: compare it only with its like. Only
 * the syntax is checked, whatever the options say, as the rest takes a target. */
irscore_result *irscore_score_mir(const char *text, size_t length, const irscore_options *options);

/* Whether the text starts as Machine IR does. */
bool irscore_is_mir(const char *text, size_t length);

/* Frees the result, unless it is NULL. */
void irscore_result_free(irscore_result *result);

/* Whether there is a score, and if not, whose fault that is. */
irscore_status irscore_result_status(const irscore_result *result);

/* Why there is no score. NULL if the status is IRSCORE_OK. */
const irscore_diagnostic *irscore_result_error(const irscore_result *result);

/* The module's score. After an error it is UINT64_MAX, so that a broken module never looks best. */
uint64_t irscore_result_score(const irscore_result *result);

/* A count of what the score ignores. UINT64_MAX after an error. */
uint64_t irscore_result_residual(const irscore_result *result);

/* Negative if `a` is simpler than `b`, positive if it is more complex, else 0: by score, then
 * residual, then size. An error is more complex than any module, and equal to any other error. */
int irscore_result_compare(const irscore_result *a, const irscore_result *b);

/* Whether there is a score, and nothing was met that LLVM might read otherwise. */
bool irscore_result_is_exact(const irscore_result *result);

/* The reasons why the score is not exact, in source order. NULL past the last. */
const irscore_diagnostic *irscore_result_note(const irscore_result *result, size_t index);

/* The number of functions, declarations included. 0 after an error. */
size_t irscore_result_function_count(const irscore_result *result);

/* The functions, in module order. NULL past the last. */
const irscore_function *irscore_result_function(const irscore_result *result, size_t index);

#ifdef __cplusplus
}
#endif

#endif
