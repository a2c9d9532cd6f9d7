// The options and the rows of llvm-score, whoever adds the score up.

#include "isolate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

#include <chrono>
#include <cstring>

using namespace llvm;
using Clock = std::chrono::steady_clock;

namespace {

uint64_t score(const Module &M);
void printFunctionScores(Module &M);

double seconds(Clock::duration D) { return std::chrono::duration<double>(D).count(); }

struct Options {
  bool Functions = false;
  bool Time = false;
  const char *ReprintDir = nullptr;
};

void reprint(const Module &M, const char *Dir, const char *Path) {
  std::error_code Failure;
  raw_fd_ostream Out((Twine(Dir) + "/" + sys::path::filename(Path)).str(), Failure);
  if (Failure)
    report_fatal_error(Twine(Dir) + ": " + Failure.message(), false);
  M.print(Out, nullptr, /*ShouldPreserveUseListOrder=*/true);
}

[[noreturn]] void report(const char *Path, const Options &Asked) {
  LLVMContext Context;
  SMDiagnostic Error;
  auto Start = Clock::now();
  std::unique_ptr<Module> M = parseIRFile(Path, Error, Context);
  auto Parsed = Clock::now();
  if (!M) {
    outs() << "syntax\t" << Path << "\t" << Error.getLineNo() << ":"
           << Error.getColumnNo() + 1 << ": " << Error.getMessage() << "\n";
  } else if (Asked.Time) {
    uint64_t Score = score(*M);
    auto Scored = Clock::now();
    outs() << Score << "\t" << Path << "\t" << seconds(Parsed - Start) << "\t"
           << seconds(Scored - Parsed) << "\n";
  } else if (verifyModule(*M)) {
    outs() << "invalid\t" << Path << "\n";
  } else {
    outs() << score(*M) << "\t" << Path << "\n";
    if (Asked.ReprintDir)
      reprint(*M, Asked.ReprintDir, Path);
    if (Asked.Functions)
      printFunctionScores(*M);
  }
  outs().flush();
  _exit(0);
}

[[noreturn]] void printRows(int Argc, char **Argv) {
  Options Asked;
  for (int I = 1; I < Argc; ++I) {
    if (!strcmp(Argv[I], "--functions")) {
      Asked.Functions = true;
    } else if (!strcmp(Argv[I], "--time")) {
      Asked.Time = true;
    } else if (!strcmp(Argv[I], "--reprint") && I + 1 < Argc) {
      Asked.ReprintDir = Argv[++I];
    } else {
      isolate(Argv[I], [&] { report(Argv[I], Asked); });
    }
  }
  _exit(0);
}

} // namespace
