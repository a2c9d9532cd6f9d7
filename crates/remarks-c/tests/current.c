/* A client of Remarks.h that builds against LLVM too. */

#include <llvm-c/Remarks.h>
#include <string.h>

#include "client.h"

static void print_string(LLVMRemarkStringRef string) {
  print_bytes(LLVMRemarkStringGetData(string), LLVMRemarkStringGetLen(string));
}

static void end_line(LLVMRemarkDebugLocRef location) {
  if (location) {
    print_string(LLVMRemarkDebugLocGetSourceFilePath(location));
    printf(":%" PRIu32 ":%" PRIu32, LLVMRemarkDebugLocGetSourceLine(location),
           LLVMRemarkDebugLocGetSourceColumn(location));
  }
  printf("\n");
}

static void print_entry(LLVMRemarkEntryRef entry) {
  printf("type %d", (int)LLVMRemarkEntryGetType(entry));
  print_string(LLVMRemarkEntryGetPassName(entry));
  print_string(LLVMRemarkEntryGetRemarkName(entry));
  print_string(LLVMRemarkEntryGetFunctionName(entry));
  printf(" hotness %" PRIu64, LLVMRemarkEntryGetHotness(entry));
  end_line(LLVMRemarkEntryGetDebugLoc(entry));

  uint32_t count = 0;
  for (LLVMRemarkArgRef arg = LLVMRemarkEntryGetFirstArg(entry); arg;
       arg = LLVMRemarkEntryGetNextArg(arg, entry), count++) {
    print_string(LLVMRemarkArgGetKey(arg));
    print_string(LLVMRemarkArgGetValue(arg));
    end_line(LLVMRemarkArgGetDebugLoc(arg));
  }
  CHECK(count == LLVMRemarkEntryGetNumArgs(entry));
  CHECK(!LLVMRemarkEntryGetNextArg(NULL, entry));
}

static void dump(const char *path, const char *buffer, size_t size) {
  CHECK(LLVMRemarkVersion() == REMARKS_API_VERSION);
  int is_bitstream = strstr(path, ".bitstream") != NULL;
  LLVMRemarkParserRef parser = is_bitstream ? LLVMRemarkParserCreateBitstream(buffer, size)
                                            : LLVMRemarkParserCreateYAML(buffer, size);
  for (LLVMRemarkEntryRef entry; (entry = LLVMRemarkParserGetNext(parser));) {
    print_entry(entry);
    const char *pass = LLVMRemarkStringGetData(LLVMRemarkEntryGetPassName(entry));
    LLVMRemarkEntryDispose(entry);
    /* Strings point into the buffer, or belong to the parser, and so outlive their entry. */
    CHECK(strstr(path, ".section") ? *pass == 'p' : pass >= buffer && pass <= buffer + size);
  }
  if (LLVMRemarkParserHasError(parser))
    printf("%s\n", LLVMRemarkParserGetErrorMessage(parser));
  else
    CHECK(!LLVMRemarkParserGetErrorMessage(parser));
  LLVMRemarkParserDispose(parser);
}
