/* Reads LLVM's optimization remarks. Link with -lirscore_remarks_c.
 *
 * This has the source and binary interface of the header of the same name in LLVM 16 to 22.
 *
 *     LLVMRemarkParserRef parser = LLVMRemarkParserCreateYAML(buffer, size);
 *     for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));) {
 *       ...
 *       LLVMRemarkEntryDispose(entry);
 *     }
 *     if (LLVMRemarkParserHasError(parser))
 *       fputs(LLVMRemarkParserGetErrorMessage(parser), stderr);
 *     LLVMRemarkParserDispose(parser);
 *
 * A handle must not be NULL unless its function says so. String, location and argument handles
 * last as long as their entry. Use a parser from one thread at a time.
 */

#ifndef LLVM_C_REMARKS_H
#define LLVM_C_REMARKS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define REMARKS_API_VERSION 1

#if !defined(LLVM_C_TYPES_H) && !defined(LLVM_C_OPT_REMARKS_H)
typedef int LLVMBool;
#endif

typedef struct LLVMRemarkOpaqueParser *LLVMRemarkParserRef;
typedef struct LLVMRemarkOpaqueEntry *LLVMRemarkEntryRef;
typedef struct LLVMRemarkOpaqueArg *LLVMRemarkArgRef;
typedef struct LLVMRemarkOpaqueDebugLoc *LLVMRemarkDebugLocRef;
typedef struct LLVMRemarkOpaqueString *LLVMRemarkStringRef;

enum LLVMRemarkType {
  LLVMRemarkTypeUnknown = 0,
  LLVMRemarkTypePassed = 1,
  LLVMRemarkTypeMissed = 2,
  LLVMRemarkTypeAnalysis = 3,
  LLVMRemarkTypeAnalysisFPCommute = 4,
  LLVMRemarkTypeAnalysisAliasing = 5,
  LLVMRemarkTypeFailure = 6
};

/* The REMARKS_API_VERSION that the library implements. */
uint32_t LLVMRemarkVersion(void);

/* ---- Parsers ---- */

/* Start reading the `size` bytes at `buffer`, which must stay as they are until the parser is
 * disposed of. These never fail: errors come from LLVMRemarkParserGetNext. An empty buffer, which
 * may be NULL, holds no remarks. A bitstream must be standalone.
 * If the buffer is a Mach-O `__remarks` section, the file that it names is read. */
LLVMRemarkParserRef LLVMRemarkParserCreateYAML(const void *buffer, uint64_t size);
LLVMRemarkParserRef LLVMRemarkParserCreateBitstream(const void *buffer, uint64_t size);

/* The next remark, for the caller to dispose of. NULL at the end, and from the first error on. */
LLVMRemarkEntryRef LLVMRemarkParserGetNext(LLVMRemarkParserRef parser);

/* 1 if an error stopped the parser, else 0. */
LLVMBool LLVMRemarkParserHasError(LLVMRemarkParserRef parser);

/* That error as a C string which the parser owns, or NULL. */
const char *LLVMRemarkParserGetErrorMessage(LLVMRemarkParserRef parser);

/* Frees the parser, which may be NULL. Its entries must still be disposed of. */
void LLVMRemarkParserDispose(LLVMRemarkParserRef parser);

/* ---- Remarks ---- */

enum LLVMRemarkType LLVMRemarkEntryGetType(LLVMRemarkEntryRef entry);
LLVMRemarkStringRef LLVMRemarkEntryGetPassName(LLVMRemarkEntryRef entry);
LLVMRemarkStringRef LLVMRemarkEntryGetRemarkName(LLVMRemarkEntryRef entry);
LLVMRemarkStringRef LLVMRemarkEntryGetFunctionName(LLVMRemarkEntryRef entry);

/* NULL if the remark has no location. */
LLVMRemarkDebugLocRef LLVMRemarkEntryGetDebugLoc(LLVMRemarkEntryRef entry);

/* 0 if the remark has no hotness. */
uint64_t LLVMRemarkEntryGetHotness(LLVMRemarkEntryRef entry);

uint32_t LLVMRemarkEntryGetNumArgs(LLVMRemarkEntryRef entry);

/* NULL if the remark has no arguments. */
LLVMRemarkArgRef LLVMRemarkEntryGetFirstArg(LLVMRemarkEntryRef entry);

/* The argument of `entry` after `arg`. NULL if that is the last, or is NULL. */
LLVMRemarkArgRef LLVMRemarkEntryGetNextArg(LLVMRemarkArgRef arg, LLVMRemarkEntryRef entry);

/* Frees the entry, which may be NULL. */
void LLVMRemarkEntryDispose(LLVMRemarkEntryRef entry);

/* ---- Arguments ---- */

LLVMRemarkStringRef LLVMRemarkArgGetKey(LLVMRemarkArgRef arg);
LLVMRemarkStringRef LLVMRemarkArgGetValue(LLVMRemarkArgRef arg);

/* NULL if the argument has no location. */
LLVMRemarkDebugLocRef LLVMRemarkArgGetDebugLoc(LLVMRemarkArgRef arg);

/* ---- Locations ---- */

LLVMRemarkStringRef LLVMRemarkDebugLocGetSourceFilePath(LLVMRemarkDebugLocRef location);
uint32_t LLVMRemarkDebugLocGetSourceLine(LLVMRemarkDebugLocRef location);
uint32_t LLVMRemarkDebugLocGetSourceColumn(LLVMRemarkDebugLocRef location);

/* ---- Strings ---- */

/* The bytes, with no NUL after them. They outlive the entry, but not the parser.
 *
 * As in LLVM, YAML is not unescaped. A value loses a single quote at each end and nothing else, and
 * a key keeps even those. Only a literal block is decoded. Bitstream strings are exact. */
const char *LLVMRemarkStringGetData(LLVMRemarkStringRef string);
uint32_t LLVMRemarkStringGetLen(LLVMRemarkStringRef string);

#ifdef __cplusplus
}
#endif

#endif
